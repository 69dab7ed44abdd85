//! Requests and answers as plain data, and the error bodies that many routes share.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A request that the stand-in received.
#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    /// The verb, in capitals.
    pub method: String,
    /// The path as it was sent.
    pub path: String,
    /// The decoded query. Of a repeated name, the last value.
    pub query: BTreeMap<String, String>,
    /// The body, if there was one. One that is not JSON is a string.
    pub body: Option<Value>,
    /// Whether an `X-API-Key` or `Authorization` header came with it.
    pub had_key: bool,
}

/// A request, with the parts that stay out of the log.
pub(super) struct Received {
    pub seen: Logged,
    pub api_key: Option<String>,
    pub bearer: Option<String>,
    /// The stand-in's URL, as the client knows it.
    pub origin: String,
    pub sent_json: bool,
    /// The file of a multipart form, whose other fields are the body.
    pub file: Option<Vec<u8>>,
}

impl Received {
    /// A query parameter. Plane takes an empty one as absent.
    pub fn param(&self, name: &str) -> Option<&str> {
        let value = self.seen.query.get(name)?;
        (!value.is_empty()).then_some(value)
    }

    /// A comma-separated query parameter.
    pub fn list(&self, name: &str) -> Vec<&str> {
        let parts = self.param(name).unwrap_or_default().split(',');
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// A field of the body as it was sent, before any validation.
    pub fn sent(&self, name: &str) -> Option<&Value> {
        self.seen.body.as_ref()?.get(name)
    }

    pub fn is_read(&self) -> bool {
        self.seen.method == "GET"
    }
}

#[derive(Clone, Debug)]
pub(super) enum Payload {
    Json(Value),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub payload: Payload,
}

/// What a handler gives. An error answer is an `Err` only so that `?` can return it early: it is sent like any other.
pub(super) type Served<T = Answer> = Result<T, Answer>;

impl Answer {
    pub fn empty(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            payload: Payload::Bytes(Vec::new()),
        }
    }

    pub fn json(status: u16, body: impl Into<Value>) -> Self {
        Self {
            payload: Payload::Json(body.into()),
            ..Self::empty(status).with("content-type", "application/json")
        }
    }

    pub fn bytes(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            payload: Payload::Bytes(body.into()),
            ..Self::empty(status).with("content-type", content_type)
        }
    }

    pub fn html(status: u16, body: &str) -> Self {
        Self::bytes(status, "text/html; charset=utf-8", body)
    }

    /// Sets a header. Of two with one name, the later is sent.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({"error": message}))
    }

    pub fn detail(status: u16, message: &str) -> Self {
        Self::json(status, json!({"detail": message}))
    }

    /// A body whose fields are each valid, but not together or not here.
    pub fn invalid(message: &str) -> Self {
        Self::json(400, json!({"non_field_errors": [message]}))
    }

    /// A write that breaks a constraint of the database, such as a comment on no item.
    pub fn broken_constraint() -> Self {
        Self::error(400, "The payload is not valid")
    }

    pub fn forbidden() -> Self {
        Self::detail(403, "You do not have permission to perform this action.")
    }

    pub fn no_row() -> Self {
        Self::error(404, "The requested resource does not exist.")
    }

    pub fn no_route() -> Self {
        Self::error(404, "Page not found.")
    }

    pub fn crash() -> Self {
        Self::error(500, "Something went wrong please try again later")
    }

    /// Something that Plane does and the stand-in does not.
    pub fn unsupported() -> Self {
        Self::detail(501, "The demo workspace does not implement this.")
    }
}

/// A string as it is, and any other value as JSON.
pub(super) fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The strings of a list, or a lone string. Anything else gives none.
pub(super) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let values = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}
