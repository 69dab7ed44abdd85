//! Running a block of steps as if from top to bottom, while overlapping what is independent.

use futures_util::FutureExt;
use futures_util::stream::{FuturesUnordered, StreamExt};

use super::run::{Frame, Run};
use crate::failure::{Failure, Outcome};
use crate::kit::{Block, Kit, Step, Task, keys};
use crate::lock;
use crate::template::Scope;
use crate::value::{Value, absent, record};

/// How far one task has got.
#[derive(Default)]
struct Progress {
    /// How many successes it still waits for.
    waits_for: usize,
    /// The positions of the tasks that wait for it.
    followers: Vec<usize>,
    outcome: Option<Outcome>,
    /// Whether a dry run made up its value, or one that it read.
    made_up: bool,
}

/// A step waits for those that it reads, and for the last guard or write above it. A write waits
/// for every step back to the previous write.
fn plan(tasks: &[Task], kit: &Kit) -> Vec<Progress> {
    let mut plan: Vec<Progress> = Vec::with_capacity(tasks.len());
    let (mut last_write, mut barrier) = (0, 0..0);
    for (at, task) in tasks.iter().enumerate() {
        let writes = kit.writes(&task.step);
        let above = match writes {
            true => std::mem::replace(&mut last_write, at)..at,
            false => barrier.clone(),
        };
        let waits_for = task.reads.len() + above.len();
        for earlier in task.reads.iter().copied().chain(above) {
            if let Some(earlier) = plan.get_mut(earlier) {
                earlier.followers.push(at);
            }
        }
        if writes || kit.is_guard(&task.step) {
            barrier = at..at + 1;
        }
        plan.push(Progress {
            waits_for,
            ..Progress::default()
        });
    }
    plan
}

/// A block that has run as far as it could.
pub(super) struct Finished<'a> {
    outer: &'a Scope,
    /// Each step, with its value if it has one.
    values: Vec<(&'a Step, Option<Value>)>,
    /// The failure of the topmost step that failed.
    failure: Option<Failure>,
}

impl Finished<'_> {
    /// What the code after the steps sees.
    pub fn scope(&self) -> Result<Scope, Failure> {
        self.failure.clone().map_or_else(|| Ok(self.so_far()), Err)
    }

    fn so_far(&self) -> Scope {
        let values = self.values.iter();
        self.outer
            .with(values.filter_map(|(step, value)| Some((&*step.name, value.clone()?))))
    }

    /// The values of the written steps by name. Those that did not finish are absent.
    pub fn by_name(&self) -> Value {
        let written = self.values.iter().filter(|(step, _)| step.is_written());
        record(written.map(|(step, value)| (&*step.name, value.clone().unwrap_or_else(absent))))
    }
}

/// Runs the steps of `block`, which see `scope`.
///
/// A failure does not stop independent reads, so which error is reported never depends on timing.
pub(super) async fn run_block<'a>(
    run: &Run<'_>,
    block: &'a Block,
    scope: &'a Scope,
    frame: &Frame,
) -> Finished<'a> {
    let tasks = block.order();
    let mut plan = plan(tasks, run.kit);
    let start = |plan: &[Progress], at: usize| {
        plan.get(at).filter(|own| own.waits_for == 0)?;
        let Task { step, reads } = tasks.get(at)?;
        let (mut frame, mut values) = (frame.clone(), Vec::new());
        for read in reads {
            let Progress {
                outcome, made_up, ..
            } = plan.get(*read)?;
            values.push((&*tasks.get(*read)?.step.name, outcome.clone()?.ok()?));
            frame.made_up |= made_up;
        }
        let scope = scope.with(values);
        let running = async move {
            let held = lock(&frame.journal).held;
            let outcome = run.step(step, scope, &frame).await;
            (
                at,
                outcome,
                frame.made_up || lock(&frame.journal).held > held,
            )
        };
        Some(running.boxed())
    };
    let mut running: FuturesUnordered<_> =
        (0..tasks.len()).filter_map(|at| start(&plan, at)).collect();
    while let Some((at, outcome, made_up)) = running.next().await {
        let Some(own) = plan.get_mut(at) else {
            continue;
        };
        let followers = outcome.is_ok().then(|| std::mem::take(&mut own.followers));
        (own.outcome, own.made_up) = (Some(outcome), made_up);
        for follower in followers.into_iter().flatten() {
            if let Some(waiting) = plan.get_mut(follower) {
                waiting.waits_for -= 1;
            }
            running.extend(start(&plan, follower));
        }
    }

    let outcomes = || plan.iter().map(|own| own.outcome.as_ref());
    let steps = || tasks.iter().map(|task| &*task.step);
    let values = outcomes().map(|outcome| outcome?.as_ref().ok().cloned());
    let finished = Finished {
        outer: scope,
        values: steps().zip(values).collect(),
        failure: outcomes().find_map(|outcome| outcome?.as_ref().err().cloned()),
    };
    // Before the first write, "Nothing was changed" says it all.
    let mut started = steps().zip(outcomes()).filter(|own| own.1.is_some());
    if finished.failure.is_some() && started.any(|(step, _)| run.kit.writes(step)) {
        let (scope, left) = (finished.so_far(), steps().zip(outcomes()));
        let left = left.filter(|own| own.1.is_none());
        let labels = left.filter_map(|(step, _)| label_if_due(step, &scope));
        lock(&frame.journal).not_attempted.extend(labels);
    }
    finished
}

/// The label of a step that was not started, unless it would have had nothing to do.
fn label_if_due(step: &Step, scope: &Scope) -> Option<String> {
    let label = step.get(&keys::LABEL)?.run(scope).ok()?.to_string();
    // A condition that needs the value of a step that did not finish may have held.
    let mut conditions = step.get(&keys::WHEN).into_iter().chain(step.items());
    let is_idle = conditions.any(|node| node.run(scope).is_ok_and(|value| !value.is_true()));
    (!is_idle && !label.is_empty()).then_some(label)
}
