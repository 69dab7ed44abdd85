//! The text that is written over: what it was shown as, and what becomes of its HTML.

use std::collections::HashSet;

use dom_query::Document;

use super::block::{Block, Kind, Piece, Span};
use super::build::Builder;
use super::markers::Markers;
use super::merge::Extent;
use super::{Format, People, TextError, dom, html, live, markdown, merge, passage, show, survey};

/// Plane refuses an empty string.
pub(super) const EMPTY: &str = "<p></p>";

/// The description being written over.
pub(super) struct Old<'a> {
    html: &'a str,
    document: Document,
    pub markers: Markers,
    blocks: Vec<Block>,
    pub markdown: String,
    /// `markdown`, read back.
    pub shown: Vec<Block>,
}

impl<'a> Old<'a> {
    pub(super) fn read(
        html: &'a str,
        people: &People,
        first_image: usize,
    ) -> Result<Self, TextError> {
        let document = dom::parse(html)?;
        let markers = Markers::new(&document, people, first_image);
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

    pub(super) fn write(&self, new: &[Block], extent: &Extent) -> Result<String, TextError> {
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
    pub(super) fn format(&self, given: Option<Format>) -> Format {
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
    pub(super) fn edited(&self, text: &str) -> Result<Vec<Block>, TextError> {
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

    pub(super) fn appended(&self, text: &str) -> Result<Vec<Block>, TextError> {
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

    /// The blocks with `find` replaced, and the Markdown that comes before it.
    pub(super) fn replaced(
        &self,
        find: &str,
        replace: &str,
    ) -> Result<(Vec<Block>, String), TextError> {
        let only_removes = replace.is_empty() && find.trim_matches('\n') == find;
        let [head, replace, tail] = passage::split(&self.markdown, find, replace)?;
        // A line that is removed takes its line break along. An empty line would end its table or quote.
        let removes_line = only_removes && head.ends_with('\n');
        let tail = tail
            .strip_prefix('\n')
            .filter(|_| removes_line)
            .unwrap_or(&tail);
        let text = format!("{head}{replace}{tail}");
        if !tail.trim().is_empty() && survey::verbatim(&text)?.unclosed {
            return Err(TextError::Unclosed);
        }
        let blocks = markdown::read(&text, &self.markers)?;
        let [(old_rows, old_lines), (rows, lines)] =
            [&self.shown, &blocks].map(|all| table_rows(all));
        if rows < old_rows && lines > old_lines {
            return Err(TextError::BrokenTable);
        }
        let spared =
            &(&self.images_named(&head) | &self.images_named(tail)) - &self.images_named(find);
        match spared.difference(&image_indexes(&blocks)).min() {
            Some(index) => Err(TextError::SwallowsImage(index + 1)),
            None => Ok((blocks, head)),
        }
    }

    /// The files that the text names in links and images, also in code or behind backslashes.
    pub(super) fn named_files(&self) -> Result<HashSet<String>, TextError> {
        let mut texts = vec![self.markdown.clone()];
        for block in &self.blocks {
            block.walk(&mut |block| {
                // Each address on its own, whatever it stands in.
                let text = block.text();
                texts.extend(text.split("](").skip(1).map(|rest| format!("![]({rest}")));
                texts.extend(text.split("]:").skip(1).map(|rest| {
                    format!(
                        "[a]:{}",
                        rest.trim_start().lines().next().unwrap_or_default()
                    )
                }));
            });
        }
        let mut files = HashSet::new();
        for text in &texts {
            files.extend(survey::named_files(text)?);
        }
        Ok(files)
    }

    fn images_named(&self, text: &str) -> HashSet<usize> {
        let starts = text.match_indices('[');
        starts
            .filter_map(|(at, _)| Some(self.markers.image_at(text.get(at..)?)?.0))
            .collect()
    }
}

pub(super) fn serialize(document: &Document) -> Result<String, TextError> {
    live::disarm(document);
    let html = document.html_root().inner_html();
    // What is written must be within the limits for reading it again.
    dom::parse(&html)?;
    Ok(if html.trim().is_empty() { EMPTY } else { &html }.into())
}

/// How many table rows `blocks` have, and how many lines of text that start like one.
fn table_rows(blocks: &[Block]) -> (usize, usize) {
    let (mut rows, mut lines) = (0, 0);
    for block in blocks {
        block.walk(&mut |block| {
            rows += usize::from(block.kind == Kind::Row);
            let starts = block
                .spans
                .split(|span| span.piece == Piece::Break)
                .filter_map(<[_]>::first);
            lines += starts
                .filter(|span| span.as_text().starts_with('|'))
                .count();
        });
    }
    (rows, lines)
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
