//! The settings: each comes from its flag, else its variable, else its default.

use std::env::{self, VarError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgMatches;
use etcetera::BaseStrategy;
use secrecy::{ExposeSecret, SecretString};
use tracing::level_filters::LevelFilter;

use crate::client::{CLOUD_API, Connection};
use crate::demo::{self, Demo};
use crate::engine::{Caller, Engine, Policy};
use crate::failure::Failure;
use crate::kit::{Kit, KitError};

pub struct Settings {
    pub key: Option<SecretString>,
    pub base_url: String,
    pub workspace: Option<String>,
    pub headers: Option<SecretString>,
    pub kit: KitSource,
    pub policy: Policy,
    /// Whether the demo workspace takes the place of the four connection settings.
    pub demo: bool,
}

/// The Plane that the settings lead to, and who calls it.
pub struct Target {
    pub base_url: String,
    pub headers: Option<SecretString>,
    pub caller: Caller,
    /// Serves until it is dropped.
    _demo: Option<Demo>,
}

/// Where the user's kit is, or would be.
pub enum KitSource {
    /// By `--kit` or `PLANE_KIT`, so it has to exist.
    Named(PathBuf),
    /// In the config folder, which a user without a home has not got.
    Config(Option<PathBuf>),
}

impl Settings {
    pub fn read(matches: &ArgMatches) -> Result<Self> {
        let setting = |flag, name| flag_or_variable(matches, flag, name);
        let workspace = match setting("workspace", "PLANE_WORKSPACE")? {
            None => variable("PLANE_WORKSPACE_SLUG")?,
            given => given,
        };
        Ok(Self {
            key: variable("PLANE_API_KEY")?.map(SecretString::from),
            base_url: setting("base-url", "PLANE_BASE_URL")?
                .unwrap_or_else(|| CLOUD_API.to_owned()),
            workspace,
            headers: variable("PLANE_HEADERS")?.map(SecretString::from),
            kit: KitSource::find(matches.get_one::<PathBuf>("kit").cloned())?,
            policy: Policy {
                read_only: matches.get_flag("read-only") || switch("PLANE_READ_ONLY")?,
                projects: list(matches, "projects", "PLANE_PROJECTS")?,
                tools: list(matches, "tools", "PLANE_TOOLS")?,
            },
            demo: matches.get_flag("demo"),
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
                ..Caller::default()
            },
            _demo: None,
        })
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

impl KitSource {
    pub fn find(flag: Option<PathBuf>) -> Result<Self> {
        Ok(match flag.or(variable("PLANE_KIT")?.map(PathBuf::from)) {
            Some(path) => Self::Named(path),
            None => Self::Config(config_folder().map(|folder| folder.join("kit.yaml"))),
        })
    }

    /// The file to watch, which may not exist yet.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(path) => Some(path),
            Self::Config(path) => path.as_deref(),
        }
    }

    /// The file to load, unless the built-in kit stands alone.
    pub fn file(&self) -> Option<&Path> {
        // A dangling link counts as there, so that it is reported and not passed over.
        self.path()
            .filter(|path| matches!(self, Self::Named(_)) || path.symlink_metadata().is_ok())
    }

    pub fn load(&self) -> Result<Kit, KitError> {
        self.file().map_or_else(Kit::builtin, Kit::load)
    }

    /// Loads the kit, checks even the built-in one, and says what it holds.
    pub fn check(&self) -> Result<(Kit, String), KitError> {
        let kit = self.load()?;
        let name = match self.file() {
            Some(path) => path.display().to_string(),
            None => {
                kit.check()?;
                "The built-in kit".to_owned()
            }
        };
        let summary = format!("{name} has no mistakes. Tools: {}.", kit.tools().count());
        Ok((kit, summary))
    }
}

pub fn config_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.config_dir().join(env!("CARGO_PKG_NAME")))
}

pub fn log_level() -> Result<LevelFilter> {
    variable("PLANE_LOG")?.map_or(Ok(LevelFilter::INFO), |level| {
        level
            .parse()
            .map_err(|_| anyhow!("PLANE_LOG is `{level}`. Use off, error, warn, info or debug."))
    })
}

/// A comma-separated setting.
pub fn list(matches: &ArgMatches, flag: &str, name: &str) -> Result<Vec<String>> {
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

fn flag_or_variable(matches: &ArgMatches, flag: &str, name: &str) -> Result<Option<String>> {
    match matches.get_one::<String>(flag) {
        Some(value) => Ok(Some(value.trim().to_owned())),
        None => variable(name),
    }
}

fn switch(name: &str) -> Result<bool> {
    match variable(name)?.map(|value| value.to_lowercase()).as_deref() {
        Some("1" | "true" | "yes" | "on") => Ok(true),
        Some("0" | "false" | "no" | "off") | None => Ok(false),
        Some(other) => bail!("{name} is `{other}`. Use true or false."),
    }
}

/// A blank variable counts as unset: clients' settings forms write those for fields left empty.
fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Err(VarError::NotPresent) => Ok(None),
        // The error is dropped because it quotes the value, which may be the key.
        value => {
            let value = value
                .ok()
                .with_context(|| format!("{name} is not UTF-8."))?;
            Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty()))
        }
    }
}
