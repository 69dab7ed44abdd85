//! Finding and loading the user's kit.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::Policy;
use crate::environment::{Folders, variable};
use crate::kit::{Kit, KitError};

const FILE_NAME: &str = "kit.yaml";

/// Where the user's kit is, or would be.
pub enum KitSource {
    /// By `--kit` or `PLANE_KIT`, so it has to exist.
    Named(PathBuf),
    /// In the config folder, or nowhere for a user without a home.
    Config(Option<PathBuf>),
}

impl KitSource {
    pub fn find(flag: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = flag {
            return Ok(Self::Named(path));
        }
        Ok(match variable("PLANE_KIT")? {
            Some(path) => Self::Named(path.into()),
            None => Self::Config(Folders::find().map(|folders| folders.config.join(FILE_NAME))),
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

    /// Loads the kit, checks even the built-in one, and says how many of its tools `policy` offers.
    pub fn check(&self, policy: &Policy) -> Result<(Kit, String), KitError> {
        let kit = self.load()?;
        let name = match self.file() {
            Some(path) => path.display().to_string(),
            None => {
                kit.check()?;
                "The built-in kit".to_owned()
            }
        };
        let offered = kit.tools().filter(|tool| policy.offers(tool)).count();
        let others = match kit.tools().count() - offered {
            0 => String::new(),
            count => format!(" Not offered with these settings: {count} more."),
        };
        let mut summary = format!("{name} has no mistakes. Tools: {offered}.{others}");
        for advice in kit.warnings().iter().chain(&self.unused_kit_advice()) {
            summary = format!("{summary}\n{advice}");
        }
        Ok((kit, summary))
    }

    /// What to say if the working folder has a kit that is not in use.
    ///
    /// It is never loaded unasked, because a cloned repository could then redefine the tools.
    pub fn unused_kit_advice(&self) -> Option<String> {
        let Self::Config(in_use) = self else {
            return None;
        };
        let here = fs::canonicalize(FILE_NAME).ok()?;
        let in_use = in_use.as_ref().and_then(|path| fs::canonicalize(path).ok());
        (in_use != Some(here)).then(|| {
            format!(
                "The {FILE_NAME} in this folder was not read. To use it, add --kit {FILE_NAME}."
            )
        })
    }
}
