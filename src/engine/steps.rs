//! One step: its modifiers `when`, `catch` and `note` here, and each kind in a file of its own.

mod call;
mod each;
mod lookup;
mod routine;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use minijinja::value::Serde;
use tokio::time::Instant;

use super::run::{Frame, Outcome, Run};
use crate::failure::{Failure, Fault};
use crate::kit::{Action, Catch, Caught, Step};
use crate::lock;
use crate::template::Scope;
use crate::value::{Rows, Value, absent, record};

fn catches(catch: &Catch, failure: &Failure) -> bool {
    let named = |caught: &Caught| {
        *caught == Caught::Kind(failure.kind) || Some(*caught) == failure.status.map(Caught::Status)
    };
    match catch {
        _ if failure.kind == Fault::Kit => false,
        Catch::All(all) => *all,
        Catch::Only(listed) => listed.iter().any(named),
    }
}

fn passes(step: &Step, scope: &Scope) -> Result<bool, Failure> {
    step.when
        .as_ref()
        .map_or(Ok(true), |when| Ok(when.run(scope)?.is_true()))
}

impl Run<'_> {
    pub(super) fn run_step<'a>(
        &'a self,
        step: &'a Step,
        scope: Scope,
        frame: &'a Frame,
    ) -> BoxFuture<'a, Outcome> {
        async move {
            let began = Instant::now();
            // The inner steps of the built-in routines would bury those that the user wrote or called.
            let trace = |outcome| {
                if frame.depth == 0 || !step.is_built_in() {
                    self.trace(&step.name, frame, outcome, began);
                }
            };
            if !step.when_is_per_item() && !passes(step, &scope)? {
                trace("skipped");
                return Ok(absent());
            }
            let outcome = match &step.each {
                Some(items) => self.run_each(step, items, &scope, frame).await,
                None => self.attempt(step, &scope, frame, absent()).await,
            };
            trace(if outcome.is_ok() { "done" } else { "failed" });
            outcome
        }
        .boxed()
    }

    /// Runs the action once, for `item` if the step has `each`.
    async fn attempt(&self, step: &Step, scope: &Scope, frame: &Frame, item: Value) -> Outcome {
        self.count_step()?;
        let mark = lock(&self.journal).mark();
        let outcome = self.act(step, scope, frame).await;
        let (value, failure) = match (outcome, &step.catch) {
            (Ok(value), _) => (value, None),
            (Err(failure), Some(catch)) if catches(catch, &failure) => (absent(), Some(failure)),
            (Err(failure), _) => return Err(failure),
        };
        if let Some(note) = step
            .note
            .as_ref()
            .filter(|_| failure.is_none() && lock(&self.journal).needs_note())
        {
            let note = note.run(&scope.with([("result", value.clone())]))?;
            lock(&self.journal).note(&note.to_string());
        }
        if step.catch.is_none() {
            return Ok(value);
        }
        let mut journal = lock(&self.journal);
        let error = failure
            .as_ref()
            .map(|failure| failure.text(self.caller.audience));
        if failure
            .as_ref()
            .is_some_and(|failure| failure.kind == Fault::UnknownOutcome)
        {
            journal.caught_unknown.extend(error.clone());
        }
        // Until a write is held, a routine's caught failures are its own business.
        if step.each.is_some() && (frame.depth == 0 || journal.held > 0) {
            journal.failed_items.extend(error.clone());
        }
        let part = |part: fn(&Failure) -> Option<Value>| {
            failure.as_ref().and_then(part).unwrap_or_else(absent)
        };
        Ok(record([
            ("item", item),
            ("value", value),
            ("error", error.map_or_else(absent, Value::from)),
            ("kind", part(|failure| Some(Serde(failure.kind).into()))),
            ("status", part(|failure| failure.status.map(Value::from))),
            ("details", part(|failure| failure.details.clone())),
            ("partial", part(|failure| failure.partial.clone())),
            (
                "done",
                Rows::new(journal.since(mark).map(Value::from).collect()).into(),
            ),
        ]))
    }

    fn act<'a>(
        &'a self,
        step: &'a Step,
        scope: &'a Scope,
        frame: &'a Frame,
    ) -> BoxFuture<'a, Outcome> {
        match &step.action {
            Action::Let(value) => ready(value.run(scope)).boxed(),
            // After a held write, a check would judge an answer that Plane never gave.
            Action::Fail(_) if lock(&self.journal).held > 0 => ready(Ok(absent())).boxed(),
            Action::Fail(message) => ready(
                message
                    .run(scope)
                    .and_then(|text| Err(Fault::Failed.saying(text.to_string().trim()))),
            )
            .boxed(),
            Action::Call(call) => self.run_call(step, call, scope, frame).boxed(),
            Action::Use(routine) => self.run_routine(step, routine, scope, frame).boxed(),
            Action::Resolve(lookup, name) => {
                self.run_resolve(step, lookup, name, scope, frame).boxed()
            }
            Action::Rows(lookup, ids) => self.run_rows(step, lookup, ids, scope, frame).boxed(),
        }
    }
}
