//! Carrying colours, underlines and emoji, which Markdown does not show, into a changed block.

use std::collections::HashMap;
use std::time::Instant;

use similar::DiffTag;

use super::block::{Mark, Piece, Span, tidy};
use super::markers::is_word;
use crate::text::changes;

/// `new`, where each word that `old` has too, or that replaces one, has the old word's styles.
///
/// Emphasis that could not be `shown` counts as a style.
pub(super) fn carry(old: &[Span], shown: &[Span], new: &[Span], deadline: Instant) -> Vec<Span> {
    let has = |spans: &[Span], mark: &Mark| spans.iter().any(|span| span.marks.contains(mark));
    let mut unshown = vec![Mark::Bold, Mark::Italic, Mark::Strike];
    unshown.retain(|mark| !has(shown, mark));
    let is_hidden = |mark: &&Mark| mark.is_style() || unshown.contains(mark);
    if !old
        .iter()
        .flat_map(|span| &span.marks)
        .any(|mark| is_hidden(&mark))
    {
        return new.to_vec();
    }
    let old = words(old);
    let mut new = cut_like(words(new), &old);
    let pieces = |words: &[Span]| {
        words
            .iter()
            .map(|word| word.piece.clone())
            .collect::<Vec<_>>()
    };
    let diff = changes(&pieces(&old), &pieces(&new), Some(deadline));
    for (tag, from, to) in diff.iter().map(|op| op.as_tag_tuple()) {
        let (Some(from), Some(to)) = (old.get(from), new.get_mut(to)) else {
            continue;
        };
        // An emoji's element names the emoji, so only a word hands its styles to another.
        let is_reworded = from.iter().all(|word| {
            matches!(&word.piece, Piece::Text(text) if text.starts_with(char::is_alphanumeric))
                && from.first().is_some_and(|first| first.marks == word.marks)
        });
        if tag == DiffTag::Equal || is_reworded {
            for (source, word) in from.iter().cycle().zip(to) {
                for style in source.marks.iter().filter(is_hidden) {
                    word.marks = style.clone().added_to(&word.marks);
                }
            }
        }
    }
    tidy(new)
}

/// `new`, with each word cut where `old` has it in parts, because only a part of it is styled.
fn cut_like(new: Vec<Span>, old: &[Span]) -> Vec<Span> {
    let in_word = |span: &Span| span.as_text().starts_with(is_word);
    let cut = old
        .chunk_by(|a, b| in_word(a) && in_word(b))
        .filter(|parts| parts.len() > 1);
    let cut: HashMap<String, _> = cut
        .map(|parts| (parts.iter().map(Span::as_text).collect(), parts))
        .collect();
    let parts = |word: Span| match cut.get(word.as_text()) {
        Some(parts) => parts
            .iter()
            .map(|part| Span::text(part.as_text(), &word.marks))
            .collect(),
        None => vec![word],
    };
    new.into_iter().flat_map(parts).collect()
}

/// `spans` cut into words and the single characters between them.
pub(super) fn words(spans: &[Span]) -> Vec<Span> {
    let mut words = Vec::new();
    for span in spans {
        let Piece::Text(text) = &span.piece else {
            words.push(span.clone());
            continue;
        };
        let chars: Vec<_> = text.chars().collect();
        let runs = chars.chunk_by(|a, b| is_word(*a) && is_word(*b));
        words.extend(runs.map(|run| Span::text(String::from_iter(run), &span.marks)));
    }
    words
}
