//! Reading a list page by page: no row twice, no endless loop, and no gap without a word.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::stream::{self, StreamExt};
use jiff::Timestamp;
use tokio::time::Instant;

use super::gate::Admitted;
use crate::catalog::{Api, Request};
use crate::client::{Page, Paging, set_query};
use crate::event::Event;
use crate::failure::{Failure, Fault, Outcome, Remedy};
use crate::value::{Rows, Value, field, list};

pub(super) const MAX_ROWS: usize = 200_000;
const MAX_LIST_MIB: usize = 128;

/// How many pages of one list are read at once.
pub(super) const CONCURRENCY: usize = 4;

/// The page sizes to try, in turn, when a page is too large to read.
pub(super) const SMALLER_PAGES: [usize; 2] = [100, 10];

/// Which rows of a list are wanted. By default, all.
#[derive(Default)]
pub struct Selection<'a> {
    /// Whether to keep a row.
    pub keep: Option<RowTest<'a>>,
    /// Whether a row is the last to read.
    pub until: Option<RowTest<'a>>,
    /// The most rows to keep.
    pub limit: Option<usize>,
}

/// A question about a row and its position, which counts from 1.
pub type RowTest<'a> = Box<dyn Fn(&Value, usize) -> Result<bool, Failure> + Send + Sync + 'a>;

/// A selection under way.
#[derive(Default)]
struct Taken {
    rows: Vec<Value>,
    position: usize,
    finished: bool,
    /// Whether a wanted row came after the limit was reached.
    more: bool,
}

impl Selection<'_> {
    pub(super) fn stops_early(&self) -> bool {
        self.until.is_some() || self.limit.is_some()
    }

    fn is_full(&self, taken: &Taken) -> bool {
        self.limit.is_some_and(|limit| taken.rows.len() >= limit)
    }

    fn take(&self, rows: &[Value], taken: &mut Taken) -> Result<(), Failure> {
        for row in rows {
            taken.position += 1;
            let wanted = self
                .keep
                .as_ref()
                .map_or(Ok(true), |test| test(row, taken.position))?;
            let last = self
                .until
                .as_ref()
                .map_or(Ok(false), |test| test(row, taken.position))?;
            taken.more = wanted && self.is_full(taken);
            taken.finished = taken.more || last;
            if wanted && !taken.more {
                taken.rows.push(row.clone());
            }
            if taken.finished {
                break;
            }
        }
        Ok(())
    }

    /// The selection from a whole list.
    pub(super) fn apply(&self, rows: &Value) -> Outcome {
        if self.keep.is_none() && !self.stops_early() {
            return Ok(rows.clone());
        }
        let mut taken = Taken::default();
        self.take(list(rows), &mut taken)?;
        let all = Rows::of(rows).cloned().unwrap_or_default();
        Ok(all.replaced(taken.rows).with("more", taken.more).into())
    }
}

pub(super) fn repeated_page() -> Failure {
    Fault::Incomplete.saying("Plane repeated a page instead of sending the next one.")
}

/// The time in one field of a row.
pub(super) fn stamp(row: &Value, name: &str) -> Option<Timestamp> {
    field(row, name)?.as_str()?.parse().ok()
}

/// The pages of a list so far.
#[derive(Default)]
pub(super) struct Listing {
    pub rows: Vec<Value>,
    bytes: usize,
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

/// One page, the size of its answer, and a time on Plane's clock before it was asked for.
type Fetched = (Page, usize, Option<Timestamp>);

async fn fetch_page(call: &Admitted<'_>, request: &Request) -> Result<Fetched, Failure> {
    let asked = Instant::now();
    let response = call.send(request).await?;
    let began = response.date.and_then(|date| {
        date.checked_sub(asked.elapsed() + Duration::from_secs(1))
            .ok()
    });
    Ok((Page::read(request, &response.value)?, response.bytes, began))
}

impl Listing {
    /// A row is stamped before it is committed, and servers' clocks differ, by at most this much.
    pub const STAMP_MARGIN: Duration = Duration::from_secs(5);

    /// Reads one more page.
    pub async fn read_page(
        &mut self,
        call: &Admitted<'_>,
        request: &Request,
    ) -> Result<(), Failure> {
        self.add(call, request, fetch_page(call, request).await?)
    }

    /// Reads the first page, in a smaller size if its rows are too large for one answer.
    async fn read_first_page(
        &mut self,
        call: &Admitted<'_>,
        request: &Request,
        sizes: &mut impl Iterator<Item = usize>,
    ) -> Result<(), Failure> {
        let mut request = request.clone();
        loop {
            match self.read_page(call, &request).await {
                Err(failure) if shrink(&mut request, &failure, sizes) => {}
                done => return done,
            }
        }
    }

    /// A time before which every change, by its stamp in the field `name`, was in the list when it was read.
    pub fn horizon(&self, name: &str) -> Option<Timestamp> {
        // Without Plane's clock, the newest row still shows how late it was, give or take a slow answer.
        let newest = || {
            self.rows
                .iter()
                .filter_map(|row| stamp(row, name))
                .max()?
                .checked_sub(Duration::from_secs(30))
                .ok()
        };
        self.began
            .or_else(newest)?
            .checked_sub(Self::STAMP_MARGIN)
            .ok()
    }

