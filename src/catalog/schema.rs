//! Request bodies: the small part of JSON Schema that the generator writes.
//!
//! One tree serves to check a body, to suggest field names and to describe the fields.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::error::CatalogError;

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "list",
            Self::Object => "object",
        }
    }

    /// The name as it stands in a sentence.
    pub fn phrase(self) -> String {
        match self {
            Self::Boolean => "true or false".to_owned(),
            Self::Integer | Self::Object => format!("an {}", self.name()),
            _ => format!("a {}", self.name()),
        }
    }

    fn accepts(self, value: &Value) -> bool {
        match self {
            Self::String => value.is_string(),
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Number => value.is_number(),
            Self::Boolean => value.is_boolean(),
            Self::Array => value.is_array(),
            Self::Object => value.is_object(),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Schema {
    /// Without a type, any value will do.
    pub r#type: Option<Type>,
    #[serde(default)]
    pub nullable: bool,
    /// Shown, but left to Plane to check: it answers a wrong date or id with a clear 400.
    pub format: Option<String>,
    #[serde(default)]
    pub r#enum: Vec<Value>,
    pub max_length: Option<usize>,
    /// Of a list's entries, or of the values of an object whose keys are free.
    pub items: Option<Box<Self>>,
    /// With these, an object may have no other keys.
    pub properties: Option<IndexMap<String, Self>>,
    #[serde(default)]
    required: Vec<String>,
    #[serde(default)]
    pub example: Value,
}

/// A value of an enum as people write it.
fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl Schema {
    /// Each named field, and whether it is required.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Self, bool)> {
        let fields = self.properties.iter().flatten();
        fields.map(|(name, field)| (name.as_str(), field, self.required.contains(name)))
    }

    /// Refuses a `value` that does not fit. `place` says where it stands in the arguments.
    pub fn check(&self, place: &str, value: &Value) -> Result<(), CatalogError> {
        let Some(expected) = self.r#type else {
            return Ok(());
        };
        if value.is_null() && self.nullable {
            return Ok(());
        }
        if !expected.accepts(value) {
            return Err(CatalogError::mismatch(place, expected.phrase(), value));
        }
        if !self.r#enum.is_empty() && !self.r#enum.contains(value) {
            let valid = self.r#enum.iter().map(spelling);
            return Err(CatalogError::unknown(
                place,
                "value",
                &spelling(value),
                valid,
            ));
        }
        match value {
            Value::String(text) => self.check_length(place, text),
            Value::Array(entries) => {
                (self.items.as_ref()).map_or(Ok(()), |schema| schema.check_each(place, entries))
            }
            Value::Object(fields) => self.check_fields(place, fields),
            _ => Ok(()),
        }
    }

    pub fn check_each(&self, place: &str, entries: &[Value]) -> Result<(), CatalogError> {
        let mut entries = entries.iter().enumerate();
        entries.try_for_each(|(index, entry)| self.check(&format!("{place}[{index}]"), entry))
    }

    fn check_length(&self, place: &str, text: &str) -> Result<(), CatalogError> {
        // Plane trims a text before it measures it.
        match self
            .max_length
            .map(|max| (max, text.trim().chars().count()))
        {
            Some((max, length)) if length > max => Err(CatalogError::new(format!(
                "{place} takes at most {max} characters, not {length}."
            ))),
            _ => Ok(()),
        }
    }

    fn check_fields(&self, place: &str, fields: &Map<String, Value>) -> Result<(), CatalogError> {
        for (name, value) in fields {
            let schema =
                match &self.properties {
                    Some(known) => Some(known.get(name).ok_or_else(|| {
                        CatalogError::unknown(place, "field", name, known.keys())
                    })?),
                    None => self.items.as_deref(),
                };
            if let Some(schema) = schema {
                schema.check(&format!("{place}.{name}"), value)?;
            }
        }
        let absent = self.required.iter().filter(|n| !fields.contains_key(*n));
        match absent.cloned().collect::<Vec<_>>().join(" and ") {
            names if names.is_empty() => Ok(()),
            names => Err(CatalogError::missing(place, &names)),
        }
    }

    /// The type in a few words, such as `list of uuid | null`.
    pub fn summary(&self) -> String {
        let plain = match (self.r#type, &self.items) {
            (None, _) => return "any".to_owned(),
            _ if !self.r#enum.is_empty() => {
                let values: Vec<_> = self.r#enum.iter().map(spelling).collect();
                values.join(" | ")
            }
            _ if self.properties.is_some() => {
                let fields = self.fields().map(|(name, field, required)| {
                    format!("{}: {}", marked(name, required), field.summary())
                });
                format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            (Some(outer), Some(items)) => format!("{} of {}", outer.name(), items.summary()),
            (Some(plain), None) => self.format.as_deref().unwrap_or(plain.name()).to_owned(),
        };
        if self.nullable {
            plain + " | null"
        } else {
            plain
        }
    }
}

/// `name`, with a question mark if it may be left out.
pub(super) fn marked(name: &str, required: bool) -> String {
    format!("{name}{}", if required { "" } else { "?" })
}
