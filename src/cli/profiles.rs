//! Stored logins, by profile: `logins.json` in the config folder, and their keys in the keychain.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::keychain;
use crate::environment::{Folders, create_private};
use crate::text::{as_typed, listed};

/// The profile that is used when none is named.
pub const DEFAULT: &str = "default";
const FILE_NAME: &str = "logins.json";
/// The version of the file's format. A file of another version is neither read nor replaced.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Profiles {
    version: u64,
    profiles: IndexMap<String, Login>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Login {
    /// Its name in the file.
    #[serde(skip)]
    pub profile: String,
    /// The only URL that the key is ever sent to, as `Connection::base_url` writes it.
    pub base_url: String,
    pub workspace: String,
    /// `None` if the keychain has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Login {
    pub fn key(&self) -> Result<SecretString> {
        let from_keychain = || {
            keychain::read(&self.account()).map_err(|error| {
                anyhow!(
                    "The keychain did not give the key of the profile {}: {error:#}. \
                     Unlock it if it is locked. Otherwise run `plane-mcp login --no-keychain`.",
                    self.profile
                )
            })
        };
        Ok(self.key.clone().map_or_else(from_keychain, Ok)?.into())
    }

    pub fn is_in_keychain(&self) -> bool {
        self.key.is_none()
    }

    /// The keychain's name for the key. With the URL in it, an edit of the file cannot redirect the key.
    pub fn account(&self) -> String {
        format!("{}@{}", self.profile, self.base_url)
    }
}

impl Profiles {
    /// Where they are kept.
    pub fn path() -> Option<PathBuf> {
        Some(Folders::find()?.config.join(FILE_NAME))
    }

    /// Without a file, there are none.
    pub fn load() -> Result<Self> {
        let none = || Self {
            version: VERSION,
            profiles: IndexMap::new(),
        };
        let Some(path) = Self::path() else {
            return Ok(none());
        };
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(none()),
            text => Self::parse(text).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    fn parse(text: io::Result<String>) -> Result<Self> {
        // serde's own message can quote a value, which may be a key.
        let damaged = || anyhow!("it is damaged. Delete it, and run `plane-mcp login`.");
        let json: serde_json::Value = as_typed(&text?).parse().map_err(|_| damaged())?;
        let version = json.get("version").and_then(serde_json::Value::as_u64);
        ensure!(
            version.ok_or_else(damaged)? == VERSION,
            "a later version of plane-mcp wrote it. Upgrade this one."
        );
        let mut stored: Self = serde_json::from_value(json).map_err(|_| damaged())?;
        for (name, login) in &mut stored.profiles {
            login.profile.clone_from(name);
        }
        Ok(stored)
    }

    pub fn logins(&self) -> impl Iterator<Item = &Login> {
        self.profiles.values()
    }

    pub fn find(&self, name: &str) -> Option<&Login> {
        self.profiles.get(name)
    }

    /// Like [`Self::find`], with an error that says which profiles there are.
    pub fn get(&self, name: &str) -> Result<&Login> {
        self.find(name).ok_or_else(|| {
            let advice = if self.profiles.is_empty() {
                "Run `plane-mcp login` to store one".to_owned()
            } else {
                let names = listed(self.profiles.keys());
                format!("Choose one with --profile or PLANE_PROFILE: {names}")
            };
            anyhow!("No login is stored as the profile {name}. {advice}.")
        })
    }

    /// Makes `login` the profile `name`, or removes that profile. Returns what it was before.
    pub fn set(name: &str, login: Option<Login>) -> Result<Option<Login>> {
        let path = Self::path().context("There is no home folder to keep a login in.")?;
        let folder = path.parent().unwrap_or(Path::new("."));
        let cannot_write = || format!("cannot write {}", path.display());
        // Two logins at once must not each write the file without the other's profile.
        let _lock = lock(folder).with_context(cannot_write)?;
        let mut stored = Self::load()?;
        let before = match login {
            Some(login) => stored.profiles.insert(name.to_owned(), login),
            None => stored.profiles.shift_remove(name),
        };
        stored.write(folder, &path).with_context(cannot_write)?;
        Ok(before)
    }

    /// Only the user can read a temporary file, and moving it into place is all or nothing.
    fn write(&self, folder: &Path, path: &Path) -> Result<()> {
        let mut file = NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", serde_json::to_string_pretty(self)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    create_private(folder)?;
    let file = File::create(folder.join("logins.lock"))?;
    file.lock()?;
    Ok(file)
}
