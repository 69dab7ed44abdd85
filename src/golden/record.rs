//! Recording: a real Plane's replies to a case, kept so that the stand-in can give them again.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use super::GoldenError;
use super::case::{Action, Call, Case};
use super::play::{edit_strings, make_call};
use crate::client::Connection;
use crate::clock::Clock;
use crate::demo::{Fault, Reply};
use crate::engine::{Caller, Engine, Event, Policy, Writes};
use crate::environment::AllowedFiles;
use crate::event::Exchange;
use crate::text::fold;

/// The Plane that cases are recorded from.
pub struct Recorder {
    /// Where it is.
    pub base_url: String,
    /// The extra headers that reach it, as a JSON object.
    pub headers: Option<SecretString>,
    /// The user's read-only mode and allow-list, which hold while recording too.
    pub policy: Policy,
    /// Who calls it, and whether writes are sent.
    pub caller: Caller,
}

/// The contents of `NAME.recording.json`.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    time: String,
    workspace: Option<String>,
    projects: Vec<String>,
    writes_sent: bool,
    replies: Vec<Reply>,
}

impl Recorder {
    pub(super) async fn record(&self, case: &Case) -> Result<Recording, GoldenError> {
        let calls = recordable_calls(case)?;
        let policy = self.policy_for(case)?;
        let projects = policy.projects.clone();
        let headers = self.headers.as_ref().map(ExposeSecret::expose_secret);
        let connection = Connection::new(&self.base_url, headers).map_err(GoldenError::case)?;
        let origin = connection.web_url().to_owned();
        let engine =
            Engine::new(case.kit.load()?, connection, policy).map_err(GoldenError::case)?;
        let temp = tempfile::tempdir().map_err(GoldenError::case)?;
        let now = self.caller.clock.now();
        let caller = Caller {
            clock: Clock::stopped_at(now),
            temp_dir: Some(temp.path().to_owned()),
            one_write_at_a_time: true,
            allowed_files: AllowedFiles::new(vec![temp.path().to_owned()]),
            ..self.caller.clone()
        };
        let (mut replies, mut error) = (Vec::new(), None);
        for call in calls {
            let (reply, events) = make_call(&engine, call, caller.clone(), &origin).await;
            error = error.or(reply.is_error.then_some(reply.text));
            replies.extend(events.iter().filter_map(|event| match event {
                // A 429 is left out, so that the replay does not wait for the rate limit.
                Event::Exchange(exchange) if exchange.status != Some(429) => {
                    Some(self.reply(exchange))
                }
                _ => None,
            }));
        }
        // A wrong key or URL must not replace good recordings.
        let served =
            |reply: &Reply| reply.status.is_some_and(|status| status < 300) && reply.text.is_none();
        if let Some(error) = error.filter(|_| !replies.iter().any(served)) {
            return Err(GoldenError::case(format!(
                "Nothing was recorded, as Plane served no request. {error}"
            )));
        }
        // A reply also matches a request that has more parameters, so the more exact go first.
        replies.sort_by_key(|reply| Reverse(reply.query.len()));
        Ok(Recording {
            time: now.to_string(),
            workspace: caller.workspace,
            projects,
            writes_sent: caller.writes == Writes::Send,
            replies,
        })
    }

    /// A case may narrow the user's limits, and never widen them.
    fn policy_for(&self, case: &Case) -> Result<Policy, GoldenError> {
        if self.policy.read_only && self.caller.writes == Writes::Send {
            return Err(GoldenError::case(
                "Your settings are read-only, so no write can be sent.",
            ));
        }
        let (allowed, mut policy) = (&self.policy.projects, case.policy.clone());
        if policy.projects.is_empty() {
            policy.projects.clone_from(allowed);
        }
        let is_allowed = |name: &String| allowed.iter().any(|each| fold(each) == fold(name));
        if !allowed.is_empty() && !policy.projects.iter().all(is_allowed) {
            return Err(GoldenError::case(
                "The case's `projects` go beyond PLANE_PROJECTS.",
            ));
        }
        Ok(policy)
    }

