//! The state of one tool call, and what a step inherits from the steps around it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;

use super::journal::Journal;
use super::postponed::Postponed;
use crate::caller::Caller;
use crate::event::Event;
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Step};
use crate::plane::{Context, Written};
use crate::template::Scope;
use crate::value::{Value, absent};

/// The most steps that one call may run, counting each round of `each`.
const MAX_STEPS: usize = 1_000_000;

/// Performs the steps that reach outside the interpreter. In the product that is Plane, and in the
/// interpreter's tests a script.
pub(super) trait Backend: Sync {
    /// Runs `step` once. `args` are its arguments, with those that it inherits.
    fn perform<'a>(
        &'a self,
        step: &'a Step,
        args: Value,
        scope: &'a Scope,
        context: Context,
    ) -> BoxFuture<'a, Written>;
}

/// The state of one call.
pub(super) struct Run<'a> {
    pub kit: &'a Kit,
    pub caller: &'a Caller,
    pub backend: &'a dyn Backend,
    pub postponed: Postponed<'a>,
    /// Whether the caller sent `confirm: true`.
    pub confirmed: bool,
    /// Whether lookups are read afresh, as in a tool that writes: what is stored must be what the
    /// reply names.
    pub fresh_lookups: bool,
    /// The variables that every step sees.
    pub globals: Scope,
    /// Whether a batch has begun.
    pub batched: AtomicBool,
    pub steps_run: AtomicUsize,
}

/// What a step inherits from the steps around it.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The part that its requests inherit.
    pub context: Context,
    /// Where its writes are noted. Items that run side by side each have their own.
    pub journal: Arc<Mutex<Journal>>,
    /// Inside one item of a batch: set when a request of that item was not attempted.
    pub cut_short: Option<Arc<AtomicBool>>,
    /// In a dry run: whether it reads the made-up answer to a write that was not sent.
    pub made_up: bool,
    /// Whether the tool, or a routine on the way here, reads a field `gaps`.
    pub reads_gaps: bool,
}

impl Frame {
    /// Moves to the workspace `slug`, if that is text.
    pub fn enter_workspace(&mut self, slug: Option<&Value>) {
        if let Some(slug) = slug.and_then(Value::as_str) {
            self.context.workspace = Some(slug.trim().into());
        }
    }
}

impl Run<'_> {
    /// What the first step of a tool, routine or lookup can see.
    pub fn scope(&self, frame: &Frame, input: Value) -> Scope {
        let workspace = frame.context.workspace.clone();
        let workspace = workspace.map_or_else(absent, Value::from);
        self.globals
            .with([("input", input), ("workspace", workspace)])
    }

    pub fn count_step(&self) -> Result<(), Failure> {
        if self.steps_run.fetch_add(1, Ordering::Relaxed) >= MAX_STEPS {
            let message = format!("The call reached its limit of {MAX_STEPS} steps.");
            return Err(Fault::Kit.saying(message));
        }
        Ok(())
    }

    pub fn report(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &self.caller.observer {
            observer(event());
        }
    }
}
