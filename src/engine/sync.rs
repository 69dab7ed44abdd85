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

use super::pages::Listing;
use super::read::Query;
use super::run::{Outcome, Run};
use super::store::Kept;
use crate::catalog::Request;
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::value::{Rows, Value, field};

/// The size of the first page that a refresh tries.
const SMALL_PAGE: usize = 25;

/// A row is stamped before it is committed, and servers' clocks differ.
const MARGIN: Duration = Duration::from_secs(5);

/// After this long the list is read whole again, in case something changed it without a trace.
const LIFETIME: Duration = Duration::from_secs(3600);

pub(super) struct Synced {
    /// The fields that the rows have. `None` is all.
    fields: Option<BTreeSet<String>>,
    /// By id, the latest change first, so that the order is the same however the rows came.
    rows: IndexMap<Value, Value>,
    bytes_per_row: usize,
    read_at: Instant,
    /// Every change stamped before this is in the rows.
    horizon: Option<Timestamp>,
    newest: Option<Timestamp>,
}

fn stamp(row: &Value, name: &str) -> Option<Timestamp> {
    field(row, name)?.as_str()?.parse().ok()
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
        self.horizon = began.and_then(|began| began.checked_sub(MARGIN).ok());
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

    fn value(&self) -> Rows {
        Rows::new(self.rows.values().cloned().collect())
            .with("more", false)
            .with("age", self.read_at.elapsed().as_secs())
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

impl Run<'_> {
    /// The rows of a list as they are now. A failure leaves those known, which may be out of date.
    pub(super) async fn sync(&self, query: &Query<'_>, name: &str) -> Outcome {
        let request = &query.bound.request;
        let wanted = request.query.iter().find(|(key, _)| key == Paging::FIELDS);
        let mut fields: Option<BTreeSet<String>> = wanted.map(|(_, names)| {
            names
                .split(',')
                .chain([Paging::ID, name])
                .map(str::to_owned)
                .collect()
        });
        let Some(tenant) = &self.tenant else {
            return self
                .all_rows(query, request)
                .await
                .map(|all| Rows::new(all.rows).into());
        };
        let key = format!(
            "{} {name} {}",
            query.key(&with_fields(request, None)),
            fields.is_some()
        );
        let entry = self.engine.store.entry(tenant, &key);
        let mut kept = self.hold(&entry, query.frame).await?;

        if let Kept::Synced(synced) = &mut *kept {
            let enough = fields
                .iter()
                .zip(&synced.fields)
                .all(|(wanted, known)| wanted.is_subset(known));
            if enough && synced.read_at.elapsed() < LIFETIME {
                let before = synced.rows.len();
                match self.refresh(query, synced, name).await {
                    Ok(true) => {
                        if synced.rows.len() != before {
                            self.engine.store.weigh(
                                tenant,
                                &key,
                                &entry,
                                synced.rows.len() * synced.bytes_per_row,
                            );
                        }
                        return Ok(synced.value().into());
                    }
                    Ok(false) => {}
                    // Rows that the user may no longer read are not shown, even as old ones.
                    Err(failure)
                        if matches!(
                            failure.kind,
                            Fault::NotAttempted | Fault::RateLimited | Fault::Unavailable
                        ) =>
                    {
                        return Err(failure.leaving(synced.value()));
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
        let read_at = Instant::now();
        let all = self
            .all_rows(query, &with_fields(request, fields.as_ref()))
            .await;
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
        synced.merge(all, name, read_at);
        let rows = synced.value();
        *kept = Kept::Synced(Box::new(synced));
        self.engine.store.weigh(tenant, &key, &entry, bytes);
        Ok(rows.into())
    }

    /// Merges the latest changes. False if only a full read can tell what the list is.
    async fn refresh(
        &self,
        query: &Query<'_>,
        synced: &mut Synced,
        name: &str,
    ) -> Result<bool, Failure> {
        let mut largest = with_fields(&query.bound.request, synced.fields.as_ref());
        largest.query.retain(|(key, _)| key != Paging::SIZE);
        set_query(&mut largest, Paging::ORDER, format!("-{name}"));
        let mut small = largest.clone();
        set_query(&mut small, Paging::SIZE, SMALL_PAGE);
        for request in [small, largest] {
            let (asked, mut page) = (Instant::now(), Listing::default());
            self.read_page(query, &request, &mut page).await?;
            // Plane ignores an order that it does not know, and then the page proves nothing.
            let ordered = page
                .rows
                .iter()
                .rev()
                .map(|row| stamp(row, name))
                .is_sorted();
            let total = page.totals.first().copied();
            if page.following.is_empty() {
                synced.rows.clear();
                synced.read_at = asked;
            } else if !ordered {
                break;
            } else if !synced.is_covered_by(page.rows.last().and_then(|row| stamp(row, name))) {
                continue;
            }
            synced.merge(page, name, asked);
            return Ok(total == Some(synced.rows.len()));
        }
        Ok(false)
    }
}
