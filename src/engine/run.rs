//! One call of one tool, from its arguments to its reply.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Map, Value as Json};
use tokio::sync::{OnceCell, OwnedMutexGuard};
use tokio::time::Instant;

use super::caller::{Caller, Event, Reply};
use super::files::Saved;
use super::journal::Journal;
use super::lock;
use super::server::Engine;
use super::store::Tenant;
use crate::catalog::Kind;
use crate::client::{Patience, Session, Signal};
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Tool};
use crate::template::Scope;
use crate::text::{cut, tokens};
use crate::value::{Value, absent, field};

/// The most steps that one call may run, counting each round of `each`.
const MAX_STEPS: usize = 1_000_000;

/// Clients usually give a call 60 seconds, so a batch starts nothing after this.
const BATCH_TIME: Duration = Duration::from_secs(50);

/// Room for the line that says a reply was cut.
const CUT_NOTE_TOKENS: usize = 60;

pub(super) type Outcome = Result<Value, Failure>;

/// The state of one call.
pub(super) struct Run<'a> {
    pub engine: &'a Engine,
    pub kit: &'a Kit,
    pub caller: &'a Caller,
    pub tenant: Option<Arc<Tenant>>,
    pub session: Session,
    pub began: Instant,
    pub confirmed: bool,
    pub journal: Mutex<Journal>,
    /// The reads since the last write, so that each is sent once.
    pub reads: Mutex<HashMap<String, Arc<OnceCell<Outcome>>>>,
    pub saved: Mutex<Saved>,
    /// Under an allow-list, what the gate has let this call see.
    pub seen: Mutex<Vec<Value>>,
    /// The projects in which a request of this call has succeeded.
    pub entered: Mutex<HashSet<String>>,
    /// Whether a batch has begun.
    pub batched: AtomicBool,
    pen: OnceCell<OwnedMutexGuard<()>>,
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
        let run = Self::new(engine, kit, caller, confirmed);
        let outcome = match input {
            Ok(input) => run.perform(tool, input).await,
            Err(failure) => Err(failure),
        };
        let (text, is_error) = lock(&run.journal).conclude(outcome, tool.kind > Kind::Read);
        let files = std::mem::take(&mut lock(&run.saved).inline);
        Reply {
            text: within(text, tool.max_tokens),
            files,
            is_error,
        }
    }

    fn new(engine: &'a Engine, kit: &'a Kit, caller: &'a Caller, confirmed: bool) -> Self {
        let tenant = caller.key.as_ref().map(|key| engine.store.tenant(key));
        let listener =
            caller
                .observer
                .clone()
                .map(|observer| -> Box<dyn Fn(Signal) + Send + Sync> {
                    Box::new(move |signal| {
                        observer(match signal {
                            Signal::Exchange(exchange) => Event::Exchange(exchange),
                            Signal::Waiting(wait) => Event::Progress(format!(
                                "Waiting {} s for Plane's rate limit",
                                wait.as_secs() + 1
                            )),
                        });
                    })
                });
        let account = tenant.as_ref().map(|tenant| tenant.account.clone());
        let now = caller.now.unwrap_or_else(Timestamp::now);
        let globals = Scope::default().with([
            ("now", format!("{now:.0}").into()),
            ("today", now.strftime("%F").to_string().into()),
            ("base_url", engine.connection.base_url().into()),
            ("web_url", engine.connection.web_url().into()),
        ]);
        Self {
            session: Session::new(
                engine.connection.clone(),
                account,
                caller.cancel.clone(),
                listener,
            ),
            began: Instant::now(),
            journal: Mutex::default(),
            reads: Mutex::default(),
            saved: Mutex::default(),
            seen: Mutex::default(),
            entered: Mutex::default(),
            batched: AtomicBool::default(),
            pen: OnceCell::new(),
            steps: AtomicUsize::new(0),
            engine,
            kit,
            caller,
            tenant,
            confirmed,
            globals,
        }
    }

    async fn perform(&self, tool: &Tool, input: Value) -> Result<(String, bool), Failure> {
        if tool.needs_confirm {
            self.require_confirm(&tool.name)?;
        }
        // A tool that may only turn out to write, by a computed method, waits when it does.
        if tool.kind == Kind::Write || tool.needs_confirm {
            self.take_pen().await?;
        }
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

    /// Waits until no other call of this key is writing, and keeps it so to the end of this one.
    /// Otherwise two calls could edit the same old value, or take each other's new row for their own.
    pub async fn take_pen(&self) -> Result<(), Failure> {
        if let Some(tenant) = &self.tenant {
            let waiting = self.pen.get_or_init(|| tenant.pen.clone().lock_owned());
            self.session.within(Patience::Normal, waiting).await?;
        }
        Ok(())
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

    pub fn patience(&self, frame: &Frame) -> Patience {
        if frame.starved.is_some() {
            Patience::Until(self.began + BATCH_TIME)
        } else {
            Patience::Normal
        }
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
