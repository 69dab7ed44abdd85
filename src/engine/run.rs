//! One call of one tool, from its arguments to its reply.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value as Json};
use tokio::time::Instant;

use super::journal::Journal;
use super::reply::Reply;
use super::server::Engine;
use crate::caller::Caller;
use crate::catalog::Kind;
use crate::event::Event;
use crate::failure::{Failure, Fault};
use crate::files::Saved;
use crate::kit::{Kit, Tool};
use crate::lock;
use crate::plane::{Access, Context};
use crate::template::Scope;
use crate::text::{cut, tokens};
use crate::value::{Value, absent, field};

/// The most steps that one call may run, counting each round of `each`.
const MAX_STEPS: usize = 1_000_000;

/// Room for the line that says a reply was cut.
const CUT_NOTE_TOKENS: usize = 60;

pub(super) use crate::failure::Outcome;

/// The state of one call.
pub(super) struct Run<'a> {
    pub engine: &'a Engine,
    pub kit: &'a Kit,
    pub caller: &'a Caller,
    pub plane: Access<'a>,
    pub journal: Mutex<Journal>,
    pub saved: Mutex<Saved>,
    /// Whether a batch has begun.
    pub batched: AtomicBool,
    /// Whether the tool is one that writes. Then its lookups are read afresh, so that what is stored is what the reply names.
    pub writes: bool,
    globals: Scope,
    steps: AtomicUsize,
}

/// What a step inherits from the steps around it.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub workspace: Option<Arc<str>>,
    pub depth: usize,
    /// Whether a cached result must be no older than the call.
    pub fresh: bool,
    /// Inside one item of a batch: set when a request of that item was not attempted.
    pub starved: Option<Arc<AtomicBool>>,
}

impl Frame {
    /// What `plane` needs to know of it.
    pub fn context(&self) -> Context {
        Context {
            workspace: self.workspace.clone(),
            fresh: self.fresh,
            in_batch: self.starved.is_some(),
            depth: self.depth,
        }
    }

    /// This frame in the workspace that the `slug` of `args` names, if it has one.
    pub fn within(&self, args: &Value) -> Self {
        let slug = field(args, "slug")
            .and_then(Value::as_str)
            .map(|slug| slug.trim().into());
        Self {
            workspace: slug.or_else(|| self.workspace.clone()),
            ..self.clone()
        }
    }
}

impl<'a> Run<'a> {
    pub async fn tool(
        engine: &'a Engine,
        kit: &'a Kit,
        tool: &Tool,
        arguments: Map<String, Json>,
        caller: &'a Caller,
    ) -> Reply {
        let input = tool.accept(arguments);
        let confirmed = input
            .as_ref()
            .is_ok_and(|input| field(input, "confirm") == Some(&true.into()));
        let run = Self::new(engine, kit, caller, tool, confirmed);
        let outcome = match input {
            Ok(_) if tool.needs_confirm && !confirmed => Err(Failure::unconfirmed(&tool.name)),
            Ok(input) => loop {
                let outcome = run.perform(tool, input.clone()).await;
                if !run.plane.must_start_again() {
                    break outcome;
                }
                *lock(&run.journal) = Journal::default();
            },
            Err(failure) => Err(failure),
        };
        let (text, is_error) =
            lock(&run.journal).conclude(outcome, tool.kind > Kind::Read, caller.audience);
        let text = run
            .plane
            .remarks()
            .iter()
            .fold(text, |text, remark| format!("{text}\n{remark}"));
        let files = std::mem::take(&mut lock(&run.saved).inline);
        Reply {
            text: within(text, tool.max_tokens),
            files,
            is_error,
            key_rejected: run.plane.key_rejected(),
        }
    }

    fn new(
        engine: &'a Engine,
        kit: &'a Kit,
        caller: &'a Caller,
        tool: &Tool,
        confirmed: bool,
    ) -> Self {
        let (now, connection) = (caller.clock.now(), engine.plane.connection());
        let globals = Scope::default().with([
            ("now", format!("{now:.0}").into()),
            ("today", now.strftime("%F").to_string().into()),
            ("base_url", connection.base_url().into()),
            ("web_url", connection.web_url().into()),
        ]);
        Self {
            plane: Access::new(&engine.plane, caller, confirmed),
            journal: Mutex::default(),
            saved: Mutex::default(),
            batched: AtomicBool::default(),
            writes: tool.kind > Kind::Read,
            steps: AtomicUsize::new(0),
            engine,
            kit,
            caller,
            globals,
        }
    }

    async fn perform(&self, tool: &Tool, input: Value) -> Result<(String, bool), Failure> {
        let frame = Frame {
            workspace: self.caller.workspace.as_deref().map(Into::into),
            ..Frame::default()
        }
        .within(&input);
        let scope = self
            .run_steps(&tool.steps, self.scope(&frame, input), &frame)
            .await?;
        if lock(&self.journal).held > 0 {
            return Ok(Default::default());
        }
        let is_error = tool
            .error
            .as_ref()
            .map(|test| test.run(&scope))
            .transpose()?;
        let text = tool.output.run(&scope)?.to_string();
        Ok((
            text.trim_end().trim_start_matches('\n').to_owned(),
            is_error.is_some_and(|failed| failed.is_true()),
        ))
    }

    /// What the first step of a tool, routine or lookup can see.
    pub fn scope(&self, frame: &Frame, input: Value) -> Scope {
        self.globals.with([
            ("input", input),
            (
                "workspace",
                frame.workspace.clone().map_or_else(absent, Value::from),
            ),
        ])
    }

    pub fn count_step(&self) -> Result<(), Failure> {
        if self.steps.fetch_add(1, Ordering::Relaxed) >= MAX_STEPS {
            return Err(
                Fault::Kit.saying(format!("The call reached its limit of {MAX_STEPS} steps."))
            );
        }
        Ok(())
    }

    pub fn tell(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &self.caller.observer {
            observer(event());
        }
    }

    pub fn trace(&self, name: &str, frame: &Frame, outcome: &str, began: Instant) {
        self.tell(|| Event::Step {
            name: name.to_owned(),
            depth: frame.depth,
            outcome: outcome.to_owned(),
            elapsed: began.elapsed(),
        });
    }
}

fn within(text: String, max_tokens: usize) -> String {
    if tokens(&text) <= max_tokens {
        return text;
    }
    let start = cut(&text, max_tokens.saturating_sub(CUT_NOTE_TOKENS));
    let (shown, all) = (start.chars().count(), text.chars().count());
    format!(
        "{}\nIncomplete: this reply was cut after {shown} of its {all} characters. Ask for less at a time.",
        start.trim_end()
    )
}
