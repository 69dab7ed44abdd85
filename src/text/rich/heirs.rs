//! Handing colours, underlines and alignment on to paragraphs whose element is made anew.
//!
//! That happens when a paragraph becomes a heading, is split, or moves to another list. Its heir is known by its words.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use super::block::{Block, Kind, Mark, Origin};
use super::build::Builder;
use super::styles;

/// For the blocks of a new text, by address, the old paragraphs whose words they have.
pub(super) struct Heirs<'a>(HashMap<*const Block, Vec<&'a Block>>);

/// The blocks of any depth that have text and are `wanted`, with that text.
fn with_text(blocks: &[Block], wanted: impl Fn(&Block) -> bool) -> Vec<(String, &Block)> {
    let mut found = Vec::new();
    for block in blocks {
        block.walk(&mut |block| {
            if wanted(block) {
                found.push((block.text(), block));
            }
        });
    }
    found.retain(|(text, _)| !text.is_empty());
    found
}

impl<'a> Heirs<'a> {
    pub fn find(old: &'a [Block], new: &[Block], builder: &Builder, deadline: Instant) -> Self {
        let is_styled = |block: &Block| {
            let mut marks = block.spans.iter().flat_map(|span| &span.marks);
            marks.any(Mark::is_style) || builder.alignment(block).is_some()
        };
        let old = with_text(old, |block| {
            matches!(block.kind, Kind::Paragraph | Kind::Heading(_))
        });
        let mut heirs = HashMap::new();
        if !old.iter().any(|(_, block)| is_styled(block)) {
            return Self(heirs);
        }
        let mut unclaimed = HashMap::<&str, VecDeque<usize>>::new();
        for (at, (text, _)) in old.iter().enumerate() {
            unclaimed.entry(text).or_default().push_back(at);
        }
        let mut reworded = Vec::new();
        for (text, block) in with_text(new, |block| !block.spans.is_empty()) {
            match unclaimed
                .get_mut(&*text)
                .and_then(|same| old.get(same.pop_front()?))
            {
                Some((_, same)) => drop(heirs.insert(std::ptr::from_ref(block), vec![*same])),
                None => reworded.push((text, block)),
            }
        }
        let mut gone = Vec::from_iter(unclaimed.into_values().flatten());
        gone.sort_unstable();
        let gone = gone.into_iter().filter_map(|at| old.get(at));
        let gone = Vec::from_iter(gone.filter(|(_, block)| is_styled(block)));
        for (text, block) in reworded.iter().take_while(|_| Instant::now() < deadline) {
            let split_or_joined = gone
                .iter()
                .filter(|(old, _)| old.contains(text) || text.contains(old));
            heirs.insert(
                std::ptr::from_ref(*block),
                split_or_joined.map(|(_, old)| *old).collect(),
            );
        }
        Self(heirs)
    }

    /// A block of the new text with what it inherits. Its origin is then the paragraph whose alignment it takes.
    pub fn styled(&self, block: &Block, deadline: Instant) -> Block {
        let sources = self
            .0
            .get(&std::ptr::from_ref(block))
            .map_or(&[][..], Vec::as_slice);
        let carry =
            |spans: Vec<_>, old: &&Block| styles::carry(&old.spans, &old.spans, &spans, deadline);
        Block {
            kind: block.kind.clone(),
            spans: sources.iter().fold(block.spans.clone(), carry),
            children: block
                .children
                .iter()
                .map(|child| self.styled(child, deadline))
                .collect(),
            origin: sources
                .first()
                .map_or(Origin::None, |old| old.origin.clone()),
        }
    }
}
