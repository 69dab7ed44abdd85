//! The settings: each comes from its flag, else its variable, else its default.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ArgMatches;
use secrecy::{ExposeSecret, SecretString};
use tracing::level_filters::LevelFilter;

use super::kit_source::KitSource;
use crate::client::{CLOUD_API, Connection};
use crate::demo::{self, Demo};
use crate::engine::{Caller, Engine, Policy};
use crate::environment::{AllowedFiles, Folders, SettingError, variable};
use crate::failure::{Failure, Fault};
use crate::kit::Kit;

/// The names of the base URL: ours, then those of Plane's own Python and npm servers.
/// Ignoring one would send a self-hosted Plane's key to the cloud.
const URL_VARIABLES: [&str; 3] = [
    "PLANE_BASE_URL",
    "PLANE_INTERNAL_BASE_URL",
    "PLANE_API_HOST_URL",
];

pub struct Settings {
    pub key: Option<SecretString>,
    pub base_url: String,
    pub workspace: Option<String>,
    pub headers: Option<SecretString>,
    pub kit: KitSource,
    pub policy: Policy,
    /// Whether the demo workspace takes the place of the four connection settings.
    pub demo: bool,
    /// Why the key or the workspace cannot be used. A server starts all the same, and each call
    /// gives the reason, because clients show a reply but seldom the log of a server that stopped.
    unusable: Option<SettingError>,
}

/// The Plane that the settings lead to, and who calls it.
pub struct Target {
    pub base_url: String,
    pub headers: Option<SecretString>,
    pub caller: Caller,
    /// Serves until it is dropped.
    _demo: Option<Demo>,
}

impl Settings {
    pub fn read(matches: &ArgMatches) -> Result<Self> {
        let demo = matches.get_flag("demo");
        let mut unusable = None;
        let mut or_unset = |setting: Result<Option<String>, SettingError>| {
            setting.unwrap_or_else(|error| {
                unusable.get_or_insert(error);
                None
            })
        };
        let key = or_unset(variable("PLANE_API_KEY"));
        let workspace = or_unset(workspace(matches));
        let (base_url, headers) = match demo {
            true => (CLOUD_API.to_owned(), None),
            false => (base_url(matches)?, variable("PLANE_HEADERS")?),
        };
        Ok(Self {
            key: key.map(SecretString::from),
            base_url,
            workspace,
            headers: headers.map(SecretString::from),
            kit: KitSource::find(matches.get_one::<PathBuf>("kit").cloned())?,
            policy: Policy {
                read_only: matches.get_flag("read-only") || switch("PLANE_READ_ONLY")?,
                projects: list(matches, "projects", "PLANE_PROJECTS")?,
                tools: list(matches, "tools", "PLANE_TOOLS")?,
            },
            demo,
            unusable,
        })
    }

    /// Opens no connection, though with `--demo` it starts the stand-in.
    pub async fn target(&self) -> Result<Target> {
        if self.demo {
            let demo = Demo::start(demo::Options::default()).await?;
            return Ok(Target {
                base_url: demo.url().to_owned(),
                headers: None,
                caller: Caller {
                    key: Some(demo::KEY.into()),
                    workspace: Some(demo::WORKSPACE.to_owned()),
                    allowed_files: AllowedFiles::read()?,
                    ..Caller::default()
                },
                _demo: Some(demo),
            });
        }
        Ok(Target {
            base_url: self.base_url.clone(),
            headers: self.headers.clone(),
            caller: Caller {
                key: self.key.clone(),
                workspace: self.workspace.clone(),
                allowed_files: AllowedFiles::read()?,
                lock_folder: Folders::find().map(|folders| folders.cache.join("locks")),
                misconfigured: (self.unusable.as_ref())
                    .map(|error| Fault::Refused.saying(error.to_string())),
                ..Caller::default()
            },
            _demo: None,
        })
    }

    /// The target of a server whose callers bring their own keys, so only its workspace must be usable.
    pub async fn hosted_target(&self, matches: &ArgMatches) -> Result<Target> {
        let mut target = self.target().await?;
        target.caller.misconfigured = None;
        if !self.demo {
            workspace(matches)?;
        }
        Ok(target)
    }

    pub fn engine(&self, kit: Kit, target: &Target) -> Result<Arc<Engine>> {
        let engine = Engine::new(kit, target.connection()?, self.policy.clone())?;
        Ok(Arc::new(engine))
    }
}

impl Target {
    pub fn connection(&self) -> Result<Connection, Failure> {
        Connection::new(
            &self.base_url,
            self.headers.as_ref().map(ExposeSecret::expose_secret),
        )
    }
}

fn base_url(matches: &ArgMatches) -> Result<String> {
    if let Some(url) = matches.get_one::<String>("base-url") {
        return Ok(url.trim().to_owned());
    }
    let mut cloud = None;
    for name in URL_VARIABLES {
        let Some(url) = variable(name)? else {
            continue;
        };
        if Connection::new(&url, None).is_ok_and(|plane| plane.base_url() == CLOUD_API) {
            cloud = Some(name);
        } else if let Some(cloud) = cloud {
            bail!("{cloud} is Plane's cloud, but {name} is another Plane. Unset the wrong one.");
        } else {
            return Ok(url);
        }
    }
    Ok(CLOUD_API.to_owned())
}

fn workspace(matches: &ArgMatches) -> Result<Option<String>, SettingError> {
    match flag_or_variable(matches, "workspace", "PLANE_WORKSPACE")? {
        None => variable("PLANE_WORKSPACE_SLUG"),
        given => Ok(given),
    }
}

pub fn log_level() -> Result<LevelFilter> {
    variable("PLANE_LOG")?.map_or(Ok(LevelFilter::INFO), |level| {
        level
            .parse()
            .map_err(|_| anyhow!("PLANE_LOG is `{level}`. Use off, error, warn, info or debug."))
    })
}

/// A comma-separated setting.
pub fn list(matches: &ArgMatches, flag: &str, name: &'static str) -> Result<Vec<String>> {
    let Some(text) = flag_or_variable(matches, flag, name)? else {
        return Ok(Vec::new());
    };
    let items = text
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty());
    let items: Vec<_> = items.map(str::to_owned).collect();
    // An empty list means no restriction, which is not what someone who set one wants.
    ensure!(
        !items.is_empty(),
        "--{flag} or {name} is set, but names nothing."
    );
    Ok(items)
}

fn flag_or_variable(
    matches: &ArgMatches,
    flag: &str,
    name: &'static str,
) -> Result<Option<String>, SettingError> {
    match matches.get_one::<String>(flag) {
        Some(value) => Ok(Some(value.trim().to_owned())),
        None => variable(name),
    }
}

fn switch(name: &'static str) -> Result<bool> {
    match variable(name)?.map(|value| value.to_lowercase()).as_deref() {
        Some("1" | "true" | "yes" | "on") => Ok(true),
        Some("0" | "false" | "no" | "off") | None => Ok(false),
        Some(other) => bail!("{name} is `{other}`. Use true or false."),
    }
}
