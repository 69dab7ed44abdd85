//! Query parameters: checking a value and spelling it as Plane reads it.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::error::CatalogError;
use super::method::{FILTERS, Method, PARAMS};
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
    needs: Option<String>,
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

impl Method {
    /// The query that `params` stands for. Filters may stand in it, or in its `filters`.
    pub(super) fn bind_params(
        &self,
        params: &Map<String, Value>,
    ) -> Result<Vec<(String, String)>, CatalogError> {
        let nested = match params.get(FILTERS) {
            None | Some(Value::Null) => None,
            Some(Value::Object(filters)) => Some(filters),
            Some(other) => {
                let place = format!("{PARAMS}.{FILTERS}");
                return Err(CatalogError::mismatch(&place, "an object", other));
            }
        };
        let direct = params.iter().filter(|(name, _)| *name != FILTERS);
        let mut given = IndexMap::new();
        for (name, value) in direct.chain(nested.into_iter().flatten()) {
            let place = format!("{PARAMS}.{name}");
            let option = self.options().find(|(known, _)| known == name);
            let (_, parameter) = option
                .or_else(|| self.filters().find(|(known, _)| known == name))
                .ok_or_else(|| self.unknown_param(name))?;
            let asks_nothing = option.is_some() && (value == "" || value == &json!([]));
            if value.is_null() || asks_nothing {
                continue;
            }
            let pair = (parameter.key(name), parameter.spell(&place, value)?);
            if given.insert(name.as_str(), pair).is_some() {
                return Err(CatalogError::new(format!(
                    "{name} is in both {PARAMS} and {PARAMS}.{FILTERS}. Give it once."
                )));
            }
        }
        for (name, filter) in self.filters() {
            let (owner, needed) = match &filter.needs {
                Some(other) if given.contains_key(name) => (format!("{PARAMS}.{name}"), &**other),
                _ if filter.required => (self.full_name(), name),
                _ => continue,
            };
            if !given.contains_key(needed) {
                return Err(CatalogError::missing(&owner, &format!("{PARAMS}.{needed}")));
            }
        }
        Ok(given.into_values().collect())
    }

    fn unknown_param(&self, name: &str) -> CatalogError {
        let valid = self.options().chain(self.filters()).map(|(name, _)| name);
        let error = CatalogError::unknown(&self.full_name(), "option or filter", name, valid);
        // The note of a list says what it cannot filter by.
        match &self.note {
            Some(note) if self.is_paged() => error.advising(note),
            _ => error,
        }
    }
}
