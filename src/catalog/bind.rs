//! From named arguments to a request. Whatever can be refused without asking Plane is refused here.

use std::borrow::Cow;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::error::CatalogError;
use super::method::{Body, Destination, FILTERS, Method, PARAMS, Shape, Verb, path_id};

const ESCAPED_IN_IDS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// One request to Plane, without its origin and credentials.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The HTTP method.
    pub verb: Verb,
    /// From `/api/`, percent-encoded.
    pub path: String,
    /// Keys and values, not yet encoded. No key is repeated.
    pub query: Vec<(String, String)>,
    /// The JSON to send, if any.
    pub body: Option<Value>,
}

impl Request {
    /// The value of one query parameter.
    pub fn parameter(&self, key: &str) -> Option<&str> {
        self.query
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, value)| value.as_str())
    }

    /// A plain GET of the same path.
    pub fn as_read(&self) -> Self {
        Self {
            verb: Verb::Get,
            path: self.path.clone(),
            query: Vec::new(),
            body: None,
        }
    }
}

/// How to get a call's result from what Plane answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// The reply as it is.
    Reply,
    /// The rows of every page.
    Rows,
    /// The only row of the reply.
    One {
        /// What was asked for, as words for an error: `name "Sprint 1"`.
        wanted: String,
    },
    /// The only row, on any page, whose `field` is `value`.
    Scan {
        /// The row's field to compare.
        field: String,
        /// What it must equal.
        value: Value,
    },
    /// The reply, which reports success or failure row by row.
    Bulk,
    /// This field of the reply, or an empty list if it is absent.
    Field(String),
}

/// A call that is ready to send.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    /// The request; for a paged reading, that of the first page.
    pub request: Request,
    /// What to make of the reply.
    pub reading: Reading,
}

impl Method {
    /// Checks `args` and builds the request. A body is sent as given: no default is added to it and
    /// no null dropped. An argument that is null counts as absent.
    pub fn bind(&self, args: &Map<String, Value>) -> Result<Bound, CatalogError> {
        let given = |name: &str| args.get(name).filter(|value| !value.is_null());
        self.check_names(args)?;
        let mut request = Request {
            verb: self.verb,
            path: self.fill_path(args)?,
            query: Vec::new(),
            body: self.body.clone().map(Value::Object),
        };
        let mut sought = None;
        for argument in &self.arguments {
            let Some(value) = given(&argument.name) else {
                continue;
            };
            match &argument.destination {
                Destination::Body(body) => body.put(&argument.name, value, &mut request.body)?,
                Destination::Query(parameter) => {
                    let text = parameter.spell(&argument.name, value)?;
                    let pair = (parameter.key(&argument.name), text);
                    if self.shape == Shape::FindScan {
                        sought = Some(pair);
                    } else {
                        request.query.push(pair);
                    }
                }
            }
        }
        if let Some(params) = given(PARAMS).map(decoded) {
            let mismatch = || CatalogError::mismatch(PARAMS, "an object", &params);
            let params = params.as_object().ok_or_else(mismatch)?;
            request.query.extend(self.bind_params(params)?);
        }
        request.query.extend(self.query.clone());
        let reading = self.reading(&request, sought);
        Ok(Bound { request, reading })
    }

