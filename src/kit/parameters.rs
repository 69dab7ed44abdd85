//! The inputs of a routine or a lookup, and binding a step's `args` to them.

use serde_json::{Map, Value as Json};

use super::arguments::Signature;
use super::build::optional;
use super::form::ParametersForm;
use super::inputs::Inputs;
use super::report::Mistake;
use super::source::Place;
use crate::value::{Value, absent, field, record, to_json};

/// What a routine or a lookup takes.
#[derive(Debug)]
pub struct Parameters {
    /// Each name, and whether it is required.
    pub(super) names: Vec<(String, bool)>,
    /// Their schemas, if they have any.
    pub(super) signature: Option<Signature>,
}

impl Parameters {
    pub(super) fn new(
        form: ParametersForm,
        place: &Place,
        inputs: &Inputs,
        mistakes: &mut Vec<Mistake>,
    ) -> Self {
        let parameter = |key: &str, has_default: bool| {
            let (name, required) = optional(key);
            (name.to_owned(), required && !has_default)
        };
        match form {
            ParametersForm::Names(keys) => Self {
                names: keys.iter().map(|key| parameter(key, false)).collect(),
                signature: None,
            },
            ParametersForm::Typed(schemas) => {
                let names = schemas
                    .iter()
                    .map(|(key, schema)| parameter(key, schema.get("default").is_some()))
                    .collect();
                let declared = schemas.into_iter().map(|(key, schema)| {
                    let at = place.at(&key);
                    (key, schema, at)
                });
                Self {
                    names,
                    signature: Some(inputs.signature(declared, None, place, mistakes)),
                }
            }
        }
    }

    /// The `input` for these arguments, or what is wrong with them. Of a computed map, only the
    /// declared names are taken.
    pub fn bind(&self, args: &Value) -> Result<Value, String> {
        if let Some(signature) = &self.signature {
            let given = self
                .names
                .iter()
                .filter_map(|(name, _)| Some((name.clone(), to_json(field(args, name)?)?)));
            let given: Map<String, Json> = given.collect();
            return signature
                .fit(given)
                .map_err(|failure| format!("`args` do not fit: {failure}"));
        }
        let input = self
            .names
            .iter()
            .map(|(name, required)| match field(args, name) {
                None if *required => Err(format!("the input `{name}` is missing from `args`")),
                value => Ok((name.as_str(), value.cloned().unwrap_or_else(absent))),
            });
        Ok(record(input.collect::<Result<Vec<_>, _>>()?))
    }
}
