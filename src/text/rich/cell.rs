//! A table cell holds blocks in the editor, but only lines in Markdown. This goes from lines to blocks.

use super::block::{Block, Kind, Piece, Span, lists, tidy};

/// What starts the line of a list item in a cell, by whether it is a ticked task.
pub(super) fn bullet(ticked: Option<bool>) -> &'static str {
    match ticked {
        Some(true) => "- [x] ",
        Some(false) => "- [ ] ",
        None => "- ",
    }
}

/// A paragraph for each line of `spans`. If `old` has a list, lines with a bullet are its items.
pub(super) fn blocks(spans: &[Span], old: &[Block]) -> Vec<Block> {
    let list = old.iter().find(|block| block.kind.is_list());
    let start = list.and_then(|list| match list.kind {
        Kind::Numbers { start } => Some(start),
        _ => None,
    });
    let lines = spans
        .split(|span| span.piece == Piece::Break)
        .filter(|line| !line.is_empty());
    let block = |line: &[Span]| {
        list.and_then(|_| item(line))
            .unwrap_or_else(|| paragraph(line.to_vec()))
    };
    let lines: Vec<_> = lines.map(block).collect();
    let is_item = |block: &Block| block.kind != Kind::Paragraph;
    let runs = lines.chunk_by(|a, b| is_item(a) == is_item(b));
    runs.flat_map(|run| {
        if run.iter().any(is_item) {
            lists(run.to_vec(), start)
        } else {
            run.to_vec()
        }
    })
    .collect()
}

fn paragraph(spans: Vec<Span>) -> Block {
    Block::leaf(Kind::Paragraph, tidy(spans))
}

fn item(line: &[Span]) -> Option<Block> {
    let (first, rest) = line.split_first()?;
    let Piece::Text(text) = &first.piece else {
        return None;
    };
    [Some(true), Some(false), None]
        .into_iter()
        .find_map(|ticked| {
            let text = Span::text(text.strip_prefix(bullet(ticked))?, &first.marks);
            let kind = ticked.map_or(Kind::Item, |done| Kind::Task { done });
            Some(Block::parent(
                kind,
                vec![paragraph([&[text], rest].concat())],
            ))
        })
}

/// An old block as [`blocks`] would give it: with no origin and no styles.
pub(super) fn as_shown(old: &Block) -> Block {
    let mut spans = old.spans.clone();
    spans
        .iter_mut()
        .for_each(|span| span.marks.retain(|mark| !mark.is_style()));
    let children = old.children.iter().map(as_shown).collect();
    Block {
        children,
        ..Block::leaf(old.kind.clone(), tidy(spans))
    }
}
