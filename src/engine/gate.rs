//! The guards that every request passes, whichever tool or front end asked: `allow`, `confirm`,
//! read-only mode and live markup. `projects` adds the allow-list.

use serde_json::Value as Json;

use super::run::Run;
use crate::catalog::{Api, Kind, Method, Request};
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Target, Tool};
use crate::text::{closest, live_markup, quoted};

/// What a server lets its callers do.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// No write is listed or sent.
    pub read_only: bool,
    /// The identifiers of the only projects that can be reached. Empty means all.
    pub projects: Vec<String>,
    /// The only tools and toolsets that are served. Empty means all.
    pub tools: Vec<String>,
}

fn refused(message: String) -> Failure {
    Fault::Refused.saying(message)
}

fn names(tool: &Tool) -> [&str; 2] {
    [&tool.name, &tool.toolset]
}

impl Policy {
    pub(super) fn lists(&self, tool: &Tool) -> bool {
        let selected = |wanted: &String| {
            names(tool)
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        (self.tools.is_empty() || self.tools.iter().any(selected))
            && !(self.read_only && tool.kind > Kind::Read)
    }

    pub(super) fn check(&self, kit: &Kit) -> Result<(), Failure> {
        let valid: indexmap::IndexSet<&str> = kit.tools().flat_map(names).collect();
        let Some(unknown) = self
            .tools
            .iter()
            .find(|wanted| !valid.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
        else {
            return Ok(());
        };
        let near: Vec<&str> = closest(unknown, valid).into_iter().take(3).collect();
        Err(refused(format!(
            "PLANE_TOOLS names {}, which is no tool or toolset. The closest are {}.",
            quoted(unknown),
            near.join(", ")
        )))
    }
}

/// The first field named `…_html` that holds something a browser would run.
fn live_field(body: &Json) -> Option<(&str, String)> {
    body.as_object()?
        .iter()
        .find_map(|(name, value)| match value.as_str() {
            Some(html) if name.ends_with("_html") => Some((name.as_str(), live_markup(html)?)),
            _ => live_field(value),
        })
}

impl Run<'_> {
    pub(super) fn require_confirm(&self, name: &str) -> Result<(), Failure> {
        if self.confirmed {
            return Ok(());
        }
        Err(refused(format!(
            "{name} is destructive. Ask the user, and if they agree, send it again with confirm: true."
        )))
    }

    /// The guards that need nothing from Plane.
    pub(super) fn check_kind(
        &self,
        method: &Method,
        target: &Target,
        request: &Request,
    ) -> Result<(), Failure> {
        if method.kind == Kind::Read {
            return Ok(());
        }
        let name = method.full_name();
        match target {
            _ if self.engine.policy.read_only => {
                return Err(refused(format!(
                    "{name} writes, and this server is read-only."
                )));
            }
            Target::Computed(_, Kind::Read) => {
                return Err(refused(format!("{name} writes, and this tool only reads.")));
            }
            Target::Computed(_, allowed) if method.kind > *allowed => {
                return Err(refused(format!(
                    "{name} is destructive, which this tool may not be."
                )));
            }
            Target::Named(_) if method.reversible => {}
            _ if method.kind == Kind::Destructive => self.require_confirm(&name)?,
            _ => {}
        }
        // Community Edition 1.3 stores comments and intake descriptions unsanitised.
        match request
            .body
            .as_ref()
            .filter(|_| method.api == Api::V1)
            .and_then(live_field)
        {
            Some((field, what)) => Err(refused(format!(
                "{field} holds live markup ({what}). Escape it, or leave it out."
            ))),
            None => Ok(()),
        }
    }
}
