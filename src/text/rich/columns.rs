//! Adding, removing and moving a table's columns, so that each cell keeps its own colour and width.
//!
//! Cells often have the same text, so a column is known by its header.

use std::collections::HashMap;
use std::mem::take;

use super::block::{Block, Kind, Origin};
use super::build::{Builder, filled};

/// For each column of `new`, its place in `shown`. `None` unless columns only came, went or moved.
fn places(shown: &Block, new: &Block) -> Option<Vec<Option<usize>>> {
    let (before, after) = (
        &shown.children.first()?.children,
        &new.children.first()?.children,
    );
    let mut by_header: HashMap<&Block, usize> = before.iter().zip(0..).collect();
    // Nothing tells two columns of one header apart.
    if before == after || by_header.len() < before.len() {
        return None;
    }
    let places = Vec::from_iter(after.iter().map(|header| by_header.remove(header)));
    (places.iter().flatten().count() == before.len().min(after.len())).then_some(places)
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
                let added = if number == 0 { header.clone() } else { empty };
                let origin = builder
                    .block(&added)
                    .first()
                    .map(|node| Origin::Element(node.id));
                (added.clone().at(origin.unwrap_or_default()), added)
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
