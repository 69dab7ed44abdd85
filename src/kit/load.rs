//! Reading kit files and laying one over another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::build::Builder;
use super::form::{Extends, KitForm};
use super::model::Kit;
use super::report::KitError;
use super::source::Source;
use super::{shape, yaml};
use crate::template::Library;
use crate::text::{as_typed, read_file};

const BUILT_IN: &str = include_str!("../../catalog/kit.yaml");

/// The same, as `build.rs` converts it. The YAML is read only to show a place in it.
const BUILT_IN_JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/kit.json"));

fn built_in() -> Result<(KitForm, Arc<Source>), KitError> {
    let source = Source::new("built-in kit.yaml", as_typed(BUILT_IN));
    let form = serde_json::from_str(BUILT_IN_JSON);
    let form = form.map_err(|error| KitError(format!("{}: {error}", source.name)))?;
    Ok((form, source))
}

impl Kit {
    /// The kit in the binary. A test checks it, so starting does not.
    pub fn builtin() -> Result<Self, KitError> {
        let (kit, mistakes) = Builder::new(Library::default()).build(vec![built_in()?]);
        KitError::of(mistakes).map(|()| kit)
    }

    /// The kit in a file, merged and checked.
    pub fn load(path: &Path) -> Result<Self, KitError> {
        let text = read_file(path).map_err(KitError)?;
        Self::read(&Source::new(path.display().to_string(), text), Some(path))
    }

    /// The kit in `text`, merged and checked. It has only the built-in templates.
    pub fn from_text(name: &str, text: &str) -> Result<Self, KitError> {
        Self::read(&Source::new(name, as_typed(text)), None)
    }

    /// Reports every mistake in the expressions, templates and arguments.
    pub fn check(&self) -> Result<(), KitError> {
        KitError::of(self.mistakes())
    }

    fn read(source: &Arc<Source>, path: Option<&Path>) -> Result<Self, KitError> {
        let mut document: Json = yaml::parse(source)?;
        let misfits = if document.is_null() {
            Default::default()
        } else {
            shape::prune(source, &mut document)
        };
        let mut mistakes = misfits.mistakes;
        mistakes.extend(source.cut_short().map(|spot| {
            let mistake = spot.mistake("YAML reads the rest of this line as a comment");
            mistake.help("put the whole text in quotes".to_owned())
        }));
        let form = match Option::<KitForm>::deserialize(document) {
            Ok(form) => form.unwrap_or_default(),
            Err(error) => {
                mistakes.push(source.place("").value().mistake(error.to_string()));
                KitForm::default()
            }
        };

        let folder = path.map(|path| {
            path.with_file_name("")
                .join(form.templates.as_deref().unwrap_or("templates"))
        });
        if form.templates.is_some() && !folder.as_deref().is_some_and(Path::is_dir) {
            mistakes.push(
                source
                    .place("/templates")
                    .value()
                    .mistake("there is no such folder beside the kit"),
            );
        }
        let watched: Vec<PathBuf> = path
            .map(Path::to_owned)
            .into_iter()
            .chain(folder.clone())
            .collect();
        let base = (form.extends != Some(Extends::None))
            .then(built_in)
            .transpose()?;
        let layers = base.into_iter().chain([(form, source.clone())]).collect();

        let (kit, built) = Builder::new(Library::new(folder)).build(layers);
        let found = built.into_iter().chain(kit.mistakes());
        let found = found.filter(|mistake| !mistake.follows_from(&misfits.damaged));
        mistakes.extend(found.map(|mistake| mistake.traced(source)));
        KitError::of(mistakes).map(|()| Self { watched, ..kit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_converted_kit_is_what_the_loader_would_read() {
        let read: Json = yaml::parse_yaml("kit.yaml", &as_typed(BUILT_IN)).unwrap();
        assert_eq!(read.to_string(), BUILT_IN_JSON);
    }
}
