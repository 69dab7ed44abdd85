//! One tool call's way into Plane, and what it has read and written so far.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Map, Value as Json};
use tokio::sync::OnceCell;
use url::Url;
use uuid::Uuid;

use super::cache::{self, Held};
use super::change::Change;
use super::concurrent::Turns;
use super::gate::{self, Admitted, Permit};
use super::instance::Plane;
use super::log::{self, CallLabel, LoggedCall};
use super::order;
use super::principal::Principal;
use super::query::{self, Answer, Query};
use super::queue::Ticket;
use super::read::{self, Read};
use super::undo::{self, Undone};
use super::visible::project_of;
use super::write::{self, Written};
use crate::caller::{Caller, Writes};
use crate::catalog::{Edition, Kind, Method, ProjectSource};
use crate::client::{Patience, Session, Upload};
use crate::event::Event;
use crate::failure::{Failure, Fault, Outcome, Remedy};
use crate::lock;
use crate::text::quoted;
use crate::value::{Rows, Value, absent};

/// Reads and writes Plane for one tool call.
pub struct Access<'a> {
    pub(super) plane: &'a Plane,
    pub(super) caller: &'a Caller,
    /// Whether the caller has agreed to destructive methods.
    pub(super) confirmed: bool,
    /// `None` without a key.
    pub(super) principal: Option<Arc<Principal>>,
    pub(super) session: Session,
    pub(super) began: Timestamp,
    /// The reads since the last write, so that each is sent once.
    pub(super) reads: Mutex<HashMap<String, SharedRead>>,
    /// What the call has been given, each with the time at which it was true.
    pub(super) seen: Mutex<Vec<(Value, Timestamp)>>,
    pub(super) held: Held,
    pub(super) turns: Turns,
    pub(super) label: CallLabel,
    /// By id, the names that the log had for the rows of a call that is being undone.
    pub(super) logged_names: Mutex<HashMap<String, String>>,
    /// The call's id in the log of changes, once it has written.
    pub(super) logged_as: tokio::sync::Mutex<Option<u64>>,
    /// The projects in which a request has succeeded, so the key's user is a member.
    entered: Mutex<HashSet<String>>,
    remarks: Mutex<Vec<String>>,
    key_rejected: AtomicBool,
    ticket: OnceLock<Option<Ticket>>,
}

/// What a request inherits from the steps around it.
#[derive(Debug, Clone, Default)]
pub struct Context {
    /// The workspace, where the arguments name none.
    pub workspace: Option<Arc<str>>,
    /// Whether a cached result must be no older than the call.
    pub fresh: bool,
    /// Whether it is for one item of many. Then an answer in time is worth more than a long wait.
    pub in_batch: bool,
    /// Whether an older result is at hand, so that it is not worth a wait for the rate limit.
    pub brief: bool,
    /// Whether its ids come from Plane's own lists, so that an item is known to be in the project named.
    pub listed: bool,
    /// How far to indent its lines in a trace.
    pub depth: usize,
}

impl<'a> Access<'a> {
    /// Starts a call. Its time limit counts from now.
    pub fn new(plane: &'a Plane, caller: &'a Caller, label: CallLabel, confirmed: bool) -> Self {
        let principal =
            (caller.key.as_ref()).map(|key| plane.principals.get(plane.connection.base_url(), key));
        Self {
            session: Session::new(
                plane.connection.clone(),
                principal
                    .as_ref()
                    .map(|principal| principal.account.clone()),
                caller,
            ),
            began: caller.clock.now(),
            reads: Mutex::default(),
            seen: Mutex::default(),
            held: Held::default(),
            turns: Turns::default(),
            logged_as: Default::default(),
            label,
            logged_names: Mutex::default(),
            entered: Mutex::default(),
            remarks: Mutex::default(),
            key_rejected: AtomicBool::default(),
            ticket: OnceLock::new(),
            plane,
            caller,
            confirmed,
            principal,
        }
    }

    /// Waits until the server has room for this caller.
    pub async fn enter(&self) -> Result<(), Failure> {
        let Some(principal) = &self.principal else {
            return Ok(());
        };
        let (deadline, waiting) = (
            &self.session.deadline,
            self.plane.queue.enter(&principal.ticket),
        );
        match deadline.within(Patience::Normal, waiting).await {
            Ok(ticket) => drop(self.ticket.set(ticket)),
            Err(_) if !self.caller.cancel.is_cancelled() => {
                return Err(Fault::NotAttempted
                    .saying("The server is busy with other people's calls. Try again."));
            }
            // The first step reports the cancellation.
            Err(_) => {}
        }
        Ok(())
    }

