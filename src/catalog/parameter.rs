//! Query parameters: checking a value and spelling it as Plane reads it.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::error::CatalogError;
use super::file::{SharedEntry, Table, table};
use super::schema::Type;

/// Query parameters that several methods take, by name.
pub(super) type Group = IndexMap<String, Parameter>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parameter {
    pub r#type: Type,
    /// The only values allowed, if any are listed.
    #[serde(default)]
    pub values: Vec<String>,
    /// Whether several values may be given, to be sent joined by commas.
    #[serde(default)]
    pub list: bool,
    min: Option<i64>,
    max: Option<i64>,
    sent_as: Option<String>,
    #[serde(default)]
    pub required: bool,
    /// Another parameter, without which Plane ignores this one.
    pub needs: Option<String>,
}

impl Parameter {
    /// The key that the parameter called `name` has in a URL.
    pub fn key(&self, name: &str) -> String {
        self.sent_as.as_deref().unwrap_or(name).to_owned()
    }

    /// `value` as it is sent, before percent-encoding. An empty one is refused, since Plane would
    /// read it as no filter and answer with every row.
    pub fn spell(&self, place: &str, value: &Value) -> Result<String, CatalogError> {
        let entries: Result<Vec<_>, _> = match value {
            Value::Array(entries) if self.list && entries.is_empty() => {
                return Err(CatalogError::missing(place, "at least one value"));
            }
            Value::Array(entries) if self.list => entries
                .iter()
                .map(|one| self.spell_one(place, one))
                .collect(),
            Value::String(text) if self.list => {
                let entries = text.split(',').map(|one| Value::from(one.trim()));
                entries.map(|one| self.spell_one(place, &one)).collect()
            }
            one => return self.spell_one(place, one),
        };
        Ok(entries?.join(","))
    }

    /// A URL has no types, so `20` and `"20"` mean the same.
    fn spell_one(&self, place: &str, value: &Value) -> Result<String, CatalogError> {
        let mismatch = |expected| CatalogError::mismatch(place, expected, value);
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => return Err(mismatch(self.r#type.phrase())),
        };
        match self.r#type {
            _ if text.is_empty() => Err(CatalogError::missing(place, "a value")),
            Type::Integer => {
                let number = text.strip_suffix(".0").unwrap_or(&text).parse::<i64>();
                let number = number.map_err(|_| mismatch(self.r#type.phrase()))?;
                match (self.min, self.max) {
                    (Some(min), _) if number < min => Err(mismatch(format!("at least {min}"))),
                    (_, Some(max)) if number > max => Err(mismatch(format!("at most {max}"))),
                    _ => Ok(number.to_string()),
                }
            }
            Type::Boolean if text.parse::<bool>().is_err() => Err(mismatch(self.r#type.phrase())),
            _ if self.values.is_empty() || self.values.contains(&text) => Ok(text),
            _ => Err(CatalogError::unknown(place, "value", &text, &self.values)),
        }
    }

    /// The type in a few words, such as `list of high | low`.
    pub fn summary(&self) -> String {
        let one = match self.max {
            _ if !self.values.is_empty() => self.values.join(" | "),
            Some(max) => format!("{} up to {max}", self.r#type.name()),
            None => self.r#type.name().to_owned(),
        };
        if self.list {
            format!("list of {one}")
        } else {
            one
        }
    }
}

impl SharedEntry for Group {
    fn table() -> &'static Table<Self> {
        static GROUPS: LazyLock<Table<Group>> = LazyLock::new(|| table("groups"));
        &GROUPS
    }
}
