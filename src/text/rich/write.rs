//! Writing a new text over old HTML, whole or one passage at a time.

use std::collections::HashSet;

use dom_query::Document;

use super::block::{Block, Piece, Span};
use super::build::Builder;
use super::markers::Markers;
use super::merge::Extent;
use super::{
    People, TextError, dom, html, live, markdown, merge, passage, plain, show, survey, to_markdown,
};
use crate::text::printable;

/// Plane refuses an empty string.
const EMPTY: &str = "<p></p>";

/// How a text is to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Each line is a paragraph.
    Text,
    /// GitHub Markdown.
    Markdown,
}

/// A change to part of a description, in Markdown.
#[derive(Debug, Clone, Copy)]
pub enum Edit<'a> {
    /// Adds blocks at the end. List items join a list of their kind that ends the description.
    Append(&'a str),
    /// Replaces one passage.
    Replace {
        /// The passage as [`to_markdown`] shows it. It must be there exactly once.
        find: &'a str,
        /// What takes its place.
        replace: &'a str,
    },
}

/// The outcome of an [`Edit`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edited {
    /// The whole new description.
    pub html: String,
    /// The lines that changed, as they were shown. Empty if lines were only added.
    pub before: String,
    /// Those lines as they are shown now. Empty if lines were only removed.
    pub after: String,
}

/// `text` as the editor's HTML. Blocks that it repeats from `old` keep their HTML.
///
/// With no `format`, it is Markdown if `old` is shown with any markup or escape, and else plain text.
pub fn to_html(
    text: &str,
    format: Option<Format>,
    old: Option<&str>,
    people: &People,
) -> Result<String, TextError> {
    let text = clean(text)?;
    if text.trim().is_empty() {
        return Ok(EMPTY.into());
    }
    let old = Old::read(old.unwrap_or_default(), people)?;
    let new = match old.format(format) {
        _ if text.trim_end() == old.markdown.trim_end() => old.shown.clone(),
        Format::Markdown => old.edited(&text)?,
        Format::Text => plain::read(&text, &old.markdown, &old.markers)?,
    };
    old.write(&new, Extent::Whole)
}

/// A sentence for each way in which [`to_html`] stores `text` otherwise than its writer may expect.
pub fn notes(
    text: &str,
    format: Option<Format>,
    old: Option<&str>,
    people: &People,
) -> Result<Vec<String>, TextError> {
    let text = clean(text)?;
    let old = Old::read(old.unwrap_or_default(), people)?;
    let mut notes = Vec::new();
    if has_spelt_out_line_breaks(&text) && !has_spelt_out_line_breaks(&old.markdown) {
        notes.push("The text was stored as one line, with each \\n as typed. For several lines, send real line breaks.");
    }
    if format.is_none() && survey::has_markup(&text)? {
        let shown: HashSet<_> = old
            .markdown
            .lines()
            .filter(|line| !line.is_empty())
            .collect();
        match old.format(format) {
            Format::Text => notes.push("The text looks like Markdown, but was stored as plain text. To have it formatted, send format: markdown."),
            // Whoever repeats a line knows that it is Markdown.
            Format::Markdown if text.lines().any(|line| shown.contains(line)) => {}
            Format::Markdown => notes.push("The text was read as Markdown, like the one that it replaced."),
        }
    }
    Ok(notes.into_iter().map(String::from).collect())
}

/// Whether `text` is one line with `\n` where a line would start. `C:\new` and `"a\n"` are not.
fn has_spelt_out_line_breaks(text: &str) -> bool {
    let starts_line = |c: char| !c.is_lowercase() && !"\"'`) ".contains(c);
    let mut lines = text.split("\\n").skip(1);
    !text.trim().contains('\n')
        && lines.any(|line| line.is_empty() || line.starts_with(starts_line))
}

/// `html` with one change. All that the change does not touch keeps its HTML.
pub fn edit(html: &str, edit: Edit, people: &People) -> Result<Edited, TextError> {
    let old = Old::read(html, people)?;
    let new = match edit {
        Edit::Append(text) => old.appended(&clean(text)?)?,
        Edit::Replace { find, replace } => old.replaced(&clean(find)?, &clean(replace)?)?,
    };
    let html = old.write(&new, Extent::Passage)?;
    let [before, after] = passage::changed_lines(&old.markdown, &to_markdown(&html, people, 1)?);
    Ok(Edited {
        html,
        before,
        after,
    })
}

fn clean(text: &str) -> Result<String, TextError> {
    if text.len() > dom::MAX_BYTES {
        return Err(dom::TOO_LONG);
    }
    Ok(printable(text.trim_start_matches('\u{feff}')).into())
}

/// The description being written over.
struct Old<'a> {
    html: &'a str,
    document: Document,
    markers: Markers,
    blocks: Vec<Block>,
    markdown: String,
    /// `markdown`, read back.
    shown: Vec<Block>,
}