    /// The query that `params` stands for. Filters may stand in it, or in its `filters`.
    fn bind_params(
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

    fn check_names(&self, args: &Map<String, Value>) -> Result<(), CatalogError> {
        let mut given = args.iter().filter(|(_, value)| !value.is_null());
        if let Some((name, _)) = given.find(|(name, _)| !self.takes(name)) {
            let valid = self.parameters().map(|(name, _)| name);
            let error = CatalogError::unknown(&self.full_name(), "parameter", name, valid);
            return Err(match self.home_of(name) {
                Some(home) => error.advising(format!("Put {name} inside {home}.")),
                None => error,
            });
        }
        let absent: Vec<_> = (self.parameters())
            .filter(|(name, required)| *required && args.get(*name).is_none_or(Value::is_null))
            .map(|(name, _)| name)
            .collect();
        if absent.is_empty() {
            return Ok(());
        }
        let error = CatalogError::missing(&self.full_name(), &absent.join(" and "));
        Err(error.with_signature(self))
    }

    /// The argument that has a key called `name`.
    fn home_of(&self, name: &str) -> Option<&str> {
        self.parameters().map(|(home, _)| home).find(|home| {
            let keys = self.names_at(&[home]).unwrap_or_default();
            keys.iter().any(|key| key.name == name)
        })
    }

    fn fill_path(&self, args: &Map<String, Value>) -> Result<String, CatalogError> {
        let segments = self.path.split('/').map(|segment| match path_id(segment) {
            Some(name) => encode_id(name, args.get(name).unwrap_or(&Value::Null)),
            None => Ok(segment.to_owned()),
        });
        Ok(segments.collect::<Result<Vec<_>, _>>()?.join("/"))
    }

    fn reading(&self, request: &Request, sought: Option<(String, String)>) -> Reading {
        match (self.shape, sought, &self.result) {
            (_, Some((field, value)), _) => Reading::Scan {
                field,
                value: value.into(),
            },
            (_, _, Some(field)) => Reading::Field(field.clone()),
            (Shape::Iterate, ..) => Reading::Rows,
            (Shape::Bulk, ..) => Reading::Bulk,
            (Shape::FindOne, ..) => {
                let filter = request.query.first();
                let wanted =
                    filter.map(|(key, value)| format!("{key} {}", crate::text::quoted(value)));
                Reading::One {
                    wanted: wanted.unwrap_or_default(),
                }
            }
            _ => Reading::Reply,
        }
    }
}

fn encode_id(name: &str, value: &Value) -> Result<String, CatalogError> {
    match value {
        // URL libraries collapse these, so deleting the state `..` would delete its project.
        Value::String(id) if matches!(id.as_str(), "" | "." | "..") => {
            Err(CatalogError::mismatch(name, "an id", value))
        }
        Value::String(id) => Ok(utf8_percent_encode(id, ESCAPED_IN_IDS).to_string()),
        Value::Number(id) if !id.is_f64() => Ok(id.to_string()),
        _ => Err(CatalogError::mismatch(name, "a string", value)),
    }
}

/// Models often send JSON text where an object, a list or a boolean belongs. None of the arguments
/// that pass through here is a string, so the meaning is certain.
pub(super) fn decoded(value: &Value) -> Cow<'_, Value> {
    match value.as_str().map(serde_json::from_str) {
        Some(Ok(inner @ (Value::Object(_) | Value::Array(_) | Value::Bool(_)))) => {
            Cow::Owned(inner)
        }
        _ => Cow::Borrowed(value),
    }
}

impl Body {
    /// Checks the argument called `name` and puts it in `body`.
    fn put(&self, name: &str, value: &Value, body: &mut Option<Value>) -> Result<(), CatalogError> {
        let (schema, value) = (self.schema.get(), decoded(value));
        match (&self.batch, &*value) {
            (None, value) => schema.check(name, value)?,
            (Some(batch), Value::Array(entries)) => {
                let count = entries.len();
                if count == 0 {
                    return Err(CatalogError::missing(name, "at least one entry"));
                }
                if let Some(max) = batch.max.filter(|max| count > *max) {
                    return Err(CatalogError::new(format!(
                        "{name} takes at most {max} entries, not {count}."
                    ))
                    .at(name)
                    .advising("Send them in several calls."));
                }
                schema.check_each(name, entries)?;
            }
            (Some(_), other) => return Err(CatalogError::mismatch(name, "a list", other)),
        }
        let body = body.get_or_insert_with(|| Map::new().into());
        match (&self.key, body) {
            (Some(key), Value::Object(fields)) => {
                fields.insert(key.clone(), value.into_owned());
            }
            (_, body) => *body = value.into_owned(),
        }
        Ok(())
    }
}
