//! Our three folders, and the settings that move what is kept in them.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use secrecy::SecretString;

use super::variables::{SettingError, variable};

/// This program's folders: under the XDG base folders, or on Windows under `%APPDATA%` and `%LOCALAPPDATA%`.
#[derive(Debug, Clone)]
pub struct Folders {
    /// The user's home, which holds the others unless a variable moves them.
    pub home: PathBuf,
    /// What the user writes or chooses: the kit and the logins.
    pub config: PathBuf,
    /// What can be read from Plane again.
    pub cache: PathBuf,
    /// What cannot: the record of changes, and a server's sign-ins.
    pub data: PathBuf,
}

impl Folders {
    /// `None` for a user without a home.
    pub fn find() -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?;
        let name = env!("CARGO_PKG_NAME");
        Some(Self {
            home: base.home_dir().to_owned(),
            config: base.config_dir().join(name),
            cache: base.cache_dir().join(name),
            data: base.data_dir().join(name),
        })
    }
}

/// What `PLANE_CACHE` says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cache {
    /// It is not set.
    Unset,
    /// Nothing is kept on disk.
    Off,
    /// The mirror goes in this folder.
    Folder(PathBuf),
}

/// Where mirrors are kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MirrorLocation {
    /// In memory. Those that do not fit are dropped.
    Memory,
    /// In memory. Those that do not fit wait in this folder, in files that only this process can read.
    MemoryWithOverflow(PathBuf),
    /// In this folder, for later processes too.
    Folder(PathBuf),
}

impl Cache {
    /// Reads the variable.
    pub fn read() -> Result<Self, SettingError> {
        let value = variable("PLANE_CACHE")?.unwrap_or_default();
        Ok(match value.to_ascii_lowercase().as_str() {
            "" | "on" | "true" | "yes" | "1" => Self::Unset,
            "off" | "false" | "no" | "none" | "0" => Self::Off,
            _ => Self::Folder(expand_home(&value)),
        })
    }

    /// Where the mirror goes. If the variable is not set, `usual` makes that from the cache folder.
    pub fn mirror(&self, usual: fn(PathBuf) -> MirrorLocation) -> MirrorLocation {
        match self {
            Self::Unset => Folders::find().map_or(MirrorLocation::Memory, |own| usual(own.cache)),
            Self::Off => MirrorLocation::Memory,
            Self::Folder(folder) => MirrorLocation::Folder(folder.clone()),
        }
    }

    /// The folder of one user's record of changes. `None` means memory.
    pub fn changes_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Off => None,
            _ => Some(Folders::find()?.data),
        }
    }
}

/// Where a hosted server keeps its sign-ins: what `PLANE_STORE` says.
#[derive(Debug, Clone)]
pub enum StoreLocation {
    /// An SQLite file.
    File(PathBuf),
    /// The URL of a Redis or Valkey server, which may hold its password.
    Redis(SecretString),
}

impl StoreLocation {
    /// Reads the variable. The default is a file in the data folder.
    pub fn read() -> Result<Self, SettingError> {
        let Some(value) = variable("PLANE_STORE")? else {
            let folders = Folders::find().ok_or(SettingError::NoHome("PLANE_STORE"))?;
            return Ok(Self::File(folders.data.join("store.sqlite")));
        };
        match value.split_once("://") {
            None => Ok(Self::File(expand_home(&value))),
            Some(("redis" | "rediss", _)) => Ok(Self::Redis(value.into())),
            Some(_) => Err(SettingError::UnknownStore),
        }
    }
}

/// Creates `folder` and its missing parents, which only this user can then enter.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Reads a leading `~` as the home folder. No shell does so for a value in a client's settings.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.strip_prefix("~"), Folders::find()) {
        (Ok(rest), Some(folders)) => folders.home.join(rest),
        _ => path.to_owned(),
    }
}
