//! The `file` step: reading a local file or a `data:` URL, to be uploaded later in the call.
//!
//! Text in an item can tell an agent to upload a secret, so only plain, visible files under the allowed
//! folders are read. The bytes are kept, so what is uploaded is what was checked.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use data_url::DataUrl;

use crate::caller::{Caller, Files};
use crate::client::{MAX_FILE_MB, Upload};
use crate::failure::{Failure, Fault, Outcome};
use crate::text::{file_name, quoted};
use crate::value::{Value, field, record};

/// The most that one call may hold for uploading.
const MAX_TOTAL_MB: usize = 100;

/// The files that one call has read.
#[derive(Default)]
pub(crate) struct Opened(Vec<Arc<Upload>>);

fn refused(message: impl Into<String>) -> Failure {
    Fault::Refused.saying(message)
}

/// A path that the caller gave for `what`. An MCP client's working folder is not the server's, so outside a shell it must be absolute.
pub(super) fn local_path(caller: &Caller, what: &str, text: &str) -> Result<PathBuf, Failure> {
    let start = caller.working_folder.clone().unwrap_or_default();
    let path: PathBuf = start.join(text).components().collect();
    match path.is_absolute() {
        true => Ok(path),
        false => Err(refused(format!(
            "{what} must be an absolute path, not {}.",
            quoted(text)
        ))),
    }
}

/// The type of a file, from its signature.
pub(super) fn media_type(bytes: &[u8]) -> &'static str {
    match infer::get(bytes) {
        Some(found) => found.mime_type(),
        None if str::from_utf8(bytes).is_ok() => "text/plain",
        None => "application/octet-stream",
    }
}

impl Opened {
    /// Reads `source`. Gives its `name`, `type`, `size`, whether it `is_image`, and its `number` in this call.
    pub fn open(&mut self, caller: &Caller, source: &str) -> Outcome {
        let number = self.0.len() + 1;
        let (name, bytes) = match DataUrl::process(source) {
            Ok(url) => {
                let (bytes, _) = url
                    .decode_to_vec()
                    .map_err(|_| refused("A data: URL is not valid base64."))?;
                let unsigned = if str::from_utf8(&bytes).is_ok() {
                    "txt"
                } else {
                    "bin"
                };
                let extension = infer::get(&bytes).map_or(unsigned, |found| found.extension());
                (format!("file-{number}.{extension}"), bytes)
            }
            Err(_) => read_local(caller, source)?,
        };
        self.keep(name, bytes)
    }

    /// Holds a file's content for uploading, and describes it as [`Self::open`] does.
    pub fn keep(&mut self, name: String, bytes: Vec<u8>) -> Outcome {
        let number = self.0.len() + 1;
        let held: usize = self.0.iter().map(|file| file.bytes.len()).sum();
        if bytes.is_empty() {
            return Err(refused(format!(
                "{name} is empty, and Plane's storage takes no empty file."
            )));
        } else if bytes.len() > MAX_FILE_MB * 1_000_000 {
            return Err(refused(format!(
                "{name} is over the limit of {MAX_FILE_MB} MB."
            )));
        } else if held + bytes.len() > MAX_TOTAL_MB * 1_000_000 {
            return Err(refused(format!(
                "One call uploads at most {MAX_TOTAL_MB} MB. Send fewer files."
            )));
        }
        let file = record([
            ("name", name.as_str().into()),
            ("type", media_type(&bytes).into()),
            ("size", bytes.len().into()),
            ("is_image", infer::is_image(&bytes).into()),
            ("number", number.into()),
        ]);
        self.0.push(Arc::new(Upload { name, bytes }));
        Ok(file)
    }

    /// The content behind what [`Self::open`] gave.
    pub fn get(&self, file: &Value) -> Option<Arc<Upload>> {
        self.0
            .get(field(file, "number")?.as_usize()?.checked_sub(1)?)
            .cloned()
    }
}

/// The name and the content of a file on this machine, read no further than just past the size limit.
fn read_local(caller: &Caller, source: &str) -> Result<(String, Vec<u8>), Failure> {
    if caller.files == Files::Inline {
        return Err(refused(format!(
            "This server cannot read your files, such as {}. Send the content as a data: URL.",
            quoted(source)
        )));
    }
    let given = local_path(caller, "A file", source)?;
    let path = caller
        .allowed_files
        .check_visible(&given)
        .map_err(|refusal| refused(refusal.to_string()))?;
    let unreadable = |error| refused(format!("{} cannot be read: {error}.", given.display()));
    // Opening a pipe would wait for ever.
    if !fs::metadata(&path).map_err(unreadable)?.is_file() {
        return Err(refused(format!(
            "{} is not a regular file.",
            given.display()
        )));
    }
    let (mut bytes, limit) = (Vec::new(), (MAX_FILE_MB * 1_000_000 + 1) as u64);
    fs::File::open(&path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok((
        file_name(&given.file_name().unwrap_or_default().to_string_lossy()),
        bytes,
    ))
}
