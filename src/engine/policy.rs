//! Which tools a server offers. The gate in `plane` enforces the same limits on each request.

use crate::caller::{Caller, Limits};
use crate::catalog::Kind;
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Tool};
use crate::text::{Suggestions, quoted};

/// What a server lets its callers do.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// No write is listed or sent.
    pub read_only: bool,
    /// The identifiers of the only projects that can be reached. Empty means all.
    pub projects: Vec<String>,
    /// The only tools and toolsets that are served. Empty means all that are not `optional`.
    pub tools: Vec<String>,
}

fn names(tool: &Tool) -> [&str; 2] {
    [&tool.name, &tool.toolset]
}

impl Policy {
    pub(super) fn limits(&self) -> Limits {
        Limits {
            read_only: self.read_only,
            projects: self.projects.clone(),
        }
    }

    /// Whether a caller with no limits of their own is offered the tool.
    pub fn offers(&self, tool: &Tool) -> bool {
        self.withholds(tool, &Caller::default()).is_none()
    }

    /// Why `caller` is not offered the tool, or `None` if it is.
    pub(super) fn withholds(&self, tool: &Tool, caller: &Caller) -> Option<String> {
        let selects = |wanted: &String| {
            names(tool)
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        if tool.kind > Kind::Read && self.read_only {
            Some("can write, and this server is read-only. Nothing was changed.".into())
        } else if tool.kind > Kind::Read && caller.limits.read_only {
            Some("can write, and this connection is read-only. Nothing was changed.".into())
        } else if (tool.optional || !self.tools.is_empty()) && !self.tools.iter().any(selects) {
            Some(format!(
                "is not among the tools that {} selects. Its toolset is {}.",
                caller.audience.calls("PLANE_TOOLS", "this server"),
                tool.toolset
            ))
        } else {
            None
        }
    }

    /// Fails if the policy names a tool or toolset that the kit does not have.
    pub(super) fn check(&self, kit: &Kit) -> Result<(), Failure> {
        let valid: indexmap::IndexSet<&str> = kit
            .tools()
            .chain(kit.prompts().map(|prompt| &prompt.tool))
            .flat_map(names)
            .collect();
        let is_unknown =
            |wanted: &&String| !valid.iter().any(|name| name.eq_ignore_ascii_case(wanted));
        match self.tools.iter().find(is_unknown) {
            None => Ok(()),
            Some(unknown) => Err(Fault::Refused.saying(format!(
                "PLANE_TOOLS names {}, which is no tool or toolset. The closest are {}.",
                quoted(unknown),
                Suggestions::new(unknown, valid).closest(3)
            ))),
        }
    }
}
