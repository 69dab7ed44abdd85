//! A write that got no answer: looking for it in Plane, instead of sending it again.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Map, Value as Json};
use tokio::time::{Instant, sleep};

use super::journal::NOT_RESENT;
use super::read::Query;
use super::run::{Outcome, Run};
use super::stored::{came_from, differing};
use super::write::{get, object};
use crate::catalog::{Request, Verb};
use crate::client::{Page, Paging, Patience, set_query};
use crate::failure::{Failure, Fault};
use crate::value::{Value, field, list};

/// How long a write that got no answer is given to land, before each look for it.
const LOOK_PAUSES: [Duration; 2] = [Duration::ZERO, Duration::from_millis(500)];

/// How far the clock of Plane's gateway may be ahead of the one that stamps rows.
const CLOCK_MARGIN: Duration = Duration::from_secs(1);

impl Run<'_> {
    /// The result of a write that got no answer, if Plane turns out to have it. It is never sent again.
    pub(super) async fn find_out(
        &self,
        query: &Query<'_>,
        request: &Request,
        before: &Map<String, Json>,
        sent_at: Instant,
        failure: Failure,
    ) -> Outcome {
        let mut looked = false;
        for pause in LOOK_PAUSES
            .iter()
            .filter(|_| query.method.sibling(Verb::Get).is_some())
        {
            sleep(*pause).await;
            match self.look(request, before, sent_at).await {
                Some(Some(value)) => return Ok(value),
                Some(None) => looked = true,
                None => break,
            }
        }
        let (known, advice) = match looked {
            true => ("is not in Plane now", "It could still arrive, so check"),
            false => ("may or may not have been stored", "Check"),
        };
        Err(Failure {
            message: format!(
                "{failure} The write {known}, and {NOT_RESENT}. {advice} before you repeat it."
            ),
            ..failure
        })
    }

    /// What the write made, `Some(None)` if it is not there, and `None` if that cannot be told.
    async fn look(
        &self,
        request: &Request,
        before: &Map<String, Json>,
        sent_at: Instant,
    ) -> Option<Option<Value>> {
        let sent = request.body.as_ref().and_then(Json::as_object);
        let mut read = get(request);
        if request.verb == Verb::Post {
            set_query(&mut read, Paging::SIZE, Paging::SAFE_SIZE);
        }
        let response = match (
            self.session.send(&read, Patience::Repair).await,
            request.verb,
        ) {
            (Err(failure), Verb::Delete) => {
                return (failure.kind == Fault::NotFound).then(|| Some(().into()));
            }
            (Ok(_), Verb::Delete) => return Some(None),
            (response, _) => response.ok()?,
        };
        let sent = sent?;
        if request.verb == Verb::Patch {
            let row = object(&response.value);
            let comparable = sent.keys().filter(|name| row.contains_key(*name)).count();
            // Any trace of the write shows that it landed, and `verify` then reports what is missing of it.
            let differing = differing(sent, &row);
            let traced =
                |name: &String| row.get(name) != before.get(name) && before.contains_key(name);
            let landed = differing.is_empty() || sent.keys().any(traced);
            return (comparable == sent.len()).then(|| landed.then_some(response.value));
        }
        let earliest = response
            .date?
            .checked_sub(sent_at.elapsed() + CLOCK_MARGIN)
            .ok()?;
        let page = Page::read(&read, &response.value).ok()?;
        let created = |row: &Value| {
            field(row, Paging::CREATED)?
                .as_str()?
                .parse::<Timestamp>()
                .ok()
        };
        let rows = list(&page.rows);
        let recent = rows
            .iter()
            .filter(|row| created(row) >= Some(earliest) && came_from(&object(row), sent));
        let unclaimed = |row: &&Value| {
            self.tenant
                .as_ref()
                .zip(field(row, Paging::ID))
                .is_some_and(|(tenant, id)| tenant.claim(id))
        };
        let found = recent.rev().find(unclaimed).cloned();
        // Not finding it says something only of a list that shows its newest rows, with what was sent.
        let telling = page.following.is_empty() || rows.iter().rev().map(created).is_sorted();
        (found.is_some() || (telling && sent.values().any(Json::is_string))).then_some(found)
    }
}
