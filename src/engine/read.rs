//! Reads: sent once per call, kept if the step asks, and turned into the method's result.

use std::time::Duration;

use tokio::sync::MutexGuard;
use tokio::time::Instant;

use super::lock;
use super::pages::Selection;
use super::projects::Allowed;
use super::run::{Frame, Outcome, Run};
use super::store::{Entry, Kept};
use crate::catalog::{Bound, Method, Reading, Request};
use crate::client::Page;
use crate::failure::{Failure, Fault};
use crate::value::{Rows, Value, field, from_json, list};

/// A call that has passed the gate.
pub(super) struct Query<'a> {
    pub method: &'static Method,
    pub bound: &'a Bound,
    pub allowed: Option<&'a Allowed>,
    pub frame: &'a Frame,
}

/// What is kept of a read for later calls.
pub(super) enum Keep<'a> {
    Nothing,
    /// The result, for `time`. With `missing`, a 404 too.
    Cached {
        time: Duration,
        missing: bool,
    },
    /// The rows, to be refreshed by this field.
    Synced(&'a str),
}

impl Query<'_> {
    /// Equal for queries with equal results.
    pub fn key(&self, request: &Request) -> String {
        format!(
            "{:?} {} {:?} {}",
            self.bound.reading,
            request.path,
            request.query,
            self.allowed.is_some()
        )
    }

    /// What the caller may see of a reply.
    pub fn visible(&self, reply: Value) -> Value {
        self.allowed
            .map_or_else(|| reply.clone(), |allowed| allowed.reply(&reply))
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

impl Run<'_> {
    pub(super) async fn read(
        &self,
        query: &Query<'_>,
        selection: &Selection<'_>,
        keep: Keep<'_>,
    ) -> Outcome {
        let iterates = query.bound.reading == Reading::Rows;
        let value = match keep {
            Keep::Synced(field) if iterates => {
                self.once(query, "synced", self.sync(query, field)).await?
            }
            Keep::Cached { time, missing } => self.cached(query, time, missing).await?,
            _ if iterates && selection.stops_early() => {
                return Ok(self.some_rows(query, selection).await?.into());
            }
            _ => {
                self.once(query, "", async { Ok(self.fetch(query).await?.0) })
                    .await?
            }
        };
        if iterates {
            selection.apply(&value)
        } else {
            Ok(value)
        }
    }

    /// Runs `read` unless an equal one has run since the last write.
    async fn once(
        &self,
        query: &Query<'_>,
        way: &str,
        read: impl Future<Output = Outcome>,
    ) -> Outcome {
        let began = Instant::now();
        let cell = lock(&self.reads)
            .entry(query.key(&query.bound.request) + way)
            .or_default()
            .clone();
        if cell.initialized() {
            self.trace(&query.method.full_name(), query.frame, "repeated", began);
        }
        // A request that was not attempted may get its turn when it is asked for again.
        let attempt = || async {
            match read.await {
                Err(failure) if failure.kind == Fault::NotAttempted => Err(failure),
                outcome => Ok(outcome),
            }
        };
        cell.get_or_try_init(attempt).await?.clone()
    }

    /// Waits for whoever is loading an entry, but no longer than this step may wait.
    pub(super) async fn hold<'e>(
        &self,
        entry: &'e Entry,
        frame: &Frame,
    ) -> Result<MutexGuard<'e, Kept>, Failure> {
        match entry.kept.try_lock() {
            Ok(kept) => Ok(kept),
            Err(_) => {
                self.session
                    .within(self.patience(frame), entry.kept.lock())
                    .await
            }
        }
    }

    async fn cached(&self, query: &Query<'_>, time: Duration, missing: bool) -> Outcome {
        let Some(tenant) = &self.tenant else {
            return Ok(self.fetch(query).await?.0);
        };
        let key = query.key(&query.bound.request);
        let entry = self.engine.store.entry(tenant, &key);
        let mut kept = self.hold(&entry, query.frame).await?;
        let began = Instant::now();
        // Any other failure is remembered only by the calls that were running when it happened.
        let lasts = |failure: &Failure| missing && failure.status == Some(404);
        if let Kept::Cached(outcome, read_at) = &*kept
            && tenant
                .last_write(query.method)
                .is_none_or(|oldest| *read_at >= oldest)
            && (*read_at >= self.began
                || (!query.frame.fresh
                    && read_at.elapsed() < time
                    && outcome.as_ref().err().is_none_or(lasts)))
        {
            self.trace(&query.method.full_name(), query.frame, "cached", began);
            return outcome.clone();
        }
        let (outcome, bytes) = match self.fetch(query).await {
            Ok((value, bytes)) => (Ok(value), bytes),
            Err(failure) if failure.kind == Fault::NotAttempted => return Err(failure),
            Err(failure) => (Err(failure), 0),
        };
        *kept = Kept::Cached(outcome.clone(), began);
        self.engine.store.weigh(tenant, &key, &entry, bytes);
        outcome
    }

    /// The whole result of a query, and the bytes that it was read from.
    async fn fetch(&self, query: &Query<'_>) -> Result<(Value, usize), Failure> {
        let Bound { request, reading } = query.bound;
        if let Reading::Rows | Reading::Scan { .. } = reading {
            let all = self.all_rows(query, request).await?;
            let Reading::Scan { field: name, value } = reading else {
                return Ok((Rows::new(all.rows).with("more", false).into(), all.bytes));
            };
            let wanted = from_json(value);
            let found: Vec<_> = all
                .rows
                .into_iter()
                .filter(|row| field(row, name) == Some(&wanted))
                .collect();
            return Ok((only(&found, &format!("{name} {value}"))?, all.bytes));
        }
        let response = self
            .session
            .send(request, self.patience(query.frame))
            .await?;
        let reply = query.visible(response.value);
        let value = match reading {
            Reading::One { wanted } => only(list(&Page::read(request, &reply)?.rows), wanted)?,
            _ => reply,
        };
        Ok((value, response.bytes))
    }
}
