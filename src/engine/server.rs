//! The engine: one Plane, one policy, the current kit, and what calls share.

use std::sync::{Arc, Mutex};

use jiff::tz::TimeZone;
use serde_json::{Map, Value as Json};

use super::backend::PlaneBackend;
use super::policy::Policy;
use super::postponed::{AllPostponed, Postponed};
use super::reply::Reply;
use super::run::Run;
use super::tool::{run_tool, with_local_dates};
use super::undo;
use crate::caller::Caller;
use crate::catalog::Kind;
use crate::client::Connection;
use crate::environment::MirrorLocation;
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Prompt, Tool};
use crate::lock;
use crate::plane::{Access, Plane};
use crate::template::Scope;
use crate::text::{Suggestions, fold, printable, quoted};
use crate::value::field;

/// Runs the tools of a kit against one Plane, for any number of callers at once.
pub struct Engine {
    kit: Mutex<Arc<Kit>>,
    plane: Plane,
    policy: Policy,
    postponed: AllPostponed,
}

impl Engine {
    /// Fails if the policy names a tool or toolset that the kit does not have.
    pub fn new(
        kit: impl Into<Arc<Kit>>,
        connection: Connection,
        policy: Policy,
    ) -> Result<Self, Failure> {
        let kit = kit.into();
        policy.check(&kit)?;
        Ok(Self {
            kit: Mutex::new(kit),
            plane: Plane::new(connection, policy.limits()),
            policy,
            postponed: Mutex::default(),
        })
    }

    /// Says where to keep what is read. The default is memory.
    pub fn keeping_in(mut self, location: MirrorLocation) -> Self {
        self.plane.keep_in(location);
        self
    }

    /// The Plane that it works in.
    pub fn plane(&self) -> &Plane {
        &self.plane
    }

    /// Serves `kit` from now on. Calls in flight finish on the kit that they began with.
    pub fn replace_kit(&self, kit: Kit) -> Result<(), Failure> {
        self.policy.check(&kit)?;
        *lock(&self.kit) = Arc::new(kit);
        Ok(())
    }

    /// The tools that the policy lets callers see.
    pub fn tools(&self) -> Vec<Tool> {
        self.tools_for(&Caller::default())
    }

    /// Those of them that one caller's own limits leave.
    pub fn tools_for(&self, caller: &Caller) -> Vec<Tool> {
        lock(&self.kit)
            .tools()
            .filter(|tool| self.policy.withholds(tool, caller).is_none())
            .cloned()
            .collect()
    }

    /// The most that the tool of this name can do, if the policy lets callers see it.
    pub fn kind_of(&self, name: &str) -> Option<Kind> {
        let kit = lock(&self.kit);
        let tool = kit.tools().find(|tool| tool.name == name)?;
        self.policy.offers(tool).then_some(tool.kind)
    }

    /// The prompts that one caller is offered.
    pub fn prompts_for(&self, caller: &Caller) -> Vec<Prompt> {
        let kit = lock(&self.kit);
        let is_offered = |own: &&Prompt| self.policy.withholds(&own.tool, caller).is_none();
        kit.prompts().filter(is_offered).cloned().collect()
    }

    /// What the kit tells every agent that connects.
    pub fn instructions(&self) -> String {
        lock(&self.kit).instructions().to_owned()
    }

    /// Runs a tool. Every failure is a reply.
    pub async fn call(&self, name: &str, arguments: Map<String, Json>, caller: Caller) -> Reply {
        let kit = lock(&self.kit).clone();
        let tool = self.find("tool", kit.tools().collect(), name, &caller);
        self.answer(&kit, tool, arguments, &caller).await
    }

    /// Fills in a prompt. Every failure is a reply.
    pub async fn prompt(&self, name: &str, arguments: Map<String, Json>, caller: Caller) -> Reply {
        let kit = lock(&self.kit).clone();
        let all = kit.prompts().map(|prompt| &prompt.tool).collect();
        let tool = self.find("prompt", all, name, &caller);
        self.answer(&kit, tool, arguments, &caller).await
    }

    /// The values for a prompt's `input` that hold what has been `typed`, those that start with it
    /// first. `others` are the arguments that are filled in so far.
    pub async fn complete(
        &self,
        name: &str,
        (input, typed): (&str, &str),
        mut others: Map<String, Json>,
        mut caller: Caller,
    ) -> Vec<String> {
        let kit = lock(&self.kit).clone();
        let Some(prompt) = kit.prompts().find(|own| {
            own.tool.name == name && self.policy.withholds(&own.tool, &caller).is_none()
        }) else {
            return Vec::new();
        };
        let values = match prompt.completions.get(input) {
            Some(tool) => {
                others.remove(input);
                caller.wants_result = true;
                self.answer(&kit, Ok(tool), others, &caller).await.result
            }
            None => prompt
                .tool
                .schema()
                .get("properties")
                .and_then(|all| all.get(input)?.get("enum").cloned()),
        };
        let values = values.iter().filter_map(Json::as_array).flatten();
        let typed = fold(typed);
        let mut found: Vec<_> = values
            .filter_map(Json::as_str)
            .filter_map(|value| Some((fold(value).find(&typed)? > 0, value.to_owned())))
            .collect();
        found.sort();
        found.into_iter().map(|(_, value)| value).collect()
    }

