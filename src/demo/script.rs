//! Chooses the scripted reply or the random fault, if any, that takes over a request.

use std::io;

use axum::http::{HeaderName, HeaderValue, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::data::fill_ids;
use super::database::{Database, hash};
use super::options::{Fault, Faults, Reply};
use super::wire::{Answer, Logged};

/// What happens to one request. The default is to serve it.
#[derive(Clone, Default)]
pub(super) struct Plan {
    /// Sent in place of the stand-in's own answer.
    pub answer: Option<Answer>,
    /// Whether the request is kept from taking effect.
    pub withheld: bool,
    pub headers: Vec<(String, String)>,
    pub delay_ms: u64,
    pub fault: Option<Fault>,
}

struct Rule {
    reply: Reply,
    plan: Plan,
    matched: usize,
}

pub(super) struct Script {
    rules: Vec<Rule>,
    faults: Option<Faults>,
    rolls: u64,
}

impl Script {
    /// Fails on a reply that cannot be sent.
    pub fn new(replies: Vec<Reply>, faults: Option<Faults>, db: &Database) -> io::Result<Self> {
        let rules = replies.into_iter().zip(1..).map(|(reply, number)| {
            Rule::new(reply, db).map_err(|why| {
                io::Error::new(
                    io::ErrorKind::InvalidInput,
                    format!("reply {number}: {why}"),
                )
            })
        });
        Ok(Self {
            rules: rules.collect::<io::Result<_>>()?,
            faults,
            rolls: 0,
        })
    }

    pub fn plan(&mut self, request: &Logged) -> Plan {
        let scripted = self.rules.iter_mut().find_map(|rule| rule.take(request));
        scripted.or_else(|| self.roll()).unwrap_or_default()
    }

    fn roll(&mut self) -> Option<Plan> {
        let Faults { seed, percent } = self.faults?;
        self.rolls += 1;
        let roll = hash(&format!("{seed}/{}", self.rolls));
        if roll % 100 >= u64::from(percent) {
            return None;
        }
        let gateway = |status, text| Some(Answer::html(status, text));
        let (answer, fault, withheld) = match roll / 100 % 4 {
            0 => (gateway(502, "<h1>Bad Gateway</h1>"), None, true),
            1 => (gateway(504, "<h1>Gateway Timeout</h1>"), None, false),
            2 => (None, Some(Fault::Drop), true),
            _ => (None, Some(Fault::DropAfter), false),
        };
        Some(Plan {
            answer,
            withheld,
            fault,
            ..Plan::default()
        })
    }
}

impl Rule {
    fn new(mut reply: Reply, db: &Database) -> Result<Self, String> {
        let known = |id: &str| db.knows(id);
        reply.path = fill_ids(&reply.path, &known);
        for value in reply.query.values_mut() {
            *value = fill_ids(value, &known);
        }
        if reply.path.contains("${") {
            return Err(format!("the path {} names no row of the demo", reply.path));
        }
        for (name, value) in &reply.headers {
            if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
                return Err(format!("the header {name:?} cannot be sent"));
            }
        }
        let status = reply.status.unwrap_or(200);
        if status < 200 || StatusCode::from_u16(status).is_err() {
            return Err(format!("the status {status} is not between 200 and 999"));
        }
        let answer = match (reply.body.take(), reply.text.take(), reply.base64.take()) {
            (None, None, None) => {
                (reply.status.is_some() || reply.fault.is_some()).then(|| Answer::empty(status))
            }
            (Some(body), None, None) => {
                let body = fill_ids(&body.to_string(), &known);
                Some(Answer::bytes(status, "application/json", body))
            }
            (None, Some(text), None) => Some(Answer::html(status, &text)),
            (None, None, Some(encoded)) => {
                let bytes = BASE64_STANDARD.decode(encoded.split_whitespace().collect::<String>());
                let bytes = bytes.map_err(|error| format!("base64: {error}"))?;
                Some(Answer::bytes(status, "application/octet-stream", bytes))
            }
            _ => return Err("give only one of body, text and base64".to_owned()),
        };
        let plan = Plan {
            withheld: answer.is_some() && !reply.handled && reply.fault != Some(Fault::DropAfter),
            answer,
            headers: std::mem::take(&mut reply.headers).into_iter().collect(),
            delay_ms: reply.delay_ms,
            fault: reply.fault,
        };
        Ok(Self {
            reply,
            plan,
            matched: 0,
        })
    }

    fn take(&mut self, request: &Logged) -> Option<Plan> {
        let Reply {
            method,
            path,
            query,
            skip,
            times,
            ..
        } = &self.reply;
        let has = |(name, pattern): (&String, &String)| {
            let value = request.query.get(name);
            value.is_some_and(|value| glob(pattern, value))
        };
        let is_verb = |verb: &String| verb.eq_ignore_ascii_case(&request.method);
        let matches = method.as_ref().is_none_or(is_verb)
            && (path.is_empty() || glob(path, &request.path))
            && query.iter().all(has);
        if !matches {
            return None;
        }
        self.matched += 1;
        let due = self.matched > *skip && times.is_none_or(|times| self.matched - skip <= times);
        due.then(|| self.plan.clone())
    }
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    let after = |text, part| str::split_once(text, part).map(|(_, after)| after);
    inner.is_some_and(|inner| middle.split('*').try_fold(inner, after).is_some())
}

#[cfg(test)]
mod tests {
    use super::glob;

    #[test]
    fn a_glob_covers_the_whole_text() {
        for (pattern, text, expected) in [
            ("/a/", "/a/", true),
            ("/a", "/a/", false),
            ("*", "", true),
            ("*/b/", "/a/b/", true),
            ("*/b/", "/a/b/c/", false),
            ("/a/*/c/*", "/a/b/b/c/d", true),
            ("*c*b*", "abc", false),
            ("ab*bc", "abc", false),
        ] {
            assert_eq!(glob(pattern, text), expected, "{pattern} on {text}");
        }
    }
}
