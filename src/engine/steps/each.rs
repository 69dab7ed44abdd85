//! `each`: a step once per item. Reads overlap; anything else goes one item at a time.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use futures_util::stream::{self, StreamExt};

use super::passes;
use crate::engine::run::{Frame, Outcome, Run};
use crate::event::Event;
use crate::failure::Failure;
use crate::kit::{Action, Node, Step};
use crate::lock;
use crate::template::Scope;
use crate::value::{Rows, Value, absent, field, is_absent, is_list, list};

/// How many items are read at once.
const CONCURRENCY: usize = 6;

/// How many unattempted items a step remembers.
const MAX_OWED: usize = 1000;

fn round(scope: &Scope, at: usize, item: &Value, previous: Value) -> Scope {
    scope.with([
        ("item", item.clone()),
        ("position", (at + 1).into()),
        ("previous", previous),
    ])
}

/// Tells an item from the others across calls.
fn identity(item: &Value) -> String {
    field(item, "id").unwrap_or(item).to_string()
}

impl Run<'_> {
    pub(super) async fn run_each(
        &self,
        step: &Step,
        items: &Node,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let value = items.run(scope)?;
        if is_absent(&value) {
            return Ok(value);
        }
        if !is_list(&value) {
            return Err(items.blame(&format!(
                "`each` needs a list, and this is {}",
                value.kind()
            )));
        }
        let pure = matches!(step.action, Action::Let(_) | Action::Fail(_));
        let results =
            match pure || self.kit.writes(step) || step.until.is_some() || step.reads("previous") {
                true => self.in_turn(step, list(&value), scope, frame).await?,
                false => self.side_by_side(step, list(&value), scope, frame).await?,
            };
        Ok(Rows::new(results).into())
    }

    /// Runs one item. Gives its result unless `when` left it out, and whether its requests all had their turn.
    async fn one(
        &self,
        step: &Step,
        scope: Scope,
        frame: &Frame,
        item: &Value,
        count: usize,
    ) -> Result<(Option<Value>, bool), Failure> {
        tokio::task::coop::consume_budget().await;
        if step.when_is_per_item() && !passes(step, &scope)? {
            return Ok((None, true));
        }
        // Where failures are caught item by item, an answer in time is worth more than a long wait.
        // That holds for a lone item too, if the report of an earlier batch is waiting on it.
        let in_batch = step.catch.is_some()
            && (self.batched.fetch_or(count > 1, Ordering::Relaxed) || count > 1);
        let starved = in_batch.then(Arc::<AtomicBool>::default);
        let frame = Frame {
            starved: starved.clone().or_else(|| frame.starved.clone()),
            ..frame.clone()
        };
        let result = self.attempt(step, &scope, &frame, item.clone()).await?;
        Ok((
            Some(result).filter(|result| !is_absent(result)),
            !starved.is_some_and(|starved| starved.load(Ordering::Relaxed)),
        ))
    }

    fn progress(&self, step: &Step, done: usize, count: usize) {
        if count > 1 && step.catch.is_some() {
            self.tell(|| Event::Progress(format!("{}: {done} of {count}", step.name)));
        }
    }

    async fn in_turn(
        &self,
        step: &Step,
        items: &[Value],
        scope: &Scope,
        frame: &Frame,
    ) -> Result<Vec<Value>, Failure> {
        let mut results: Vec<Value> = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let scope = round(
                scope,
                at,
                item,
                results.last().cloned().unwrap_or_else(absent),
            );
            let (Some(result), _) = self
                .one(step, scope.clone(), frame, item, items.len())
                .await?
            else {
                continue;
            };
            self.progress(step, at + 1, items.len());
            results.push(result.clone());
            if let Some(until) = &step.until
                && until.run(&scope.with([("result", result)]))?.is_true()
            {
                break;
            }
        }
        Ok(results)
    }

    async fn side_by_side(
        &self,
        step: &Step,
        items: &[Value],
        scope: &Scope,
        frame: &Frame,
    ) -> Result<Vec<Value>, Failure> {
        // What an earlier call could not attempt goes first, so that repeating a call covers everything.
        let memory = format!(
            "{} {}",
            self.plane.principal_id().unwrap_or_default(),
            step.id()
        );
        let mut owed = lock(&self.engine.postponed)
            .get(&memory)
            .cloned()
            .unwrap_or_default();
        let mut order: Vec<_> = items.iter().enumerate().collect();
        if !owed.is_empty() {
            order.sort_by_cached_key(|(_, item)| {
                owed.get_index_of(&identity(item)).unwrap_or(usize::MAX)
            });
        }
        let rounds = order.iter().map(|&(at, item)| {
            async move {
                (
                    at,
                    self.one(
                        step,
                        round(scope, at, item, absent()),
                        frame,
                        item,
                        items.len(),
                    )
                    .await,
                )
            }
            .boxed()
        });
        let mut running = stream::iter(rounds.collect::<Vec<_>>()).buffer_unordered(CONCURRENCY);
        let mut outcomes: Vec<_> = items.iter().map(|_| None).collect();
        let (mut done, mut settled) = (0, 0);
        while let Some((at, outcome)) = running.next().await {
            outcomes.splice(at..=at, [Some(outcome)]);
            done += 1;
            self.progress(step, done, items.len());
            // The first failure in the order of the items is the step's.
            while let Some(Some(outcome)) = outcomes.get(settled) {
                outcome.as_ref().map_err(Failure::clone)?;
                settled += 1;
            }
        }
        let starved = order
            .iter()
            .filter(|(at, _)| matches!(outcomes.get(*at), Some(Some(Ok((_, false))))));
        let mut starved = starved.map(|(_, item)| identity(item)).peekable();
        if !owed.is_empty() || starved.peek().is_some() {
            // What this call did not ask for stays owed.
            let asked: HashSet<_> = items.iter().map(identity).collect();
            owed.retain(|item| !asked.contains(item));
            let owed = starved.chain(owed).take(MAX_OWED).collect();
            let mut postponed = lock(&self.engine.postponed);
            if postponed.len() >= MAX_OWED {
                postponed.clear();
            }
            postponed.insert(memory, owed);
        }
        Ok(outcomes
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|(result, _)| result)
            .collect())
    }
}
