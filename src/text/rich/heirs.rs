//! Handing colours, underlines and alignment on to paragraphs whose element is made anew.
//!
//! That happens when a paragraph becomes a heading, is split or joined, or moves to another list.
//! Its heir is known by its words.

use std::collections::HashMap;
use std::ptr;
use std::time::Instant;

use similar::DiffTag;

use super::block::{Block, Kind, Mark, Origin, Piece, Span};
use super::build::Builder;
use super::styles;
use crate::text::changes;

/// For the blocks of a new text, by address, the old paragraphs whose words they have.
pub(super) struct Heirs<'a>(HashMap<*const Block, Vec<&'a Block>>);

/// The blocks of any depth that are `wanted`, in reading order.
fn all(blocks: &[Block], wanted: impl Fn(&Block) -> bool) -> Vec<&Block> {
    let mut found = Vec::new();
    for block in blocks {
        block.walk(&mut |block| found.extend(wanted(block).then_some(block)));
    }
    found
}

/// The words of `blocks`, and for each the number of its block.
fn words(blocks: &[&Block]) -> (Vec<Piece>, Vec<usize>) {
    let numbered = blocks.iter().enumerate().flat_map(|(number, block)| {
        let words = styles::words(&block.spans).into_iter();
        words
            .filter(|word| !word.is_blank())
            .map(move |word| (word.piece, number))
    });
    numbered.unzip()
}

/// The pairs of an old and a new block that share words, where each has two thirds of its words on the other side.
fn related(old: &[&Block], new: &[&Block], deadline: Instant) -> Vec<(usize, usize)> {
    let ((old_words, old_owners), (new_words, new_owners)) = (words(old), words(new));
    let mut pairs = Vec::new();
    for (tag, from, to) in changes(&old_words, &new_words, Some(deadline))
        .iter()
        .map(|op| op.as_tag_tuple())
    {
        if let (DiffTag::Equal, Some(from), Some(to)) =
            (tag, old_owners.get(from), new_owners.get(to))
        {
            pairs.extend(from.iter().copied().zip(to.iter().copied()));
        }
    }
    // Each list is in the order of its blocks.
    let count = |owners: &[usize], block| {
        owners.partition_point(|owner| *owner <= block)
            - owners.partition_point(|owner| *owner < block)
    };
    let (old_shared, new_shared): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    pairs.dedup();
    pairs.retain(|(old, new)| {
        3 * count(&old_shared, *old) >= 2 * count(&old_owners, *old)
            && 3 * count(&new_shared, *new) >= 2 * count(&new_owners, *new)
    });
    pairs
}

impl<'a> Heirs<'a> {
    pub fn find(old: &'a [Block], new: &[Block], builder: &Builder, deadline: Instant) -> Self {
        let is_styled = |block: &&Block| {
            let mut marks = block.spans.iter().flat_map(|span| &span.marks);
            marks.any(Mark::is_style) || builder.alignment(block).is_some()
        };
        let mut old = all(old, |block| {
            matches!(block.kind, Kind::Paragraph | Kind::Heading(_))
        });
        let mut heirs = HashMap::<_, Vec<_>>::new();
        if !old.iter().any(is_styled) {
            return Self(heirs);
        }
        let mut new = all(new, |block| !block.spans.is_empty());
        let mut by_text = HashMap::<String, (Vec<&Block>, Vec<&Block>)>::new();
        for block in &old {
            by_text.entry(block.text()).or_default().0.push(block);
        }
        for block in &new {
            by_text.entry(block.text()).or_default().1.push(block);
        }
        // If a text has come to stand more or less often, nothing says which of its blocks is which.
        for (olds, news) in by_text
            .values()
            .filter(|(olds, news)| olds.len() == news.len())
        {
            let pairs = news.iter().zip(olds);
            heirs.extend(pairs.map(|(new, old)| (ptr::from_ref(*new), vec![*old])));
        }
        let is_on_one_side = |block: &&Block| {
            let sides = by_text.get(&block.text());
            sides.is_some_and(|(olds, news)| olds.is_empty() || news.is_empty())
        };
        old.retain(is_on_one_side);
        new.retain(is_on_one_side);
        for (from, to) in related(&old, &new, deadline) {
            if let (Some(old), Some(new)) = (old.get(from), new.get(to)) {
                heirs.entry(ptr::from_ref(*new)).or_default().push(old);
            }
        }
        heirs.retain(|_, sources| sources.iter().any(is_styled));
        Self(heirs)
    }

    fn sources(&self, block: &Block) -> &[&'a Block] {
        self.0.get(&ptr::from_ref(block)).map_or(&[], Vec::as_slice)
    }

    /// Whether a block of the new text inherits from several, so that no one of them can be changed into it.
    pub fn is_joined(&self, block: &Block) -> bool {
        self.sources(block).len() > 1
    }

    /// A block of the new text with what it inherits. Its origin is then the paragraph whose alignment it takes.
    pub fn styled(&self, block: &Block, deadline: Instant) -> Block {
        let sources = self.sources(block);
        let old = Vec::from_iter(sources.iter().map(|old| old.spans.as_slice()))
            .join(&Span::text(" ", &[]));
        let children = block.children.iter();
        Block {
            kind: block.kind.clone(),
            spans: styles::carry(&old, &old, &block.spans, deadline),
            children: children.map(|child| self.styled(child, deadline)).collect(),
            origin: sources
                .first()
                .map_or(Origin::None, |old| old.origin.clone()),
        }
    }
}
