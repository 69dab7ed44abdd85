//! What outlives a call: its principal's mirror, and the cached reads in it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value as Json;

use super::access::Access;
use super::change::Change;
use super::gate::Admitted;
use super::read::{fetch, result_key};
use super::saved::Saved;
use crate::catalog::{Reading, directory};
use crate::failure::{Failure, Fault, Outcome};
use crate::lock;
use crate::mirror::{Broken, Mirror, Visit};
use crate::value::{Value, parse_json, to_json};

/// A damaged file is made again, and then given up for memory. The third try is in memory.
const TRIES: usize = 3;

/// What one call has taken from its mirror.
#[derive(Default)]
pub(super) struct Held {
    mirror: OnceLock<Arc<Mirror>>,
    results: Mutex<HashMap<String, Recalled>>,
    last_write: Mutex<Option<Timestamp>>,
}

/// The result of an earlier read.
#[derive(Clone)]
pub(super) struct Recalled {
    pub outcome: Outcome,
    pub read_at: Timestamp,
    /// Whether a write has changed it since.
    outdated: bool,
}

impl From<Broken> for Failure {
    fn from(error: Broken) -> Self {
        Fault::Unavailable.saying(format!(
            "What was read from Plane could not be kept: {error}."
        ))
    }
}

pub(super) fn mirror<'a>(access: &'a Access<'_>) -> &'a Arc<Mirror> {
    access
        .held
        .mirror
        .get_or_init(|| match access.principal_id() {
            Some(id) => access.plane.mirrors.get(id),
            None => Mirror::new(None, ""),
        })
}

/// Runs `work`, and again if the database was lost under it.
pub(super) async fn visiting<T, F: Future<Output = Result<T, Failure>>>(
    access: &Access<'_>,
    work: impl Fn(Visit) -> F,
) -> Result<T, Failure> {
    let mut tries = 1..TRIES;
    loop {
        let visit = mirror(access).visit();
        let outcome = work(visit.clone()).await;
        let is_lost = visit.is_lost();
        drop(visit);
        count(access);
        match (outcome, is_lost) {
            (_, true) if tries.next().is_some() => {}
            (Ok(_), true) => return Err(Broken::lost().into()),
            (outcome, _) => return outcome,
        }
    }
}

/// Ends a call: counts its mirror against the cap, or deletes it if Plane has refused the key.
pub(super) fn leave(access: &Access<'_>) {
    match access.principal_id() {
        Some(id) if access.key_rejected() => access.plane.mirrors.delete(id),
        _ => count(access),
    }
}

fn count(access: &Access<'_>) {
    if let (Some(id), Some(mirror)) = (access.principal_id(), access.held.mirror.get()) {
        access.plane.mirrors.count(id, mirror);
    }
}

/// What was read since this time is as fresh as a call can ask for.
pub(super) fn fresh_since(access: &Access<'_>) -> Timestamp {
    lock(&access.held.last_write).unwrap_or(access.began)
}

/// Outdates, for every process, what a write may have changed.
pub(super) async fn outdate(access: &Access<'_>, change: &Change) {
    fn texts(json: &Json) -> Vec<String> {
        match json {
            Json::String(text) if uuid::Uuid::try_parse(text).is_ok() => vec![text.clone()],
            Json::Array(entries) => entries.iter().flat_map(texts).collect(),
            Json::Object(fields) => fields.values().flat_map(texts).collect(),
            _ => Vec::new(),
        }
    }
    let (method, at) = (change.method, change.at);
    let resources = &Vec::from_iter(method.outdates.iter().chain([&method.rows]).cloned());
    // The project's id is in the path of all its lists, and a write changes few of them.
    let named = change
        .ids
        .iter()
        .filter(|(name, _)| **name != directory().projects.path_id);
    let ids = &Vec::from_iter(named.map(|(_, id)| id).chain(&change.sent).flat_map(texts));
    let outdate = |visit: Visit| async move {
        let (resources, ids) = (resources.clone(), ids.clone());
        Ok(visit
            .with(move |database| database.outdate(&resources, &ids, at))
            .await?)
    };
    // A database that is lost has nothing left to outdate.
    visiting(access, outdate).await.ok();
    lock(&access.held.results).clear();
    *lock(&access.held.last_write) = Some(at);
}

impl Recalled {
    /// Whether it will do for a read that accepts a result as old as `time`.
    pub fn will_do(&self, call: &Admitted<'_>, time: Duration) -> bool {
        let age = call.access.caller.clock.age(self.read_at);
        let from_this_call = self.read_at >= call.access.began && age != Duration::MAX;
        !self.outdated && (from_this_call || (!call.context.fresh && age < time))
    }
}

