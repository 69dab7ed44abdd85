//! Request bodies: the small part of JSON Schema that the generator writes.
//!
//! One tree serves to check a body, to suggest field names and to describe the fields.

use std::sync::LazyLock;

use indexmap::IndexMap;
use jsonschema::error::ValidationErrorKind as Broken;
use jsonschema::{ValidationError, Validator};
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::CatalogError;
use super::file::{SharedEntry, Table, table};

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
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
    #[serde(skip)]
    validator: OnceCell<Validator>,
}

impl SharedEntry for Schema {
    fn table() -> &'static Table<Self> {
        static SCHEMAS: LazyLock<Table<Schema>> = LazyLock::new(|| table("schemas"));
        &SCHEMAS
    }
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

    /// The same in standard JSON Schema.
    fn standard(&self) -> Value {
        let Some(kind) = self.r#type else {
            return json!({});
        };
        let null = || self.nullable.then_some(Value::Null);
        let items = self.items.as_ref().map(|items| items.standard());
        let properties = self
            .fields()
            .map(|(name, field, _)| (name.to_owned(), field.standard()));
        let keywords = [
            (
                "type",
                Some(if self.nullable {
                    json!([kind, "null"])
                } else {
                    json!(kind)
                }),
            ),
            (
                "enum",
                (!self.r#enum.is_empty())
                    .then(|| self.r#enum.iter().cloned().chain(null()).collect()),
            ),
            ("maxLength", self.max_length.map(Value::from)),
            ("properties", Some(properties.collect())),
            (
                "additionalProperties",
                self.properties
                    .as_ref()
                    .map(|_| false.into())
                    .or(items.clone()),
            ),
            ("items", items),
            ("required", Some(self.required.clone().into())),
        ];
        keywords
            .into_iter()
            .filter_map(|(keyword, value)| Some((keyword, value?)))
            .collect()
    }

    /// Refuses a `value` that does not fit. `place` says where it stands in the arguments.
    pub fn check(&self, place: &str, value: &Value) -> Result<(), CatalogError> {
        let validator = self
            .validator
            .get_or_try_init(|| jsonschema::validator_for(&self.standard()));
        let validator = validator.map_err(|error| CatalogError::new(error.to_string()))?;
        // A misspelt field is missing too, and the spelling is the more useful thing to hear of.
        let errors = validator
            .iter_errors(value)
            .filter_map(|error| self.worded(place, &error));
        errors
            .min_by_key(CatalogError::is_missing)
            .map_or(Ok(()), Err)
    }

    pub fn check_each(&self, place: &str, entries: &[Value]) -> Result<(), CatalogError> {
        let mut entries = entries.iter().enumerate();
        entries.try_for_each(|(index, entry)| self.check(&format!("{place}[{index}]"), entry))
    }

    /// The validator's error in our words, or `None` if Plane accepts the value after all.
    fn worded(&self, place: &str, error: &ValidationError<'_>) -> Option<CatalogError> {
        let (mut schema, mut place, value) = (self, place.to_owned(), error.instance().as_ref());
        for step in error.instance_path().iter().map(|step| step.to_string()) {
            place += &if schema.r#type == Some(Type::Array) {
                format!("[{step}]")
            } else {
                format!(".{step}")
            };
            schema = schema
                .properties
                .as_ref()
                .map_or(schema.items.as_deref(), |known| known.get(&step))?;
        }
        Some(match (error.kind(), schema.r#type?) {
            (Broken::Enum { .. }, _) => CatalogError::unknown(
                &place,
                "value",
                &spelling(value),
                schema.r#enum.iter().map(spelling),
            ),
            (Broken::AdditionalProperties { unexpected }, _) => CatalogError::unknown(
                &place,
                "field",
                unexpected.first()?,
                schema.fields().map(|(name, ..)| name),
            ),
            (Broken::Required { .. }, _) => {
                let absent = schema
                    .required
                    .iter()
                    .filter(|name| value.get(name).is_none());
                CatalogError::missing(&place, &absent.cloned().collect::<Vec<_>>().join(" and "))
            }
            (Broken::MaxLength { limit }, _) => {
                // Plane trims a text before it measures it.
                let length = Some(value.as_str()?.trim().chars().count())
                    .filter(|length| Some(*length) > schema.max_length)?;
                CatalogError::new(format!(
                    "{place} takes at most {limit} characters, not {length}."
                ))
                .at(&place)
            }
            (_, expected) => CatalogError::mismatch(&place, expected.phrase(), value),
        })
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
