//! A write that got no answer, or one that cannot be trusted: looking for it in Plane, instead of sending it again.

use std::time::Duration;

use serde_json::{Map, Value as Json};
use tokio::time::{Instant, sleep};

use super::compare::{came_from, differing};
use super::gate::Admitted;
use super::pages::stamp;
use crate::catalog::{Request, Verb};
use crate::client::{Page, Paging, Patience, Response, set_query};
use crate::failure::{Failure, Fault, Outcome};
use crate::value::{Value, field, list, to_object};

/// How long a write that got no answer is given to land, before each look for it.
const LOOK_PAUSES: [Duration; 2] = [Duration::ZERO, Duration::from_millis(500)];

/// How far the clock of Plane's gateway may be ahead of the one that stamps rows.
const CLOCK_MARGIN: Duration = Duration::from_secs(1);

/// What a look for a write showed.
enum Finding {
    /// Plane has it, and this is the result.
    Stored(Value),
    NotThere,
    CannotTell,
}

/// The result of a write that ended in `failure`, if Plane turns out to have it. It is never sent again.
pub(super) async fn find_out(
    call: &Admitted<'_>,
    request: &Request,
    before: &Map<String, Json>,
    sent_at: Instant,
    failure: Failure,
) -> Outcome {
    let was_answered = failure.kind != Fault::UnknownOutcome;
    let mut is_missing = false;
    for pause in LOOK_PAUSES
        .iter()
        .filter(|_| call.method.sibling(Verb::Get).is_some())
    {
        sleep(*pause).await;
        match look(call, request, before, sent_at).await {
            Finding::Stored(value) => return Ok(value),
            Finding::NotThere if was_answered => return Err(failure),
            Finding::NotThere => is_missing = true,
            Finding::CannotTell => break,
        }
    }
    let failure = Failure {
        kind: Fault::UnknownOutcome,
        remedy: None,
        ..failure
    };
    Err(failure.adding(match is_missing {
        true => "The write is not in Plane now, and was not sent again. It could still arrive, so check before you repeat it.",
        false => "The write may or may not have been stored, and was not sent again. Check before you repeat it.",
    }))
}

async fn look(
    call: &Admitted<'_>,
    request: &Request,
    before: &Map<String, Json>,
    sent_at: Instant,
) -> Finding {
    let mut read = request.as_read();
    if request.verb == Verb::Post {
        set_query(&mut read, Paging::SIZE, Paging::SAFE_SIZE);
    }
    let response = call.access.session.send(&read, Patience::Repair).await;
    match (
        request.verb,
        response,
        request.body.as_ref().and_then(Json::as_object),
    ) {
        (Verb::Delete, Err(failure), _) if failure.kind == Fault::NotFound => {
            Finding::Stored(().into())
        }
        (Verb::Delete, Ok(_), None) => Finding::NotThere,
        (Verb::Post, Ok(response), Some(sent)) => {
            find_created(call, &read, &response, sent, sent_at).unwrap_or(Finding::CannotTell)
        }
        (_, Ok(response), Some(sent)) => find_updated(response.value, sent, before),
        _ => Finding::CannotTell,
    }
}

/// Any trace of an update shows that it landed. The usual comparison then reports what is missing of it.
fn find_updated(answer: Value, sent: &Map<String, Json>, before: &Map<String, Json>) -> Finding {
    let row = to_object(&answer);
    let has_changed = |name: &String| {
        before
            .get(name)
            .is_some_and(|old| row.get(name) != Some(old))
    };
    if !sent.keys().all(|name| row.contains_key(name)) {
        Finding::CannotTell
    } else if differing(sent, &row).is_empty() || sent.keys().any(has_changed) {
        Finding::Stored(answer)
    } else {
        Finding::NotThere
    }
}

/// Looks in a list for a row that is new enough, has what was sent, and is not another call's.
fn find_created(
    call: &Admitted<'_>,
    read: &Request,
    response: &Response,
    sent: &Map<String, Json>,
    sent_at: Instant,
) -> Option<Finding> {
    let earliest = response
        .date?
        .checked_sub(sent_at.elapsed() + CLOCK_MARGIN)
        .ok()?;
    let page = Page::read(read, &response.value).ok()?;
    let (rows, created) = (list(&page.rows), |row: &Value| stamp(row, Paging::CREATED));
    let is_ours = |row: &&Value| {
        let known = call
            .access
            .principal
            .as_ref()
            .zip(field(row, Paging::ID).and_then(Value::as_str));
        created(row) >= Some(earliest)
            && came_from(&to_object(row), sent)
            && known.is_some_and(|(principal, id)| !principal.has_created(id))
    };
    if let Some(row) = rows.iter().rev().find(is_ours) {
        return Some(Finding::Stored(row.clone()));
    }
    // Not finding it means something only if the page has the newest rows, and the write had a text to know it by.
    let has_newest = page.following.is_empty() || rows.iter().rev().map(created).is_sorted();
    (has_newest && sent.values().any(Json::is_string)).then_some(Finding::NotThere)
}
