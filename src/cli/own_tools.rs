//! The tools that the command line calls for its own needs, which are YAML like any other.

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::settings::Target;
use crate::engine::{Caller, Engine, Policy};
use crate::kit::Kit;

const SHELL_TOOLS: &str = include_str!("../../catalog/shell.yaml");

/// A read-only engine with the tools of `toolset`, which `text` defines, and no others.
pub fn engine(toolset: &str, text: &str, target: &Target) -> Result<Engine> {
    let policy = Policy {
        read_only: true,
        tools: vec![toolset.to_owned()],
        ..Policy::default()
    };
    let kit = Kit::from_text(&format!("{toolset}.yaml"), text)?;
    Ok(Engine::new(kit, target.connection()?, policy)?)
}

/// One field of the result of a tool of `catalog/shell.yaml`.
pub async fn ask(target: &Target, tool: &str, field: &str) -> Result<Value> {
    let caller = Caller {
        wants_result: true,
        ..target.caller.clone()
    };
    let engine = engine("shell", SHELL_TOOLS, target)?;
    let reply = engine.call(tool, Map::new(), caller).await;
    ensure!(!reply.is_error, "{}", reply.text);
    let value = reply.result.as_ref().and_then(|result| result.get(field));
    Ok(value.cloned().unwrap_or_default())
}
