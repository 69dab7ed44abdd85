//! Adding, removing and moving a table's columns, so that each cell keeps its own colour and width.
//!
//! Cells often have the same text, so a column is known by its header first.

use std::mem::take;

use indexmap::IndexMap;

use super::block::{Block, Kind, Origin};
use super::build::{Builder, filled};

/// Matching takes the square of this for each row.
const MOST_COLUMNS: usize = 100;

fn column(table: &Block, place: usize) -> impl Iterator<Item = Option<&Block>> {
    table
        .children
        .iter()
        .map(move |row| row.children.get(place))
}

/// For each column of `new`, its place in `shown`. `None` if the columns are where they were, or that cannot be told.
fn places(shown: &Block, new: &Block) -> Option<Vec<Option<usize>>> {
    let (before, after) = (
        &shown.children.first()?.children,
        &new.children.first()?.children,
    );
    // If rows came, went or moved, their cells cannot be compared, and the first row may be another one.
    let is_new_header = |row: &Block| {
        row.children
            .iter()
            .map(Block::text)
            .eq(after.iter().map(Block::text))
    };
    let rows_changed =
        shown.children.len() != new.children.len() || shown.children.iter().any(is_new_header);
    if rows_changed || before.len().max(after.len()) > MOST_COLUMNS {
        return None;
    }
    let mut unclaimed: IndexMap<&Block, usize> = before.iter().zip(0..).collect();
    // Nothing tells two columns of one header apart.
    if unclaimed.len() < before.len() {
        return None;
    }
    let mut places = Vec::from_iter(after.iter().map(|header| unclaimed.shift_remove(header)));
    let same_cells = |from: usize, to: usize| {
        let cells = column(shown, from).zip(column(new, to)).skip(1);
        cells.filter(|(old, new)| old == new).count()
    };
    if before.len() == after.len() {
        let found = || {
            places
                .iter()
                .zip(0..)
                .filter_map(|(from, to)| Some(((*from)?, to)))
        };
        // Headers may change their texts while the cells below stay.
        let moved: usize = found().map(|(from, to)| same_cells(from, to)).sum();
        let stayed: usize = found().map(|(_, to)| same_cells(to, to)).sum();
        if found().all(|(from, to)| from == to) || moved < stayed {
            return None;
        }
    }
    // A column with a new header is an old one if it has most of its cells.
    for (to, place) in places
        .iter_mut()
        .enumerate()
        .filter(|(_, place)| place.is_none())
    {
        let scored = unclaimed
            .iter()
            .map(|(header, from)| (same_cells(*from, to), *header));
        let best = scored.rev().max_by_key(|(same, _)| *same);
        *place = best
            .filter(|(same, _)| 2 * same >= new.children.len())
            .and_then(|(_, header)| unclaimed.shift_remove(header));
    }
    // Failing that, it is the one whose place it takes.
    for (place, header) in places
        .iter_mut()
        .zip(before)
        .filter(|(place, _)| place.is_none())
    {
        *place = unclaimed.shift_remove(header);
    }
    places.iter().any(Option::is_some).then_some(places)
}

/// Gives the table `old`, which has no merged cells, the columns of `new`. Those that are added are empty.
/// Returns it as it then is, and as it is shown.
pub(super) fn rearrange(
    old: &Block,
    shown: &Block,
    new: &Block,
    builder: &Builder,
) -> Option<(Block, Block)> {
    let places = places(shown, new).filter(|_| old.children.len() == shown.children.len())?;
    let headers = &new.children.first()?.children;
    let (mut old, mut shown) = (old.clone(), shown.clone());
    for (number, (row, shown_row)) in old.children.iter_mut().zip(&mut shown.children).enumerate() {
        let (cells, shown_cells) = (take(&mut row.children), take(&mut shown_row.children));
        let mut nodes = Vec::new();
        for (place, header) in places.iter().zip(headers) {
            let kept = place.and_then(|place| {
                Some((cells.get(place)?.clone(), shown_cells.get(place)?.clone()))
            });
            let (cell, shown_cell) = kept.unwrap_or_else(|| {
                let empty = Block::leaf(Kind::Cell { header: false }, Vec::new());
                let shown_cell = if number == 0 { header.clone() } else { empty };
                // The first row of a table without headers is shown as headers too.
                let neighbour = cells.last().and_then(|cell| cell.origin.nodes().first());
                let header = neighbour.is_some_and(|id| builder.node(*id).has_name("th"));
                let kind = Kind::Cell { header };
                let cell = Block {
                    kind,
                    ..shown_cell.clone()
                };
                let origin = builder
                    .block(&cell)
                    .first()
                    .map(|node| Origin::Element(node.id));
                (cell.at(origin.unwrap_or_default()), shown_cell)
            });
            nodes.extend(cell.origin.nodes().iter().map(|id| builder.node(*id)));
            row.children.push(cell);
            shown_row.children.push(shown_cell);
        }
        for id in row.origin.nodes() {
            builder.node(*id).remove_children();
            filled(builder.node(*id), nodes.clone());
        }
    }
    Some((old, shown))
}
