//! `use`: a routine.

use crate::engine::block::run_block;
use crate::engine::run::{Frame, Run};
use crate::failure::{Failure, Outcome};
use crate::kit::{Routine, SLUG, Step};
use crate::lock;
use crate::template::Scope;
use crate::value::field;

/// The scope and frame inside the routine that `step` runs, which may be a lookup's.
pub(super) fn enter(
    run: &Run<'_>,
    step: &Step,
    routine: &Routine,
    scope: &Scope,
    frame: &Frame,
) -> Result<(Scope, Frame), Failure> {
    let args = step.arguments(scope)?;
    let input = routine.input.bind(&args).map_err(|why| step.blame(&why))?;
    let mut frame = frame.clone();
    frame.context.depth += 1;
    if step.names_workspace() {
        frame.enter_workspace(field(&args, SLUG));
    }
    Ok((run.scope(&frame, input), frame))
}

/// The result of a routine that has been entered.
pub(in crate::engine) async fn result(
    run: &Run<'_>,
    routine: &Routine,
    scope: &Scope,
    frame: &Frame,
) -> Outcome {
    let mut inside = frame.clone();
    inside.reads_gaps |= routine.block.reads_gaps();
    let scope = run_block(run, &routine.block, scope, &inside)
        .await
        .scope()?;
    if let Some(gaps) = routine.gaps.as_ref().filter(|_| !frame.reads_gaps) {
        let words = gaps.run(&scope)?.to_string().trim().to_owned();
        let words = Some(words).filter(|words| !words.is_empty());
        lock(&frame.journal).gaps.extend(words);
    }
    routine.result.run(&scope)
}

pub(super) async fn run(
    run: &Run<'_>,
    step: &Step,
    name: &str,
    scope: &Scope,
    frame: &Frame,
) -> Outcome {
    let routine = run.kit.routine(name)?;
    let (scope, frame) = enter(run, step, routine, scope, frame)?;
    result(run, routine, &scope, &frame).await
}
