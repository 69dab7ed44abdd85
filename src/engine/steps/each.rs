//! `each` and `continue`: a step once per item. Reads overlap, and writes do if the step is `parallel`.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use futures_util::FutureExt;
use futures_util::stream::{self, StreamExt};

use crate::caller::Writes;
use crate::engine::run::{Frame, Run};
use crate::event::Event;
use crate::failure::{Failure, Outcome};
use crate::kit::{Action, Node, Step, id_of, keys};
use crate::lock;
use crate::template::Scope;
use crate::text::quoted;
use crate::value::{Rows, Value, absent, field, is_absent, is_list, list, pairs, record};

/// How many items run at once.
const CONCURRENCY: usize = 6;

/// One step with its items.
struct Batch<'a> {
    run: &'a Run<'a>,
    step: &'a Step,
    scope: &'a Scope,
    items: &'a [Value],
    /// Whether the items are what an earlier step with `catch` gave.
    continues: bool,
}

/// What came of one item.
#[derive(Default)]
struct Round {
    /// `None` if `when` left the item out.
    result: Option<Value>,
    /// Whether one of its requests was not attempted.
    cut_short: bool,
}

/// The error in what a step with `catch` gave.
fn error_of(caught: &Value) -> Option<&Value> {
    field(caught, "error").filter(|error| !is_absent(error))
}

/// `later` with the `item` of the `earlier` result that it continues, and the writes of both.
fn continued(earlier: &Value, later: &Value) -> Value {
    record(pairs(later).map(|(name, value)| {
        let value = match (&*name, field(earlier, &name)) {
            ("item", Some(item)) => item.clone(),
            ("done", Some(done)) => Rows::new([list(done), list(&value)].concat()).into(),
            _ => value,
        };
        (name, value)
    }))
}

pub(super) async fn run(
    run: &Run<'_>,
    step: &Step,
    node: &Node,
    scope: &Scope,
    frame: &Frame,
) -> Outcome {
    let items = node.run(scope)?;
    if is_absent(&items) {
        return Ok(items);
    }
    if !is_list(&items) {
        return Err(node.blame(&format!(
            "`each` needs a list, and this is {}",
            items.kind()
        )));
    }
    let (items, continues) = (list(&items), step.get(&keys::CONTINUE).is_some());
    if continues && items.iter().any(|item| field(item, "done").is_none()) {
        return Err(node.blame("`continue` needs what a step with `each` and `catch` gave"));
    }
    let batch = Batch {
        run,
        step,
        scope,
        items,
        continues,
    };
    let writes = run.kit.writes(step);
    let writes_overlap = step.flag(&keys::PARALLEL) == Some(true)
        && run.caller.writes == Writes::Send
        && !run.caller.one_write_at_a_time;
    // Anything that depends on the order of the items needs them one at a time.
    let in_turn = matches!(step.action, Action::Let | Action::Fail)
        || (writes && !writes_overlap)
        || step.get(&keys::UNTIL_RESULT).is_some()
        || step.variables().contains("previous");
    let results = match in_turn {
        true => batch.in_turn(frame).await?,
        false => batch.side_by_side(frame, writes).await?,
    };
    // A routine may catch the failure of a read to try another way, which is no failed item.
    if step.catch.is_some() && (writes || continues || frame.context.depth == 0) {
        let errors = results.iter().filter_map(failure_line);
        lock(&frame.journal).failed_items.extend(errors);
    }
    Ok(Rows::new(results).into())
}

/// For a dry run: the error of a caught result, after its item if that is a text.
fn failure_line(caught: &Value) -> Option<String> {
    let error = error_of(caught)?;
    let name = field(caught, "item").and_then(Value::as_str);
    let name = name.map_or("An item".to_owned(), quoted);
    Some(format!("{name} would fail: {error}"))
}

