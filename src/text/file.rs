//! Text files as people save them.

use std::io::Read;
use std::path::Path;

/// The largest kit or template.
const MAX_BYTES: u64 = 1 << 20;

/// `text` without a byte order mark, and with `\n` for each `\r\n`.
pub fn as_typed(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// The text of a file, as typed, or a sentence that says why not.
pub fn read_file(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    let why = match (read, std::str::from_utf8(&bytes)) {
        (Err(error), _) => error.to_string(),
        (Ok(length), _) if length as u64 > MAX_BYTES => "it is over the limit of 1 MiB".to_owned(),
        (_, Err(_)) => "it is not UTF-8: save it with that encoding".to_owned(),
        (_, Ok(text)) => return Ok(as_typed(text)),
    };
    Err(format!("cannot read {}: {why}", path.display()))
}
