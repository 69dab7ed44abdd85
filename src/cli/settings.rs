//! The settings: each comes from its flag, else its variable, else its default.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ArgMatches;
use secrecy::{ExposeSecret, SecretString};
use tracing::level_filters::LevelFilter;

use super::access::Access;
use super::flags::flag_or_variable;
use super::kit_source::KitSource;
use crate::change_store::SqliteChanges;
use crate::client::Connection;
use crate::demo::{self, Demo};
use crate::engine::{Caller, Engine, Policy};
use crate::environment::{AllowedFiles, Cache, Folders, MirrorLocation, variable};
use crate::failure::{Failure, Fault};
use crate::kit::Kit;

pub struct Settings {
    /// `None` with `--demo`, whose workspace takes the place of Plane.
    pub access: Option<Access>,
    pub kit: KitSource,
    pub policy: Policy,
}

/// The Plane that the settings lead to, and who calls it.
pub struct Target {
    pub base_url: String,
    pub headers: Option<SecretString>,
    pub caller: Caller,
    pub mirror: MirrorLocation,
    /// Serves until it is dropped.
    _demo: Option<Demo>,
}

impl Settings {
    pub fn read(matches: &ArgMatches) -> Result<Self> {
        let access = (!matches.get_flag("demo")).then(|| Access::read(matches));
        Ok(Self {
            access: access.transpose()?,
            kit: KitSource::find(matches.get_one::<PathBuf>("kit").cloned())?,
            policy: Policy {
                read_only: matches.get_flag("read-only") || switch("PLANE_READ_ONLY")?,
                projects: list(matches, "projects", "PLANE_PROJECTS")?,
                tools: list(matches, "tools", "PLANE_TOOLS")?,
            },
        })
    }

    pub fn is_demo(&self) -> bool {
        self.access.is_none()
    }

    /// Opens no connection, though with `--demo` it starts the stand-in.
    ///
    /// A key or workspace that cannot be used fails each call and not the start,
    /// because clients show a reply but seldom the log of a server that stopped.
    pub async fn target(&self) -> Result<Target> {
        let Some(access) = &self.access else {
            let mut target = Target::demo().await?;
            target.caller.allowed_files = AllowedFiles::read()?;
            target.mirror = Cache::read()?.mirror(|_| MirrorLocation::Memory);
            return Ok(target);
        };
        let mut target = Target::new(access.base_url(None), access.headers.clone());
        target.caller.allowed_files = AllowedFiles::read()?;
        target.caller.lock_folder = Folders::find().map(|folders| folders.cache.join("locks"));
        let log = Cache::read()?
            .changes_folder()
            .map(|folder| SqliteChanges::in_folder(&folder));
        target.caller.change_store = log.map(|log| Arc::new(log) as _);
        target.mirror = Cache::read()?.mirror(MirrorLocation::Folder);
        let identified = access.login().and_then(|login| {
            target.base_url = access.base_url(login.as_ref());
            target.caller.workspace = access.workspace(login.as_ref())?;
            target.caller.key = access.key(login.as_ref())?;
            Ok(())
        });
        if let Err(error) = identified {
            target.caller.misconfigured = Some(Fault::Refused.saying(format!("{error:#}")));
        }
        Ok(target)
    }

    /// The target of a server whose callers bring their own keys. It uses no stored login.
    pub async fn hosted_target(&self) -> Result<Target> {
        let Some(access) = &self.access else {
            return Target::demo().await;
        };
        ensure!(
            access.profile.is_none() || access.base_url.is_some(),
            "A hosted server uses no stored login. Set PLANE_BASE_URL."
        );
        let mut target = Target::new(access.base_url(None), access.headers.clone());
        target.caller.workspace = access.workspace(None)?;
        target.mirror = Cache::read()?.mirror(MirrorLocation::MemoryWithOverflow);
        Ok(target)
    }

    pub fn engine(&self, kit: Kit, target: &Target) -> Result<Arc<Engine>> {
        let engine = Engine::new(kit, target.connection()?, self.policy.clone())?;
        Ok(Arc::new(engine.keeping_in(target.mirror.clone())))
    }
}

impl Target {
    /// The Plane at `base_url`, for a caller without a key so far.
    pub fn new(base_url: String, headers: Option<SecretString>) -> Self {
        Self {
            base_url,
            headers,
            caller: Caller::default(),
            mirror: MirrorLocation::Memory,
            _demo: None,
        }
    }

    async fn demo() -> Result<Self> {
        let demo = Demo::start(demo::Options::default()).await?;
        let mut target = Self::new(demo.url().to_owned(), None);
        target.caller.key = Some(demo::KEY.into());
        target.caller.workspace = Some(demo::WORKSPACE.to_owned());
        target._demo = Some(demo);
        Ok(target)
    }

    pub fn connection(&self) -> Result<Connection, Failure> {
        Connection::new(
            &self.base_url,
            self.headers.as_ref().map(ExposeSecret::expose_secret),
        )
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

fn switch(name: &'static str) -> Result<bool> {
    match variable(name)?.map(|value| value.to_lowercase()).as_deref() {
        Some("1" | "true" | "yes" | "on") => Ok(true),
        Some("0" | "false" | "no" | "off") | None => Ok(false),
        Some(other) => bail!("{name} is `{other}`. Use true or false."),
    }
}
