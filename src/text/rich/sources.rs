//! Finding which old block each block of a new text was, whether kept, moved or changed.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::time::Instant;

use similar::DiffTag;

use super::block::{Block, Kind};
use super::passage::{shared_ends, shared_ends_at};
use crate::text::changes;

/// How many old blocks ahead a changed block looks for its earlier self.
const LOOKAHEAD: usize = 8;

/// Where a new block comes from, by the index of an old one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provenance {
    Kept(usize),
    Moved(usize),
    Changed(usize),
    New,
}

/// The source of each new block. If `may_be_unrelated`, the new blocks may be a wholly new text.
pub(super) fn sources(
    shown: &[Block],
    new: &[Block],
    may_be_unrelated: bool,
    deadline: Instant,
) -> Vec<Provenance> {
    let mut numbers = HashMap::new();
    let [before, after] = [shown, new].map(|blocks| {
        let number = |block| {
            let next = numbers.len();
            *numbers.entry(block).or_insert(next)
        };
        blocks.iter().map(number).collect::<Vec<_>>()
    });
    let is_row = shown
        .first()
        .is_some_and(|first| matches!(first.kind, Kind::Cell { .. }));
    // A cell's width and colour belong to its column, whatever its text.
    if before.len() == after.len() && (is_row || differ_in_one_word(shown, new)) {
        let source = |(at, (a, b))| {
            if a == b {
                Provenance::Kept(at)
            } else {
                Provenance::Changed(at)
            }
        };
        return before.iter().zip(&after).enumerate().map(source).collect();
    }

    let diff = changes(&before, &after, Some(deadline));
    let mut sources = vec![Provenance::New; new.len()];
    let mut removed: HashMap<usize, VecDeque<usize>> = HashMap::new();
    let mut gaps = Vec::new();
    for (tag, from, to) in diff.iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            let slots = sources.get_mut(to).unwrap_or_default();
            slots
                .iter_mut()
                .zip(from)
                .for_each(|(slot, index)| *slot = Provenance::Kept(index));
        } else {
            for (index, number) in from
                .clone()
                .zip(before.get(from.clone()).unwrap_or_default())
            {
                removed.entry(*number).or_default().push_back(index);
            }
            gaps.push((from, to));
        }
    }
    let mut moved = HashSet::new();
    for (source, number) in sources
        .iter_mut()
        .zip(&after)
        .filter(|(source, _)| **source == Provenance::New)
    {
        if let Some(index) = removed.get_mut(number).and_then(VecDeque::pop_front) {
            *source = Provenance::Moved(index);
            moved.insert(index);
        }
    }
    let is_rewrite = may_be_unrelated && sources.iter().all(|source| *source == Provenance::New);
    for (from, to) in gaps {
        let olds = from.filter(|index| !moved.contains(index));
        let olds = olds
            .filter_map(|index| Some((index, shown.get(index)?)))
            .collect();
        let slots = sources.get_mut(to.clone()).unwrap_or_default().iter_mut();
        let slots = slots.zip(new.get(to).unwrap_or_default());
        pair(
            olds,
            slots
                .filter(|(source, _)| **source == Provenance::New)
                .collect(),
            is_rewrite,
        );
    }
    sources
}

/// The sources, if all that happened is that blocks came or went at the place `at`.
pub(super) fn sources_around(shown: &[Block], new: &[Block], at: usize) -> Option<Vec<Provenance>> {
    let (start, end) = shared_ends_at(shown, new, at);
    let added = (0..new.len() - start - end).map(|_| Provenance::New);
    let kept = |indexes: Range<usize>| indexes.map(Provenance::Kept);
    let sources = kept(0..start)
        .chain(added)
        .chain(kept(shown.len() - end..shown.len()));
    (start == at && start + end == shown.len().min(new.len())).then(|| sources.collect())
}

fn differ_in_one_word(shown: &[Block], new: &[Block]) -> bool {
    let mut changes = shown.iter().zip(new).filter(|(shown, new)| shown != new);
    let (Some((shown, new)), None) = (changes.next(), changes.next()) else {
        return false;
    };
    let [shown, new] = [shown, new].map(Block::text);
    let [shown, new] = [&shown, &new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let (start, end) = shared_ends(&shown, &new);
    shown.len() == new.len() && start + end + 1 == shown.len()
}

/// Finds the earlier selves of changed blocks among those that left the same gap.
fn pair(olds: Vec<(usize, &Block)>, slots: Vec<(&mut Provenance, &Block)>, is_rewrite: bool) {
    let one_for_one = olds.len() == slots.len();
    let olds: Vec<_> = olds
        .into_iter()
        .map(|(index, old)| (index, old, trigrams(old)))
        .collect();
    let mut next = 0;
    for (at, (source, block)) in slots.into_iter().enumerate() {
        let words = trigrams(block);
        let candidates = olds.iter().enumerate().skip(next).take(LOOKAHEAD);
        let scored = candidates
            .filter(|(_, (_, old, _))| old.kind.is_like(&block.kind))
            .map(|(place, (index, _, old_words))| {
                let shared = words.intersection(old_words).count();
                let percent = 200 * shared / (words.len() + old_words.len()).max(1);
                // In a wholly new text, a paragraph owes nothing to the one it replaces.
                let in_its_place =
                    one_for_one && place == at && !(is_rewrite && block.children.is_empty());
                (percent + if in_its_place { 30 } else { 0 }, place, *index)
            });
        let best = scored.rev().max_by_key(|(score, ..)| *score);
        if let Some((30.., place, index)) = best {
            *source = Provenance::Changed(index);
            next = place + 1;
        }
    }
}

/// The runs of three characters in `block`, which compare texts in any script.
fn trigrams(block: &Block) -> HashSet<[char; 3]> {
    let mut runs = HashSet::new();
    block.walk(&mut |block| {
        let mut run = [' '; 3];
        for c in block.text().chars() {
            run = [run[1], run[2], c];
            runs.insert(run);
        }
    });
    runs
}
