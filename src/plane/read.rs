//! Reads: sent once per call, kept for later calls if the step asks, and turned into the method's result.

use std::time::Duration;

use futures_util::FutureExt;
use jiff::Timestamp;

use super::bare_ids;
use super::cache;
use super::gate::Admitted;
use super::order;
use super::pages::{self, Selection};
use super::sync;
use crate::catalog::{Bound, Reading, Request};
use crate::client::{Page, Paging};
use crate::failure::{Failure, Fault, Outcome};
use crate::lock;
use crate::value::{Rows, Value, field, from_json, list, record};

/// How to read.
#[derive(Default)]
pub struct Read<'a> {
    /// Which rows of a list are wanted.
    pub selection: Selection<'a>,
    /// What is kept for later calls.
    pub keep: Keep<'a>,
}

/// What is kept of a read for later calls.
#[derive(Clone, Copy, Default)]
pub enum Keep<'a> {
    /// Nothing.
    #[default]
    Nothing,
    /// The result.
    Cached {
        /// For how long.
        time: Duration,
        /// Whether a 404 is kept too.
        missing: bool,
    },
    /// The rows of a list, which later calls bring up to date by this timestamp field.
    Synced(&'a str),
}

/// Equal for requests with equal results. It starts with the path.
pub(super) fn result_key(call: &Admitted<'_>, request: &Request) -> String {
    let mut allowed: Vec<_> = call
        .visible
        .iter()
        .flat_map(|visible| &visible.allowed)
        .collect();
    allowed.sort();
    // The order of the fields makes no difference, so a table and a lookup share a list.
    let query = request.query.iter().map(|(name, value)| {
        let mut parts = Vec::from_iter(value.split(','));
        if name == Paging::FIELDS {
            parts.sort_unstable();
        }
        (name, parts)
    });
    let query = Vec::from_iter(query);
    format!(
        "{} {query:?} {:?} {allowed:?}",
        request.path, call.bound.reading
    )
}

pub(super) async fn read(call: &Admitted<'_>, how: &Read<'_>) -> Outcome {
    let (access, is_list) = (call.access, call.bound.reading == Reading::Rows);
    if call.method.redirects {
        let url = access
            .session
            .locate(&call.bound.request, call.patience())
            .await?;
        return Ok(record([("url", url.as_str().into())]));
    }
    let began = access.caller.clock.now();
    let found = match how.keep {
        Keep::Nothing
            if is_list && how.selection.stops_early() && order::unsure(call).is_none() =>
        {
            pages::some_rows(call, &how.selection)
                .await
                .map(|rows| (rows.into(), began))
        }
        keep if is_list => (whole(call, keep).await)
            .and_then(|(rows, time)| Ok((how.selection.apply(&rows)?, time))),
        keep => whole(call, keep).await,
    };
    match &found {
        Ok((value, time)) => access.saw(value, *time),
        Err(failure) => failure
            .partial
            .iter()
            .for_each(|rows| access.saw(rows, Timestamp::MIN)),
    }
    found.map(|(value, _)| value)
}

/// The whole result, and a time at which it was true.
pub(super) async fn whole(
    call: &Admitted<'_>,
    keep: Keep<'_>,
) -> Result<(Value, Timestamp), Failure> {
    match keep {
        Keep::Synced(field) if call.bound.reading == Reading::Rows => {
            once(call, "synced", sync::rows(call, field).boxed()).await
        }
        Keep::Cached { time, missing } => {
            let known = cache::cached(call, time, missing).boxed().await?;
            Ok((known.outcome?, known.read_at))
        }
        _ => once(call, "", fetch(call)).await,
    }
}

/// Runs `read`, unless an equal one has run since the call's last write.
async fn once(
    call: &Admitted<'_>,
    way: &str,
    read: impl Future<Output = Outcome>,
) -> Result<(Value, Timestamp), Failure> {
    let access = call.access;
    let key = result_key(call, &call.bound.request) + way;
    let cell = lock(&access.reads).entry(key).or_default().clone();
    if cell.initialized() {
        access.trace(call, "repeated");
    }
    let attempt = || async {
        let began = access.caller.clock.now();
        match read.await {
            // This is not remembered: the request may get its turn when it is asked for again.
            Err(failure) if failure.kind == Fault::NotAttempted => Err(failure),
            outcome => Ok(outcome.map(|value| (value, began))),
        }
    };
    cell.get_or_try_init(attempt).await?.clone()
}

/// Asks Plane for the whole result.
pub(super) async fn fetch(call: &Admitted<'_>) -> Outcome {
    let Bound { request, reading } = &call.bound;
    match reading {
        Reading::Rows => {
            let mut all = pages::all_rows(call, request).await?;
            order::sort(call, &mut all.rows);
            Ok(Rows::new(all.rows).with("more", false).into())
        }
        Reading::Scan { field: name, value } => {
            let (mut all, wanted) = (pages::all_rows(call, request).await?, from_json(value));
            all.rows.retain(|row| field(row, name) == Some(&wanted));
            only(&all.rows, &format!("{name} {value}"))
        }
        _ => {
            let response = call.send(request).await?;
            let answer = bare_ids::screened(call, call.shown(response.value)).await?;
            let value = match reading {
                Reading::One { wanted } => only(list(&Page::read(request, &answer)?.rows), wanted)?,
                _ => answer,
            };
            Ok(value)
        }
    }
}

fn only(rows: &[Value], wanted: &str) -> Outcome {
    match rows {
        [row] => Ok(row.clone()),
        [] => Err(Fault::NoMatch.saying(format!(
            "No row has {wanted}. List the rows to see what there is."
        ))),
        _ => Err(Fault::Ambiguous.saying(format!(
            "More than one row has {wanted}. List the rows, and choose by id."
        ))),
    }
}
