//! `save`: a downloaded file, into the reply or into a folder, and never anywhere else.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;
use url::Url;

use super::open::{Opened, local_path, media_type};
use crate::caller::{Caller, Files};
use crate::failure::{Fault, Outcome, Remedy};
use crate::lock;
use crate::plane::Access;
use crate::text::file_name;
use crate::value::{Value, absent, field, is_absent, record};

/// The most that one reply carries inline.
const MAX_INLINE_MB: usize = 40;

/// Starts the name of a saved upload, so that no program takes it for its own settings or code.
const UPLOAD_PREFIX: &str = "attachment-";

/// A file in a reply.
#[derive(Debug)]
pub struct File {
    /// A safe name for it.
    pub name: String,
    /// Its media type, from its signature.
    pub mime: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The files of one call.
#[derive(Default)]
pub(crate) struct Saved {
    pub inline: Vec<File>,
    paths: Vec<PathBuf>,
}

/// Creates a folder that only this user can enter, or makes sure that an existing one is such.
fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(path);
    let found = fs::symlink_metadata(path).or_else(|error| created.and(Err(error)))?;
    if !found.is_dir() {
        let what = if found.is_symlink() { "link" } else { "file" };
        return Err(io::Error::other(format!(
            "{} is a {what}, not a folder",
            path.display()
        )));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        // A new file's owner is this user, whose id the standard library does not tell.
        if found.uid()
            != tempfile::tempfile_in(path.parent().unwrap_or(path))?
                .metadata()?
                .uid()
        {
            return Err(io::Error::other(format!(
                "{} belongs to another user",
                path.display()
            )));
        }
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

impl Saved {
    /// Writes `bytes` under `name` or a free variant of it. A file of an earlier call is replaced
    /// only with `overwrite`. Moving the file into place never follows a link.
    fn put(
        &mut self,
        folder: &Path,
        name: &str,
        bytes: &[u8],
        overwrite: bool,
    ) -> io::Result<PathBuf> {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(if number == 1 {
                name.to_owned()
            } else {
                format!("{stem}-{number}{extension}")
            });
            let found = fs::symlink_metadata(&path).ok();
            let same_size =
                found.is_some_and(|found| found.is_file() && found.len() == bytes.len() as u64);
            if !(same_size && fs::read(&path).is_ok_and(|own| own == bytes)) {
                let moved = match overwrite && !self.paths.contains(&path) {
                    true => file.persist(&path),
                    false => file.persist_noclobber(&path),
                };
                match moved {
                    Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                        file = taken.file;
                        continue;
                    }
                    moved => moved?,
                };
            }
            self.paths.push(path.clone());
            return Ok(path);
        }
    }
}

/// Gives `{name, type, size, path}`. `path` is absent if the file went into the reply.
/// With `keep`, the file is only held for uploading, and the result is that of a `file` step.
pub(crate) async fn save(
    plane: &Access<'_>,
    caller: &Caller,
    saved: &Mutex<Saved>,
    opened: &Mutex<Opened>,
    link: &Value,
    options: &Value,
    kit_chose_name: bool,
) -> Outcome {
    let url = field(link, "url").and_then(|url| Url::parse(url.as_str()?).ok());
    let url = url.ok_or_else(|| Fault::NotPlane.saying("Plane gave no link to the file."))?;
    let option = |name| field(options, name).filter(|value| !is_absent(value) && !value.is_none());
    let text = |name| option(name).map(Value::to_string);
    let keep = option("keep").is_some_and(Value::is_true);
    let inline = caller.files == Files::Inline || option("inline").is_some_and(Value::is_true);
    let dir = text("dir")
        .filter(|_| !inline)
        .map(|dir| local_path(caller, "dir", &dir))
        .transpose()?;

    let is_named = text("name").is_some();
    let bytes = plane.download(url).await?;
    let signature = infer::get(&bytes);
    if !is_named && signature.is_some_and(|found| found.extension() == "html") {
        return Err(Fault::NotPlane
            .saying("The download gave a web page instead of the file.")
            .mended_by(Remedy::CheckGateway));
    }
    // Whoever uploaded a file chose its content, so only an image with a name of ours may go anywhere.
    if let Some(dir) = dir
        .as_ref()
        .filter(|_| is_named || !infer::is_image(&bytes))
    {
        let refused =
            |why| Fault::Refused.saying(format!("{why} Send another dir, or leave it out."));
        caller.allowed_files.check(dir).map_err(refused)?;
    }
    let typed = || {
        format!(
            "{}.{}",
            text("stem").unwrap_or_default(),
            signature.map_or("bin", |found| found.extension())
        )
    };
    let prefix = if is_named && !inline && !kit_chose_name && !keep {
        UPLOAD_PREFIX
    } else {
        ""
    };
    let name = prefix.to_owned() + &file_name(&text("name").unwrap_or_else(typed));
    if keep {
        return lock(opened).keep(name, bytes);
    }
    let (mime, size) = (media_type(&bytes), bytes.len());

    let mut saved = lock(saved);
    let path = if inline {
        if saved
            .inline
            .iter()
            .map(|file| file.bytes.len())
            .sum::<usize>()
            + size
            > MAX_INLINE_MB * 1_000_000
        {
            return Err(Fault::Refused.saying(format!(
                "One reply carries at most {MAX_INLINE_MB} MB of files."
            )));
        }
        saved.inline.push(File {
            name: name.clone(),
            mime: mime.to_owned(),
            bytes,
        });
        absent()
    } else {
        let root = caller
            .temp_dir
            .clone()
            .unwrap_or_else(std::env::temp_dir)
            .join(env!("CARGO_PKG_NAME"));
        let own = root.join(file_name(&text("folder").unwrap_or_default()));
        let path = match &dir {
            _ if caller.files == Files::Unsaved => {
                plane.remark("Dry run: no file was saved.".to_owned());
                Ok(dir.as_ref().unwrap_or(&own).join(&name))
            }
            Some(dir) => {
                fs::create_dir_all(dir).and_then(|()| saved.put(dir, &name, &bytes, false))
            }
            None => private_folder(&root)
                .and_then(|()| private_folder(&own))
                .and_then(|()| saved.put(&own, &name, &bytes, true)),
        };
        let path = path.map_err(|error| {
            Fault::Failed.saying(format!(
                "The file cannot be saved: {error}. Send another dir, or inline: true."
            ))
        })?;
        path.display().to_string().into()
    };
    Ok(record([
        ("name", name.into()),
        ("type", mime.into()),
        ("size", size.into()),
        ("path", path),
    ]))
}
