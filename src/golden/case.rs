//! The case file: read in its plain form, then checked into a list of actions.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::GoldenError;
use crate::demo;
use crate::engine::Policy;
use crate::kit::{Kit, KitError, parse_yaml};
use crate::text::as_typed;

pub struct Case {
    pub kit: KitSource,
    pub demo: demo::Options,
    pub requests: Requests,
    pub policy: Policy,
    pub workspace: Option<String>,
    /// Whether the case means to pin a kit that does not load, or a call of a missing tool.
    pub broken: bool,
    pub actions: Vec<Action>,
}

/// Where a case's kit comes from.
#[derive(Clone)]
pub enum KitSource {
    /// The kit of the cases that name none, loaded once, and its file.
    Usual(Arc<Kit>, Option<PathBuf>),
    File(PathBuf),
    Text(String),
}

/// Which requests the output shows.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Requests {
    #[default]
    Writes,
    All,
}

pub enum Action {
    Call(Call),
    /// Time passes, for the engine and the stand-in alike. It has the words that the case used.
    Advance(Duration, String),
    /// A request straight to the stand-in.
    Outside {
        verb: String,
        path: String,
        body: Option<Value>,
        key: Option<String>,
    },
}

pub struct Call {
    /// The name of the tool or prompt.
    pub tool: String,
    pub is_prompt: bool,
    /// Whether the output shows the tool's `result` too.
    pub json: bool,
    pub args: Map<String, Value>,
    pub key: Option<String>,
    pub dry_run: bool,
    /// Whether writes are held though it is no dry run, as in a recording.
    pub holds_writes: bool,
    pub inline: bool,
    /// Whether another process makes the call, so that this one's caches do not learn of it.
    pub outside: bool,
}

/// A whole case, or one entry of its `calls`. Serde cannot both flatten a struct and refuse unknown keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Plain {
    tool: Option<String>,
    prompt: Option<String>,
    json: Option<bool>,
    args: Option<Map<String, Value>>,
    request: Option<String>,
    body: Option<Value>,
    outside: bool,
    advance: Option<String>,
    key: Option<String>,
    dry_run: Option<bool>,
    inline: Option<bool>,
    calls: Option<Vec<Plain>>,
    kit: Option<String>,
    broken: Option<bool>,
    demo: Option<demo::Options>,
    replies: Option<Vec<demo::Reply>>,
    requests: Option<Requests>,
    workspace: Option<String>,
    read_only: Option<bool>,
    projects: Option<Vec<String>>,
    tools: Option<Vec<String>>,
}

/// A text file, without the BOM and CRs that some editors add.
pub fn read_text(path: &Path) -> Result<String, GoldenError> {
    let text = fs::read_to_string(path).map_err(GoldenError::file(path))?;
    Ok(as_typed(&text))
}

pub fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

impl KitSource {
    pub fn load(&self) -> Result<Arc<Kit>, KitError> {
        match self {
            Self::Usual(kit, _) => Ok(kit.clone()),
            Self::File(path) => Kit::load(path).map(Arc::new),
            Self::Text(text) => Kit::from_text("kit.yaml", text).map(Arc::new),
        }
    }
}