    /// Checks a call as far as is possible without asking Plane, and sends nothing.
    pub fn check(
        &self,
        method: &'static Method,
        args: Map<String, Json>,
        permit: Permit,
        context: &Context,
    ) -> Result<(), Failure> {
        gate::check(self, method, args, permit, context).map(drop)
    }

    /// What an earlier call has kept of a read, for at most `time`, or else absent. It sends nothing.
    pub async fn recall(
        &self,
        method: &'static Method,
        args: Map<String, Json>,
        time: Duration,
        context: &Context,
    ) -> Outcome {
        let call = gate::check(self, method, args, Permit::Read, context)?;
        let known = cache::recall(&call).await;
        let known = known.filter(|known| known.will_do(&call, time));
        known.map_or_else(|| Ok(absent()), |known| known.outcome)
    }

    /// The result of a method that reads. For one that leads to a file, it is `{url}`.
    pub async fn read(
        &self,
        method: &'static Method,
        args: Map<String, Json>,
        how: &Read<'_>,
        context: &Context,
    ) -> Outcome {
        let mut call = gate::admit(self, method, args, Permit::Read, context).await?;
        order::ask_for_field(&mut call);
        self.explained(&call, read::read(&call, how).await)
    }

    /// The answer to SQL over the kit's tables, which are brought up to date first.
    pub async fn query(&self, query: &Query<'_>, context: &Context) -> Result<Answer, Failure> {
        let answer = Box::pin(query::answer(self, query, context)).await?;
        if !query.untrusted {
            let time = if answer.gaps.is_empty() {
                self.began
            } else {
                Timestamp::MIN
            };
            self.saw(&Rows::new(answer.found.rows.clone()).into(), time);
        }
        Ok(answer)
    }

    /// Sends a write, once, and compares it with what Plane stored.
    ///
    /// `before` is the row that an update was worked out from, or absent.
    pub async fn write(
        &self,
        method: &'static Method,
        args: Map<String, Json>,
        before: &Value,
        permit: Permit,
        context: &Context,
    ) -> Written {
        let mut changes = Vec::new();
        let outcome = match gate::admit(self, method, args, permit, context).await {
            Ok(call) => self.explained(
                &call,
                Box::pin(write::write(&call, before, &mut changes)).await,
            ),
            Err(failure) => Err(failure),
        };
        Written { outcome, changes }
    }

    /// The bytes of the file at a URL that a read gave.
    pub async fn download(&self, url: Url) -> Result<Vec<u8>, Failure> {
        Box::pin(self.session.download(url)).await
    }

    /// Sends a file with the signed form that a write answered with. A dry run sends nothing.
    pub async fn upload(&self, answer: &Value, file: &Upload) -> Result<(), Failure> {
        match self.caller.writes {
            Writes::Send => Box::pin(self.session.upload(answer, file)).await,
            Writes::Hold => Ok(()),
        }
    }

    /// Whether the tool should run again from its first step, because a row that it meant to write was
    /// changed after it was read. Nothing has been written then, and what was read is forgotten.
    pub fn must_start_again(&self) -> bool {
        let again = self.turns.take_restart();
        if again {
            lock(&self.reads).clear();
            lock(&self.seen).clear();
        }
        again
    }

    /// The calls of the last seven days that wrote, newest first.
    pub async fn logged_calls(&self, context: &Context) -> Result<Vec<LoggedCall>, Failure> {
        Box::pin(log::calls(self, context)).await
    }

    /// Takes back the logged call with this id, or the `last`. Its own writes are added to `changes`.
    pub async fn undo(
        &self,
        id: &str,
        context: &Context,
        changes: &mut Vec<Change>,
    ) -> Result<(LoggedCall, Vec<Undone>), Failure> {
        Box::pin(undo::undo(self, id, context, changes)).await
    }

    /// Lines for the end of the reply.
    pub fn remarks(&self) -> Vec<String> {
        lock(&self.remarks).clone()
    }

    /// Whether Plane has refused the key itself, in a call that has logged no write.
    pub fn key_rejected(&self) -> bool {
        let is_unlogged = self.logged_as.try_lock().is_ok_and(|id| id.is_none());
        is_unlogged && self.key_rejected.load(Ordering::Relaxed)
    }

