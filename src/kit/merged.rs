//! A whole kit: the entries of all its files, after later files have replaced those of earlier ones.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::effect::Effects;
use super::keys;
use super::model::{Lookup, Prompt, Routine, Tool};
use super::step::{Action, Step};
use crate::catalog::Kind;
use crate::failure::{Failure, Fault};
use crate::plane::Tables;

/// Tools, and the lookups and routines that they use.
#[derive(Debug, Default)]
pub struct Kit {
    pub(super) tools: IndexMap<String, Tool>,
    pub(super) prompts: IndexMap<String, Prompt>,
    pub(super) instructions: Option<String>,
    pub(super) lookups: IndexMap<String, Lookup>,
    pub(super) routines: IndexMap<String, Routine>,
    pub(super) tables: Tables,
    pub(super) effects: Effects,
    pub(super) watched: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

impl Kit {
    /// Every tool, in order.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.values()
    }

    /// Lets one number of one tool be as large as the caller likes.
    pub fn lift_maximum(&mut self, tool: &str, input: &str) {
        if let Some(tool) = self.tools.get_mut(tool) {
            tool.signature = tool.signature.without_maximum(input).into();
        }
    }

    /// What `query` steps can read.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Every prompt, in order.
    pub fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.prompts.values()
    }

    /// What the server tells every agent that connects.
    pub fn instructions(&self) -> &str {
        self.instructions.as_deref().unwrap_or_default().trim()
    }

    /// The lookup of this name.
    pub fn lookup(&self, name: &str) -> Result<&Lookup, Failure> {
        self.lookups
            .get(name)
            .ok_or_else(|| Fault::Kit.saying(format!("There is no lookup `{name}`.")))
    }

    /// The routine of this name.
    pub fn routine(&self, name: &str) -> Result<&Routine, Failure> {
        self.routines
            .get(name)
            .ok_or_else(|| Fault::Kit.saying(format!("There is no routine `{name}`.")))
    }

    /// The kit's files and its templates folder, which may not exist. The built-in kit has none.
    pub fn watched(&self) -> &[PathBuf] {
        &self.watched
    }

    /// What is probably not meant, though it is no mistake.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the warnings to a server's log.
    pub fn log_warnings(&self) {
        for warning in &self.warnings {
            tracing::warn!("{warning}");
        }
    }

    /// Whether a step can write, to Plane or to a file, and so must run alone and in its turn.
    pub fn writes(&self, step: &Step) -> bool {
        let effect = self.effects.of(step);
        effect.saves || effect.kind > Some(Kind::Read)
    }

    /// Whether a step is there only to stop the steps below it: a `fail`, a `confirm`, a `call` that is not sent,
    /// a routine without a result, or `steps` without a result that have such a step.
    pub fn is_guard(&self, step: &Step) -> bool {
        match &step.action {
            Action::Fail | Action::Confirm => true,
            Action::Call(_) => step.flag(&keys::SEND) == Some(false),
            Action::Use(name) => self.routine(name).is_ok_and(|used| used.result.is_absent()),
            Action::Steps(block) => {
                block.result().is_none() && block.steps.iter().any(|inner| self.is_guard(inner))
            }
            _ => false,
        }
    }
}
