//! `sync`: keeping a list's rows, and bringing them up to date with one small request.
//!
//! The request asks for the most recently changed rows. It is enough when its last row is older than
//! anything the kept rows could have missed. A count that then differs from Plane's means a deletion.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use tokio::time::Instant;

use super::cache::Kept;
use super::gate::Admitted;
use super::pages::{Listing, all_rows, stamp};
use super::read::result_key;
use crate::catalog::Request;
use crate::client::{Paging, set_query};
use crate::clock::Clock;
use crate::failure::{Failure, Fault, Outcome};
use crate::value::{Rows, Value, field};

/// The size of the first page that a refresh tries.
const SMALL_PAGE: usize = 25;

/// After this long the list is read whole again, in case something changed it without a trace.
const LIFETIME: Duration = Duration::from_secs(3600);

pub(super) struct Synced {
    /// The fields that the rows have. `None` is all.
    fields: Option<BTreeSet<String>>,
    /// By id, the latest change first, so that the order is the same however the rows came.
    rows: IndexMap<Value, Value>,
    bytes_per_row: usize,
    read_at: Timestamp,
    /// Every change stamped before this is in the rows.
    horizon: Option<Timestamp>,
    newest: Option<Timestamp>,
}

impl Synced {
    fn merge(&mut self, listing: Listing, name: &str, asked: Instant) {
        self.newest = listing
            .rows
            .iter()
            .filter_map(|row| stamp(row, name))
            .chain(self.newest)
            .max();
        // Without Plane's clock, the newest row still proves how late it was when the read ended.
        let began = listing
            .began
            .or_else(|| self.newest?.checked_sub(asked.elapsed()).ok());
        self.horizon = began.and_then(|began| began.checked_sub(Listing::STAMP_MARGIN).ok());
        let mut moved = false;
        for row in listing.rows {
            if let Some(id) = field(&row, Paging::ID) {
                let old = self.rows.insert(id.clone(), row.clone());
                moved |= old.is_none_or(|old| field(&old, name) != field(&row, name));
            }
        }
        if moved {
            self.rows
                .sort_by_cached_key(|id, row| (Reverse(stamp(row, name)), id.clone()));
        }
    }

    /// Whether a page of the latest changes, which ends at `last`, holds all that the rows lack.
    fn is_covered_by(&self, last: Option<Timestamp>) -> bool {
        last.is_some() && last < self.horizon && last <= self.newest
    }

    fn value(&self, clock: &Clock) -> Rows {
        Rows::new(self.rows.values().cloned().collect())
            .with("more", false)
            .with("age", clock.age(self.read_at).as_secs())
    }
}

fn with_fields(request: &Request, fields: Option<&BTreeSet<String>>) -> Request {
    let mut request = request.clone();
    request.query.retain(|(key, _)| key != Paging::FIELDS);
    if let Some(fields) = fields {
        set_query(
            &mut request,
            Paging::FIELDS,
            Vec::from_iter(fields.iter().map(String::as_str)).join(","),
        );
    }
    request
}

/// The rows of a list as they are now. A failure leaves those known, which may be out of date.
pub(super) async fn sync(call: &Admitted<'_>, name: &str) -> Outcome {
    let (request, cache, clock) = (
        &call.bound.request,
        &call.access.plane.cache,
        &call.access.caller.clock,
    );
    let wanted = request.query.iter().find(|(key, _)| key == Paging::FIELDS);
    let mut fields: Option<BTreeSet<String>> = wanted.map(|(_, names)| {
        names
            .split(',')
            .chain([Paging::ID, name])
            .map(str::to_owned)
            .collect()
    });
    let Some(principal) = &call.access.principal else {
        return all_rows(call, request)
            .await
            .map(|all| Rows::new(all.rows).into());
    };
    let key = format!(
        "{} {} {name} {}",
        principal.id,
        result_key(call, &with_fields(request, None)),
        fields.is_some()
    );
    let entry = cache.entry(&key);
    let mut kept = entry.hold(call).await?;

    if let Kept::Synced(synced) = &mut *kept {
        let enough = fields
            .iter()
            .zip(&synced.fields)
            .all(|(wanted, known)| wanted.is_subset(known));
        if enough && clock.age(synced.read_at) < LIFETIME {
            let before = synced.rows.len();
            match refresh(call, synced, name).await {
                Ok(true) => {
                    if synced.rows.len() != before {
                        cache.weigh(&key, &entry, synced.rows.len() * synced.bytes_per_row);
                    }
                    return Ok(synced.value(clock).into());
                }
                Ok(false) => {}
                // Rows that the user may no longer read are not shown, even as old ones.
                Err(failure)
                    if matches!(
                        failure.kind,
                        Fault::NotAttempted | Fault::RateLimited | Fault::Unavailable
                    ) =>
                {
                    return Err(failure.leaving(synced.value(clock)));
                }
                Err(failure) => return Err(failure),
            }
        }
        // Searches that need different fields share one list.
        fields
            .iter_mut()
            .zip(&synced.fields)
            .for_each(|(wanted, known)| wanted.extend(known.iter().cloned()));
    }

    *kept = Kept::Nothing;
    let (read_at, asked) = (clock.now(), Instant::now());
    let all = all_rows(call, &with_fields(request, fields.as_ref())).await;
    let all =
        all.map_err(
            |failure| match failure.partial.as_ref().and_then(Rows::of).cloned() {
                Some(rows) => failure.leaving(rows.with("age", 0)),
                None => failure,
            },
        )?;
    let (bytes, bytes_per_row) = (all.bytes, all.bytes / all.rows.len().max(1));
    let mut synced = Synced {
        fields,
        rows: IndexMap::new(),
        bytes_per_row,
        read_at,
        horizon: None,
        newest: None,
    };
    synced.merge(all, name, asked);
    let rows = synced.value(clock);
    *kept = Kept::Synced(Box::new(synced));
    cache.weigh(&key, &entry, bytes);
    Ok(rows.into())
}

/// Merges the latest changes. False if only a full read can tell what the list is.
async fn refresh(call: &Admitted<'_>, synced: &mut Synced, name: &str) -> Result<bool, Failure> {
    let mut largest = with_fields(&call.bound.request, synced.fields.as_ref());
    largest.query.retain(|(key, _)| key != Paging::SIZE);
    set_query(&mut largest, Paging::ORDER, format!("-{name}"));
    let mut small = largest.clone();
    set_query(&mut small, Paging::SIZE, SMALL_PAGE);
    for request in [small, largest] {
        let (asked, mut page) = (Instant::now(), Listing::default());
        page.read_page(call, &request).await?;
        let total = page.totals.first().copied();
        if page.following.is_empty() {
            synced.rows.clear();
            synced.read_at = call.access.caller.clock.now();
        } else if !page.is_latest_first(name) {
            break;
        } else if !synced.is_covered_by(page.rows.last().and_then(|row| stamp(row, name))) {
            continue;
        }
        synced.merge(page, name, asked);
        return Ok(total == Some(synced.rows.len()));
    }
    Ok(false)
}
