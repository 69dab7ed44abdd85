//! Text files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The largest kit or template.
const MAX_MIB: u64 = 1;

/// `text` without a byte order mark, and with `\n` for each `\r\n` or `\r`.
pub fn as_typed(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// The text of a file, as typed, or a sentence that says why not.
pub fn read_file(path: &Path) -> Result<String, String> {
    read_text(File::open(path), MAX_MIB)
        .map_err(|why| format!("cannot read {}: {why}", path.display()))
}

/// All the text of a stream, as typed, or why not.
pub fn read_text(opened: io::Result<impl Read>, max_mib: u64) -> Result<String, String> {
    let max_bytes = max_mib << 20;
    let mut bytes = Vec::new();
    let read = opened.and_then(|stream| stream.take(max_bytes + 1).read_to_end(&mut bytes));
    match (read, std::str::from_utf8(&bytes)) {
        (Err(error), _) => Err(error.to_string()),
        (Ok(length), _) if length as u64 > max_bytes => {
            Err(format!("it is over the limit of {max_mib} MiB"))
        }
        (_, Err(_)) => Err("it is not UTF-8: save it with that encoding".to_owned()),
        (_, Ok(text)) => Ok(as_typed(text)),
    }
}
