//! Writes: sent once, compared with what Plane stored, and recorded as a `Change`.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};
use tokio::time::Instant;
use uuid::Uuid;

use super::cache;
use super::change::{Change, Ending};
use super::compare::{Losses, id_of, members};
use super::concurrent::{self, Basis, MAX_READ_AGE};
use super::gate::Admitted;
use super::{log, references, unanswered, undo};
use crate::caller::Writes;
use crate::catalog::{Api, Grouping, Inverse, Method, Reading, Request, Verb, directory};
use crate::client::{Paging, Patience, Response, bulk_failures};
use crate::event::Event;
use crate::failure::{Failure, Fault, Outcome};
use crate::lock;
use crate::text::listed;
use crate::value::{
    Rows, Value, absent, field, from_json, is_absent, is_list, list, pairs, record, to_json,
    to_object,
};

/// How often an update may wait for the rate limit and read its row again.
const MAX_WAITS: usize = 4;

type Row = Map<String, Json>;

/// What came of a write.
pub struct Written {
    /// The method's result.
    pub outcome: Outcome,
    /// What was sent: nothing, the write, or the write and the one that put a list back.
    pub changes: Vec<Change>,
}

pub(super) async fn write(
    call: &Admitted<'_>,
    before: &Value,
    changes: &mut Vec<Change>,
) -> Outcome {
    let access = call.access;
    if access.caller.writes == Writes::Hold {
        return Ok(hold(call, changes));
    }
    let mut turn = access.turns.take(call).await?;
    let mut request = call.bound.request.clone();
    let is_update = request.verb.updates() && call.method.sibling(Verb::Get).is_some();
    let mut basis = if is_update {
        Basis::of(call, before, &turn)
    } else {
        Basis::default()
    };
    if basis.is_overtaken && access.turns.can_restart() {
        return Err(access.turns.give_up(turn));
    }
    // Without the old list, one that Plane drops entries from could not be put back.
    let has_list = fields_of(&request)
        .values()
        .any(|value| !members(Some(value)).is_empty());
    let mut needs_row = is_update && has_list && call.method.trusts_input && is_absent(before);
    // The log needs the old values too. A write is not given up for want of them.
    match &call.method.inverse {
        Some(Inverse::Leave(grouping)) => {
            basis.row = undo::groups_before(call, grouping, to_object(before)).await
        }
        // In v2 a body names its fields otherwise than a row does, so a read would seldom help.
        Some(Inverse::Restore(_))
            if call.method.api == Api::V1 && !needs_row && !basis.covers(&fields_of(&request)) =>
        {
            if let Ok(Basis { row, .. }) = concurrent::read_row(call).await {
                let lacking: Vec<_> = row
                    .into_iter()
                    .filter(|(name, _)| !basis.row.contains_key(name))
                    .collect();
                basis.row.extend(lacking);
                basis.read_at = basis.read_at.or(Some(access.caller.clock.now()));
            }
        }
        _ => {}
    }
    let mut waits = 0..MAX_WAITS;
    let answer = loop {
        let mut sent = fields_of(&request);
        let derived = basis.derived(&sent);
        let is_derived = !derived.is_empty();
        let current = match std::mem::take(&mut needs_row) {
            true => Some(concurrent::read_row(call).await?),
            false if is_derived && basis.is_old(call) => {
                Some(concurrent::read_again(call, &basis, &derived).await?)
            }
            false => None,
        };
        if let Some(current) = current {
            if !basis.move_to(current, &mut sent) {
                return Err(access.turns.give_up(turn));
            }
            request.body = Some(sent.into());
        }
        access.turns.begin_write()?;
        if !is_derived {
            break send(call, &request, &basis.row, call.patience(), changes).await;
        }
        // If the rate limit holds the write back until the read is too old, the row is read again. A Plane
        // that is slower than that limit still gets the write, straight after the read.
        let age = basis
            .read_at
            .map(|time| access.caller.clock.age(time))
            .unwrap_or_default();
        let patience = access.session.deadline.at_most(
            call.patience(),
            MAX_READ_AGE.saturating_sub(age).max(MAX_READ_AGE / 10),
        );
        match send(call, &request, &basis.row, patience, changes).await {
            Err(failure) if failure.kind == Fault::NotAttempted && waits.next().is_some() => {
                access.session.wait_to_write(call.patience()).await?
            }
            answer => break answer,
        }
    };
    let answer = match answer {
        Ok(answer) if call.method.trusts_input => {
            verify(
                call,
                &request,
                answer,
                &basis.row,
                is_absent(before),
                changes,
            )
            .await
        }
        answer => answer,
    };
    changes
        .last()
        .into_iter()
        .for_each(|change| turn.note_write(change.at));
    let answer = call.shown(answer?);
    if let Some(Inverse::Leave(grouping)) = &call.method.inverse {
        verify_joined(grouping, &request, &answer)?;
    }
    match &call.bound.reading {
        Reading::Bulk => bulk_failures(&answer).map_or(Ok(answer), Err),
        Reading::Field(name) => Ok(field(&answer, name)
            .cloned()
            .unwrap_or_else(|| Rows::default().into())),
        _ => Ok(answer),
    }
}

fn fields_of(request: &Request) -> Row {
    request
        .body
        .as_ref()
        .and_then(Json::as_object)
        .cloned()
        .unwrap_or_default()
}

fn change_of(
    call: &Admitted<'_>,
    request: &Request,
    before: &Row,
    stored: Json,
    ending: Ending,
) -> Change {
    Change {
        method: call.method,
        ids: call.ids.clone(),
        path: request.path.clone(),
        before: before.clone(),
        sent: request.body.clone(),
        at: call.access.caller.clock.now(),
        stored,
        ending,
    }
}

