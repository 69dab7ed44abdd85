//! One step: `when`, `else`, `label`, `note` and `catch` here, and the larger kinds in files of their own.

mod each;
mod lookup;
pub(super) mod routine;

use std::sync::atomic::Ordering;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use minijinja::value::Serde;
use tokio::time::Instant;

use super::block::run_block;
use super::run::{Frame, Run};
use crate::event::Event;
use crate::failure::{Failure, Fault, Outcome};
use crate::kit::{Action, Block, Catch, Caught, SLUG, Step, keys};
use crate::lock;
use crate::template::Scope;
use crate::value::{Rows, Value, absent, field, list, record};

fn catches(step: &Step, failure: &Failure) -> bool {
    let named = |caught: &Caught| {
        *caught == Caught::Kind(failure.kind) || Some(*caught) == failure.status.map(Caught::Status)
    };
    match &step.catch {
        _ if failure.kind == Fault::Kit => false,
        None => false,
        Some(Catch::All(all)) => *all,
        Some(Catch::Only(listed)) => listed.iter().any(named),
    }
}

/// A failure of `step`, which says so if the step has a label.
fn labelled(mut failure: Failure, step: &Step, scope: &Scope) -> Result<Failure, Failure> {
    let label = step.value(&keys::LABEL, scope)?.to_string();
    if !label.is_empty() && failure.kind != Fault::Kit {
        failure.message = format!("The {label} failed. {}", failure.message);
    }
    Ok(failure)
}

