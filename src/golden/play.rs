//! Runs one case against a stand-in of its own.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::GoldenError;
use super::case::{Action, Call, Case, KitSource, Requests};
use super::folder::files;
use super::outside::{demo_key, send};
use super::transcript::{TEMP, Transcript, request_line};
use crate::client::Connection;
use crate::clock::Clock;
use crate::demo::{self, Demo};
use crate::engine::{Caller, Engine, Event, Files, Policy, Reply, Writes};
use crate::environment::AllowedFiles;
use crate::kit::Kit;

const NOT_LOADED: &str = "--- does not load";
const ORIGIN: &str = "<origin>";

/// A case that has run.
pub struct Played {
    pub output: String,
    /// The stand-in, which knows the names of the ids in the output.
    pub demo: Demo,
    /// Why the kit could not serve the case, unless the case says that it is `broken`.
    pub surprise: Option<Surprise>,
}

/// A failure that says nothing about a tool, so that pinning it is most likely an accident.
pub struct Surprise {
    pub cause: String,
    /// What an `.out` file holds if it pins this already.
    pub sign: String,
}

pub async fn play(case: Case) -> Result<Played, GoldenError> {
    let mut out = Transcript::default();
    if let KitSource::File(path) | KitSource::Usual(_, Some(path)) = &case.kit {
        out.hide_folder(path.parent().unwrap_or(path));
    }
    let now = case.demo.clock.map_or_else(|| demo::NOW.parse(), Ok);
    let now: Timestamp = now.map_err(GoldenError::case)?;
    let options = demo::Options {
        clock: Some(now),
        ..case.demo
    };
    let demo = Demo::start(options).await.map_err(GoldenError::case)?;
    // Saved files are named by their real path, and macOS reaches its temporary folder through a link.
    let temp = dunce::canonicalize(std::env::temp_dir()).and_then(tempfile::tempdir_in);
    let temp = temp.map_err(GoldenError::case)?;
    out.replace(demo.url(), ORIGIN);
    out.replace(demo.url().trim_start_matches("http://"), "<host>");
    out.replace(temp.path().to_string_lossy(), TEMP);
    let loaded = case.kit.load().map_err(GoldenError::from);
    let loaded = loaded.and_then(|kit| Ok((engine(&kit, &demo, case.policy)?, kit)));
    let (own, kit) = match loaded {
        Ok(loaded) => loaded,
        Err(report) => {
            out.line(format!("{NOT_LOADED}\n{report}"));
            let surprise = Surprise {
                cause: format!("The kit does not load:\n{}", report.to_string().trim_end()),
                sign: NOT_LOADED.to_owned(),
            };
            return Ok(Played {
                output: out.finish(),
                demo,
                surprise: (!case.broken).then_some(surprise),
            });
        }
    };
    let mut surprise = None;
    let workspace = case.workspace.unwrap_or_else(|| demo::WORKSPACE.to_owned());
    let base = Caller {
        workspace: Some(workspace).filter(|slug| !slug.is_empty()),
        clock: Clock::stopped_at(now),
        temp_dir: Some(temp.path().to_owned()),
        one_write_at_a_time: true,
        allowed_files: AllowedFiles::new(vec![temp.path().to_owned()]),
        ..Caller::default()
    };
    let mut saved = BTreeSet::new();
    for action in case.actions {
        match action {
            Action::Advance(time, words) => {
                out.heading(&format!("{words} later"));
                base.clock.advance(time);
                demo.advance(time);
            }
            Action::Outside {
                verb,
                path,
                body,
                key,
            } => {
                out.heading(&format!(
                    "outside: {}",
                    request_line(&verb, &path, body.as_ref())
                ));
                send(&demo, &verb, &path, body, key.as_deref()).await?;
            }
            Action::Call(mut call) => {
                out.call(&call);
                for value in call.args.values_mut() {
                    edit_strings(value, &|text| demo.with_ids(text));
                }
                let caller = Caller {
                    key: demo_key(call.key.as_deref()).map(Into::into),
                    ..base.clone()
                };
                if call.outside {
                    let other = engine(&kit, &demo, Policy::default())?;
                    let (reply, _) = make_call(&other, &call, caller, demo.url()).await;
                    if reply.is_error {
                        return Err(GoldenError::case(format!(
                            "The outside call failed: {}",
                            reply.text
                        )));
                    }
                } else {
                    let (reply, events) = make_call(&own, &call, caller, demo.url()).await;
                    let mut all = kit.tools().chain(kit.prompts().map(|prompt| &prompt.tool));
                    if !case.broken && !all.any(|tool| tool.name == call.tool) {
                        surprise = Some(Surprise {
                            cause: format!(
                                "The kit has no tool {}. If it is in a kit of yours, name that with --kit.",
                                call.tool
                            ),
                            sign: reply.text.clone(),
                        });
                    }
                    show(&mut out, &demo, case.requests, &events, &reply);
                    for (path, size) in
                        files(temp.path()).map_err(GoldenError::file(temp.path()))?
                    {
                        if saved.insert((path.clone(), size)) {
                            out.line(format!("--- saved {} ({size} bytes)", path.display()));
                        }
                    }
                }
            }
        }
        demo.take_requests();
    }
    Ok(Played {
        output: out.finish(),
        demo,
        surprise,
    })
}

fn engine(kit: &Arc<Kit>, demo: &Demo, policy: Policy) -> Result<Engine, GoldenError> {
    let connection = Connection::new(demo.url(), None).map_err(GoldenError::case)?;
    Engine::new(kit.clone(), connection, policy).map_err(GoldenError::case)
}

fn show(out: &mut Transcript, demo: &Demo, shown: Requests, events: &[Event], reply: &Reply) {
    out.requests(&demo.take_requests(), shown);
    for event in events {
        if let Event::Held { verb, path, body } = event {
            out.line(format!(
                "> not sent: {}",
                request_line(verb, path, body.as_ref())
            ));
        }
    }
    out.reply(reply);
}

/// Makes `call` as `caller`, and returns what happened on the way too.
pub async fn make_call(
    engine: &Engine,
    call: &Call,
    mut caller: Caller,
    origin: &str,
) -> (Reply, Vec<Event>) {
    let (sender, events) = mpsc::channel();
    caller.observer = Some(Arc::new(move |event| drop(sender.send(event))));
    if call.holds_writes {
        caller.writes = Writes::Hold;
    }
    if call.dry_run {
        caller.make_dry_run();
    }
    if call.inline {
        caller.files = Files::Inline;
    }
    let temp = caller.temp_dir.clone().unwrap_or_default();
    let fill = |text: &str| {
        text.replace(ORIGIN, origin)
            .replace(TEMP, &temp.to_string_lossy())
    };
    let mut args: Map<_, _> = call.args.clone();
    args.values_mut()
        .for_each(|value| edit_strings(value, &fill));
    // As on the command line, where a mistake in `result` fails the call even if only the text is printed.
    (caller.wants_result, caller.prints_text) = (true, !call.json);
    let mut reply = match call.is_prompt {
        true => engine.prompt(&call.tool, args, caller).await,
        false => engine.call(&call.tool, args, caller).await,
    };
    reply.result.take_if(|_| !call.json);
    (reply, events.try_iter().collect())
}

pub fn edit_strings(value: &mut Value, edit: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_strings(item, edit)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| edit_strings(field, edit)),
        _ => {}
    }
}