    fn reply(&self, exchange: &Exchange) -> Reply {
        let (path, query) = exchange
            .path
            .split_once('?')
            .unwrap_or((&exchange.path, ""));
        let mut reply = Reply {
            method: Some(exchange.verb.clone()),
            path: path.to_owned(),
            query: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
            times: Some(1),
            status: exchange.status,
            fault: exchange.status.is_none().then_some(Fault::Drop),
            headers: exchange.headers.iter().filter_map(replayable).collect(),
            ..Reply::default()
        };
        let is_json = reply
            .headers
            .get("content-type")
            .is_some_and(|kind| kind.contains("json"));
        match (
            serde_json::from_slice::<Value>(&exchange.reply),
            str::from_utf8(&exchange.reply),
        ) {
            _ if exchange.reply.is_empty() => {}
            (Ok(mut body), _) if is_json => {
                edit_strings(&mut body, &unsigned);
                drop_signatures(&mut body);
                reply.body = Some(body);
            }
            (_, Ok(text)) => reply.text = Some(unsigned(text)),
            _ => reply.base64 = Some(BASE64_STANDARD.encode(&exchange.reply)),
        }
        reply
    }
}

impl Recording {
    /// Makes the stand-in give `case` the recorded replies, and an error for any other request.
    pub fn apply(self, case: &mut Case) -> Result<(), GoldenError> {
        case.demo.clock = Some(self.time.parse().map_err(GoldenError::case)?);
        case.workspace = Some(self.workspace.unwrap_or_default());
        case.policy.projects = self.projects;
        case.demo.replies.extend(self.replies);
        case.demo.replies.push(Reply {
            status: Some(400),
            body: Some(json!({"error": "This request is not in the recording. Run the case with --record."})),
            ..Reply::default()
        });
        for action in &mut case.actions {
            if let Action::Call(call) = action {
                call.holds_writes = !self.writes_sent;
            }
        }
        Ok(())
    }
}

fn recordable_calls(case: &Case) -> Result<Vec<&Call>, GoldenError> {
    let is_scripted = !case.demo.replies.is_empty();
    let calls = case.actions.iter().map(|action| match action {
        Action::Call(call) if !is_scripted && !call.outside && call.key.is_none() => Ok(call),
        _ => Err(GoldenError::case(
            "A case with `replies`, `key`, `advance` or outside edits cannot be recorded.",
        )),
    });
    calls.collect()
}

/// The headers that give a reply its meaning. A redirect has to lead back to the stand-in.
fn replayable((name, value): &(String, String)) -> Option<(String, String)> {
    let value = match name.as_str() {
        "content-type" => value.clone(),
        "location" => format!("${{origin}}{}", Url::parse(value).ok()?.path()),
        _ => return None,
    };
    Some((name.clone(), value))
}

/// `text` without the query of each signed URL in it.
fn unsigned(text: &str) -> String {
    let ends_url = |c: char| c.is_whitespace() || "\"'<>".contains(c);
    let words = text
        .split_inclusive(ends_url)
        .flat_map(|word| match word.split_once('?') {
            Some((url, query)) if is_signed(query) => {
                [url, query.trim_start_matches(|c| !ends_url(c))]
            }
            _ => [word, ""],
        });
    words.collect()
}

fn is_signed(query: &str) -> bool {
    let mut names = query
        .split(['&', ';'])
        .filter_map(|pair| pair.split_once('='));
    names.any(|(name, _)| is_signature(name))
}

fn is_signature(name: &str) -> bool {
    name == "sig" || name.to_lowercase().ends_with("signature")
}

/// The form for an upload has its signature in a field.
fn drop_signatures(body: &mut Value) {
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|name, _| !is_signature(name));
        fields.values_mut().for_each(drop_signatures);
    }
}

#[cfg(test)]
mod tests {
    use super::unsigned;

    #[test]
    fn only_signed_urls_lose_their_query() {
        for (text, expected) in [
            (
                "https://s.test/a.png?X-Amz-Date=1&X-Amz-Signature=f0",
                "https://s.test/a.png",
            ),
            (
                "<img src=\"/a?e=1&amp;Signature=f0\"> ok?",
                "<img src=\"/a\"> ok?",
            ),
            (
                "see https://b.test/f?sv=2&sig=f0 now",
                "see https://b.test/f now",
            ),
            ("https://x.test/?q=signature", "https://x.test/?q=signature"),
        ] {
            assert_eq!(unsigned(text), expected);
        }
    }
}
