//! Reading plain text into blocks, in which each line is a paragraph.

use std::collections::{HashMap, HashSet};

use linkify::{LinkFinder, LinkKind};

use super::block::{Block, Kind, Mark, Piece, Span, tidy};
use super::markers::Markers;
use super::{TextError, dom, markdown};

/// The characters that can give a block its form in Markdown.
const MARKUP: &str = "\\*_~`[]<>|#&\n";

/// Chinese and Japanese put no space between an address and the punctuation after it.
const ADDRESS_ENDS: [char; 5] = ['。', '，', '、', '）', '」'];

/// Each line of `text` as a paragraph. But a block of `shown`, the Markdown of the old text, is still
/// that block if it is repeated, even with other words.
pub(super) fn read(text: &str, shown: &str, markers: &Markers) -> Result<Vec<Block>, TextError> {
    if text.lines().count() > dom::MAX_NODES {
        return Err(dom::TOO_MANY);
    }
    let mut repeats = HashMap::new();
    if !shown.is_empty() {
        let old: HashSet<_> = markdown::parts(shown, markers)?.iter().map(form).collect();
        let parts = markdown::parts(text, markers)?.into_iter();
        let parts = parts.filter(|part| part.blocks.is_ok() && old.contains(&form(part)));
        repeats.extend(parts.map(|part| (part.lines.start, part)));
    }
    let mut blocks = Vec::new();
    let mut next = 0;
    for (number, line) in text.lines().enumerate() {
        if let Some(part) = repeats.remove(&number) {
            blocks.extend(part.blocks?);
            next = part.lines.end;
        } else if number >= next && !line.trim().is_empty() {
            blocks.push(Block::leaf(Kind::Paragraph, tidy(spans(line, markers))));
        }
    }
    Ok(blocks)
}

/// One line as it is typed, with its indentation, and with its web addresses as links.
pub(super) fn spans(line: &str, markers: &Markers) -> Vec<Span> {
    let mut spans = Vec::from_iter(Span::indent(line, &[]));
    for part in line.split_inclusive(ADDRESS_ENDS) {
        let (part, end) = part.split_at(part.trim_end_matches(ADDRESS_ENDS).len());
        for found in LinkFinder::new().kinds(&[LinkKind::Url]).spans(part) {
            let text = found.as_str();
            if found.kind().is_some() && markdown::is_web(text) {
                spans.push(Span::text(text, &[Mark::Link(text.into())]));
            } else {
                markers.resolve(text, &[], &mut spans);
            }
        }
        spans.push(Span::text(end, &[]));
    }
    spans
}

/// What is left of a part of a text without its words: the markup as typed, and as it is read.
fn form(part: &markdown::TopBlock) -> (String, Vec<Block>) {
    let blocks = part.blocks.iter().flatten().map(without_words);
    (markup(part.source.trim_end()), blocks.collect())
}

fn markup(text: &str) -> String {
    text.replace(|c| !MARKUP.contains(c), "")
}

fn without_words(block: &Block) -> Block {
    let mut bare = Block::parent(
        block.kind.clone(),
        block.children.iter().map(without_words).collect(),
    );
    if let Kind::Code { text, .. } = &mut bare.kind {
        text.clear();
    }
    bare.spans.clone_from(&block.spans);
    for span in &mut bare.spans {
        if let Piece::Text(text) = &mut span.piece {
            *text = markup(text);
        }
        for mark in span.marks.iter_mut().filter(|mark| mark.is_link()) {
            *mark = Mark::Link("".into());
        }
    }
    bare
}
