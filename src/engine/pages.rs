//! Reading a list page by page: no row twice, no endless loop, and no gap without a word.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::stream::{self, StreamExt};
use jiff::Timestamp;
use tokio::time::Instant;

use super::caller::Event;
use super::read::Query;
use super::run::{Outcome, Run};
use crate::catalog::{Api, Request};
use crate::client::{Page, Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::kit::Code;
use crate::template::Scope;
use crate::value::{Rows, Value, field, list};

const MAX_ROWS: usize = 200_000;
const MAX_LIST_MIB: usize = 128;

/// How many pages of one list are read at once.
const CONCURRENCY: usize = 4;

/// The `where`, `until` and `limit` of a step.
pub(super) struct Selection<'a> {
    pub filter: Option<&'a Code>,
    pub until: Option<&'a Code>,
    pub limit: Option<usize>,
    pub scope: &'a Scope,
}

/// A selection under way.
#[derive(Default)]
struct Taken {
    rows: Vec<Value>,
    position: usize,
    finished: bool,
    /// Whether rows were left unseen after the limit was reached.
    more: bool,
}

impl<'a> Selection<'a> {
    pub fn all(scope: &'a Scope) -> Self {
        Self {
            filter: None,
            until: None,
            limit: None,
            scope,
        }
    }

    pub fn stops_early(&self) -> bool {
        self.until.is_some() || self.limit.is_some()
    }

    fn full(&self, taken: &Taken) -> bool {
        self.limit.is_some_and(|limit| taken.rows.len() >= limit)
    }

    fn take(&self, rows: &[Value], taken: &mut Taken) -> Result<(), Failure> {
        for row in rows {
            taken.position += 1;
            let holds = |test: Option<&Code>| {
                let scope = || {
                    self.scope
                        .with([("row", row.clone()), ("position", taken.position.into())])
                };
                test.map(|test| test.run(&scope()).map(|value| value.is_true()))
                    .transpose()
            };
            let (kept, last) = (
                holds(self.filter)?.unwrap_or(true),
                holds(self.until)?.unwrap_or(false),
            );
            taken.more = kept && self.full(taken);
            taken.finished = taken.more || last;
            if kept && !taken.more {
                taken.rows.push(row.clone());
            }
            if taken.finished {
                break;
            }
        }
        Ok(())
    }

    /// The selection from a whole list.
    pub fn apply(&self, rows: &Value) -> Outcome {
        if self.filter.is_none() && !self.stops_early() {
            return Ok(rows.clone());
        }
        let mut taken = Taken::default();
        self.take(list(rows), &mut taken)?;
        Ok(Rows::of(rows)
            .cloned()
            .unwrap_or_default()
            .replaced(taken.rows)
            .with("more", taken.more)
            .into())
    }
}

/// The pages of a list so far.
#[derive(Default)]
pub(super) struct Listing {
    pub rows: Vec<Value>,
    pub bytes: usize,
    /// The totals that the pages gave.
    pub totals: Vec<usize>,
    /// A time on Plane's clock before the first page was asked for.
    pub began: Option<Timestamp>,
    /// The pages that follow the last one read.
    pub following: Vec<Request>,
    ids: HashSet<Value>,
    asked: HashSet<Vec<(String, String)>>,
    count: usize,
}

/// One page, the size of its reply, and a time on Plane's clock before it was asked for.
type Fetched = (Page, usize, Option<Timestamp>);

impl Listing {
    fn add(
        &mut self,
        query: &Query<'_>,
        request: &Request,
        (page, bytes, began): Fetched,
    ) -> Result<(), Failure> {
        let (rows, before) = (list(&page.rows), self.count);
        for row in rows {
            if field(row, Paging::ID).is_none_or(|id| self.ids.insert(id.clone())) {
                self.count += 1;
                self.rows.extend(
                    query
                        .allowed
                        .map_or_else(|| Some(row.clone()), |allowed| allowed.row(row)),
                );
            }
        }
        self.asked.insert(request.query.clone());
        self.bytes += bytes;
        self.began = self.began.or(began);
        self.totals.extend(page.total);
        self.following = page.following;
        let circles = self
            .following
            .first()
            .is_some_and(|next| self.count == before || self.asked.contains(&next.query));
        if circles {
            return Err(
                Fault::Incomplete.saying("Plane repeated a page instead of sending the next one.")
            );
        }
        if self.count > MAX_ROWS || self.bytes > MAX_LIST_MIB << 20 {
            return Err(Fault::Incomplete.saying(format!(
                "The list is over the limit of {MAX_ROWS} rows or {MAX_LIST_MIB} MiB."
            )));
        }
        Ok(())
    }

