//! The engine: one Plane, one policy, the current kit, and what calls share.

use std::sync::{Arc, Mutex};

use once_cell::sync::Lazy;
use serde_json::{Map, Value as Json};

use super::caller::{Caller, Reply};
use super::gate::Policy;
use super::lock;
use super::run::Run;
use super::store::Store;
use crate::catalog::Kind;
use crate::client::Connection;
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Tool};
use crate::text::{closest, printable, quoted};

/// Runs the tools of a kit against one Plane, for any number of callers at once.
pub struct Engine {
    kit: Mutex<Arc<Kit>>,
    pub(super) connection: Arc<Connection>,
    pub(super) policy: Policy,
    pub(super) store: Lazy<Store>,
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
            connection: Arc::new(connection),
            policy,
            store: Lazy::new(Store::new),
        })
    }

    /// Serves `kit` from now on. Calls in flight finish on the kit that they began with.
    pub fn replace_kit(&self, kit: Kit) -> Result<(), Failure> {
        self.policy.check(&kit)?;
        *lock(&self.kit) = Arc::new(kit);
        Ok(())
    }

    /// The tools that the policy lets callers see.
    pub fn tools(&self) -> Vec<Tool> {
        lock(&self.kit)
            .tools()
            .filter(|tool| self.policy.lists(tool))
            .cloned()
            .collect()
    }

    /// Runs a tool. Every failure is a reply.
    pub async fn call(&self, name: &str, arguments: Map<String, Json>, caller: Caller) -> Reply {
        let kit = lock(&self.kit).clone();
        let misconfigured = caller.misconfigured.clone();
        let reply = match misconfigured.map_or_else(|| self.find(&kit, name), Err) {
            Ok(tool) => Run::tool(self, &kit, tool, arguments, &caller).await,
            Err(failure) => Reply {
                text: failure.message,
                files: Vec::new(),
                is_error: true,
            },
        };
        tracing::debug!(tool = name, failed = reply.is_error, "call");
        Reply {
            text: printable(&reply.text).into_owned(),
            ..reply
        }
    }

    fn find<'a>(&self, kit: &'a Kit, name: &str) -> Result<&'a Tool, Failure> {
        Err(
            Fault::Refused.saying(match kit.tools().find(|tool| tool.name == name) {
                Some(tool) if self.policy.lists(tool) => return Ok(tool),
                Some(tool) if self.policy.read_only && tool.kind > Kind::Read => {
                    format!("{name} can write, and this server is read-only. Nothing was changed.")
                }
                Some(_) => format!("{name} is not among the tools that PLANE_TOOLS selects."),
                None => {
                    let listed = kit.tools().filter(|tool| self.policy.lists(tool));
                    let near = closest(name, listed.map(|tool| tool.name.as_str()));
                    let near: Vec<_> = near.into_iter().take(3).collect();
                    format!(
                        "There is no tool {}. The closest are {}.",
                        quoted(name),
                        near.join(", ")
                    )
                }
            }),
        )
    }
}
