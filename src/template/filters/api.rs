//! Functions that read the catalog.

use minijinja::{Error, Value};

use super::invalid;
use crate::catalog::{self, Api};
use crate::value::{from_json, record};

/// `{{ describe("users", "me").method }}` is the catalog's entry. For an unknown method it is null,
/// and `.error` says so with the closest matches.
pub(super) fn describe(resource: &str, method: &str) -> Value {
    let (method, error) = match catalog::find(resource, method) {
        Ok(method) => (from_json(&method.describe()), ().into()),
        Err(error) => (().into(), error.to_string().into()),
    };
    record([("method", method), ("error", error)])
}

/// `{{ resources("v2", "webhook") }}` gives `{resource, methods, signatures}` for each match, best
/// first, or for every resource when the query is empty.
pub(super) fn resources(api: &str, query: &str) -> Result<Value, Error> {
    let api = match api {
        "v1" => Api::V1,
        "v2" => Api::V2,
        other => return Err(invalid(format!("the API `{other}` is neither v1 nor v2"))),
    };
    Ok(from_json(&catalog::search(api, query)))
}
