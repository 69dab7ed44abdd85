//! The inputs of a routine or a lookup, and binding a step's `args` to them.

use std::sync::Arc;

use serde_json::Value as Json;

use super::arguments::Signature;
use super::inputs::{Declared, Inputs};
use super::report::Mistake;
use super::source::Place;
use crate::value::{Rows, Value, absent, field, list, record, to_json};

/// What a routine or a lookup takes.
#[derive(Debug, Clone, Default)]
pub struct Parameters {
    pub(super) declared: Vec<Declared>,
    /// Their schemas, if they have any.
    pub(super) signature: Option<Arc<Signature>>,
}

/// The id of a row, and anything else as it is.
pub fn id_of(value: &Value) -> &Value {
    field(value, "id").unwrap_or(value)
}

/// `value` as JSON, with a row's id wherever `schema` wants text and gets a row, and its `null_is` in place of null.
fn with_ids(value: &Value, schema: Option<&Json>) -> Option<Json> {
    if let Some(meaning) = schema.and_then(|schema| schema.get("null_is"))
        && value.is_none()
    {
        return Some(meaning.clone());
    }
    match schema.and_then(|schema| schema.get("type")?.as_str()) {
        Some("string") => to_json(id_of(value)),
        Some("array") if Rows::of(value).is_some() => {
            let inner = schema.and_then(|schema| schema.get("items"));
            let items = list(value).iter();
            Some(items.filter_map(|item| with_ids(item, inner)).collect())
        }
        _ => to_json(value),
    }
}

impl Parameters {
    /// Inputs that take any value, from a list of `name` and `name?`.
    pub(super) fn untyped(keys: &[String], place: &Place) -> Self {
        let declared = keys
            .iter()
            .map(|key| Declared::new(key, &Json::Null, place));
        Self {
            declared: declared.collect(),
            signature: None,
        }
    }

    pub(super) fn typed(
        declared: Vec<Declared>,
        inputs: &Inputs,
        mistakes: &mut Vec<Mistake>,
    ) -> Self {
        Self {
            signature: Some(Arc::new(inputs.signature(&declared, mistakes))),
            declared,
        }
    }

    /// The `input` for these arguments, or what is wrong with them. Only the declared names are taken.
    pub fn bind(&self, args: &Value) -> Result<Value, String> {
        let inputs = self.declared.iter();
        if let Some(signature) = &self.signature {
            let given = inputs.filter_map(|Declared { name, .. }| {
                let json = with_ids(field(args, name)?, signature.property(name))?;
                Some((name.clone(), json))
            });
            return signature
                .fit(given.collect())
                .map_err(|failure| format!("`args` do not fit: {failure}"));
        }
        let input = inputs.map(|input| match (&*input.name, field(args, &input.name)) {
            (name, None) if input.is_required() => {
                Err(format!("the input `{name}` is missing from `args`"))
            }
            (name, value) => Ok((name, value.cloned().unwrap_or_else(absent))),
        });
        Ok(record(input.collect::<Result<Vec<_>, _>>()?))
    }
}