    /// Whether the rows come latest first. Plane ignores an order that it does not know.
    pub fn is_latest_first(&self, name: &str) -> bool {
        self.rows
            .iter()
            .rev()
            .map(|row| stamp(row, name))
            .is_sorted()
    }

    async fn read_all(&mut self, call: &Admitted<'_>, first: &Request) -> Result<(), Failure> {
        self.read_page(call, first).await?;
        while !self.following.is_empty() {
            let requests = std::mem::take(&mut self.following);
            let pages = requests
                .iter()
                .map(|request| async move { (request, fetch_page(call, request).await) }.boxed());
            let mut pages = stream::iter(pages.collect::<Vec<_>>()).buffered(CONCURRENCY);
            for _ in &requests {
                self.report_progress(call);
                if let Some((request, page)) = pages.next().await {
                    self.add(call, request, page?)?;
                }
            }
        }
        Ok(())
    }

    /// Call this before waiting for a page. Pages that are asked for together arrive together, and often end the call.
    fn report_progress(&self, call: &Admitted<'_>) {
        let news = || Event::Progress(format!("Read {} rows", self.count));
        call.access.session.report(news);
    }

    fn add(
        &mut self,
        call: &Admitted<'_>,
        request: &Request,
        (page, bytes, began): Fetched,
    ) -> Result<(), Failure> {
        let before = self.count;
        for row in list(&page.rows) {
            if field(row, Paging::ID).is_none_or(|id| self.ids.insert(id.clone())) {
                self.count += 1;
                self.rows.extend(
                    call.visible
                        .as_ref()
                        .map_or_else(|| Some(row.clone()), |visible| visible.row(row)),
                );
            }
        }
        self.asked.insert(request.query.clone());
        self.bytes += bytes;
        self.began = self.began.or(began);
        self.totals.extend(page.total);
        self.following = page.following;
        let repeats = |next: &Request| self.count == before || self.asked.contains(&next.query);
        if self.following.first().is_some_and(repeats) {
            return Err(repeated_page());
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

/// Makes `request` ask for a smaller page, if `failure` says that its page was too large and a size is left.
fn shrink(
    request: &mut Request,
    failure: &Failure,
    sizes: &mut impl Iterator<Item = usize>,
) -> bool {
    let size = (failure.remedy == Some(Remedy::AskForLess)).then(|| sizes.next());
    size.flatten()
        .map(|size| set_query(request, Paging::SIZE, size))
        .is_some()
}

/// Every row of a list. A failure leaves the rows that were read.
pub(super) async fn all_rows(call: &Admitted<'_>, request: &Request) -> Result<Listing, Failure> {
    let (mut request, mut sizes, mut may_repeat) =
        (request.clone(), SMALLER_PAGES.into_iter(), true);
    loop {
        let mut listing = Listing::default();
        let failure = match listing.read_all(call, &request).await {
            Ok(()) if listing.is_whole() => return Ok(listing),
            Ok(()) if std::mem::take(&mut may_repeat) => continue,
            Ok(()) => Fault::Incomplete.saying(
                "The list kept changing while it was read, so rows may be missing. Try again.",
            ),
            Err(failure) if shrink(&mut request, &failure, &mut sizes) => continue,
            Err(failure) => failure,
        };
        return Err(match listing.rows.is_empty() {
            true => failure,
            false => failure.leaving(Rows::new(listing.rows)),
        });
    }
}

/// The rows that a selection takes, reading no further than it needs.
pub(super) async fn some_rows(
    call: &Admitted<'_>,
    selection: &Selection<'_>,
) -> Result<Rows, Failure> {
    let mut request = call.bound.request.clone();
    let takes_first_rows = selection.keep.is_none() && call.visible.is_none();
    let may_set_size =
        call.method.api == Api::V1 && takes_first_rows && request.parameter(Paging::SIZE).is_none();
    if let Some(limit) = selection
        .limit
        .filter(|limit| may_set_size && (1..=Paging::SAFE_SIZE).contains(limit))
    {
        set_query(&mut request, Paging::SIZE, limit);
    }
    let (mut listing, mut taken) = (Listing::default(), Taken::default());
    let mut read = listing
        .read_first_page(call, &request, &mut SMALLER_PAGES.into_iter())
        .await;
    loop {
        selection.take(&std::mem::take(&mut listing.rows), &mut taken)?;
        let shrank = (!listing.totals.is_sorted()).then(|| {
            Fault::Incomplete.saying(
                "Rows were removed while the list was read, so others may be missing. Try again.",
            )
        });
        if let Some(failure) = read.err().or(shrank) {
            return Err(failure.leaving(Rows::new(taken.rows)));
        }
        match listing
            .following
            .first()
            .filter(|_| !taken.finished)
            .cloned()
        {
            Some(next) if !selection.is_full(&taken) => {
                listing.report_progress(call);
                read = listing.read_page(call, &next).await;
            }
            next => return Ok(Rows::new(taken.rows).with("more", taken.more || next.is_some())),
        }
    }
}
