//! `PLANE_FILES`: the folders that attachments may be read from and saved to.

use std::path::{self, Component, Path, PathBuf};
use std::{env, io};

use super::folders::{Cache, Folders, StoreLocation, expand_home};
use super::variables::{SettingError, variable};
use crate::text::listed;

/// The files that a tool may upload or write. The default allows none.
#[derive(Debug, Clone, Default)]
pub struct AllowedFiles {
    folders: Vec<PathBuf>,
    /// What this program keeps for itself, which is refused even inside one of `folders`.
    own: Vec<PathBuf>,
}

/// Why a tool may not touch a path.
#[derive(Debug, thiserror::Error)]
pub enum FileRefusal {
    /// It is in none of the allowed folders.
    #[error(
        "{} is outside the folders that PLANE_FILES allows: {}.",
        path.display(),
        listed(allowed.iter().map(|folder| folder.to_string_lossy()))
    )]
    Outside {
        /// The path, with its links followed.
        path: PathBuf,
        /// The allowed folders.
        allowed: Vec<PathBuf>,
    },
    /// It is among our settings, logins or stored data.
    #[error("{} is where plane-mcp keeps its own files.", .0.display())]
    Own(PathBuf),
    /// It is another user's, as a file in a shared temporary folder can be.
    #[error("{} belongs to another user.", .0.display())]
    OtherUser(PathBuf),
    /// It is hidden, or in a hidden folder, as secrets usually are.
    #[error("{} is a hidden file or in a hidden folder, and those are never uploaded.", .0.display())]
    Hidden(PathBuf),
    /// The file system could not say where it leads.
    #[error("{} cannot be used: {}.", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
}

impl AllowedFiles {
    /// Allows what is in `folders`, apart from this program's own folders.
    pub fn new(folders: Vec<PathBuf>) -> Self {
        let own = Folders::find().map(|own| vec![own.config, own.cache, own.data]);
        Self {
            folders,
            own: own.unwrap_or_default(),
        }
    }

    /// Reads the variable. The default is the temporary folder and the working one.
    pub fn read() -> Result<Self, SettingError> {
        let mut allowed = Self::new(match variable("PLANE_FILES")? {
            Some(list) => env::split_paths(&list)
                .filter(|folder| !folder.as_os_str().is_empty())
                .map(expand_home)
                .collect(),
            None => working_folder()
                .into_iter()
                .chain([env::temp_dir()])
                .collect(),
        });
        if let Cache::Folder(folder) = Cache::read()? {
            allowed.own.push(folder);
        }
        if let Ok(StoreLocation::File(file)) = StoreLocation::read() {
            allowed.own.push(file);
        }
        Ok(allowed)
    }

    /// Where `path` really leads, if a tool may read or write there. It need not exist yet.
    pub fn check(&self, path: &Path) -> Result<PathBuf, FileRefusal> {
        let unreadable = |error| FileRefusal::Unreadable(path.to_owned(), error);
        let path = real_path(&expand_home(path)).map_err(unreadable)?;
        let is_inside = |folders: &[PathBuf]| {
            let mut folders = folders.iter().filter_map(|folder| real_path(folder).ok());
            folders.any(|folder| path.starts_with(folder))
        };
        if is_inside(&self.own) {
            Err(FileRefusal::Own(path))
        } else if !is_inside(&self.folders) {
            let allowed = self.folders.clone();
            Err(FileRefusal::Outside { path, allowed })
        } else if is_another_users_file(&path).map_err(unreadable)? {
            Err(FileRefusal::OtherUser(path))
        } else {
            Ok(path)
        }
    }

    /// The same, and no part of the path below an allowed folder may be hidden.
    pub fn check_visible(&self, path: &Path) -> Result<PathBuf, FileRefusal> {
        let path = self.check(path)?;
        let is_visible = |below: &Path| {
            below
                .iter()
                .all(|part| !part.as_encoded_bytes().starts_with(b"."))
        };
        let mut folders = self
            .folders
            .iter()
            .filter_map(|folder| real_path(folder).ok());
        match folders.any(|folder| path.strip_prefix(folder).is_ok_and(is_visible)) {
            true => Ok(path),
            false => Err(FileRefusal::Hidden(path)),
        }
    }
}

/// The working folder, unless it is the root or holds the home folder. Clients often start servers there.
fn working_folder() -> Option<PathBuf> {
    let folder = env::current_dir().ok()?;
    let real = real_path(&folder).ok()?;
    let home = Folders::find().and_then(|folders| real_path(&folders.home).ok());
    let is_too_wide = real.parent().is_none() || home.is_some_and(|home| home.starts_with(&real));
    (!is_too_wide).then_some(folder)
}

/// `path` with every link and `..` resolved. The part that does not exist yet must be plain names.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    let mut ancestors = path.ancestors();
    let existing = ancestors.find(|ancestor| ancestor.symlink_metadata().is_ok());
    let existing = existing.ok_or(io::ErrorKind::NotFound)?;
    let mut real = dunce::canonicalize(existing)?;
    for part in path.components().skip(existing.components().count()) {
        match part {
            Component::Normal(name) => real.push(name),
            _ => return Err(io::ErrorKind::NotFound.into()),
        }
    }
    Ok(real)
}

#[cfg(unix)]
fn is_another_users_file(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    let Some(file) = path.metadata().ok().filter(|found| !found.is_dir()) else {
        return Ok(false);
    };
    // The standard library does not tell this user's id, but a new file has it.
    Ok(file.uid() != tempfile::tempfile()?.metadata()?.uid())
}

/// Windows gives each user a temporary folder of their own.
#[cfg(not(unix))]
fn is_another_users_file(_: &Path) -> io::Result<bool> {
    Ok(false)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_paths_that_really_lead_into_an_allowed_folder_pass() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        fs::create_dir_all(at("work/own")).unwrap();
        fs::write(at("work/log.txt"), "").unwrap();
        let allowed = AllowedFiles {
            folders: vec![at("work")],
            own: vec![at("work/own")],
        };
        let check = |name| allowed.check(&at(name));
        assert!(check("work/log.txt").unwrap().ends_with("work/log.txt"));
        assert!(check("work/new/a.png").unwrap().ends_with("work/new/a.png"));
        assert!(matches!(check("work/own/a"), Err(FileRefusal::Own(_))));
        for outside in ["a", "workshop/a", "work/../a"] {
            assert!(matches!(check(outside), Err(FileRefusal::Outside { .. })));
        }
        assert!(check("work/new/../../a").is_err());
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(root.path(), at("work/up")).unwrap();
            std::os::unix::fs::symlink(at("missing"), at("work/dangling")).unwrap();
            assert!(check("work/up/a").is_err() && check("work/dangling").is_err());
        }
    }
}
