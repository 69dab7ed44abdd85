//! `doctor`: checks the kit and the settings, then runs the checks of `catalog/doctor.yaml` on Plane.

use std::fmt::Display;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::own_tools;
use super::settings::{Settings, Target};
use super::terminal::say;
use crate::client::CLOUD_API;
use crate::engine::{Caller, Event};

const CHECKS: &str = include_str!("../../catalog/doctor.yaml");
/// The toolset of the checks, and the start of each one's name.
const TOOLSET: &str = "doctor";
const CLOUD_ADVICE: &str = "Plane's cloud has pages and time logging. For their tools, set PLANE_TOOLS to tasks,planning,manage,api,paid";
/// `setup` works without Plane, so it does not wait long for it.
const ADVICE_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Ok,
    /// Worth knowing, but no failure.
    Note,
    Fail,
}

/// Returns whether all is well.
pub async fn run(settings: &Settings) -> Result<bool> {
    let kit = settings.kit.check(&settings.policy);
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
    let access = settings
        .access
        .as_ref()
        .filter(|access| matches!(access.key, Ok(None)));
    let stored_key = access.and_then(|access| access.login().ok()?);
    let parts = [
        Some(base_url.to_owned()),
        stored_key.map(|login| format!("the key of the profile {}", login.profile)),
        policy.read_only.then(|| "read-only".to_owned()),
        limit("projects", &policy.projects),
        limit("tools", &policy.tools),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Stops at the first failure, since each check needs those before it.
async fn check_plane(settings: &Settings, target: &Target) -> Result<bool> {
    let engine = own_tools::engine(TOOLSET, CHECKS, target)?;
    let (sender, events) = mpsc::channel();
    let caller = Caller {
        wants_result: true,
        observer: Some(Arc::new(move |event| drop(sender.send(event)))),
        ..target.caller.clone()
    };
    let mut facts = Map::from_iter([
        ("projects".to_owned(), json!(settings.policy.projects)),
        ("tools".to_owned(), json!(settings.policy.tools)),
    ]);
    for check in engine.tools() {
        let schema = Value::Object(check.schema());
        let mut args = facts.clone();
        args.retain(|name, _| schema.pointer(&format!("/properties/{name}")).is_some());
        let reply = engine.call(&check.name, args, caller.clone()).await;
        let name = check
            .name
            .trim_start_matches(TOOLSET)
            .trim_start_matches('_');
        let verdict = match (reply.is_error, reply.result) {
            (true, _) => Verdict::Fail,
            (_, Some(result)) if result.get("note") == Some(&true.into()) => Verdict::Note,
            _ => Verdict::Ok,
        };
        if !print_finding(name, verdict, &reply.text)? {
            return Ok(false);
        }
        if let Some(remaining) = events.try_iter().filter_map(remaining_requests).last() {
            facts.insert("remaining".to_owned(), remaining.into());
        }
    }
    Ok(true)
}

/// The advice to select the toolset `paid`, if this Plane quickly shows that it has the routes.
pub async fn paid_advice(settings: &Settings) -> Option<String> {
    let target = settings.target().await.ok()?;
    // The cloud is the default URL, so the key may be meant for another Plane. It is not sent there.
    if target.connection().ok()?.base_url() == CLOUD_API {
        let is_selected = settings
            .policy
            .tools
            .iter()
            .any(|name| name.eq_ignore_ascii_case("paid"));
        return (target.caller.key.is_some() && !is_selected).then(|| CLOUD_ADVICE.to_owned());
    }
    let caller = Caller {
        wants_result: true,
        ..target.caller.clone()
    };
    let args = Map::from_iter([("tools".to_owned(), json!(settings.policy.tools))]);
    let engine = own_tools::engine(TOOLSET, CHECKS, &target).ok()?;
    let reply = tokio::time::timeout(ADVICE_TIME, engine.call("doctor_paid", args, caller))
        .await
        .ok()?;
    (reply.result?.get("unused")? == true).then_some(reply.text)
}

fn remaining_requests(event: Event) -> Option<u64> {
    let Event::Exchange(exchange) = event else {
        return None;
    };
    exchange.remaining
}

/// Prints a check that passed or failed, and returns whether it passed.
fn report(name: &str, finding: Result<&String, impl Display>) -> Result<bool> {
    match finding {
        Ok(text) => print_finding(name, Verdict::Ok, text),
        Err(error) => print_finding(name, Verdict::Fail, &format!("{error:#}")),
    }
}

/// Returns false for a failure.
fn print_finding(name: &str, verdict: Verdict, text: &str) -> Result<bool> {
    let word = match verdict {
        Verdict::Ok => "ok",
        Verdict::Note => "note",
        Verdict::Fail => "FAIL",
    };
    let text = text.trim_end().replace('\n', &format!("\n{:16}", ""));
    say(format!("{word:<5}{name:<11}{text}"))?;
    Ok(verdict != Verdict::Fail)
}
