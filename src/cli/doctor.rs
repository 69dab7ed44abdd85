//! `doctor`: checks the kit and the settings, then runs the checks of `catalog/doctor.yaml` on Plane.

use std::sync::{Arc, mpsc};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::settings::{Settings, Target};
use super::terminal::say;
use crate::engine::{Caller, Engine, Event, Policy};
use crate::kit::Kit;

const CHECKS: &str = include_str!("../../catalog/doctor.yaml");
/// The toolset of the checks, and the start of each one's name.
const TOOLSET: &str = "doctor";

/// Returns whether all is well.
pub async fn run(settings: &Settings) -> Result<bool> {
    let kit = settings.kit.check();
    let mut healthy = report("kit", kit.as_ref().map(|(_, summary)| summary))?;
    let checked = settings.target().await.and_then(|target| {
        if let Some(failure) = &target.caller.misconfigured {
            return Err(failure.clone().into());
        }
        if let Ok((kit, _)) = kit {
            settings.engine(kit, &target)?;
        }
        Ok((summary(settings, target.connection()?.base_url()), target))
    });
    healthy &= report("settings", checked.as_ref().map(|(summary, _)| summary))?;
    if let Ok((_, target)) = checked {
        healthy &= check_plane(settings, &target).await?;
    }
    Ok(healthy)
}

fn summary(settings: &Settings, base_url: &str) -> String {
    let policy = &settings.policy;
    let limit = |what, names: &[String]| {
        (!names.is_empty()).then(|| format!("{what} {}", names.join(", ")))
    };
    let parts = [
        Some(base_url.to_owned()),
        policy.read_only.then(|| "read-only".to_owned()),
        limit("projects", &policy.projects),
        limit("tools", &policy.tools),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Stops at the first failure, since each check needs those before it.
async fn check_plane(settings: &Settings, target: &Target) -> Result<bool> {
    let policy = Policy {
        read_only: true,
        tools: vec![TOOLSET.to_owned()],
        ..Policy::default()
    };
    let engine = Engine::new(
        Kit::from_text("doctor.yaml", CHECKS)?,
        target.connection()?,
        policy,
    )?;
    let (sender, events) = mpsc::channel();
    let caller = Caller {
        observer: Some(Arc::new(move |event| drop(sender.send(event)))),
        ..target.caller.clone()
    };
    let mut facts = Map::from_iter([("projects".to_owned(), json!(settings.policy.projects))]);
    for check in engine.tools() {
        let schema = Value::Object(check.schema());
        let mut args = facts.clone();
        args.retain(|name, _| schema.pointer(&format!("/properties/{name}")).is_some());
        let reply = engine.call(&check.name, args, caller.clone()).await;
        let name = check
            .name
            .trim_start_matches(TOOLSET)
            .trim_start_matches('_');
        if !report(
            name,
            if reply.is_error {
                Err(reply.text)
            } else {
                Ok(reply.text)
            },
        )? {
            return Ok(false);
        }
        if let Some(remaining) = events.try_iter().filter_map(remaining_requests).last() {
            facts.insert("remaining".to_owned(), remaining.into());
        }
    }
    Ok(true)
}

fn remaining_requests(event: Event) -> Option<u64> {
    let Event::Exchange(exchange) = event else {
        return None;
    };
    exchange.remaining
}

/// Prints one finding, and returns whether it is good.
fn report(name: &str, finding: Result<impl ToString, impl ToString>) -> Result<bool> {
    let (verdict, text) = match &finding {
        Ok(text) => match text.to_string().strip_prefix("note: ") {
            Some(note) => ("note", note.to_owned()),
            None => ("ok", text.to_string()),
        },
        Err(error) => ("FAIL", error.to_string()),
    };
    say(format!(
        "{verdict:<5}{name:<11}{}",
        text.trim_end().replace('\n', &format!("\n{:16}", ""))
    ))?;
    Ok(finding.is_ok())
}
