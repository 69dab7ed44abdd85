//! Tries what a person typed on Plane, with the tool in `catalog/sign-in.yaml`.

use std::time::Duration;

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};
use tokio::sync::Semaphore;

use super::protocol::Parameters;
use super::record::Grant;
use crate::caller::Caller;
use crate::client::Connection;
use crate::engine::{Engine, Policy};
use crate::failure::Audience;
use crate::kit::Kit;

const KIT: &str = include_str!("../../catalog/sign-in.yaml");
const TOOL: &str = "sign_in";
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_AT_ONCE: usize = 16;

/// Plane's keys have 42 characters, and its workspaces' slugs at most 48.
pub const MAX_KEY_BYTES: usize = 512;

/// The fields of the consent form.
#[derive(Default, Serialize)]
pub(super) struct Answers<'a> {
    #[serde(skip)]
    key: &'a str,
    workspace: &'a str,
    read_only: bool,
    projects: &'a str,
}

impl<'a> Answers<'a> {
    pub fn read(form: &'a Parameters) -> Self {
        let text = |name| form.get(name).unwrap_or_default().trim();
        Self {
            key: text("key"),
            workspace: text("workspace"),
            read_only: form.get("read_only").is_some(),
            projects: text("projects"),
        }
    }
}

/// What is wrong, and the field to show it at. Without a field, it is none of the person's doing.
#[derive(Serialize, Deserialize)]
pub(super) struct Mistake {
    pub field: String,
    message: String,
}

impl Mistake {
    fn at(field: &str, message: impl ToString) -> Self {
        Self {
            field: field.to_owned(),
            message: message.to_string(),
        }
    }
}

/// The tool's reply.
#[derive(Deserialize)]
#[serde(untagged)]
enum Finding {
    Good {
        person: String,
        projects: Vec<String>,
    },
    Bad(Mistake),
}

/// Checks keys on one Plane, within one server's own limits.
pub struct KeyCheck {
    connection: Connection,
    engine: OnceCell<Engine>,
    pub(super) policy: Policy,
    pub(super) workspace: Option<String>,
    pub(super) turns: Semaphore,
}

impl KeyCheck {
    /// `workspace` is the server's default.
    pub fn new(connection: Connection, policy: Policy, workspace: Option<String>) -> Self {
        Self {
            connection,
            engine: OnceCell::new(),
            policy,
            workspace,
            turns: Semaphore::new(MAX_AT_ONCE),
        }
    }

    pub(super) fn web_url(&self) -> &str {
        self.connection.web_url()
    }

    fn engine(&self) -> anyhow::Result<&Engine> {
        self.engine.get_or_try_init(|| {
            let policy = Policy {
                read_only: true,
                projects: self.policy.projects.clone(),
                tools: vec![TOOL.to_owned()],
            };
            let kit = Kit::from_text("sign-in.yaml", KIT)?;
            Ok(Engine::new(kit, self.connection.clone(), policy)?)
        })
    }

    /// The slug in what was typed, which may be a link into the workspace.
    fn workspace<'a>(&'a self, typed: &'a str) -> Result<&'a str, Mistake> {
        let path = typed.strip_prefix(self.web_url()).unwrap_or(typed);
        let slug = path.split('/').find(|part| !part.is_empty());
        let own = self.workspace.as_deref();
        match slug.or(own) {
            slug if !self.policy.projects.is_empty() && slug != own => Err(Mistake::at(
                "workspace",
                "This server is limited to one workspace. Leave this blank.",
            )),
            Some(slug) if slug.len() <= MAX_KEY_BYTES => Ok(slug),
            _ => Err(Mistake::at(
                "workspace",
                "Give the workspace's name as it is in Plane's address.",
            )),
        }
    }

    pub(super) async fn run(&self, answers: &Answers<'_>) -> Result<Grant, Mistake> {
        let key = answers.key;
        if !(1..=MAX_KEY_BYTES).contains(&key.len())
            || !key.bytes().all(|byte| byte.is_ascii_graphic())
        {
            return Err(Mistake::at(
                "key",
                "That is not a key. Paste the whole key, and nothing else.",
            ));
        }
        let workspace = self.workspace(answers.workspace)?;
        let wanted = answers.projects.split([',', ';', ' ']).map(str::trim);
        let wanted: Vec<_> = wanted.filter(|name| !name.is_empty()).collect();
        if wanted.is_empty() && !answers.projects.is_empty() {
            return Err(Mistake::at(
                "projects",
                "Name a project, or leave this blank for all.",
            ));
        }
        let caller = Caller {
            key: Some(key.into()),
            workspace: Some(workspace.to_owned()),
            audience: Audience::Hosted,
            time_limit: Some(TIME_LIMIT),
            ..Caller::default()
        };
        let engine = self.engine().map_err(|error| Mistake::at("", error))?;
        let arguments = Map::from_iter([("projects".to_owned(), json!(wanted))]);
        let reply = engine.call(TOOL, arguments, caller).await;
        match serde_json::from_str(&reply.text) {
            _ if reply.key_rejected => Err(Mistake::at(
                "key",
                "Plane did not accept this key. Check that it is whole and has not expired, or make a new one.",
            )),
            Ok(Finding::Good { person, projects }) => Ok(Grant {
                key: key.to_owned(),
                person,
                workspace: workspace.to_owned(),
                read_only: answers.read_only,
                projects,
            }),
            Ok(Finding::Bad(mistake)) => Err(mistake),
            Err(_) => Err(Mistake::at("", reply.text)),
        }
    }
}