impl Batch<'_> {
    /// What the step sees in the round for `entry`, which is at `at` in the list.
    fn scope(&self, at: usize, entry: &Value, previous: Option<&Value>) -> Scope {
        let value = field(entry, "value").filter(|_| self.continues);
        self.scope.with([
            ("item", value.unwrap_or(entry).clone()),
            ("position", (at + 1).into()),
            ("previous", previous.cloned().unwrap_or_else(absent)),
        ])
    }

    async fn round(
        &self,
        entry: &Value,
        scope: &Scope,
        mut frame: Frame,
    ) -> Result<Round, Failure> {
        let Self { run, step, .. } = *self;
        tokio::task::coop::consume_budget().await;
        // Where failures are caught item by item, an answer in time is worth more than a long wait.
        // That holds for a lone item too, if the report of an earlier batch is waiting on it.
        let several = self.items.len() > 1;
        let cut_short = Arc::new(AtomicBool::new(false));
        if step.catch.is_some() && (run.batched.fetch_or(several, Ordering::Relaxed) || several) {
            (frame.context.in_batch, frame.cut_short) = (true, Some(cut_short.clone()));
        }
        let result = if self.continues && error_of(entry).is_some() {
            entry.clone()
        } else if step.when_is_per_item() && !step.passes(scope)? {
            match &step.otherwise {
                Some(otherwise) => run.step(otherwise, scope.clone(), &frame).await?,
                None => absent(),
            }
        } else {
            let result = run.attempt(step, scope, &frame, entry.clone()).await?;
            match self.continues && step.catch.is_some() {
                true => continued(entry, &result),
                false => result,
            }
        };
        Ok(Round {
            result: Some(result).filter(|result| !is_absent(result)),
            cut_short: cut_short.load(Ordering::Relaxed),
        })
    }

    fn progress(&self, done: usize) {
        let (name, count) = (&self.step.name, self.items.len());
        if count > 1 && self.step.catch.is_some() {
            self.run
                .report(|| Event::Progress(format!("{name}: {done} of {count}")));
        }
    }

    async fn in_turn(&self, frame: &Frame) -> Result<Vec<Value>, Failure> {
        let (mut results, mut frame) = (Vec::new(), frame.clone());
        let held = lock(&frame.journal).held;
        for (at, entry) in self.items.iter().enumerate() {
            let scope = self.scope(at, entry, results.last());
            let Some(result) = self.round(entry, &scope, frame.clone()).await?.result else {
                continue;
            };
            self.progress(at + 1);
            results.push(result.clone());
            let after = scope.with([("result", result)]);
            if self.step.value(&keys::UNTIL_RESULT, &after)?.is_true() {
                break;
            }
            let reads_previous = self.step.variables().contains("previous");
            frame.made_up |= reads_previous && lock(&frame.journal).held > held;
        }
        Ok(results)
    }

    /// Runs several items at once. Results, notes and the failure are those of running them in turn.
    async fn side_by_side(&self, frame: &Frame, writes: bool) -> Result<Vec<Value>, Failure> {
        let identity = |entry: &Value| id_of(entry).to_string();
        // Items that an earlier call could not finish go first, so that repeating a call covers them all.
        let mut postponed = self.run.postponed.get(self.step);
        let mut order: Vec<_> = self.items.iter().enumerate().collect();
        if !postponed.is_empty() {
            let rank = |entry| postponed.get_index_of(&identity(entry));
            order.sort_by_cached_key(|(_, entry)| rank(entry).unwrap_or(usize::MAX));
        }
        // After a failure, no later item starts. Those under way finish, since they may be writing.
        let first_failed = AtomicUsize::new(usize::MAX);
        let rounds = order.iter().map(|&(at, entry)| {
            let (first_failed, mut frame) = (&first_failed, frame.clone());
            let round = async move {
                let journal = Arc::default();
                frame.journal = Arc::clone(&journal);
                let round = match at < first_failed.load(Ordering::Relaxed) {
                    true => self.round(entry, &self.scope(at, entry, None), frame).await,
                    false => Ok(Round::default()),
                };
                if round.is_err() {
                    first_failed.fetch_min(at, Ordering::Relaxed);
                }
                (at, entry, round, journal)
            };
            round.boxed()
        });
        let mut running = stream::iter(Vec::from_iter(rounds)).buffer_unordered(CONCURRENCY);
        let mut finished = Vec::new();
        while let Some(round) = running.next().await {
            finished.push(round);
            self.progress(finished.len());
        }
        finished.sort_by_key(|(at, ..)| *at);
        let mut cut_short = Vec::new();
        for (_, entry, round, journal) in &finished {
            lock(&frame.journal).append(std::mem::take(&mut lock(journal)));
            if !writes && round.as_ref().is_ok_and(|round| round.cut_short) {
                cut_short.push(identity(entry));
            }
        }
        if !postponed.is_empty() || !cut_short.is_empty() {
            // Those that have waited longest stay first, and what this call did not ask for stays too.
            cut_short.sort_by_key(|item| postponed.get_index_of(item).unwrap_or(usize::MAX));
            let asked: HashSet<_> = self.items.iter().map(identity).collect();
            postponed.retain(|item| !asked.contains(item));
            let items = cut_short.into_iter().chain(postponed);
            self.run.postponed.set(self.step, items);
        }
        let results = finished
            .into_iter()
            .map(|(_, _, round, _)| Ok(round?.result));
        results.filter_map(Result::transpose).collect()
    }
}