/// Reports a dry run's write. Its result is what would be sent, with an id of zeros; the other fields
/// of such a row are absent.
fn hold(call: &Admitted<'_>, changes: &mut Vec<Change>) -> Value {
    let request = &call.bound.request;
    changes.push(change_of(
        call,
        request,
        &Row::new(),
        Json::Null,
        Ending::Held,
    ));
    call.access.session.report(|| Event::Held {
        verb: request.verb.to_string(),
        path: request.path.clone(),
        body: request.body.clone(),
    });
    let described = call.method.sibling(Verb::Get).map(Method::describe);
    let names = members(described.as_ref().and_then(|read| read.get(Paging::FIELDS)));
    let sent = request.body.as_ref().map(from_json).unwrap_or_default();
    let id = (Paging::ID.to_owned(), Uuid::nil().to_string().into());
    let row = record(
        names
            .into_iter()
            .map(|name| (name, absent()))
            .chain(pairs(&sent))
            .chain([id]),
    );
    call.access.saw(&row, call.access.began);
    row
}

/// Whether this can be v1's answer to a write on rows: 204, a row, or something that holds rows.
fn is_acknowledgement(Response { status, value, .. }: &Response) -> bool {
    *status == 204
        || is_list(value)
        || pairs(value)
            .any(|(name, inner)| name == Paging::ID || field(&inner, Paging::ID).is_some())
}

/// Sends one request, finds out what became of it, and records that.
async fn send(
    call: &Admitted<'_>,
    request: &Request,
    before: &Row,
    patience: Patience,
    changes: &mut Vec<Change>,
) -> Outcome {
    let (access, sent_at) = (call.access, Instant::now());
    let writes_rows = call.method.trusts_input && call.method.sibling(Verb::Get).is_some();
    let outcome = match access.session.send(request, patience).await {
        Ok(response) if writes_rows && !is_acknowledgement(&response) => {
            Err(Fault::UnknownOutcome
                .saying("The answer to the write is not one that Plane gives."))
        }
        answer => {
            answer.and_then(|response| references::as_asked(call.method, request, response.value))
        }
    };
    let outcome = match outcome {
        Err(failure) if failure.kind == Fault::NotAttempted => return Err(failure),
        Err(failure)
            if failure.kind == Fault::UnknownOutcome
                || failure
                    .status
                    .is_some_and(|status| call.method.may_store_on.contains(&status)) =>
        {
            unanswered::find_out(call, request, before, sent_at, failure).await
        }
        outcome => outcome,
    };
    let (stored, ending) = match &outcome {
        Ok(answer) => (to_json(answer).unwrap_or_default(), Ending::Stored),
        Err(failure) if failure.kind == Fault::UnknownOutcome => (Json::Null, Ending::Unknown),
        Err(_) => (Json::Null, Ending::Rejected),
    };
    let change = change_of(call, request, before, stored, ending);
    if ending != Ending::Rejected {
        access
            .principal
            .iter()
            .for_each(|principal| principal.record(&change));
        Box::pin(cache::outdate(access, &change)).await;
        lock(&access.reads).clear();
    }
    if let Ok(answer) = &outcome {
        access.saw(&call.shown(answer.clone()), change.at);
    }
    log::keep(access, &change).await;
    changes.push(change);
    outcome
}

/// Fails if Plane stored something else. A list that lost a newly named entry is put back.
///
/// With `remark`, the reply gets a line about old entries that Plane dropped. A step that gave the old
/// row can see that for itself, and say it with names.
async fn verify(
    call: &Admitted<'_>,
    request: &Request,
    mut answer: Value,
    before: &Row,
    remark: bool,
    changes: &mut Vec<Change>,
) -> Outcome {
    let stored = to_object(&answer);
    let losses = Losses::of(&fields_of(request), &stored, before);
    for lost in losses.no_longer_valid.iter().filter(|_| remark) {
        call.access
            .remark(format!("Plane {lost}, as no longer valid."));
    }
    if losses.problems.is_empty() {
        return Ok(answer);
    }
    let mut failure = Fault::Unstored.saying(format!(
        "Plane accepted the write, but {}.",
        losses.problems.join(", and ")
    ));
    if let Some(id) = field(&answer, Paging::ID).filter(|_| request.verb == Verb::Post) {
        failure = failure.adding(format!(
            "The row exists, with the id {id}: do not create it again."
        ));
    }
    if !losses.old_lists.is_empty() {
        let request = Request {
            body: Some(losses.old_lists.into()),
            ..request.clone()
        };
        match send(call, &request, &stored, Patience::Repair, changes).await {
            Ok(restored) => {
                (answer, failure) = (restored, failure.adding("The old list was put back."))
            }
            Err(why) => {
                failure =
                    failure.adding(format!("Putting the old list back failed: {}", why.message))
            }
        }
    }
    let details = record([("dropped", from_json(&losses.dropped.into()))]);
    Err(failure.leaving(call.shown(answer)).detailing(details))
}

/// Fails if Plane left items out of the group, as it does those that are archived or in another project.
fn verify_joined(grouping: &Grouping, request: &Request, answer: &Value) -> Result<(), Failure> {
    let sent = fields_of(request);
    let lists = directory().items.references.iter();
    let mut left_out = BTreeSet::from_iter(lists.flat_map(|name| members(sent.get(name))));
    for row in list(answer) {
        if let Some(item) = field(row, &grouping.item_field).and_then(to_json) {
            left_out.remove(&id_of(&item));
        }
    }
    if left_out.is_empty() || !is_list(answer) {
        return Ok(());
    }
    let problem = format!(
        "Plane accepted the write, but left {} out of the {}. It does so with items that are archived or in another project.",
        listed(left_out),
        grouping.path_id
    );
    Err(Fault::Unstored.saying(problem).leaving(answer.clone()))
}
