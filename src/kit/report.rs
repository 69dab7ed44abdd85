//! Mistakes in a kit, and how they are shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::source::Spot;
use crate::text::{closest, nearest, printable};

/// The most mistakes that one report shows.
const SHOWN: usize = 50;

/// The most valid names that one mistake lists.
const LISTED: usize = 12;

#[derive(Debug, Clone)]
pub(super) struct Mistake {
    spot: Spot,
    message: String,
    help: Option<String>,
}

impl Spot {
    pub(super) fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake {
            spot: self,
            message: message.into(),
            help: None,
        }
    }

    /// `name` is no `what`, with the nearest of the valid names, or else a list of them.
    pub(super) fn unknown<T: AsRef<str>>(
        self,
        what: &str,
        name: &str,
        valid: impl IntoIterator<Item = T>,
    ) -> Mistake {
        let valid = closest(name, valid);
        let help = match nearest(name, valid.first()) {
            Some(near) => format!("did you mean `{}`?", near.as_ref()),
            None if valid.is_empty() => "there are none here".to_owned(),
            None => {
                let listed: Vec<&str> = valid.iter().take(LISTED).map(AsRef::as_ref).collect();
                let more = if valid.len() > LISTED { ", …" } else { "" };
                format!("expected one of: {}{more}", listed.join(", "))
            }
        };
        self.mistake(format!("unknown {what} `{name}`")).help(help)
    }
}

impl Mistake {
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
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

/// Why a kit cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct KitError(pub(super) String);

impl KitError {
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
            count => parts.push(format!(
                "{count} mistakes, of which the first {SHOWN} are shown"
            )),
        }
        Err(Self(parts.join("\n\n")))
    }
}

impl From<Mistake> for KitError {
    fn from(mistake: Mistake) -> Self {
        Self(mistake.to_string())
    }
}
