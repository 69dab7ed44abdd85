//! Finding a method by its name, or by a request that it would send.

use std::collections::HashMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;

use super::error::CatalogError;
use super::method::{Api, Method, Shape, Verb, path_id};
use super::resources::{methods_of, resources};
use super::search::similar_resources;
use crate::text;

const SUGGESTED_RESOURCES: usize = 4;

/// A dotted path this many edits from a resource's is a slip of the hand, not another word.
const SLIP_EDITS: usize = 2;

/// The method with this full name: its resource, a dot and its own name.
pub fn method(full: &str) -> Result<&'static Method, CatalogError> {
    let (resource, name) = full.rsplit_once('.').unwrap_or((full, ""));
    find(resource, name).map_err(|error| {
        let meant = error.suggestion().and_then(|meant| {
            let found = find(resource, meant).or_else(|_| find(meant, name));
            found.ok().map(Method::full_name)
        });
        error.suggesting(meant)
    })
}

/// The method of `resource` that is called `method`.
pub fn find(resource: &str, method: &str) -> Result<&'static Method, CatalogError> {
    let methods = methods_of(resource);
    if methods.is_empty() {
        return Err(unknown_resource(resource));
    }
    let found = methods.iter().find(|known| known.name == method);
    let names = methods.iter().map(|known| &known.name);
    found.ok_or_else(|| CatalogError::unknown(resource, "method", method, names))
}

/// Resource paths share long prefixes, so meaning ranks them better than spelling does.
fn unknown_resource(given: &str) -> CatalogError {
    let api = Api::of(given);
    let by_spelling = text::closest(given, resources(api));
    let slip = by_spelling.first().copied().filter(|name| {
        given.len().abs_diff(name.len()) <= SLIP_EDITS
            && strsim::osa_distance(&text::fold(given), &text::fold(name)) <= SLIP_EDITS
    });
    let likely: Vec<_> = slip
        .into_iter()
        .chain(similar_resources(api, given))
        .collect();
    let listed: indexmap::IndexSet<_> = likely.iter().chain(&by_spelling).copied().collect();
    let listed: Vec<_> = listed.into_iter().take(SUGGESTED_RESOURCES).collect();
    let message = format!(
        "There is no resource {}. Closest: {}.",
        crate::text::quoted(given),
        listed.join(", ")
    );
    CatalogError::new(message).suggesting(likely.first().map(ToString::to_string))
}

/// Every method of an API, sorted by resource and name.
pub fn methods(api: Api) -> impl Iterator<Item = &'static Method> {
    resources(api).flat_map(methods_of)
}

/// The method that sends `verb` to `path`, and the decoded path ids by name. A fixed segment wins
/// over an id, and a list over the methods built on it.
pub fn route(verb: Verb, path: &str) -> Option<(&'static Method, Vec<(&'static str, String)>)> {
    static V1: LazyLock<Routes> = LazyLock::new(|| routes(Api::V1));
    static V2: LazyLock<Routes> = LazyLock::new(|| routes(Api::V2));
    let routes = if path.starts_with("/api/v2/") {
        &V2
    } else {
        &V1
    };
    let candidates = routes.get(&(verb, path.matches('/').count()))?.iter();
    candidates
        .copied()
        .filter_map(|method| Some((method, ids_in(&method.path, path)?)))
        .min_by_key(|(method, ids)| (ids.len(), method.shape != Shape::Request))
}

/// Methods by their verb and the number of slashes in their path.
type Routes = HashMap<(Verb, usize), Vec<&'static Method>>;

fn routes(api: Api) -> Routes {
    let mut routes = Routes::new();
    for method in methods(api) {
        let key = (method.verb, method.path.matches('/').count());
        routes.entry(key).or_default().push(method);
    }
    routes
}

fn ids_in(template: &'static str, path: &str) -> Option<Vec<(&'static str, String)>> {
    // Paths differ soonest at their ends.
    let mut segments = path.rsplit('/');
    let mut ids = Vec::new();
    for expected in template.rsplit('/') {
        let segment = segments.next()?;
        match path_id(expected) {
            Some(name) if !segment.is_empty() => {
                ids.push((name, percent_decode_str(segment).decode_utf8().ok()?.into()));
            }
            None if segment == expected => {}
            _ => return None,
        }
    }
    ids.reverse();
    segments.next().is_none().then_some(ids)
}