impl Case {
    /// The case in the file at `path`. Unless it names a kit, it runs on `usual_kit`.
    pub fn read(path: &Path, usual_kit: &KitSource) -> Result<Self, GoldenError> {
        let (name, text) = (&path.to_string_lossy(), &read_text(path)?);
        let mut plain = match parse_yaml::<Vec<IgnoredAny>>(name, text) {
            Ok(_) => Plain {
                calls: Some(parse_yaml(name, text)?),
                ..Plain::default()
            },
            Err(_) => parse_yaml(name, text)?,
        };
        let actions = match plain.calls.take() {
            None => vec![plain.action(&Plain::default())?],
            Some(_) if plain.has_action_keys() => {
                return Err(GoldenError::case(
                    "With `calls`, each `tool` or `request` goes in that list.",
                ));
            }
            Some(calls) if calls.iter().any(Plain::has_case_keys) => {
                return Err(GoldenError::case(
                    "calls, kit, broken, demo, replies, requests, workspace, read_only, projects and \
                     tools apply to the whole case: put them beside `calls`, not in a call.",
                ));
            }
            Some(calls) => calls
                .iter()
                .map(|call| call.action(&plain))
                .collect::<Result<_, _>>()?,
        };
        if !actions
            .iter()
            .any(|action| matches!(action, Action::Call(call) if !call.outside))
        {
            return Err(GoldenError::case(
                "The case calls no tool, so it would check nothing.",
            ));
        }
        let kit = match plain.kit {
            None => usual_kit.clone(),
            Some(name) if !name.contains('\n') && is_yaml(Path::new(&name)) => {
                let file = path.with_file_name("").join(name);
                fs::metadata(&file).map_err(GoldenError::file(&file))?;
                KitSource::File(file)
            }
            Some(text) => KitSource::Text(text),
        };
        let mut demo = plain.demo.unwrap_or_default();
        demo.replies.extend(plain.replies.unwrap_or_default());
        Ok(Self {
            kit,
            demo,
            requests: plain.requests.unwrap_or_default(),
            policy: Policy {
                read_only: plain.read_only.unwrap_or_default(),
                projects: plain.projects.unwrap_or_default(),
                tools: plain.tools.unwrap_or_default(),
            },
            workspace: plain.workspace,
            broken: plain.broken.unwrap_or_default(),
            actions,
        })
    }
}

fn duration(text: &str) -> Result<Duration, GoldenError> {
    let span = text.parse::<Span>();
    let signed = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    signed.and_then(Duration::try_from).map_err(|_| {
        GoldenError::case(format!(
            "`advance` takes a time such as 30s, 6m, 2h or 3d, not `{text}`."
        ))
    })
}

impl Plain {
    fn has_action_keys(&self) -> bool {
        self.tool.is_some()
            || self.prompt.is_some()
            || self.args.is_some()
            || self.request.is_some()
            || self.body.is_some()
            || self.outside
            || self.advance.is_some()
    }

    fn has_case_keys(&self) -> bool {
        self.calls.is_some()
            || self.kit.is_some()
            || self.broken.is_some()
            || self.demo.is_some()
            || self.replies.is_some()
            || self.requests.is_some()
            || self.workspace.is_some()
            || self.read_only.is_some()
            || self.projects.is_some()
            || self.tools.is_some()
    }

    fn action(&self, case: &Self) -> Result<Action, GoldenError> {
        let key = self.key.clone().or_else(|| case.key.clone());
        let request = self.request.as_ref().map(|line| line.split_once(' '));
        let name = self.tool.as_ref().xor(self.prompt.as_ref());
        match (name, request, &self.advance) {
            (None, None, Some(time)) => Ok(Action::Advance(duration(time)?, time.clone())),
            (Some(tool), None, None) if self.body.is_none() => Ok(Action::Call(Call {
                tool: tool.clone(),
                is_prompt: self.prompt.is_some(),
                json: self.json.or(case.json).unwrap_or_default(),
                args: self.args.clone().unwrap_or_default(),
                key,
                dry_run: self.dry_run.or(case.dry_run).unwrap_or_default(),
                holds_writes: false,
                inline: self.inline.or(case.inline).unwrap_or_default(),
                outside: self.outside,
            })),
            (None, Some(Some((verb, path))), None)
                if self.args.is_none() && path.starts_with('/') =>
            {
                let (verb, path) = (verb.to_uppercase(), path.to_owned());
                Ok(Action::Outside {
                    verb,
                    path,
                    body: self.body.clone(),
                    key,
                })
            }
            _ => Err(GoldenError::case(
                "A call is `tool` or `prompt` with its `args`, `request: VERB /path` with its `body`, or `advance`.",
            )),
        }
    }
}
