//! Functions that read the catalog.

use minijinja::{Error, Value};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::invalid;
use crate::catalog::{self, Offer};
use crate::value::{from_json, record, to_object};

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
    let found = catalog::search(Offer::ALL, Some(named(api, "the API")?), query);
    Ok(found.get("resources").map(from_json).unwrap_or_default())
}

/// `{{ find_method("log time", "1.4", false) }}` searches what that edition has, with or without v2,
/// and in one `api` if that is given too.
pub(super) fn find_method(
    query: &str,
    edition: &str,
    v2: bool,
    api: Option<&str>,
) -> Result<Value, Error> {
    let offer = Offer {
        edition: named(edition, "the edition")?,
        v2,
    };
    let api = api.map(|api| named(api, "the API")).transpose()?;
    Ok(from_json(&catalog::search(offer, api, query)))
}

/// `{{ names_in("v1.workspaces.projects", "retrieve", {"project": "ENG"}) }}` gives the `args`, and
/// the `names` in them that stand for ids.
pub(super) fn names_in(resource: &str, method: &str, args: &Value) -> Result<Value, Error> {
    let method = catalog::find(resource, method).map_err(|error| invalid(error.to_string()))?;
    let (args, names) = catalog::names_in(method, &to_object(args));
    Ok(from_json(&json!({"args": args, "names": names})))
}

fn named<T: DeserializeOwned>(name: &str, what: &str) -> Result<T, Error> {
    serde_json::from_value(name.into()).map_err(|error| invalid(format!("{what}: {error}")))
}
