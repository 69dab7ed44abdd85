//! Loading a kit: reading its files, laying them over the built-in ones, and checking the result.

use std::path::Path;
use std::sync::Arc;

use super::build::build;
use super::check;
use super::files::{Files, Layer, built_in};
use super::form::Extends;
use super::merged::Kit;
use super::report::{KitError, Mistake};
use super::source::Source;
use crate::template::Library;
use crate::text::{as_typed, read_file};

impl Kit {
    /// The kit in the binary. A test checks it, so starting does not.
    pub fn builtin() -> Result<Self, KitError> {
        let (kit, mistakes) = build(built_in()?, Arc::default());
        KitError::of(mistakes).map(|()| kit)
    }

    /// The kit in a file, merged and checked.
    pub fn load(path: &Path) -> Result<Self, KitError> {
        let text = read_file(path)?;
        Self::read(&Source::new(path.display().to_string(), text), Some(path))
    }

    /// The kit in `text`, merged and checked. It has only the built-in templates.
    pub fn from_text(name: &str, text: &str) -> Result<Self, KitError> {
        Self::read(&Source::new(name, as_typed(text)), None)
    }

    /// Reports every mistake in the expressions, templates and arguments.
    pub fn check(&self) -> Result<(), KitError> {
        KitError::of(check::mistakes(self))
    }

    fn read(source: &Arc<Source>, path: Option<&Path>) -> Result<Self, KitError> {
        let mut files = Files::default();
        let read = files.read(source.clone(), path);
        let (mut mistakes, mut watched) = (files.mistakes, files.paths);
        watched.extend(path.map(Path::to_owned));
        read.map_err(|error| error.watching(&watched))?;
        let first = files.layers.last().map(|layer| &layer.form);

        let named = first.and_then(|form| form.templates.as_deref());
        let folder = path.map(|path| path.with_file_name("").join(named.unwrap_or("templates")));
        if named.is_some() && !folder.as_deref().is_some_and(Path::is_dir) {
            let spot = source.place("/templates").value();
            mistakes.push(spot.mistake("there is no such folder beside the kit"));
        }
        watched.extend(folder.clone());

        let mut layers = match first.and_then(|form| form.extends) {
            // The instructions warn the agent of text that others wrote, so they stay unless replaced.
            Some(Extends::None) => built_in()?
                .into_iter()
                .map(Layer::only_instructions)
                .collect(),
            _ => built_in()?,
        };
        let own: Vec<_> = files.layers.iter().map(|own| own.source.clone()).collect();
        layers.extend(files.layers);
        let library = Arc::new(Library::new(folder));
        let (kit, built) = build(layers, library.clone());
        let found = built.into_iter().chain(check::mistakes(&kit));
        let found = found.filter(|mistake| !mistake.follows_from(&files.damaged));
        mistakes.extend(found.map(|mistake| mistake.traced(&own)));
        // One wrong entry can trip many built-in ones, and those reports would only bury its own.
        if !mistakes.iter().all(Mistake::is_in_built_in) {
            mistakes.retain(|mistake| !mistake.is_in_built_in());
        }
        KitError::of(mistakes).map_err(|error| error.watching(&watched))?;
        // The check has asked for every template that the kit uses.
        let unused = library.unused().into_iter();
        let warn = |path| format!("Nothing in the kit uses {path}, so it has no effect.");
        let warnings = unused.map(warn).collect();
        Ok(Self {
            watched,
            warnings,
            ..kit
        })
    }
}
