//! Which Plane to call, and with which key: flags and variables first, then a stored login.

use anyhow::{Result, bail};
use clap::ArgMatches;
use secrecy::SecretString;

use super::flags::flag_or_variable;
use super::profiles::{self, Login, Profiles};
use crate::client::{CLOUD_API, Connection};
use crate::environment::{SettingError, variable};

/// The names of the base URL: ours, then those of Plane's own Python and npm servers.
/// Ignoring one would send a self-hosted Plane's key to the cloud.
const URL_VARIABLES: [&str; 3] = [
    "PLANE_BASE_URL",
    "PLANE_INTERNAL_BASE_URL",
    "PLANE_API_HOST_URL",
];

/// What flags and variables say about reaching Plane.
pub struct Access {
    pub profile: Option<String>,
    pub base_url: Option<String>,
    pub headers: Option<SecretString>,
    /// An error in one of these two waits until it is used, so that a server can start.
    pub workspace: Result<Option<String>, SettingError>,
    pub key: Result<Option<SecretString>, SettingError>,
}

impl Access {
    pub fn read(matches: &ArgMatches) -> Result<Self> {
        let workspace = match flag_or_variable(matches, "workspace", "PLANE_WORKSPACE") {
            Ok(None) => variable("PLANE_WORKSPACE_SLUG"),
            given => given,
        };
        Ok(Self {
            profile: flag_or_variable(matches, "profile", "PLANE_PROFILE")?,
            base_url: base_url(matches)?,
            headers: variable("PLANE_HEADERS")?.map(SecretString::from),
            workspace,
            key: variable("PLANE_API_KEY").map(|key| key.map(SecretString::from)),
        })
    }

    pub fn profile(&self) -> &str {
        self.profile.as_deref().unwrap_or(profiles::DEFAULT)
    }

    /// The stored login that fills in what was not set. Its URL is always the one that is called.
    pub fn login(&self) -> Result<Option<Login>> {
        let has_key = !matches!(self.key, Ok(None));
        let is_optional = self.profile.is_none();
        let stored = match Profiles::load() {
            Err(_) if is_optional && has_key && self.base_url.is_some() => return Ok(None),
            stored => stored?,
        };
        let login = match stored.get(self.profile()) {
            Err(_) if is_optional && (has_key || stored.logins().next().is_none()) => {
                return Ok(None);
            }
            login => login?,
        };
        let applies = match (&self.base_url, &self.workspace) {
            (Some(url), _) => is_same_url(url, &login.base_url),
            // A key and a workspace are all that the cloud needs, and this key is not for the login's Plane.
            (None, Ok(Some(workspace))) if is_optional && has_key => *workspace == login.workspace,
            (None, _) => true,
        };
        if !applies && !has_key {
            bail!(
                "The key of the profile {} is for {}, and is sent nowhere else. For the base URL that \
                 is set, set PLANE_API_KEY too, or run `plane-mcp login --profile NAME`.",
                login.profile,
                login.base_url
            );
        }
        Ok(applies.then(|| login.clone()))
    }

    pub fn base_url(&self, login: Option<&Login>) -> String {
        let stored = login.map(|login| &login.base_url);
        let url = stored.or(self.base_url.as_ref());
        url.map_or(CLOUD_API, String::as_str).to_owned()
    }

    pub fn workspace(&self, login: Option<&Login>) -> Result<Option<String>> {
        let stored = login.map(|login| login.workspace.clone());
        Ok(self.workspace.clone()?.or(stored))
    }

    pub fn key(&self, login: Option<&Login>) -> Result<Option<SecretString>> {
        match self.key.clone()? {
            None => login.map(Login::key).transpose(),
            given => Ok(given),
        }
    }
}

fn is_same_url(typed: &str, base_url: &str) -> bool {
    Connection::new(typed, None).is_ok_and(|plane| plane.base_url() == base_url)
}

fn base_url(matches: &ArgMatches) -> Result<Option<String>> {
    if let Some(url) = matches.get_one::<String>("base-url") {
        return Ok(Some(url.trim().to_owned()));
    }
    let mut names_cloud = None;
    for name in URL_VARIABLES {
        let Some(url) = variable(name)? else {
            continue;
        };
        if is_same_url(&url, CLOUD_API) {
            names_cloud = Some(name);
        } else if let Some(first) = names_cloud {
            bail!("{first} is Plane's cloud, but {name} is another Plane. Unset the wrong one.");
        } else {
            return Ok(Some(url));
        }
    }
    Ok(names_cloud.map(|_| CLOUD_API.to_owned()))
}
