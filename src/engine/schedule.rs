//! Running a list of steps as if from top to bottom, while overlapping what is independent.

use std::collections::HashMap;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};

use super::run::{Frame, Outcome, Run};
use crate::failure::Failure;
use crate::kit::{Kit, Step};
use crate::template::Scope;

/// A step and its place in the order of work. Steps are referred to by position.
struct Task<'a> {
    step: &'a Step,
    /// The steps whose values it reads.
    inputs: Vec<usize>,
    /// How many successes it still waits for.
    unmet: usize,
    /// The steps that wait for it.
    followers: Vec<usize>,
    outcome: Option<Outcome>,
}

/// A step waits for those that it reads, and for the last guard or write above it. A write waits
/// for every step back to the previous write.
fn plan<'a>(steps: &'a [Step], kit: &Kit) -> Vec<Task<'a>> {
    let mut tasks: Vec<Task<'a>> = Vec::with_capacity(steps.len());
    let mut positions = HashMap::new();
    let (mut last_write, mut barrier) = (0, 0..0);
    for (at, step) in steps.iter().enumerate() {
        let names = step.variables().iter();
        let inputs: Vec<_> = names
            .filter_map(|name| positions.get(name).copied())
            .collect();
        let writes = kit.writes(step);
        let above = if writes {
            last_write..at
        } else {
            barrier.clone()
        };
        let unmet = inputs.len() + above.len();
        for earlier in inputs.iter().copied().chain(above) {
            if let Some(task) = tasks.get_mut(earlier) {
                task.followers.push(at);
            }
        }
        if writes {
            last_write = at;
        }
        if writes || kit.guards(step) {
            barrier = at..at + 1;
        }
        positions.insert(&step.name, at);
        tasks.push(Task {
            step,
            inputs,
            unmet,
            followers: Vec::new(),
            outcome: None,
        });
    }
    tasks
}

impl Run<'_> {
    /// Gives `scope` with the value of each step, or the failure of the topmost step that failed.
    ///
    /// A failure does not stop independent reads, so which error is reported never depends on timing.
    pub(super) fn run_steps<'a>(
        &'a self,
        steps: &'a [Step],
        scope: Scope,
        frame: &'a Frame,
    ) -> BoxFuture<'a, Result<Scope, Failure>> {
        async move {
            let mut tasks = plan(steps, self.kit);
            let start = |tasks: &[Task<'a>], at: usize| {
                let task = tasks.get(at).filter(|task| task.unmet == 0)?;
                let values = task.inputs.iter().filter_map(|input| {
                    let Task { step, outcome, .. } = tasks.get(*input)?;
                    Some((step.name.as_str(), outcome.clone()?.ok()?))
                });
                let running = self.run_step(task.step, scope.with(values), frame);
                Some(running.map(move |outcome| (at, outcome)))
            };
            let mut running: FuturesUnordered<_> = (0..tasks.len())
                .filter_map(|at| start(&tasks, at))
                .collect();
            while let Some((at, outcome)) = running.next().await {
                let Some(task) = tasks.get_mut(at) else {
                    continue;
                };
                let followers = outcome.is_ok().then(|| std::mem::take(&mut task.followers));
                task.outcome = Some(outcome);
                for follower in followers.into_iter().flatten() {
                    if let Some(task) = tasks.get_mut(follower) {
                        task.unmet -= 1;
                    }
                    running.extend(start(&tasks, follower));
                }
            }
            let values = tasks.into_iter().filter_map(|Task { step, outcome, .. }| {
                Some(outcome?.map(|value| (step.name.as_str(), value)))
            });
            Ok(scope.with(values.collect::<Result<Vec<_>, _>>()?))
        }
        .boxed()
    }
}
