//! The template files of a kit: the user's folder first, then the built-in ones.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use once_cell::sync::OnceCell;

use super::Outline;
use crate::text::{as_typed, did_you_mean, nearest, read_file};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// One template file.
#[derive(Debug)]
pub struct File {
    /// Where it was read.
    pub path: String,
    /// Its text.
    pub text: Arc<str>,
    /// Whether the user wrote it: it is neither built in nor an exact copy of that.
    pub is_own: bool,
    outline: OnceCell<Outline>,
}

impl File {
    /// The names that it refers to.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text, false))
    }
}

/// Template files by name. Each is read once, so a kit does not change under a call in flight.
#[derive(Debug, Default)]
pub struct Library {
    folder: Option<PathBuf>,
    read: Mutex<HashMap<String, Arc<File>>>,
}

impl Library {
    /// The templates in `folder`, over the built-in ones.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            read: Mutex::default(),
        }
    }

    /// A template, `None` if there is none, or why it cannot be read.
    pub fn get(&self, name: &str) -> Result<Option<Arc<File>>, String> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = read.get(name) {
            return Ok(Some(file.clone()));
        }
        let plain = |part| matches!(part, Component::Normal(_));
        if !Path::new(name).components().all(plain) {
            return Err("a template must be inside the templates folder".into());
        }
        let own = self.folder.as_ref().map(|folder| folder.join(name));
        let built_in = BUILT_IN.get_file(name);
        let built_in = built_in.and_then(|file| file.contents_utf8()).map(as_typed);
        let file = match own.filter(|path| path.is_file()) {
            Some(path) => Some((path.display().to_string(), read_file(&path)?)),
            None => built_in
                .clone()
                .map(|text| (format!("built-in templates/{name}"), text)),
        };
        let file = file.map(|(path, text)| {
            Arc::new(File {
                path,
                is_own: built_in.as_ref() != Some(&text),
                text: text.into(),
                outline: OnceCell::new(),
            })
        });
        read.extend(file.clone().map(|file| (name.to_owned(), file)));
        Ok(file)
    }

    /// Whether any template can be the user's.
    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// The paths of the user's `.j2` files that nothing has asked for so far.
    pub fn unused(&self) -> Vec<String> {
        let is_read = |name: &str| crate::lock(&self.read).contains_key(name);
        let names = self.names_in_folder();
        let names = names.filter(|name| name.ends_with(".j2") && !name.starts_with('.'));
        let files = names
            .filter(|name| !is_read(name))
            .filter_map(|name| self.get(&name).ok()?);
        let own = files.filter(|file| file.is_own);
        let mut paths = Vec::from_iter(own.map(|file| file.path.clone()));
        paths.sort();
        paths
    }

    fn names_in_folder(&self) -> impl Iterator<Item = String> {
        let entries = self.folder.iter().flat_map(std::fs::read_dir).flatten();
        entries
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
    }

    /// What to do about a template that is not there.
    pub fn advice(&self, name: &str) -> String {
        let mut names: Vec<_> = self
            .names_in_folder()
            .chain(
                BUILT_IN
                    .files()
                    .map(|file| file.path().display().to_string()),
            )
            .collect();
        names.sort();
        // Nearly every name ends in .j2, which would make them all alike.
        let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let near = nearest(&stem(name), names.iter().map(|name| stem(name)));
        match (
            names.iter().find(|name| Some(stem(name)) == near),
            &self.folder,
        ) {
            (Some(near), _) => did_you_mean(near),
            (None, Some(folder)) => format!("save it as {}", folder.join(name).display()),
            (None, None) => "only a kit in a file can have templates of its own".to_owned(),
        }
    }
}