    async fn answer(
        &self,
        kit: &Kit,
        tool: Result<&Tool, Failure>,
        arguments: Map<String, Json>,
        caller: &Caller,
    ) -> Reply {
        let name = tool.as_ref().map_or("", |tool| &tool.name);
        let reply = match caller
            .misconfigured
            .clone()
            .map_or_else(|| tool.clone(), Err)
        {
            Ok(tool) => self.run(kit, tool, arguments, caller).await,
            Err(failure) => Reply {
                text: failure.text(caller.audience),
                is_error: true,
                fault: Some(failure.kind),
                ..Reply::default()
            },
        };
        tracing::debug!(tool = name, failed = reply.is_error, "call");
        Reply {
            text: printable(&reply.text).into_owned(),
            ..reply
        }
    }

    async fn run(
        &self,
        kit: &Kit,
        tool: &Tool,
        arguments: Map<String, Json>,
        caller: &Caller,
    ) -> Reply {
        let label = undo::label(&tool.name, &arguments);
        // The arguments are checked before Plane is asked what day it is for the key's user.
        let dated = tool.with_dates(
            &arguments,
            TimeZone::UTC.to_datetime(caller.clock.now()).date(),
        );
        let (checked, relative) = match dated {
            Some(dated) => (dated, Some(arguments)),
            None => (arguments, None),
        };
        let mut input = tool.accept(checked);
        let confirm = input
            .as_ref()
            .ok()
            .and_then(|input| field(input, "confirm"));
        let confirmed = confirm == Some(&true.into());
        let backend = PlaneBackend {
            access: Access::new(&self.plane, caller, label, confirmed),
            caller,
            tables: kit.tables(),
            saved: Mutex::default(),
            opened: Mutex::default(),
        };
        let (now, connection) = (caller.clock.now(), self.plane.connection());
        let run = Run {
            kit,
            caller,
            backend: &backend,
            postponed: Postponed {
                all: &self.postponed,
                principal: backend.access.principal_id().unwrap_or_default(),
            },
            confirmed,
            fresh_lookups: tool.kind > Kind::Read,
            globals: Scope::default().with([
                ("now", format!("{now:.0}").into()),
                ("today", now.strftime("%F").to_string().into()),
                ("base_url", connection.base_url().into()),
                (
                    "as_data",
                    (caller.wants_result && !caller.prints_text).into(),
                ),
                ("_own_template", tool.own_template.into()),
                ("web_url", connection.web_url().into()),
            ]),
            batched: Default::default(),
            steps_run: Default::default(),
        };
        if let Err(failure) = backend.access.enter().await {
            input = Err(failure);
        }
        if let (Some(arguments), Ok(checked)) = (relative, &input) {
            input = with_local_dates(&run, tool, arguments, checked.clone()).await;
        }
        let mut reply = run_tool(&run, tool, input.clone()).await;
        while backend.access.must_start_again() {
            reply = run_tool(&run, tool, input.clone()).await;
        }
        for remark in backend.access.remarks() {
            reply.text += &format!("\n{remark}");
        }
        Reply {
            files: std::mem::take(&mut lock(&backend.saved).inline),
            key_rejected: backend.access.key_rejected(),
            ..reply
        }
    }

    /// The one of `all` with this name, if `caller` is offered it. `what` is "tool" or "prompt".
    fn find<'a>(
        &self,
        what: &str,
        all: Vec<&'a Tool>,
        name: &str,
        caller: &Caller,
    ) -> Result<&'a Tool, Failure> {
        let Some(tool) = all.iter().find(|tool| tool.name == name) else {
            let offered = all
                .iter()
                .filter(|own| self.policy.withholds(own, caller).is_none());
            let closest = Suggestions::new(name, offered.map(|tool| &tool.name)).closest(3);
            return Err(Fault::Refused.saying(format!(
                "There is no {what} {}. The closest are {closest}.",
                quoted(name)
            )));
        };
        match self.policy.withholds(tool, caller) {
            Some(why) => Err(Fault::Refused.saying(format!("{name} {why}"))),
            None => Ok(tool),
        }
    }
}
