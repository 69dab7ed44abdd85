//! Finding methods from a few everyday words, among those that one Plane has.

mod rank;
mod words;

use std::cmp::Reverse;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::method::{Api, Edition, Kind, Method};
use super::resources::{methods_of, resources};
use rank::{Match, Searchable, Term};

const MOST_RESOURCES: usize = 8;

/// A resource needs this share of the best score, in percent.
const KEPT_PERCENT: u32 = 50;

/// So many further resources have their best method described too, if it has this share of the best score.
const RUNNERS_UP: usize = 3;
const RUNNER_UP_PERCENT: u32 = 60;

/// What a Plane has.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// Its edition. Each has the methods of those before it.
    pub edition: Edition,
    /// Whether it serves API v2.
    pub v2: bool,
}

impl Offer {
    /// Every method of the catalog.
    pub const ALL: Self = Self {
        edition: Edition::Paid,
        v2: true,
    };

    /// Whether such a Plane serves `method`.
    pub fn has(self, method: &Method) -> bool {
        match method.api {
            Api::V1 => method.edition <= self.edition,
            Api::V2 => self.v2,
        }
    }

    fn fits(self, entry: &Searchable) -> bool {
        let is_outdone =
            entry.job.is_some_and(|job| job.community) && self.edition == Edition::Paid;
        self.has(entry.method) && !is_outdone
    }

    fn methods(self, resource: &str) -> impl Iterator<Item = &'static Method> + Clone {
        let methods = methods_of(resource).iter();
        methods.filter(move |method| self.has(method))
    }

    /// Whether it has the resource of `method`, in either API.
    fn has_resource_of(self, method: &Method) -> bool {
        let names = [method.resource.clone(), format!("v1.{}", method.resource)];
        names.iter().any(|name| self.methods(name).next().is_some())
    }
}

/// What a Plane has for `query`, in `api` or else in the one that fits best. `docs/catalog.md`
/// lists the keys of the answer.
pub fn search(offer: Offer, api: Option<Api>, query: &str) -> Value {
    let usual_api = if offer.v2 { Api::V2 } else { Api::V1 };
    let terms = rank::terms(query);
    let ranked = rank::rank(query, &terms).into_iter();
    let (mut had, lacked): (Vec<_>, Vec<_>) = ranked.partition(|found| offer.fits(found.entry));
    let lacking = lacking(offer, &terms, &had, &lacked);
    let api = api.unwrap_or_else(|| better_api(&had).unwrap_or(usual_api));
    had.retain(|found| found.entry.method.api == api);
    let best = had.first().filter(|_| lacking.is_none());
    let resources = match lacking {
        _ if query.trim().is_empty() => resources(api).collect(),
        Some(_) => Vec::new(),
        None => best_resources(&had),
    };
    let unknown = terms.iter().filter(|term| term.is_unknown());
    let unknown = Vec::from_iter(unknown.map(|term| term.word.as_str()));
    let others = best.map(|best| others(offer, best, &had, !unknown.is_empty()));
    json!({
        "api": api,
        "best": best.map(|found| describe(found.entry)),
        "advice": best.and_then(|found| found.entry.job?.advice.as_ref()),
        "others": others.unwrap_or_default(),
        "resources": resources.into_iter().filter_map(|r| listing(offer, r)).collect::<Value>(),
        "lacking": lacking.map(|method| what_is_lacking(offer, method)),
        "unknown": unknown,
    })
}

/// The descriptions of what else may be meant, so that a wrong guess does not cost the agent another call.
fn others(offer: Offer, best: &Match, ranked: &[Match], has_unknown_words: bool) -> Vec<Value> {
    let method = best.entry.method;
    if best.is_asked_for && best.entry.job.is_none() && !has_unknown_words {
        return Vec::new();
    }
    // With no verb that is known, any write may be meant.
    let writes = offer.methods(&method.resource).filter(|other| {
        best.entry.job.is_none() && other.kind > Kind::Read && other.name != method.name
    });
    let mut resources = IndexSet::from([&method.resource]);
    let close = ranked.iter().filter(|found| {
        found.score >= best.score * RUNNER_UP_PERCENT / 100
            && resources.insert(&found.entry.method.resource)
    });
    let close = close.take(RUNNERS_UP).map(|found| describe(found.entry));
    writes.map(Method::describe).chain(close).collect()
}

/// The entry's method, with an example that does the entry's job.
fn describe(entry: &Searchable) -> Value {
    let mut description = entry.method.describe();
    if let Some(data) = entry.job.and_then(|job| job.data.as_ref())
        && let Some(example) = description.pointer_mut("/example/args/data")
    {
        *example = data.clone();
    }
    description
}

fn what_is_lacking(offer: Offer, method: &Method) -> Value {
    let name = match offer.has_resource_of(method) {
        true => method.full_name(),
        false => method.resource.clone(),
    };
    let needs = match offer.edition < method.edition {
        true => method.edition.to_string(),
        false => "API v2".to_owned(),
    };
    json!({"name": name, "needs": needs})
}

/// The resources of `api` that match `query`, best first.
pub(super) fn similar_resources(api: Api, query: &str) -> Vec<&'static str> {
    let mut ranked = rank::rank(query, &rank::terms(query));
    ranked.retain(|found| found.entry.method.api == api);
    ranked.sort_by_key(|found| Reverse(found.covered));
    best_resources(&ranked)
}

fn best_resources(ranked: &[Match]) -> Vec<&'static str> {
    let least = ranked
        .first()
        .map_or(0, |best| best.score * KEPT_PERCENT / 100);
    let kept = ranked.iter().filter(|found| found.score >= least);
    let names: IndexSet<_> = kept.map(|found| &*found.entry.method.resource).collect();
    names.into_iter().take(MOST_RESOURCES).collect()
}

fn listing(offer: Offer, resource: &str) -> Option<Value> {
    let methods = offer.methods(resource);
    methods.clone().next()?;
    Some(json!({
        "resource": resource,
        "methods": methods.clone().map(|method| &*method.name).collect::<Value>(),
        "signatures": methods.map(Method::signature).collect::<Value>(),
    }))
}

/// v2, unless v1 has more of the query's words or a job for them.
fn better_api(had: &[Match]) -> Option<Api> {
    let best = |api| had.iter().find(|found| found.entry.method.api == api);
    match (best(Api::V1), best(Api::V2)) {
        (Some(v1), Some(v2)) if v1.covered <= v2.covered && v1.entry.job.is_none() => Some(Api::V2),
        (v1, v2) => v1.or(v2).map(|found| found.entry.method.api),
    }
}

/// The method that the query is about, if this Plane has nothing as close to it.
fn lacking(
    offer: Offer,
    terms: &[Term],
    had: &[Match],
    lacked: &[Match],
) -> Option<&'static Method> {
    let most = had.iter().map(|found| found.covered).max().unwrap_or(0);
    // "Default state" has the words of a workflow's `states.markDefault`, and asks for no workflow.
    let foreign = terms
        .iter()
        .filter(|term| !had.iter().any(|found| term.names(found.entry)));
    let foreign: Vec<_> = foreign.collect();
    let is_meant = |found: &&Match| {
        found.covered > most
            && found.entry.job.is_none()
            && (offer.has_resource_of(found.entry.method)
                || foreign.iter().any(|term| term.names(found.entry)))
    };
    lacked.iter().find(is_meant).map(|found| found.entry.method)
}
