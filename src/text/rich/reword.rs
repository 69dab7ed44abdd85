//! Changing a few words inside one text node, so that every tag and blank around them stays as it is.

use std::ops::Range;

use dom_query::NodeRef;

use super::block::{Block, Kind, Mark, Piece, Span};
use super::dom;
use super::markers::is_word;
use super::passage::shared_ends;

/// Makes the text under `nodes`, which was read as `old` and shown as `shown`, that of `new`.
///
/// Gives `None`, with nothing changed, unless the two differ only in one stretch of text.
pub(super) fn reword(nodes: &[NodeRef], old: &Block, shown: &Block, new: &Block) -> Option<()> {
    let (before, text, changed) = only_change(shown, new)?;
    let has_styles = old
        .spans
        .iter()
        .any(|span| span.marks.iter().any(Mark::is_style));
    let (range, inserted) = difference(text, changed, has_styles);
    let removed = text.get(range.clone())?;
    // Blanks are not shown as they are stored, and an emoji's element names the emoji.
    if removed.trim() != removed || !removed.contains(char::is_alphanumeric) {
        return None;
    }

    // If the nodes hold `removed` as often as the shown text does, the occurrences pair off in order.
    let all_shown = shown.text();
    let mut shown_at = all_shown.match_indices(removed).map(|(at, _)| at);
    let count = shown_at.clone().count();
    let wanted = shown_at.position(|at| at == before + range.start)?;
    let mut stored_at = Vec::new();
    for node in nodes.iter().flat_map(dom::texts) {
        stored_at.extend(node.text().match_indices(removed).map(|(at, _)| (node, at)));
    }
    let (node, at) = stored_at.get(wanted).filter(|_| stored_at.len() == count)?;
    let mut stored = node.text().to_string();
    stored.replace_range(*at..at + removed.len(), inserted);
    node.set_text(stored);
    Some(())
}

/// The one stretch of text that differs: the length of the text before it, and its old and new forms.
fn only_change<'a>(shown: &'a Block, new: &'a Block) -> Option<(usize, &'a str, &'a str)> {
    if let (
        Kind::Code { language, text },
        Kind::Code {
            language: same,
            text: changed,
        },
    ) = (&shown.kind, &new.kind)
    {
        return (language == same).then_some((0, text, changed));
    }
    let pairs = || shown.spans.iter().zip(&new.spans);
    let at = pairs().position(|(shown, new)| shown != new)?;
    let (old, changed) = pairs().nth(at)?;
    let same_otherwise = shown.kind == new.kind
        && old.marks == changed.marks
        && shown.spans.get(at + 1..) == new.spans.get(at + 1..);
    let before = shown
        .spans
        .iter()
        .take(at)
        .map(Span::as_text)
        .map(str::len)
        .sum();
    match (&old.piece, &changed.piece) {
        (Piece::Text(text), Piece::Text(changed)) if same_otherwise => {
            Some((before, text, changed))
        }
        _ => None,
    }
}

/// The whole words of `old` that differ in `new`, and what `new` has there.
///
/// Words that are only added go with the word before them, unless they might take its style.
fn difference<'a>(old: &str, new: &'a str, has_styles: bool) -> (Range<usize>, &'a str) {
    let (start, end) = shared_ends(old.as_bytes(), new.as_bytes());
    let (start, end) = (
        old.floor_char_boundary(start),
        old.len() - old.ceil_char_boundary(old.len() - end),
    );
    let (mut head, tail) = (old.split_at(start).0, old.split_at(old.len() - end).1);
    if start + end == old.len() && !has_styles {
        head = head
            .trim_end_matches(|c| !is_word(c))
            .trim_end_matches(is_word);
    } else if [old, new]
        .iter()
        .any(|text| text.split_at(start).1.starts_with(is_word))
    {
        head = head.trim_end_matches(is_word);
    }
    let (start, end) = (head.len(), tail.trim_start_matches(is_word).len());
    (
        start..old.len() - end,
        new.get(start..new.len() - end).unwrap_or_default(),
    )
}
