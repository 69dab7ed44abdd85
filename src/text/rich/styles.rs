//! Carrying colours, underlines and emoji, which Markdown does not show, into a changed block.

use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::block::{Piece, Span, tidy};
use super::markers::is_word;

/// `new`, where each word that `old` has too, or that replaces one, has the old word's styles.
pub(super) fn carry(old: &[Span], new: &[Span], deadline: Instant) -> Vec<Span> {
    if !old
        .iter()
        .flat_map(|span| &span.marks)
        .any(|mark| mark.is_style())
    {
        return new.to_vec();
    }
    let (old, mut new) = (words(old), words(new));
    let pieces = |words: &[Span]| {
        words
            .iter()
            .map(|word| word.piece.clone())
            .collect::<Vec<_>>()
    };
    let diff = capture_diff_slices_deadline(
        Algorithm::Myers,
        &pieces(&old),
        &pieces(&new),
        Some(deadline),
    );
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
                for style in source.marks.iter().filter(|mark| mark.is_style()) {
                    word.marks = style.clone().added_to(&word.marks);
                }
            }
        }
    }
    tidy(new)
}

/// `spans` cut into words and the single characters between them.
fn words(spans: &[Span]) -> Vec<Span> {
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
