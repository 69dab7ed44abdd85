//! Mistakes in a kit, and how they are shown.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::source::{Source, Spot};
use crate::failure::{Failure, Fault};
use crate::template::suggestion;
use crate::text::printable;

/// The most mistakes that one report shows.
const SHOWN: usize = 50;

#[derive(Debug, Clone)]
pub(super) struct Mistake {
    spot: Spot,
    message: String,
    help: Option<String>,
    /// The pointers of the entries that would have to change for this to be right.
    grounds: Vec<String>,
}

impl Spot {
    pub(super) fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake {
            spot: self,
            message: message.into(),
            help: None,
            grounds: Vec::new(),
        }
    }

    /// `name` is no `what`, with the nearest of the valid names, or else a list of them.
    pub(super) fn unknown<T: AsRef<str>>(
        self,
        what: &str,
        name: &str,
        valid: impl IntoIterator<Item = T>,
    ) -> Mistake {
        // Private entries are suggested only to someone who is spelling one.
        let offered = |valid: &T| name.starts_with('_') || !valid.as_ref().starts_with('_');
        let valid = valid.into_iter().filter(offered);
        self.mistake(format!("unknown {what} `{name}`"))
            .help(suggestion(name, valid))
    }
}

impl Mistake {
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    /// Says that this is a mistake only given what is at `pointer`.
    pub fn given(mut self, pointer: impl Into<String>) -> Self {
        self.grounds.push(pointer.into());
        self
    }

    /// Whether this only follows from an entry that is reported already.
    pub fn follows_from(&self, damaged: &HashSet<String>) -> bool {
        self.grounds.iter().any(|pointer| {
            let outwards = pointer
                .match_indices('/')
                .map(|(at, _)| pointer.split_at(at).0);
            outwards
                .chain([&**pointer])
                .any(|path| damaged.contains(path))
        })
    }

    /// Moves a mistake in a built-in file to the entry of the user's `own` files that caused it.
    pub fn traced(self, own: &[Arc<Source>]) -> Self {
        let entries = self
            .grounds
            .iter()
            .filter(|_| self.spot.source.is_built_in());
        let entries = entries.map(|pointer| Vec::from_iter(pointer.split('/').take(3)).join("/"));
        let mut entries = entries.flat_map(|entry| own.iter().map(move |file| file.place(&entry)));
        let Some(entry) = entries.find(|entry| entry.is_written()) else {
            return self;
        };
        let file = &self.spot.source.name;
        let what = if file.ends_with(".yaml") {
            "built-in kit"
        } else {
            file
        };
        entry
            .key()
            .mistake(format!("this entry does not fit the {what}"))
            .help(format!("there it leads to: {}", self.message))
    }

    pub fn is_in_built_in(&self) -> bool {
        self.spot.source.is_built_in()
    }

    fn order(&self) -> (&str, usize, &str) {
        (&self.spot.source.name, self.spot.range.start, &self.message)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spot { source, range } = &self.spot;
        let first_line = source
            .text
            .get(range.clone())
            .and_then(|text| text.lines().next());
        let range = range.start..range.start + first_line.map_or(0, str::len);
        let snippet = Snippet::source(&*source.text).path(&*source.name);
        let report = Level::ERROR
            .primary_title(&*self.message)
            .element(snippet.annotation(AnnotationKind::Primary.span(range)))
            .elements(self.help.as_deref().map(|help| Level::HELP.message(help)));
        f.write_str(&printable(&Renderer::plain().render(&[report])))
    }
}

/// A mistake that showed while a tool ran.
impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Self {
        if !mistake.spot.source.is_built_in() {
            return Fault::Kit.saying(mistake.to_string());
        }
        // The built-in kit is tested, so its data is at fault, and its source would not help an agent.
        tracing::debug!("{mistake}");
        Fault::NotPlane.saying(format!(
            "Plane's answer does not have the expected form: {}.",
            mistake.message.trim_end_matches('.')
        ))
    }
}

/// Why a kit cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{report}")]
pub struct KitError {
    report: String,
    /// The files that were read or looked for. A change to one of them may mend it.
    pub watched: Vec<PathBuf>,
}

impl From<String> for KitError {
    fn from(report: String) -> Self {
        Self {
            report,
            watched: Vec::new(),
        }
    }
}

impl KitError {
    pub(super) fn watching(self, paths: &[PathBuf]) -> Self {
        let watched = paths.to_vec();
        Self { watched, ..self }
    }

    /// The report of these mistakes, if there are any.
    pub(super) fn of(mut mistakes: Vec<Mistake>) -> Result<(), Self> {
        mistakes.sort_by(|a, b| a.order().cmp(&b.order()));
        mistakes.dedup_by(|a, b| a.order() == b.order());
        let mut parts: Vec<String> = mistakes
            .iter()
            .take(SHOWN)
            .map(ToString::to_string)
            .collect();
        match mistakes.len() {
            0 => return Ok(()),
            1 => {}
            count if count <= SHOWN => parts.push(format!("{count} mistakes")),
            _ => parts.push(format!(
                "more than {SHOWN} mistakes: the others are not shown"
            )),
        }
        Err(parts.join("\n\n").into())
    }
}

impl From<Mistake> for KitError {
    fn from(mistake: Mistake) -> Self {
        mistake.to_string().into()
    }
}