    /// Whether no row can have slipped between two pages. Pages by offset give a total; v2's true cursors need none.
    fn is_whole(&self) -> bool {
        self.asked.len() == 1
            || self
                .totals
                .iter()
                .all(|total| *total <= self.count && Some(total) == self.totals.first())
    }
}

impl Run<'_> {
    async fn fetch_page(&self, query: &Query<'_>, request: &Request) -> Result<Fetched, Failure> {
        let asked = Instant::now();
        let response = self
            .session
            .send(request, self.patience(query.frame))
            .await?;
        let began = response.date.and_then(|date| {
            date.checked_sub(asked.elapsed() + Duration::from_secs(1))
                .ok()
        });
        Ok((Page::read(request, &response.value)?, response.bytes, began))
    }

    /// Reads one more page into `listing`.
    pub(super) async fn read_page(
        &self,
        query: &Query<'_>,
        request: &Request,
        listing: &mut Listing,
    ) -> Result<(), Failure> {
        listing.add(query, request, self.fetch_page(query, request).await?)
    }

    async fn read_pages(
        &self,
        query: &Query<'_>,
        request: &Request,
        listing: &mut Listing,
    ) -> Result<(), Failure> {
        self.read_page(query, request, listing).await?;
        while !listing.following.is_empty() {
            let requests = std::mem::take(&mut listing.following);
            let pages = requests.iter().map(|request| {
                async move { (request, self.fetch_page(query, request).await) }.boxed()
            });
            let mut pages = stream::iter(pages.collect::<Vec<_>>()).buffered(CONCURRENCY);
            while let Some((request, page)) = pages.next().await {
                listing.add(query, request, page?)?;
                self.tell(|| Event::Progress(format!("Read {} rows", listing.count)));
            }
        }
        Ok(())
    }

    /// Every row of a list. A failure leaves the rows that were read.
    pub(super) async fn all_rows(
        &self,
        query: &Query<'_>,
        request: &Request,
    ) -> Result<Listing, Failure> {
        let mut tries = 0;
        loop {
            let mut listing = Listing::default();
            tries += 1;
            let failure = match self.read_pages(query, request, &mut listing).await {
                Ok(()) if listing.is_whole() => return Ok(listing),
                Ok(()) if tries == 1 => continue,
                Ok(()) => Fault::Incomplete.saying(
                    "The list kept changing while it was read, so rows may be missing. Try again.",
                ),
                Err(failure) => failure,
            };
            return Err(if listing.rows.is_empty() {
                failure
            } else {
                failure.leaving(Rows::new(listing.rows))
            });
        }
    }

    /// The rows that a selection takes, reading no further than it needs.
    pub(super) async fn some_rows(
        &self,
        query: &Query<'_>,
        selection: &Selection<'_>,
    ) -> Result<Rows, Failure> {
        let mut request = query.bound.request.clone();
        let sized = request.query.iter().any(|(key, _)| key == Paging::SIZE);
        let plain = query.method.api == Api::V1
            && selection.filter.is_none()
            && query.allowed.is_none()
            && !sized;
        if let Some(limit) = selection
            .limit
            .filter(|limit| plain && (1..=Paging::SAFE_SIZE).contains(limit))
        {
            set_query(&mut request, Paging::SIZE, limit);
        }
        let (mut listing, mut taken) = (Listing::default(), Taken::default());
        loop {
            let read = self.read_page(query, &request, &mut listing).await;
            selection.take(&std::mem::take(&mut listing.rows), &mut taken)?;
            let shrank = (!listing.totals.is_sorted()).then(|| {
                Fault::Incomplete.saying("Rows were removed while the list was read, so others may be missing. Try again.")
            });
            if let Some(failure) = read.err().or(shrank) {
                return Err(failure.leaving(Rows::new(taken.rows)));
            }
            match listing.following.first().filter(|_| !taken.finished) {
                Some(next) if !selection.full(&taken) => request = next.clone(),
                next => return Ok(Rows::new(taken.rows).with("more", taken.more || next.is_some())),
            }
        }
    }
}
