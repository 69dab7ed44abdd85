//! `init`: a starter kit with one tool, its template, its golden case and the schema for editors.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use super::setup::quoted;
use super::terminal::say;
use crate::environment::Folders;
use crate::kit;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalog/starter");

pub fn run(folder: &Path) -> Result<()> {
    let schema = format!("{:#}\n", kit::schema());
    let starter = STARTER.files().chain(STARTER.dirs().flat_map(Dir::files));
    let mut files: Vec<_> = starter
        .map(|file| (folder.join(file.path()), file.contents()))
        .collect();
    files.push((folder.join("kit.schema.json"), schema.as_bytes()));
    if let Some((path, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        bail!(
            "{} exists, so nothing was written. Name another folder.",
            path.display()
        );
    }
    for (path, contents) in &files {
        let write = || {
            path.parent().map(fs::create_dir_all).transpose()?;
            File::create_new(path)?.write_all(contents)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        say(format!("Wrote {}", path.display()))?;
    }
    let [kit, tests] =
        ["kit.yaml", "tests"].map(|name| quoted(&folder.join(name).to_string_lossy()));
    say(format!(
        "\nSee its tool among the commands:  plane-mcp --kit {kit} --help\n\
         Run its golden case:              plane-mcp test {tests}\n\
         To serve it, set PLANE_KIT to the kit's full path."
    ))?;
    if let Some(folders) = Folders::find() {
        say(format!(
            "A kit.yaml in {} needs no setting.",
            folders.config.display()
        ))?;
    }
    Ok(())
}
