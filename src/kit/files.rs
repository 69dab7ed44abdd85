//! The files of a kit: the built-in ones, a user's, and those that they `include`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;

use super::form::KitForm;
use super::report::{KitError, Mistake};
use super::source::{BUILT_IN, Source};
use super::{shape, yaml};
use crate::text::{as_typed, read_file};

/// The name, text and JSON of each built-in file, as `build.rs` lists them.
const BUILT_IN_FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));

/// The most files that one kit may consist of.
const MAX_FILES: usize = 100;

/// One file of a kit. A later one is laid over the earlier ones.
pub(super) struct Layer {
    pub form: KitForm,
    pub source: Arc<Source>,
    /// The names of the files that it includes, directly or not.
    pub includes: HashSet<String>,
}

impl Layer {
    pub fn only_instructions(self) -> Self {
        let form = KitForm {
            instructions: self.form.instructions,
            ..KitForm::default()
        };
        Self { form, ..self }
    }
}

/// The built-in files. A test checks them, so reading them does not.
pub(super) fn built_in() -> Result<Vec<Layer>, KitError> {
    let layer = |(name, text, json): &(&str, &str, &str)| {
        let source = Source::new(format!("{BUILT_IN}{name}"), as_typed(text));
        let form = serde_json::from_str(json);
        Ok(Layer {
            form: form.map_err(|error| format!("{}: {error}", source.name))?,
            source,
            includes: HashSet::new(),
        })
    };
    BUILT_IN_FILES.iter().map(layer).collect()
}

/// A user's files, as far as they have been read.
#[derive(Default)]
pub(super) struct Files {
    /// Each file comes after those that it includes.
    pub layers: Vec<Layer>,
    /// The included files, even those that could not be read.
    pub paths: Vec<PathBuf>,
    pub mistakes: Vec<Mistake>,
    /// The pointers of the entries that were dropped for a mistake.
    pub damaged: HashSet<String>,
    /// The real path of each file that has been started on, with the name of its source.
    known: Vec<(PathBuf, String)>,
}

impl Files {
    /// Reads `source` and what it includes. Without a `path`, it can include nothing.
    pub fn read(&mut self, source: Arc<Source>, path: Option<&Path>) -> Result<(), KitError> {
        let form = self.form(&source)?;
        let real = path.and_then(|path| path.canonicalize().ok());
        self.known
            .extend(real.map(|real| (real, source.name.clone())));
        let mut includes = HashSet::new();
        for (at, name) in form.include.iter().enumerate() {
            let spot = source.place("/include").at(at).value();
            let Some(path) = path else {
                let message = "only a kit in a file can include other files";
                return Err(spot.mistake(message).into());
            };
            let included = self.include(&path.with_file_name("").join(name))?;
            let included = included.map_err(|why| spot.mistake(why))?;
            includes.extend(included.includes.iter().cloned());
            includes.insert(included.source.name.clone());
        }
        self.layers.push(Layer {
            form,
            source,
            includes,
        });
        Ok(())
    }

    /// The layer of an included file, which is read only once, or why there is none.
    fn include(&mut self, path: &Path) -> Result<Result<&Layer, String>, KitError> {
        let real = path.canonicalize().ok();
        let known = self.known.iter().find(|own| Some(&own.0) == real.as_ref());
        let name = match known {
            Some((_, name)) => name.clone(),
            None if self.known.len() >= MAX_FILES => {
                return Ok(Err(format!("a kit may have at most {MAX_FILES} files")));
            }
            None => {
                self.paths.push(path.to_owned());
                let source = match read_file(path) {
                    Ok(text) => Source::new(path.display().to_string(), text),
                    Err(why) => return Ok(Err(why)),
                };
                self.read(source.clone(), Some(path))?;
                for key in ["extends", "templates"] {
                    let place = source.place("").at(key);
                    let message = format!("only the kit's first file can have `{key}`");
                    self.mistakes
                        .extend(place.is_written().then(|| place.key().mistake(message)));
                }
                source.name.clone()
            }
        };
        let layer = self.layers.iter().find(|layer| layer.source.name == name);
        Ok(layer.ok_or_else(|| "this file includes itself, directly or through others".to_owned()))
    }

    /// Parses one file, leaving out and noting what has the wrong shape.
    fn form(&mut self, source: &Arc<Source>) -> Result<KitForm, KitError> {
        let mut document: Json = yaml::parse(source)?;
        if !document.is_null() {
            let misfits = shape::prune(source, &mut document);
            if !misfits.mistakes.is_empty() {
                self.mistakes.extend(yaml::no_break_space(source));
            }
            self.mistakes.extend(misfits.mistakes);
            self.damaged.extend(misfits.damaged);
        }
        self.mistakes.extend(source.cut_short().map(|spot| {
            let mistake = spot.mistake("YAML reads the rest of this line as a comment");
            mistake.help("put the whole text in quotes".to_owned())
        }));
        let form = Option::<KitForm>::deserialize(document).unwrap_or_else(|error| {
            self.mistakes
                .push(source.place("").value().mistake(error.to_string()));
            None
        });
        Ok(form.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_converted_files_are_what_the_loader_would_read() {
        for (name, text, json) in BUILT_IN_FILES {
            let read: Json = yaml::parse_yaml(name, &as_typed(text)).unwrap();
            assert_eq!(read.to_string(), *json, "{name}");
        }
    }
}