impl Run<'_> {
    /// Runs a step with all of its options.
    pub(super) fn step<'a>(
        &'a self,
        step: &'a Step,
        scope: Scope,
        frame: &'a Frame,
    ) -> BoxFuture<'a, Outcome> {
        async move {
            let began = Instant::now();
            // The inner steps of the built-in routines would bury those that the user wrote or called.
            let is_shown = (frame.context.depth == 0 || !step.is_built_in())
                && (step.is_written() || !matches!(step.action, Action::Let));
            let trace = |outcome: &str| {
                if is_shown {
                    self.report(|| Event::Step {
                        name: step.name.clone(),
                        depth: frame.context.depth,
                        outcome: outcome.to_owned(),
                        elapsed: began.elapsed(),
                    });
                }
            };
            if !step.when_is_per_item() && !step.passes(&scope)? {
                let Some(otherwise) = &step.otherwise else {
                    trace("skipped");
                    return Ok(absent());
                };
                return self.step(otherwise, scope, frame).await;
            }
            let outcome = match step.items() {
                Some(items) => each::run(self, step, items, &scope, frame).await,
                None => self.attempt(step, &scope, frame, absent()).await,
            };
            trace(if outcome.is_ok() { "done" } else { "failed" });
            outcome
        }
        .boxed()
    }

    /// Runs the action once, for `item` if the step has `each`. With `catch`, it gives a map that
    /// says how that went.
    async fn attempt(&self, step: &Step, scope: &Scope, frame: &Frame, item: Value) -> Outcome {
        self.count_step()?;
        let mark = lock(&frame.journal).mark();
        let outcome = match self.act(step, scope, frame).await {
            Ok(value) => Ok(value),
            Err(failure) => Err(labelled(failure, step, scope)?),
        };
        if let (Ok(value), Some(note)) = (&outcome, step.get(&keys::NOTE))
            && lock(&frame.journal).needs_note()
        {
            let note = note.run(&scope.with([("result", value.clone())]))?;
            lock(&frame.journal).note(&note.to_string());
        }
        let (value, failure) = match outcome {
            Ok(value) if step.catch.is_some() => (Some(value), None),
            Err(failure) if catches(step, &failure) => (None, Some(failure)),
            uncaught => return uncaught,
        };
        let (mut journal, failure) = (lock(&frame.journal), failure.as_ref());
        let error = failure.map(|failure| journal.describe(failure, self.caller.audience));
        let done = Rows::new(journal.since(mark).map(Value::from).collect());
        let fields = [
            ("item", Some(item)),
            ("value", value),
            ("error", error.map(Value::from)),
            ("kind", failure.map(|own| Serde(own.kind).into())),
            ("status", failure.and_then(|own| Some(own.status?.into()))),
            ("details", failure.and_then(|own| own.details.clone())),
            ("partial", failure.and_then(|own| own.partial.clone())),
            ("done", Some(done.into())),
        ];
        Ok(record(
            fields.map(|(name, value)| (name, value.unwrap_or_else(absent))),
        ))
    }

    /// Does what the step's kind says.
    fn act<'a>(
        &'a self,
        step: &'a Step,
        scope: &'a Scope,
        frame: &'a Frame,
    ) -> BoxFuture<'a, Outcome> {
        let message = |key| Ok::<_, Failure>(step.value(key, scope)?.to_string().trim().to_owned());
        let outcome = match &step.action {
            Action::Call(_) | Action::Changes | Action::Undo | Action::Remember | Action::File => {
                return self.perform(step, scope, frame).boxed();
            }
            Action::Query { .. } => return self.query(step, scope, frame).boxed(),
            Action::Use(name) => return routine::run(self, step, name, scope, frame).boxed(),
            Action::Resolve(name) => {
                return lookup::resolve(self, step, name, scope, frame).boxed();
            }
            Action::Rows(name) => return lookup::rows(self, step, name, scope, frame).boxed(),
            Action::Steps(block) => return self.nested(block, scope, frame).boxed(),
            Action::Let => step.value(&keys::LET, scope),
            // It would judge an answer that Plane never gave.
            Action::Fail if frame.made_up => Ok(absent()),
            Action::Fail => message(&keys::FAIL).and_then(|text| Err(Fault::Failed.saying(text))),
            Action::Confirm if self.confirmed => Ok(absent()),
            Action::Confirm => message(&keys::CONFIRM).and_then(|text| {
                let advice = "Ask the user, and if they agree, send it again with confirm: true.";
                Err(Fault::Refused.saying(text).adding(advice))
            }),
        };
        std::future::ready(outcome).boxed()
    }

    /// Hands a step to the backend, and notes what it wrote.
    async fn perform(&self, step: &Step, scope: &Scope, frame: &Frame) -> Outcome {
        let (args, context) = (step.arguments(scope)?, frame.context.clone());
        let written = self.backend.perform(step, args, scope, context).await;
        let mut journal = lock(&frame.journal);
        written.changes.iter().for_each(|own| journal.record(own));
        if let (Some(cut_short), Err(failure)) = (&frame.cut_short, &written.outcome) {
            cut_short.fetch_or(failure.kind == Fault::NotAttempted, Ordering::Relaxed);
        }
        written.outcome
    }

    /// Runs a query. What it lacks ends the reply, unless the kit says so itself.
    async fn query(&self, step: &Step, scope: &Scope, frame: &Frame) -> Outcome {
        let mut frame = frame.clone();
        frame.context.fresh |= self.fresh_lookups;
        if step.names_workspace() {
            frame.enter_workspace(field(&step.arguments(scope)?, SLUG));
        }
        let rows = self.perform(step, scope, &frame).await?;
        if !frame.reads_gaps {
            let sentences = rows.get_attr(super::query::INCOMPLETE).unwrap_or_default();
            lock(&frame.journal)
                .gaps
                .extend(list(&sentences).iter().map(Value::to_string));
        }
        Ok(rows)
    }

    /// Runs a step's own `steps`. If one fails, the values of the others are the failure's `partial`.
    async fn nested(&self, block: &Block, scope: &Scope, frame: &Frame) -> Outcome {
        let finished = run_block(self, block, scope, frame).await;
        match (finished.scope(), block.result()) {
            (Ok(scope), Some(result)) => result.run(&scope),
            (Ok(_), None) => Ok(finished.by_name()),
            (Err(failure), _) => Err(failure.leaving(finished.by_name())),
        }
    }
}
