//! Changing old HTML in place, only where new blocks differ from the ones that were shown.
//!
//! `old` blocks know their nodes. `shown` blocks are the same ones read back from their Markdown,
//! so they equal the `new` blocks that a writer left alone, whatever Markdown could not express.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use dom_query::NodeRef;

use super::block::{Block, Kind, Origin, Span};
use super::build::{self, Builder, filled};
use super::heirs::Heirs;
use super::passage::shared_ends;
use super::reword::reword;
use super::sources::{self, Provenance, sources_around};
use super::{TextError, cell, columns, dom, html, styles};

/// Diffing is quadratic at worst. After this, unchanged blocks are still found, as moved ones.
const DIFF_TIME: Duration = Duration::from_millis(250);

/// How much of the old text a write replaces.
#[derive(PartialEq)]
pub(super) enum Extent {
    /// A passage that comes after these blocks, of which the last may be cut short.
    PassageAfter(Vec<Block>),
    /// Nothing: it adds to the end.
    End,
    Whole,
}

impl Extent {
    /// Where a passage starts in `shown`, then among the children of the block there, and so on down.
    fn starts<'a>(&self, mut shown: &'a [Block]) -> Vec<(&'a [Block], usize)> {
        let Self::PassageAfter(head) = self else {
            return Vec::new();
        };
        let (mut head, mut starts) = (head.as_slice(), Vec::new());
        while !shown.is_empty() {
            let (start, _) = shared_ends(shown, head);
            starts.push((shown, start));
            shown = shown.get(start).map_or(&[], |block| &block.children);
            head = head.get(start).map_or(&[], |cut_short| &cut_short.children);
        }
        starts
    }
}

pub(super) fn merge(
    extent: &Extent,
    root: NodeRef,
    old: &[Block],
    shown: &[Block],
    new: &[Block],
    builder: &Builder,
) -> Result<(), TextError> {
    let heirs = Heirs::find(old, new, builder, Instant::now() + DIFF_TIME);
    let merger = Merger {
        extent,
        starts: extent.starts(shown),
        builder,
        heirs,
        root,
        deadline: Instant::now() + DIFF_TIME,
        splits_cells: Cell::new(false),
    };
    if !merger.children(root, old, shown, new) {
        root.remove_children();
        filled(root, new.iter().flat_map(|block| merger.build(block)));
    }
    if merger.splits_cells.get() {
        return Err(TextError::MergedCells);
    }
    Ok(())
}

struct Merger<'a> {
    extent: &'a Extent,
    starts: Vec<(&'a [Block], usize)>,
    builder: &'a Builder<'a>,
    heirs: Heirs<'a>,
    root: NodeRef<'a>,
    deadline: Instant,
    /// Whether a table with merged cells had to be made anew.
    splits_cells: Cell<bool>,
}