    /// Tells this caller from others, without revealing the key.
    pub fn principal_id(&self) -> Option<&str> {
        self.principal.as_ref().map(|principal| &*principal.id)
    }

    /// Adds a line to the end of the reply, once.
    pub fn remark(&self, line: String) {
        let mut remarks = lock(&self.remarks);
        if !remarks.contains(&line) {
            remarks.push(line);
        }
    }

    /// Notes rows that the caller was given, as they were at `time`.
    pub(super) fn saw(&self, value: &Value, time: Timestamp) {
        lock(&self.seen).push((value.clone(), time));
    }

    pub(super) fn patience(&self, context: &Context) -> Patience {
        match context {
            Context { brief: true, .. } => Patience::Brief,
            Context { in_batch: true, .. } => self.session.deadline.for_batch(),
            _ => Patience::Normal,
        }
    }

    /// Reports a read that needed no request.
    pub(super) fn trace(&self, call: &Admitted<'_>, outcome: &str) {
        self.session.report(|| Event::Step {
            name: call.method.full_name(),
            depth: call.context.depth,
            outcome: outcome.to_owned(),
            elapsed: Duration::ZERO,
        });
    }

    /// Notes that Plane has just let the key into the project that `call` names.
    pub(super) fn note_entered(&self, call: &Admitted<'_>) {
        // A query's lists are read side by side, so what an error said would depend on which came first.
        if let ProjectSource::Argument(name) = &call.method.scope
            && !call.context.listed
        {
            lock(&self.entered).extend(call.id(name).map(str::to_owned));
        }
    }

    /// Plane gives the same 403 for several causes, so the possible ones are added to it.
    pub(super) fn explained(&self, call: &Admitted<'_>, outcome: Outcome) -> Outcome {
        let project = match (&call.method.scope, &outcome) {
            (ProjectSource::Argument(name), _) => call.id(name).map(str::to_owned),
            (ProjectSource::Key(_), Ok(row)) => project_of(row).map(ToString::to_string),
            _ => None,
        };
        let Err(failure) = outcome else {
            // A read by id may have come from the cache, which proves nothing of today.
            if call.method.kind > Kind::Read || matches!(call.method.scope, ProjectSource::Key(_)) {
                lock(&self.entered).extend(project);
            }
            return outcome;
        };
        if failure.kind == Fault::Unauthorized {
            self.key_rejected.store(true, Ordering::Relaxed);
        }
        // A path with a name where v1 wants a UUID is no route either.
        let mut ids = call
            .method
            .path_ids()
            .filter(|name| *name != gate::WORKSPACE);
        let is_well_formed =
            ids.all(|name| call.id(name).is_some_and(|id| Uuid::try_parse(id).is_ok()));
        let may_lack = call.method.edition > Edition::Community && is_well_formed;
        if may_lack && failure.remedy == Some(Remedy::CheckRoute) {
            return Err(Failure {
                message: format!(
                    "This Plane lacks {}, which needs {}.",
                    call.method.full_name(),
                    call.method.edition
                ),
                remedy: None,
                ..failure
            });
        }
        let Some(workspace) = call
            .id(gate::WORKSPACE)
            .filter(|_| failure.kind == Fault::Forbidden)
        else {
            return Err(failure);
        };
        let workspace = quoted(workspace);
        let is_member = project.is_some_and(|project| lock(&self.entered).contains(&project));
        Err(match call.method.scope {
            _ if is_member => failure.adding("The key's user has too low a role in the project for this."),
            ProjectSource::Argument(_) | ProjectSource::Key(_) => failure.adding(format!(
                "The key's user has too low a role for this or has not joined the project, or the workspace {workspace} has no such project."
            )),
            ProjectSource::Rows(_) => failure
                .adding(format!("There is no workspace {workspace}, or the key's user is not in it."))
                .mended_by(Remedy::CheckWorkspace),
            _ => failure.adding(format!("The key's user has too low a role for this, or is not in a workspace {workspace}.")),
        })
    }
}

impl Drop for Access<'_> {
    fn drop(&mut self) {
        cache::leave(self);
    }
}

/// The result of a read and the time at which it began, for all the steps that want it.
type SharedRead = Arc<OnceCell<Result<(Value, Timestamp), Failure>>>;