/// The latest result of the call's read, however old.
pub(super) async fn recall(call: &Admitted<'_>) -> Option<Recalled> {
    let key = &result_key(call, &call.bound.request);
    let known = lock(&call.access.held.results).get(key).cloned();
    match known {
        Some(known) => Some(known),
        None => load(call, key).await,
    }
}

/// Keeps a kit's `value` in the principal's mirror, and gives what was under `name` before, or null.
pub async fn remember(access: &Access<'_>, name: &str, value: &Value) -> Outcome {
    let (key, json) = (
        &format!("remembered {name}"),
        &to_json(value).unwrap_or_default().to_string(),
    );
    let now = access.caller.clock.now();
    let swap = |visit: Visit| async move {
        let (key, json) = (key.clone(), json.clone());
        let swap = visit.with(move |database| {
            let before = database.kept(&key)?;
            database.keep(&key, "", now, &json).map(|()| before)
        });
        Ok(swap.await?)
    };
    let before = visiting(access, swap).await?;
    Ok(before
        .and_then(|kept| parse_json(kept.json.as_bytes()).ok())
        .into())
}

async fn load(call: &Admitted<'_>, key: &str) -> Option<Recalled> {
    let load = |visit: Visit| async move {
        let key = key.to_owned();
        Ok(visit.with(move |database| database.kept(&key)).await?)
    };
    let kept = visiting(call.access, load).await.ok()??;
    let saved = Saved {
        json: kept.json,
        is_list: call.bound.reading == Reading::Rows,
    };
    let recalled = Recalled {
        outcome: call.access.plane.parsed.get(&saved)?,
        read_at: kept.read_at,
        outdated: kept.outdated,
    };
    let mut results = lock(&call.access.held.results);
    let newest = results
        .entry(key.to_owned())
        .or_insert_with(|| recalled.clone());
    if newest.read_at < recalled.read_at {
        *newest = recalled;
    }
    Some(newest.clone())
}

/// A result that is at most `time` old, and when its read began. With `missing`, a 404 is kept too.
pub(super) async fn cached(
    call: &Admitted<'_>,
    time: Duration,
    missing: bool,
) -> Result<Recalled, Failure> {
    let access = call.access;
    let key = &result_key(call, &call.bound.request);
    let will_do = |known: &Recalled| {
        let time = if known.outcome.is_ok() || missing {
            time
        } else {
            Duration::ZERO
        };
        known.will_do(call, time)
    };
    let known = lock(&access.held.results).get(key).cloned();
    if let Some(known) = known.filter(will_do) {
        access.trace(call, "cached");
        return Ok(known);
    }
    // Whoever has the lock asks Plane, so that concurrent calls ask once.
    let turn = access
        .principal
        .as_ref()
        .map(|principal| principal.lock(key))
        .unwrap_or_default();
    let _turn = match turn.try_lock() {
        Ok(turn) => turn,
        Err(_) => {
            access
                .session
                .deadline
                .within(call.patience(), turn.lock())
                .await?
        }
    };
    let known = load(call, key)
        .await
        .or_else(|| lock(&access.held.results).get(key).cloned());
    if let Some(known) = known.filter(will_do) {
        access.trace(call, "cached");
        return Ok(known);
    }
    let (read_at, mut outcome) = (access.caller.clock.now(), fetch(call).await);
    // The request may get its turn when it is asked for again.
    if let Err(failure) = &outcome
        && failure.kind == Fault::NotAttempted
    {
        return Err(failure.clone());
    }
    let saved = Saved::of(&outcome, call.bound.reading == Reading::Rows, missing);
    if let Some(saved) = &saved {
        outcome = access.plane.parsed.share(saved, outcome);
    }
    let json = &saved.map(|saved| saved.json);
    let refused = outcome.as_ref().is_err_and(is_refusal);
    let keep = |visit: Visit| async move {
        let (key, json, resource) = (key.clone(), json.clone(), &call.method.rows);
        let keep = visit.with(move |database| match json {
            Some(json) => database.keep(&key, resource, read_at, &json),
            None if refused => database.forget(&key),
            None => Ok(()),
        });
        Ok(keep.await?)
    };
    // The result is right even if it cannot be kept.
    visiting(access, keep).await.ok();
    let recalled = Recalled {
        outcome,
        read_at,
        outdated: false,
    };
    lock(&access.held.results).insert(key.clone(), recalled.clone());
    Ok(recalled)
}

/// Whether Plane says that the user may not have these rows. They are not shown then, even as old ones.
pub(super) fn is_refusal(failure: &Failure) -> bool {
    matches!(
        failure.kind,
        Fault::Unauthorized | Fault::Forbidden | Fault::NotFound | Fault::Refused
    )
}
