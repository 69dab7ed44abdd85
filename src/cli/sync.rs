//! `plane-mcp sync`: filling the mirror now, so that no later question waits for it, or deleting it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use serde_json::{Map, Value};

use super::settings::Settings;
use super::terminal::{note, say};
use crate::engine::{Caller, Engine, Event, Policy};
use crate::environment::{Cache, MirrorLocation};
use crate::kit::Kit;
use crate::mirror;

const TOOLS: &str = include_str!("../../catalog/shell.yaml");
const TOOLSET: &str = "sync";
const ROUND_TIME: Duration = Duration::from_secs(600);

/// The pause before another round, which lets Plane's rate limit recover.
const PAUSE: Duration = Duration::from_secs(60);

pub async fn run(settings: &Settings, matches: &ArgMatches) -> Result<()> {
    if !matches.get_flag("clear") {
        return fill(settings, matches.get_flag("all")).await;
    }
    let MirrorLocation::Folder(folder) = Cache::read()?.mirror(MirrorLocation::Folder) else {
        bail!("there is no mirror: it is kept in memory");
    };
    let bytes =
        mirror::clear(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    Ok(say(format!(
        "Deleted {} KiB from {}.",
        bytes >> 10,
        folder.display()
    ))?)
}

/// Reads every project, and with `all` each item's comments, history and links too.
pub async fn fill(settings: &Settings, all: bool) -> Result<()> {
    let target = settings.target().await?;
    ensure!(
        target.mirror != MirrorLocation::Memory,
        "the mirror is kept in memory, so nothing would last. Set PLANE_CACHE to a folder."
    );
    let policy = Policy {
        tools: vec![TOOLSET.to_owned()],
        ..settings.policy.clone()
    };
    let kit = Kit::from_text("shell.yaml", TOOLS)?;
    let engine = Engine::new(kit, target.connection()?, policy)?.keeping_in(target.mirror.clone());
    let caller = Caller {
        wants_result: true,
        time_limit: Some(ROUND_TIME),
        observer: Some(Arc::new(|event| {
            if let Event::Progress(message) = event {
                note(message);
            }
        })),
        ..target.caller.clone()
    };
    let mut before = None;
    loop {
        let args = Map::from_iter([("all".to_owned(), all.into())]);
        let reply = engine.call("shell_sync", args, caller.clone()).await;
        ensure!(!reply.is_error, "{}", reply.text);
        let field = |name| {
            reply
                .result
                .as_ref()
                .and_then(|result| result.get(name))
                .cloned()
        };
        // One call sends only so many requests. A round that leaves as much as the last one got no further.
        let left = field("left").as_ref().and_then(Value::as_u64).unwrap_or(0);
        let state = Some((left, field("counts")));
        if left == 0 {
            return Ok(say(reply.text)?);
        }
        ensure!(
            std::mem::replace(&mut before, state.clone()) != state,
            "{}",
            reply.text
        );
        note(format!("Lists left to read: {left}."));
        if field("rate_limited") == Some(true.into()) {
            tokio::time::sleep(PAUSE).await;
        }
    }
}
