//! Live reload: gives the engine a new kit when the kit's files change.
//!
//! The files are polled. File events would miss a folder that does not exist yet, a link that is
//! pointed elsewhere (as Kubernetes updates a mounted file), and edits across a network or WSL mount.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use super::Server;
use crate::kit::{Kit, KitError};

const POLL: Duration = Duration::from_millis(250);
/// Editors empty a file before they fill it, and an empty kit would bring hidden tools back.
const SETTLE: Duration = Duration::from_millis(60);
/// Keeps a poll cheap when `templates` names a folder full of other things.
const MAX_FILES: usize = 2000;

/// The size and time of each watched file.
type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Reloads `file`, which need not exist yet, whenever it or anything under `watched` changes.
pub fn reload_on_change(server: &Server, file: &Path, mut watched: Vec<PathBuf>) -> io::Result<()> {
    let (server, file) = (server.clone(), file.to_owned());
    let mut loaded = stamps(&file, &watched);
    let watch = move || {
        loop {
            thread::sleep(POLL);
            let seen = stamps(&file, &watched);
            if seen == loaded {
                continue;
            }
            thread::sleep(SETTLE);
            if seen != stamps(&file, &watched) {
                continue;
            }
            loaded = seen;
            match reload(&server, &file) {
                // Files that this adds count as changed, so an edit to them meanwhile is not missed.
                Ok(paths) => watched = paths,
                Err(report) => {
                    tracing::error!("The last good kit stays in use:\n{report}");
                    // The mistake may be in a file that the last good kit did not include.
                    let tried = report.downcast_ref::<KitError>();
                    watched.extend(tried.into_iter().flat_map(|error| error.watched.clone()));
                    watched.sort();
                    watched.dedup();
                }
            }
        }
    };
    thread::Builder::new()
        .name("reload".into())
        .spawn(watch)
        .map(drop)
}

/// Returns what to watch from now on.
fn reload(server: &Server, file: &Path) -> Result<Vec<PathBuf>, Box<dyn std::error::Error>> {
    let kit = Kit::load(file)?;
    kit.log_warnings();
    let watched = kit.watched().to_vec();
    server.engine.replace_kit(kit)?;
    server.reloaded.send_replace(());
    tracing::info!("Reloaded {}", file.display());
    Ok(watched)
}

fn stamps(file: &Path, watched: &[PathBuf]) -> Stamps {
    let mut pending = watched.to_vec();
    pending.push(file.to_owned());
    let mut stamps = Stamps::new();
    for _ in 0..MAX_FILES {
        let Some(path) = pending.pop() else { break };
        match fs::metadata(&path) {
            Ok(meta) if meta.is_dir() => {
                let entries = fs::read_dir(&path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .take(MAX_FILES);
                // Editors keep swap files, which change at every key press, under hidden names.
                let shown =
                    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                pending.extend(shown.map(|entry| entry.path()));
            }
            Ok(meta) => stamps.push((path, meta.len(), meta.modified().ok())),
            Err(_) => {}
        }
    }
    stamps
}
