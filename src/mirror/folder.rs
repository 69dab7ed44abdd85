//! The cache folder: private files, locks between processes, and the limits of size and age.
//!
//! All files of one principal start with its name, which is a hash in hexadecimal.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::environment::create_private;

const MAX_FOLDER_BYTES: u64 = 1 << 30;

/// What has not been used for this long is deleted.
pub(super) const UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

const DATABASE: &str = "mirror";

/// Where one principal's files are.
#[derive(Debug, Clone)]
pub(super) struct MirrorFiles {
    pub folder: PathBuf,
    pub name: String,
}

impl MirrorFiles {
    pub fn database(&self) -> PathBuf {
        self.file("")
    }

    fn file(&self, suffix: &str) -> PathBuf {
        self.folder
            .join(format!("{}.{DATABASE}{suffix}", self.name))
    }

    /// Opens one of the files, making it and the folder, for this user alone, if they are missing.
    fn open(&self, suffix: &str) -> io::Result<File> {
        create_private(&self.folder)?;
        let mut file = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        file.create(true).write(true).open(self.file(suffix))
    }

    /// The file whose lock stands for `what`. The system frees the lock when its process dies.
    pub fn lock_file(&self, what: &str) -> io::Result<File> {
        self.open(&format!("-lock-{what}"))
    }

    /// Makes the database's file if it is missing. SQLite gives its other files the same mode.
    pub fn make_database(&self) -> io::Result<()> {
        // Closing a file drops the locks that SQLite holds on it in this process.
        if self.database().exists() {
            return Ok(());
        }
        self.remove_database()?;
        self.open("").map(drop)
    }

    pub fn remove_database(&self) -> io::Result<()> {
        ["", "-wal", "-shm"]
            .into_iter()
            .try_for_each(|suffix| remove(&self.file(suffix)))
    }

    pub fn remove_all(&self) -> io::Result<()> {
        let files = principals(&self.folder)?
            .remove(&self.name)
            .unwrap_or_default();
        files.paths.iter().try_for_each(|path| remove(path))
    }

    pub fn log_bytes(&self) -> u64 {
        fs::metadata(self.file("-wal")).map_or(0, |file| file.len())
    }

    /// Deletes other principals' files that are unused, and then the oldest while the folder is too large.
    pub fn sweep(&self) -> io::Result<()> {
        self.sweep_to(MAX_FOLDER_BYTES)
    }

    fn sweep_to(&self, max_bytes: u64) -> io::Result<()> {
        let mut all: Vec<_> = principals(&self.folder)?.into_iter().collect();
        all.sort_by_key(|(_, files)| files.used);
        let mut bytes: u64 = all.iter().map(|(_, files)| files.bytes).sum();
        for (_, files) in all.iter().filter(|(name, _)| *name != self.name) {
            let idle = files.used.and_then(|used| used.elapsed().ok());
            if bytes > max_bytes || idle > Some(UNUSED) {
                files.paths.iter().try_for_each(|path| remove(path))?;
                bytes -= files.bytes;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Files {
    paths: Vec<PathBuf>,
    bytes: u64,
    used: Option<SystemTime>,
}

/// The mirrors in a folder, by name. The folder may hold the user's own files too.
fn principals(folder: &Path) -> io::Result<BTreeMap<String, Files>> {
    let mut all = BTreeMap::<String, Files>::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file_name = entry.file_name().to_string_lossy().into_owned();
        let ours = file_name.split_once('.').filter(|(name, rest)| {
            name.len() >= 16
                && name.bytes().all(|byte| byte.is_ascii_hexdigit())
                && rest.split('-').next() == Some(DATABASE)
        });
        if let (Some((name, _)), Ok(facts)) = (ours, entry.metadata()) {
            let files = all.entry(name.to_owned()).or_default();
            files.paths.push(entry.path());
            files.bytes += facts.len();
            files.used = files.used.max(facts.modified().ok());
        }
    }
    Ok(all)
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

/// Deletes every mirror in `folder`, and gives the bytes that they took.
pub fn clear(folder: &Path) -> io::Result<u64> {
    if !folder.exists() {
        return Ok(0);
    }
    let all = principals(folder)?;
    let mut paths = all.values().flat_map(|files| &files.paths);
    paths.try_for_each(|path| remove(path))?;
    Ok(all.values().map(|files| files.bytes).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mirror(folder: &Path, digit: &str, bytes: u64, days_ago: u64) -> MirrorFiles {
        let files = MirrorFiles {
            folder: folder.to_owned(),
            name: digit.repeat(32),
        };
        let file = files.open("").unwrap();
        file.set_len(bytes).unwrap();
        let age = Duration::from_secs(days_ago * 24 * 3600);
        file.set_modified(SystemTime::now() - age).unwrap();
        files
    }

    #[test]
    fn a_sweep_takes_the_unused_and_then_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let mirrors = [("a", 40), ("b", 31), ("c", 9), ("d", 2)]
            .map(|(digit, days)| mirror(folder.path(), digit, 100, days));
        let left = || mirrors.each_ref().map(|files| files.database().exists());
        mirrors[0].sweep_to(1000).unwrap();
        assert_eq!(left(), [true, false, true, true]);
        mirrors[0].sweep_to(250).unwrap();
        assert_eq!(left(), [true, false, false, true]);
    }

    #[test]
    fn clearing_leaves_other_files() {
        let folder = tempfile::tempdir().unwrap();
        mirror(folder.path(), "a", 100, 0).lock_file("1").unwrap();
        fs::write(folder.path().join("notes.mirror"), "mine").unwrap();
        assert_eq!(clear(folder.path()).unwrap(), 100);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
