//! `use`: a routine.

use minijinja::value::ValueKind;

use crate::engine::run::{Frame, Outcome, Run};
use crate::failure::Failure;
use crate::kit::{Parameters, Step};
use crate::template::Scope;
use crate::value::{Value, is_absent};

/// The `args` of a step, which are a map or absent.
pub(super) fn arguments(step: &Step, scope: &Scope) -> Outcome {
    let args = step.args.run(scope)?;
    if args.kind() != ValueKind::Map && !is_absent(&args) {
        return Err(step
            .args
            .blame(&format!("`args` needs a map, and this is {}", args.kind())));
    }
    Ok(args)
}

impl Run<'_> {
    /// The scope and frame inside the routine or lookup that `step` runs.
    pub(super) fn enter(
        &self,
        step: &Step,
        parameters: &Parameters,
        scope: &Scope,
        frame: &Frame,
    ) -> Result<(Scope, Frame), Failure> {
        let args: Value = arguments(step, scope)?;
        let input = parameters.bind(&args).map_err(|why| step.blame(&why))?;
        let frame = Frame {
            depth: frame.depth + 1,
            ..frame.within(&args)
        };
        Ok((self.scope(&frame, input), frame))
    }

    pub(super) async fn run_routine(
        &self,
        step: &Step,
        name: &str,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let routine = self.kit.routine(name)?;
        let (scope, frame) = self.enter(step, &routine.input, scope, frame)?;
        routine
            .result
            .run(&self.run_steps(&routine.steps, scope, &frame).await?)
    }
}
