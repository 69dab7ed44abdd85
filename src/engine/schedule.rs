//! Running a list of steps as if from top to bottom, while overlapping what is independent.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};

use super::run::{Frame, Outcome, Run};
use crate::failure::Failure;
use crate::kit::Step;
use crate::template::Scope;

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
            let writes: Vec<bool> = steps.iter().map(|step| self.kit.writes(step)).collect();
            let mut outcomes: Vec<Option<Outcome>> = steps.iter().map(|_| None).collect();
            let mut waiting: Vec<_> = steps.iter().zip(&writes).enumerate().collect();
            let mut running = FuturesUnordered::new();
            loop {
                waiting.retain(|&(at, (step, &writing))| {
                    let above = || steps.iter().zip(&writes).zip(&outcomes).take(at);
                    let blocked = above().any(|((earlier, &wrote), outcome)| {
                        let guards = wrote || self.kit.guards(earlier);
                        !matches!(outcome, Some(Ok(_)))
                            && (writing || guards || step.reads(&earlier.name))
                    });
                    if !blocked {
                        let known = above().filter_map(|((earlier, _), outcome)| {
                            Some((
                                earlier.name.as_str(),
                                outcome.as_ref()?.as_ref().ok()?.clone(),
                            ))
                        });
                        running.push(
                            self.run_step(step, scope.with(known), frame)
                                .map(move |outcome| (at, outcome)),
                        );
                    }
                    blocked
                });
                let Some((at, outcome)) = running.next().await else {
                    break;
                };
                if let Some(slot) = outcomes.get_mut(at) {
                    *slot = Some(outcome);
                }
            }
            let values = steps.iter().zip(outcomes).filter_map(|(step, outcome)| {
                Some(outcome?.map(|value| (step.name.as_str(), value)))
            });
            Ok(scope.with(values.collect::<Result<Vec<_>, _>>()?))
        }
        .boxed()
    }
}
