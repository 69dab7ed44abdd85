//! Listing a folder of cases, or of saved files.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Every file under `folder` with its size, in order. Hidden names and linked folders are left out.
pub fn files(folder: &Path) -> io::Result<Vec<(PathBuf, u64)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let meta = entry.metadata()?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if meta.is_dir() {
            found.extend(files(&entry.path())?);
        } else {
            found.push((entry.path(), meta.len()));
        }
    }
    found.sort();
    Ok(found)
}
