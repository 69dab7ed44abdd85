//! Orders that only some versions of Plane know. The others silently sort by another field.
//!
//! A page that looks sorted may be so by chance, so such a list is read whole and sorted here.

use std::cmp::Ordering;

use super::gate::Admitted;
use crate::catalog::{Api, Reading, unsure_order};
use crate::client::Paging;
use crate::text::fold;
use crate::value::{Value, field};

/// The field that the call wants its rows sorted by, and whether descending, if Plane may ignore that.
pub(super) fn unsure(call: &Admitted<'_>) -> Option<(&'static str, bool)> {
    let is_v1_list = call.method.api == Api::V1 && call.bound.reading == Reading::Rows;
    let order = call
        .bound
        .request
        .parameter(Paging::ORDER)
        .filter(|_| is_v1_list)?;
    Some((
        unsure_order(order.trim_start_matches('-'))?,
        order.starts_with('-'),
    ))
}

/// Makes the call ask for the field that its rows are to be sorted by.
pub(super) fn ask_for_field(call: &mut Admitted<'_>) {
    if let Some((name, _)) = unsure(call) {
        Paging::ask_for(&mut call.bound.request, name);
    }
}

/// Sorts the rows if Plane may not have. As in Plane, null comes after every value.
pub(super) fn sort(call: &Admitted<'_>, rows: &mut [Value]) {
    let Some((name, descending)) = unsure(call) else {
        return;
    };
    let key = |row: &Value| {
        let value = field(row, name).map(|value| field(value, Paging::ID).unwrap_or(value));
        let value = value.filter(|value| value.is_true() || value.is_number());
        (
            value.is_none(),
            value.map(|value| {
                value
                    .as_str()
                    .map_or_else(|| value.clone(), |text| fold(text).into())
            }),
        )
    };
    let direction = if descending {
        Ordering::reverse
    } else {
        std::convert::identity
    };
    rows.sort_by(|one, other| direction(key(one).cmp(&key(other))));
}
