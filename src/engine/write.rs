//! Writes: sent once, and compared with what Plane stored.

use serde_json::{Map, Value as Json};
use tokio::time::Instant;
use uuid::Uuid;

use super::caller::{Event, Writes};
use super::lock;
use super::read::Query;
use super::run::{Outcome, Run};
use super::stored::{differing, members};
use crate::catalog::{Api, Method, Reading, Request, Verb};
use crate::client::{Paging, Patience, Response, bulk_failures};
use crate::failure::Fault;
use crate::text::quoted;
use crate::value::{
    Rows, Value, absent, field, from_json, is_absent, is_list, pairs, record, to_json,
};

/// Stands in for the answer to a held write: what was sent, with an id of zeros. The other fields
/// of such a row are absent.
fn unsent(query: &Query<'_>) -> Value {
    let described = query.method.sibling(Verb::Get).map(Method::describe);
    let names = members(described.as_ref().and_then(|read| read.get(Paging::FIELDS)));
    let sent = query
        .bound
        .request
        .body
        .as_ref()
        .map(from_json)
        .unwrap_or_default();
    let id = (Paging::ID.to_owned(), Uuid::nil().to_string().into());
    let blank = names.into_iter().map(|name| (name, absent()));
    record(blank.chain(pairs(&sent)).chain([id]))
}

/// Whether this can be v1's answer to a write on rows: 204, a row, or something that holds rows.
fn is_acknowledgement(response: &Response) -> bool {
    let Response { status, value, .. } = response;
    *status == 204
        || is_list(value)
        || pairs(value)
            .any(|(name, inner)| name == Paging::ID || field(&inner, Paging::ID).is_some())
}

pub(super) fn object(value: &Value) -> Map<String, Json> {
    to_json(value)
        .and_then(|mut json| json.as_object_mut().map(std::mem::take))
        .unwrap_or_default()
}

pub(super) fn get(request: &Request) -> Request {
    Request {
        verb: Verb::Get,
        path: request.path.clone(),
        query: Vec::new(),
        body: None,
    }
}

impl Run<'_> {
    /// `before` is the row that an update changes, or absent.
    pub(super) async fn write(&self, query: &Query<'_>, before: Value) -> Outcome {
        let request = &query.bound.request;
        if self.caller.writes == Writes::Hold {
            lock(&self.journal).held += 1;
            self.tell(|| Event::Held {
                verb: request.verb.to_string(),
                path: request.path.clone(),
                body: request.body.clone(),
            });
            return Ok(unsent(query));
        }
        self.take_pen().await?;
        // v2 refuses what it will not store. v1 drops it and answers 200.
        let sent = request
            .body
            .as_ref()
            .and_then(Json::as_object)
            .filter(|_| query.method.api == Api::V1);
        let replaces_list = request.verb == Verb::Patch
            && sent.is_some_and(|sent| sent.values().any(|value| !members(Some(value)).is_empty()));
        let told = !is_absent(&before);
        let before = match query
            .method
            .sibling(Verb::Get)
            .filter(|_| replaces_list && !told)
        {
            Some(_) => {
                self.session
                    .send(&get(request), self.patience(query.frame))
                    .await?
                    .value
            }
            None => before,
        };
        let before = object(&before);
        let reply = self
            .send_write(query, request, &before, self.patience(query.frame))
            .await?;
        let reply = match sent {
            Some(sent) => self.verify(query, sent, reply, &before, told).await?,
            None => reply,
        };
        let reply = query.visible(reply);
        match &query.bound.reading {
            Reading::Bulk => bulk_failures(&reply).map_or(Ok(reply), Err),
            Reading::Field(name) => Ok(field(&reply, name)
                .cloned()
                .unwrap_or_else(|| Rows::default().into())),
            _ => Ok(reply),
        }
    }

    async fn send_write(
        &self,
        query: &Query<'_>,
        request: &Request,
        before: &Map<String, Json>,
        patience: Patience,
    ) -> Outcome {
        let sent_at = Instant::now();
        let on_rows = query.method.api == Api::V1 && query.method.sibling(Verb::Get).is_some();
        let answer = self
            .session
            .send(request, patience)
            .await
            .and_then(|response| {
                if on_rows && !is_acknowledgement(&response) {
                    return Err(Fault::UnknownOutcome
                        .saying("The answer to the write is not one that Plane gives."));
                }
                Ok(response)
            });
        let outcome = match answer {
            Ok(response) => {
                let id = field(&response.value, Paging::ID).filter(|_| request.verb == Verb::Post);
                self.tenant
                    .as_ref()
                    .zip(id)
                    .map(|(tenant, id)| tenant.claim(id));
                Ok(response.value)
            }
            Err(failure) if failure.kind == Fault::UnknownOutcome => {
                self.find_out(query, request, before, sent_at, failure)
                    .await
            }
            Err(failure) => return Err(failure),
        };
        self.tenant
            .iter()
            .for_each(|tenant| tenant.wrote(query.method));
        lock(&self.reads).clear();
        let mut journal = lock(&self.journal);
        match outcome {
            Ok(_) => journal.record(format!("{} {}", request.verb, request.path)),
            Err(_) => journal.uncertain = true,
        }
        outcome
    }

    /// Fails if Plane stored something else. A list that lost a newly named entry is put back.
    async fn verify(
        &self,
        query: &Query<'_>,
        sent: &Map<String, Json>,
        mut reply: Value,
        before: &Map<String, Json>,
        told: bool,
    ) -> Outcome {
        let stored = object(&reply);
        let (mut problems, mut restore) = (Vec::new(), Map::new());
        for name in differing(sent, &stored) {
            let [wanted, kept, old] = [sent, &stored, before].map(|row| members(row.get(name)));
            let dropped: Vec<&str> = wanted.difference(&kept).map(String::as_str).collect();
            let lost = format!("dropped {} from {name}", dropped.join(", "));
            if dropped.is_empty() {
                let shown = |row: &Map<String, Json>| {
                    row.get(name)
                        .map(|value| value.as_str().map_or_else(|| value.to_string(), quoted))
                };
                problems.push(format!(
                    "has {name} {}, not {}",
                    shown(&stored).unwrap_or_default(),
                    shown(sent).unwrap_or_default()
                ));
            } else if kept.is_subset(&wanted) && dropped.iter().all(|id| old.contains(*id)) {
                // They were there before and are no longer valid, as a deactivated assignee is not.
                lock(&self.journal)
                    .remarks
                    .extend((!told).then(|| format!("Plane {lost}, as no longer valid.")));
            } else {
                problems.push(lost);
                restore.extend(
                    before
                        .get(name)
                        .filter(|_| kept != old)
                        .map(|_| (name.to_owned(), Vec::from_iter(old.clone()).into())),
                );
            }
        }
        if problems.is_empty() {
            return Ok(reply);
        }
        let mut message = format!("Plane accepted the write, but {}.", problems.join(", and "));
        if let Some(id) =
            field(&reply, Paging::ID).filter(|_| query.bound.request.verb == Verb::Post)
        {
            message += &format!(" The row exists, with the id {id}: do not create it again.");
        }
        if !restore.is_empty() {
            let request = Request {
                body: Some(restore.into()),
                ..query.bound.request.clone()
            };
            match self
                .send_write(query, &request, &stored, Patience::Repair)
                .await
            {
                Ok(restored) => {
                    (reply, message) = (restored, message + " The old list was put back.")
                }
                Err(failure) => message += &format!(" Putting the old list back failed: {failure}"),
            }
        }
        Err(Fault::Unstored
            .saying(message)
            .leaving(query.visible(reply)))
    }
}