impl<'a> Old<'a> {
    fn read(html: &'a str, people: &People) -> Result<Self, TextError> {
        let document = dom::parse(html)?;
        let markers = Markers::new(&document, people, 1);
        let blocks = html::read(&document, &markers)?;
        let markdown = show::show(&blocks, &markers);
        let shown = markdown::read(&markdown, &markers)?;
        Ok(Self {
            html,
            document,
            markers,
            blocks,
            markdown,
            shown,
        })
    }

    fn write(&self, new: &[Block], extent: Extent) -> Result<String, TextError> {
        if new == self.shown {
            // Reading may have rearranged `self.document`.
            return serialize(&dom::parse(self.html)?);
        }
        let builder = Builder::new(&self.document, &self.markers);
        merge::merge(
            extent,
            self.document.html_root(),
            &self.blocks,
            &self.shown,
            new,
            &builder,
        )?;
        builder.finish()?;
        serialize(&self.document)
    }

    /// How to read a text that replaces this one: as `given`, or else as this one is shown.
    fn format(&self, given: Option<Format>) -> Format {
        given.unwrap_or_else(|| {
            let as_typed = |span: &Span| match &span.piece {
                Piece::Text(text) | Piece::Indent(text) => text.clone(),
                Piece::Image(index) => self.markers.image(*index),
                Piece::Mention(person) => format!("@{}", self.markers.name(*person)),
                _ => "\n".to_owned(),
            };
            let paragraph = |block: &Block| block.spans.iter().map(as_typed).collect::<String>();
            let paragraphs: Vec<_> = self.blocks.iter().map(paragraph).collect();
            if paragraphs.join("\n\n") == self.markdown {
                Format::Text
            } else {
                Format::Markdown
            }
        })
    }

    /// The blocks of `text`, a new version of the Markdown, unless an unclosed block takes in old lines.
    fn edited(&self, text: &str) -> Result<Vec<Block>, TextError> {
        let new = survey::verbatim(text)?;
        if new.unclosed {
            let old = survey::verbatim(&self.markdown)?;
            let prose = self.markdown.lines().enumerate();
            let prose =
                prose.filter(|(at, line)| !old.lines.contains(at) && !line.trim().is_empty());
            let prose: HashSet<_> = prose.map(|(_, line)| line).collect();
            let mut lines = text.lines().enumerate();
            if lines.any(|(at, line)| new.lines.contains(&at) && prose.contains(line)) {
                return Err(TextError::Unclosed);
            }
        }
        markdown::read(text, &self.markers)
    }

    fn appended(&self, text: &str) -> Result<Vec<Block>, TextError> {
        let mut added = markdown::read(text, &self.markers)?.into_iter();
        let first = added.next().ok_or(TextError::Empty("append"))?;
        let mut blocks = self.shown.clone();
        match blocks.last_mut() {
            Some(list) if list.kind.is_list() && list.kind.is_like(&first.kind) => {
                list.children.extend(first.children);
            }
            _ => blocks.push(first),
        }
        blocks.extend(added);
        Ok(blocks)
    }

    fn replaced(&self, find: &str, replace: &str) -> Result<Vec<Block>, TextError> {
        let [head, replace, tail] = passage::split(&self.markdown, find, replace)?;
        let text = format!("{head}{replace}{tail}");
        if !tail.trim().is_empty() && survey::verbatim(&text)?.unclosed {
            return Err(TextError::Unclosed);
        }
        let blocks = markdown::read(&text, &self.markers)?;
        let spared =
            &(&self.images_named(&head) | &self.images_named(&tail)) - &self.images_named(find);
        match spared.difference(&image_indexes(&blocks)).min() {
            Some(index) => Err(TextError::SwallowsImage(index + 1)),
            None => Ok(blocks),
        }
    }

    fn images_named(&self, text: &str) -> HashSet<usize> {
        let starts = text.match_indices('[');
        starts
            .filter_map(|(at, _)| Some(self.markers.image_at(text.get(at..)?)?.0))
            .collect()
    }
}

fn serialize(document: &Document) -> Result<String, TextError> {
    live::disarm(document);
    let html = document.html_root().inner_html();
    // What is written must be within the limits for reading it again.
    dom::parse(&html)?;
    Ok(if html.trim().is_empty() { EMPTY } else { &html }.into())
}

fn image_indexes(blocks: &[Block]) -> HashSet<usize> {
    let mut indexes = HashSet::new();
    for block in blocks {
        block.walk(&mut |block| {
            indexes.extend(block.spans.iter().filter_map(|span| match span.piece {
                Piece::Image(index) => Some(index),
                _ => None,
            }));
        });
    }
    indexes
}
