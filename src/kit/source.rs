//! Source files, and places in them.
//!
//! A place is a path into the document. It becomes a line and a column only when something is reported.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use serde_saphyr::granit_parser::{Event, Parser, Span};

/// How the names of the sources in the binary begin.
pub(super) const BUILT_IN: &str = "built-in ";

/// The text of a kit or a template.
#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    pub text: Arc<str>,
    /// The values of the document, the outermost first.
    values: OnceCell<Vec<Written>>,
}

/// One value of a YAML document.
#[derive(Debug, Default)]
struct Written {
    range: Range<usize>,
    scalar: String,
    is_list: bool,
    entries: HashMap<String, Entry>,
}

/// An entry of a map or a list. That of an alias leads to the anchor's value.
#[derive(Debug, Clone, Default)]
struct Entry {
    key: Option<Range<usize>>,
    value: usize,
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

fn escaped(key: impl Display) -> String {
    let key = key.to_string();
    match key.contains(['~', '/']) {
        true => key.replace('~', "~0").replace('/', "~1"),
        false => key,
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            values: OnceCell::new(),
        })
    }

    pub fn is_built_in(&self) -> bool {
        self.name.starts_with(BUILT_IN)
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

    fn values(&self) -> &[Written] {
        self.values.get_or_init(|| index(&self.text))
    }

    /// Each `#{{` that YAML took for a comment, though it goes on from the text before it.
    pub fn cut_short(self: &Arc<Self>) -> impl Iterator<Item = Spot> {
        let texts = self
            .values()
            .iter()
            .filter(|value| !value.scalar.is_empty());
        texts.filter_map(|value| {
            let rest = self.text.get(value.range.end..)?.strip_prefix(" #{{")?;
            let end = self.text.len() - rest.len();
            Some(self.spot(value.range.end + 1..end))
        })
    }

    /// The entry `key` of a value, which a merge key may have brought in.
    fn entry(&self, value: usize, key: &str) -> Option<&Entry> {
        let entries = &self.values().get(value)?.entries;
        entries.get(key).or_else(|| {
            let merged = entries.get("<<")?.value;
            let list = self.values().get(merged).filter(|merged| merged.is_list);
            let Some(list) = list else {
                return self.entry(merged, key);
            };
            let mut maps = (0..).map_while(|at: usize| list.entries.get(&at.to_string()));
            maps.find_map(|map| self.entry(map.value, key))
        })
    }
}

fn index(text: &str) -> Vec<Written> {
    let (mut values, mut anchors) = (Vec::<Written>::new(), HashMap::new());
    // The maps and lists around the next value, each with the key that awaits its value.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let (anchor, scalar, is_list) = match event {
            Event::Scalar {
                value, anchor_id, ..
            } => (anchor_id, Some(value.into_owned()), false),
            Event::MappingStart { anchor_id, .. } => (anchor_id, None, false),
            Event::SequenceStart { anchor_id, .. } => (anchor_id, None, true),
            Event::Alias { anchor_id, .. } => {
                let value = anchors.get(&anchor_id).copied().unwrap_or_default();
                attach(&mut values, open.last_mut(), value);
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let (at, opens) = (values.len(), scalar.is_none());
        anchors.insert(anchor, at);
        values.push(Written {
            range: Span::byte_range(&span).unwrap_or_default(),
            scalar: scalar.unwrap_or_default(),
            is_list,
            entries: HashMap::new(),
        });
        attach(&mut values, open.last_mut(), at);
        open.extend(opens.then_some((at, None)));
    }
    values
}

/// Makes `value` the next key or entry of the map or list that is open.
fn attach(values: &mut [Written], open: Option<&mut (usize, Option<usize>)>, value: usize) {
    let Some((outer, awaiting)) = open else {
        return;
    };
    let key = awaiting.take().and_then(|key| values.get(key));
    let key = key.map(|key| (escaped(&key.scalar), Some(key.range.clone())));
    let Some(outer) = values.get_mut(*outer) else {
        return;
    };
    match key.or_else(|| {
        outer
            .is_list
            .then(|| (outer.entries.len().to_string(), None))
    }) {
        Some((name, key)) => drop(outer.entries.insert(name, Entry { key, value })),
        None => *awaiting = Some(value),
    }
}

/// The characters of a scalar as it is written, each with its bytes. An escape is one character.
fn spelling(written: &str, quote: Option<char>) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut at = usize::from(quote.is_some());
    std::iter::from_fn(move || {
        let rest = written.get(at..)?;
        let mut chars = rest.chars();
        let hex = |digits: usize| {
            let code = u32::from_str_radix(rest.get(2..2 + digits)?, 16).ok()?;
            Some((char::from_u32(code)?, 2 + digits))
        };
        let (found, length) = match (chars.next()?, chars.next()) {
            ('\\', Some(escape)) if quote == Some('"') => match escape {
                'x' => hex(2)?,
                'u' => hex(4)?,
                'U' => hex(8)?,
                '"' | '\\' | '/' => (escape, 2),
                _ => (' ', 2),
            },
            (plain, _) => (plain, plain.len_utf8()),
        };
        at += length;
        Some((found, at - length..at))
    })
}

impl Place {
    pub fn at(&self, key: impl Display) -> Self {
        Self {
            source: self.source.clone(),
            pointer: [&self.pointer, "/", &escaped(key)].concat(),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.source.is_built_in()
    }

    /// The name of the file that it is in.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The entry, or else the nearest one around it, and whether it is the entry itself.
    fn find(&self) -> (Entry, bool) {
        let mut found = Entry::default();
        for key in self.pointer.split('/').skip(1) {
            match self.source.entry(found.value, key) {
                Some(inner) => found = inner.clone(),
                None => return (found, false),
            }
        }
        (found, true)
    }

    pub fn is_written(&self) -> bool {
        self.find().1
    }

    fn written(&self) -> Option<&Written> {
        self.source.values().get(self.find().0.value)
    }

    pub fn key(&self) -> Spot {
        let range = self
            .find()
            .0
            .key
            .or_else(|| Some(self.written()?.range.clone()));
        self.source.spot(range.unwrap_or_default())
    }

    /// The value if it is a scalar, and otherwise its key.
    pub fn value(&self) -> Spot {
        match self.written() {
            Some(Written { range, scalar, .. }) if !scalar.is_empty() && !range.is_empty() => {
                self.source.spot(range.clone())
            }
            _ => self.key(),
        }
    }

    /// Some bytes of a string's value, which quoting, folding and indentation have moved in the source.
    pub fn inside(&self, wanted: &Range<usize>) -> Spot {
        let moved = self.written().and_then(|Written { range, scalar, .. }| {
            let written = self.source.text.get(range.clone())?;
            let quote = written.chars().next();
            // A block may begin with a quote too, and then its value has that quote.
            let quote = quote.filter(|c| {
                "\"'".contains(*c)
                    && !scalar.starts_with(written.lines().next().unwrap_or_default())
            });
            let mut written = spelling(written, quote);
            let mut found = scalar
                .char_indices()
                .filter(|(_, c)| !c.is_whitespace() && !c.is_control())
                .map_while(|(at, c)| Some((at, written.find(|(own, _)| *own == c)?.1)));
            let (_, first) = found.find(|(at, _)| *at >= wanted.start)?;
            let last = found.take_while(|(at, _)| *at < wanted.end).last();
            Some(
                range.start + first.start
                    ..range.start + last.map_or(first.end, |(_, last)| last.end),
            )
        });
        moved.map_or_else(|| self.value(), |range| self.source.spot(range))
    }
}