impl<'a> Merger<'a> {
    fn nodes(&self, block: &Block) -> Vec<NodeRef<'a>> {
        block
            .origin
            .nodes()
            .iter()
            .map(|id| self.builder.node(*id))
            .collect()
    }

    /// New elements for a block of the new text.
    fn build(&self, block: &Block) -> Vec<NodeRef<'a>> {
        self.builder.block(&self.heirs.styled(block, self.deadline))
    }

    /// Makes the blocks in `parent` into `new`. Gives false, with nothing changed, if none can be reused.
    fn children(&self, parent: NodeRef, old: &[Block], shown: &[Block], new: &[Block]) -> bool {
        if shown == new && !new.is_empty() {
            return true;
        }
        let first = old
            .iter()
            .find_map(|block| self.nodes(block).first().copied());
        let (Some(first), true) = (first, old.len() == shown.len()) else {
            return false;
        };
        let is_root = parent.id == self.root.id;
        let start = self
            .starts
            .iter()
            .find(|(own, _)| std::ptr::eq(*own, shown));
        let sources = start.and_then(|(_, start)| sources_around(shown, new, *start));
        let may_be_unrelated = is_root && *self.extent == Extent::Whole;
        let sources = sources
            .unwrap_or_else(|| sources::sources(shown, new, may_be_unrelated, self.deadline));
        if sources.iter().all(|source| *source == Provenance::New) {
            return false;
        }
        let mut unused: Vec<_> = old.iter().map(|block| self.nodes(block)).collect();
        let start = self.builder.element("span", &[]);
        first.insert_before(&start);
        let mut last = start;
        let mut loose = Vec::new();
        let tail = sources
            .iter()
            .rposition(|source| *source != Provenance::New)
            .map(|at| at + 1);
        for (at, (source, block)) in sources.into_iter().zip(new).enumerate() {
            let mut take = |index: usize| {
                unused
                    .get_mut(index)
                    .map(std::mem::take)
                    .unwrap_or_default()
            };
            let changed = |index| match (old.get(index), shown.get(index)) {
                (Some(old), Some(shown)) => self.change(old, shown, block),
                _ => false,
            };
            let (nodes, in_place) = match source {
                Provenance::Kept(index) => (take(index), true),
                Provenance::Changed(index) if changed(index) => (take(index), true),
                Provenance::Changed(index) => {
                    last = old
                        .get(index)
                        .and_then(|old| self.nodes(old).pop())
                        .unwrap_or(last);
                    (self.build(block), false)
                }
                Provenance::Moved(index) => (take(index), false),
                Provenance::New => (self.build(block), false),
            };
            if is_root && tail == Some(at) {
                // What is added at the end goes after any wrapper, and before the editor's last, empty line.
                last = parent
                    .children_it(true)
                    .find(|node| !is_spacing(node))
                    .unwrap_or(last);
            }
            for node in &nodes {
                if !in_place {
                    last.insert_after(node);
                }
                last = *node;
            }
            if let (Provenance::Kept(index) | Provenance::Changed(index), true)
            | (Provenance::Moved(index), _) = (source, in_place)
                && old
                    .get(index)
                    .is_some_and(|old| matches!(old.origin, Origin::Loose(_)))
            {
                loose.push(nodes);
            }
        }
        start.remove_from_parent();
        unused
            .iter()
            .flatten()
            .for_each(NodeRef::remove_from_parent);
        self.wrap(loose);
        true
    }

    /// Gives bare text a paragraph where it could run into other bare text, or Plane would add one.
    fn wrap(&self, runs: Vec<Vec<NodeRef<'a>>>) {
        let parent = |run: &[NodeRef]| Some(run.first()?.parent()?.id);
        let mut counts = HashMap::from([(Some(self.root.id), 1)]);
        for run in &runs {
            *counts.entry(parent(run)).or_default() += 1;
        }
        for run in runs {
            if let (Some(first), Some(2..)) = (run.first(), counts.get(&parent(&run))) {
                let paragraph = self.builder.element("p", &[]);
                first.insert_before(&paragraph);
                filled(paragraph, run);
            }
        }
    }

    /// Makes the element of `old` into `new`. Gives false, with nothing changed, if it must be replaced.
    fn change(&self, old: &Block, shown: &Block, new: &Block) -> bool {
        if new.kind == Kind::Paragraph && self.heirs.is_joined(new) {
            return false;
        }
        if reword(&self.nodes(old), old, shown, new).is_some() {
            return true;
        }
        let (Origin::Element(id), true) = (&old.origin, old.kind.is_like(&new.kind)) else {
            return false;
        };
        if old.kind == Kind::Table
            && !cells(old).any(is_covered)
            && let Some((old, shown)) = columns::rearrange(old, shown, new, self.builder)
        {
            return self.change(&old, &shown, new);
        }
        let has_image = |block: &Block| block.spans.iter().any(Span::is_image);
        if old.kind == Kind::Paragraph && has_image(new) && !has_image(old) {
            return false;
        }
        let element = self.builder.node(*id);
        let content = match &new.kind {
            Kind::Paragraph | Kind::Heading(_) => {
                if let Kind::Heading(rank) = new.kind {
                    element.rename(&format!("h{rank}"));
                }
                self.builder.inline(&styles::carry(
                    &old.spans,
                    &shown.spans,
                    &new.spans,
                    self.deadline,
                ))
            }
            Kind::Cell { .. } => {
                let shown: Vec<_> = old.children.iter().map(cell::as_shown).collect();
                let blocks = cell::blocks(&new.spans, &old.children);
                if self.children(element, &old.children, &shown, &blocks) {
                    return true;
                }
                self.builder.content(&Block::parent(Kind::Item, blocks))
            }
            Kind::Table if cells(old).any(is_covered) => {
                let changed = self.change_merged_table(old, shown, new);
                let kept: HashSet<_> = cells(new).map(Block::text).collect();
                let remains = |cell: &Block| !cell.text().is_empty() && kept.contains(&cell.text());
                if !changed && cells(shown).any(remains) {
                    self.splits_cells.set(true);
                }
                return changed;
            }
            _ if shown.children == new.children
                || self.children(element, &old.children, &shown.children, &new.children) =>
            {
                match new.kind {
                    _ if new.kind == shown.kind => {}
                    Kind::Task { done } => build::tick(&element, html::checkbox(&element), done),
                    Kind::Numbers { start } => element.set_attr("start", &start.to_string()),
                    _ => {}
                }
                return true;
            }
            Kind::Quote | Kind::Callout => {
                self.builder.content(&self.heirs.styled(new, self.deadline))
            }
            _ => return false,
        };
        element.remove_children();
        filled(element, content);
        true
    }

    /// Merged cells outlast a change to the text of cells, and whole rows that come or go between them.
    fn change_merged_table(&self, old: &Block, shown: &Block, new: &Block) -> bool {
        let width = |table: &Block| table.children.first().map(|row| row.children.len());
        if width(old) != width(new) {
            return false;
        }
        if old.children.len() == new.children.len() {
            let changes = || {
                let all = cells(old).zip(cells(shown).zip(cells(new)));
                all.filter(|(_, (shown, new))| shown != new)
            };
            return changes().all(|(old, _)| !is_covered(old))
                && changes().all(|(old, (shown, new))| self.change(old, shown, new));
        }
        let (start, end) = shared_ends(&shown.children, &new.children);
        let (removed, added) = (
            start..old.children.len() - end,
            start..new.children.len() - end,
        );
        let reaches_across = |(first, row): (usize, &Block)| {
            row.children
                .iter()
                .flat_map(|cell| self.nodes(cell))
                .any(|cell| {
                    let rows = first + 1..first + html::extent(&cell, "rowspan");
                    rows.contains(&removed.start) || rows.contains(&removed.end)
                })
        };
        if !removed.is_empty() && !added.is_empty()
            || old.children.iter().enumerate().any(reaches_across)
        {
            return false;
        }
        let rows: Vec<_> = old
            .children
            .iter()
            .flat_map(|row| self.nodes(row))
            .collect();
        let added = new.children.get(added).unwrap_or_default().iter();
        let added = added.flat_map(|row| self.build(row));
        match (rows.get(start), rows.last()) {
            (Some(next), _) => added.for_each(|row| next.insert_before(&row)),
            (None, Some(last)) => added.rev().for_each(|row| last.insert_after(&row)),
            (None, None) => {}
        }
        rows.get(removed)
            .unwrap_or_default()
            .iter()
            .for_each(NodeRef::remove_from_parent);
        true
    }
}

fn cells(table: &Block) -> impl Iterator<Item = &Block> {
    table.children.iter().flat_map(|row| &row.children)
}

/// Whether `cell` only holds the place that a merged cell covers.
fn is_covered(cell: &Block) -> bool {
    cell.origin == Origin::None
}

fn is_spacing(node: &NodeRef) -> bool {
    dom::is_space(node) || node.has_name("p") && node.first_child().is_none()
}
