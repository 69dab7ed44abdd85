//! Source files, and places in them.
//!
//! A place is a path into the document. It becomes a line and a column only when something is reported.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use serde_saphyr::granit_parser::{Event, Parser, Span};

/// The text of a kit or a template.
#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    pub text: Arc<str>,
    entries: OnceCell<HashMap<String, Entry>>,
}

#[derive(Debug, Clone, Default)]
struct Entry {
    key: Option<Range<usize>>,
    value: Range<usize>,
    scalar: String,
}

/// Bytes of a source.
#[derive(Debug, Clone)]
pub(super) struct Spot {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

/// An entry of a YAML source, as a JSON pointer.
#[derive(Debug, Clone)]
pub(super) struct Place {
    source: Arc<Source>,
    pub pointer: String,
}

fn child(pointer: &str, key: impl Display) -> String {
    format!(
        "{pointer}/{}",
        key.to_string().replace('~', "~0").replace('/', "~1")
    )
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            entries: OnceCell::new(),
        })
    }

    pub fn spot(self: &Arc<Self>, range: Range<usize>) -> Spot {
        let start = self.text.floor_char_boundary(range.start);
        Spot {
            source: self.clone(),
            range: start..self.text.ceil_char_boundary(range.end).max(start),
        }
    }

    pub fn place(self: &Arc<Self>, pointer: &str) -> Place {
        Place {
            source: self.clone(),
            pointer: pointer.to_owned(),
        }
    }

    fn index(&self) -> HashMap<String, Entry> {
        struct Open {
            pointer: String,
            /// The entries so far, in a list.
            length: Option<usize>,
            key: Option<(String, Range<usize>)>,
        }
        let mut entries = HashMap::new();
        let mut open: Vec<Open> = Vec::new();
        for (event, span) in Parser::new_from_str(&self.text).map_while(Result::ok) {
            let range = Span::byte_range(&span).unwrap_or_default();
            let scalar = match &event {
                Event::Scalar { value, .. } => value.to_string(),
                Event::MappingStart { .. } | Event::SequenceStart { .. } | Event::Alias { .. } => {
                    String::new()
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    open.pop();
                    continue;
                }
                _ => continue,
            };
            let (pointer, key) = match open.last_mut() {
                None => (String::new(), None),
                Some(Open {
                    pointer,
                    length: Some(length),
                    ..
                }) => {
                    *length += 1;
                    (child(pointer, *length - 1), None)
                }
                Some(Open { pointer, key, .. }) => match key.take() {
                    Some((name, range)) => (child(pointer, name), Some(range)),
                    None => {
                        *key = Some((scalar, range));
                        continue;
                    }
                },
            };
            if let Event::MappingStart { .. } | Event::SequenceStart { .. } = event {
                let length = matches!(event, Event::SequenceStart { .. }).then_some(0);
                open.push(Open {
                    pointer: pointer.clone(),
                    length,
                    key: None,
                });
            }
            entries.insert(
                pointer,
                Entry {
                    key,
                    value: range,
                    scalar,
                },
            );
        }
        entries
    }
}

impl Place {
    pub fn at(&self, key: impl Display) -> Self {
        Self {
            source: self.source.clone(),
            pointer: child(&self.pointer, key),
        }
    }

    /// What an alias brought in has no place of its own, so the nearest entry around it stands in.
    fn entry(&self) -> Entry {
        let entries = self.source.entries.get_or_init(|| self.source.index());
        let mut outwards =
            std::iter::successors(Some(&*self.pointer), |path| Some(path.rsplit_once('/')?.0));
        outwards
            .find_map(|path| entries.get(path))
            .cloned()
            .unwrap_or_default()
    }

    pub fn key(&self) -> Spot {
        let entry = self.entry();
        self.source.spot(entry.key.unwrap_or(entry.value))
    }

    /// The value if it is a scalar, and otherwise its key.
    pub fn value(&self) -> Spot {
        let entry = self.entry();
        if entry.scalar.is_empty() {
            self.key()
        } else {
            self.source.spot(entry.value)
        }
    }

    /// Some bytes of a string's value, which quoting, folding and indentation have moved in the source.
    pub fn inside(&self, range: &Range<usize>) -> Spot {
        let Entry { value, scalar, .. } = self.entry();
        let written = self.source.text.get(value.clone()).unwrap_or_default();
        let quote = usize::from(written.starts_with(['"', '\'']) && written != scalar);
        let mut written = written.char_indices().skip(quote);
        let mut found = scalar
            .char_indices()
            .filter(|(_, c)| !c.is_whitespace())
            .map_while(|(at, c)| {
                let (position, _) = written.find(|(_, own)| *own == c)?;
                Some((
                    at,
                    value.start + position..value.start + position + c.len_utf8(),
                ))
            });
        let Some((_, first)) = found.find(|(at, _)| *at >= range.start) else {
            return self.value();
        };
        let last = found.take_while(|(at, _)| *at < range.end).last();
        self.source
            .spot(first.start..last.map_or(first.end, |(_, last)| last.end))
    }
}
