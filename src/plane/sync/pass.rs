//! Reading a kept list whole, in as many calls as that takes.

use std::collections::BTreeSet;

use futures_util::FutureExt;
use futures_util::stream::{self, StreamExt};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Refresh;
use crate::catalog::Request;
use crate::client::{Paging, REQUEST_TIMEOUT};
use crate::event::Event;
use crate::failure::{Failure, Fault, Remedy};
use crate::mirror::Removal;
use crate::plane::gate::Admitted;
pub(super) use crate::plane::pages::CONCURRENCY;
use crate::plane::pages::{Listing, MAX_ROWS, SMALLER_PAGES, repeated_page, stamp};
use crate::plane::tables::fields_for;
use crate::value::{Value, field};

/// A pass under way.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pass {
    /// The further fields that it reads.
    pub fields: BTreeSet<String>,
    /// The query of the next page. `None` before the first.
    next: Option<Vec<(String, String)>>,
    began: Option<Timestamp>,
    /// Every change stamped before this is in the pages.
    horizon: Option<Timestamp>,
    /// The length of the list, as the first page gave it.
    total: Option<usize>,
    /// Whether the list changed between two pages. Pages are by offset, so a row may have slipped through.
    shifted: bool,
    rows: usize,
    /// Whether it asks for small pages, because Plane took too long over a usual one.
    pub slow: bool,
}

/// One page of a list.
pub(super) async fn page(call: &Admitted<'_>, request: &Request) -> Result<Listing, Failure> {
    let mut page = Listing::default();
    page.read_page(call, request).await?;
    Ok(page)
}

impl Refresh<'_> {
    /// Reads at most so many more pages. True if the list is up to date then, and no probe is needed.
    pub(super) async fn read_pages(&mut self, most: usize) -> Result<bool, Failure> {
        loop {
            let suits = |pass: &Pass| self.wanted.fields.is_subset(&pass.fields);
            if !self.progress.pass.as_ref().is_some_and(suits) {
                self.begin_pass();
            }
            let outcome = self.resume_pass(most).await;
            // The next call would fare no better with pages of this size.
            if !self.progress.is_slow()
                && outcome
                    .as_ref()
                    .is_err_and(|failure| self.is_timeout(failure))
            {
                self.begin_pass().slow = true;
                self.save(&[], Removal::Nothing).await?;
                continue;
            }
            let too_large = outcome
                .as_ref()
                .is_err_and(|failure| failure.remedy == Some(Remedy::AskForLess));
            let is_smaller = |size: &usize| self.progress.page_size.is_none_or(|now| *size < now);
            let Some(size) = SMALLER_PAGES
                .into_iter()
                .find(is_smaller)
                .filter(|_| too_large)
            else {
                return outcome;
            };
            self.progress.page_size = Some(size);
            self.begin_pass();
        }
    }

    /// Whether Plane took too long over a page. It does not count if the call merely ran out of time.
    fn is_timeout(&self, failure: &Failure) -> bool {
        let waited = self.call.access.caller.clock.age(self.last_page_at);
        failure.kind == Fault::Unavailable
            && (waited >= REQUEST_TIMEOUT || failure.status == Some(504))
    }

    fn begin_pass(&mut self) -> &mut Pass {
        let mut fields = self.progress.pass.take().unwrap_or_default().fields;
        fields.extend(self.progress.fields.union(&self.wanted.fields).cloned());
        // Reading a list again for one more field is slow, so it is done once for all of them.
        if self.list.checked_at.is_some() && fields != self.progress.fields {
            fields.extend(fields_for(
                &self.wanted.table,
                &self.wanted.parent,
                |column| column.lazy,
            ));
        }
        self.progress.round += 1;
        self.progress.pass.insert(Pass {
            fields,
            began: Some(self.call.access.caller.clock.now()),
            ..Pass::default()
        })
    }

    async fn resume_pass(&mut self, mut most: usize) -> Result<bool, Failure> {
        let mut first = self.request();
        let resumed = self
            .progress
            .pass
            .as_ref()
            .and_then(|pass| pass.next.clone());
        let in_one_go = resumed.is_none();
        first.query = resumed.unwrap_or(first.query);
        let (call, mut requests, mut first_id) = (self.call, vec![first], None::<Value>);
        while !requests.is_empty() {
            requests.truncate(most);
            if requests.is_empty() {
                return Ok(false);
            }
            most -= requests.len();
            let read = |request: Request| async move { page(call, &request).await }.boxed();
            let mut pages = stream::iter(std::mem::take(&mut requests))
                .map(read)
                .buffered(CONCURRENCY);
            while let Some(page) = pages.next().await {
                let page = page?;
                let id = page
                    .rows
                    .first()
                    .and_then(|row| field(row, Paging::ID))
                    .cloned();
                if id.is_some() && std::mem::replace(&mut first_id, id.clone()) == id {
                    self.progress.pass = None;
                    return Err(repeated_page());
                }
                self.add_page(&page).await?;
                requests = page.following;
                if requests.is_empty() {
                    break;
                }
            }
        }
        self.end_pass(in_one_go).await
    }

    async fn add_page(&mut self, page: &Listing) -> Result<(), Failure> {
        self.last_page_at = self.call.access.caller.clock.now();
        let pass = self.progress.pass.get_or_insert_default();
        let total = page.totals.first().copied();
        if pass.next.is_none() {
            (pass.total, pass.horizon) = (total, page.horizon(&self.wanted.how.stamp));
        } else {
            let is_new = |row| stamp(row, &self.wanted.how.stamp) >= pass.horizon;
            pass.shifted |= total != pass.total || page.rows.iter().any(is_new);
        }
        pass.rows += page.rows.len();
        if pass.rows.max(total.unwrap_or(0)) > MAX_ROWS {
            return Err(
                Fault::Incomplete.saying(format!("The list is over the limit of {MAX_ROWS} rows."))
            );
        }
        if let Some(next) = page.following.first() {
            pass.next = Some(next.query.clone());
            let of = total.map_or(String::new(), |total| format!(" of {total}"));
            self.call
                .access
                .session
                .report(|| Event::Progress(format!("Read {}{of} rows", pass.rows)));
        }
        self.save(&page.rows, Removal::Nothing).await
    }

    async fn end_pass(&mut self, in_one_go: bool) -> Result<bool, Failure> {
        let (pass, progress) = (
            self.progress.pass.take().unwrap_or_default(),
            &mut self.progress,
        );
        (progress.fields, progress.read_at) = (pass.fields, pass.began);
        progress.horizon = progress.horizon.max(pass.horizon);
        progress.doubted = pass.shifted || !in_one_go;
        self.list.checked_at = self.list.checked_at.max(pass.began);
        self.save(&[], Removal::EarlierRounds).await?;
        if pass.next.is_some() {
            self.visit.with(|database| database.tidy()).await?;
            self.progress.doubted |= pass.total.is_some_and(|total| total != self.list.rows);
        }
        // With no list of ids to settle a doubt, a pass that has as many rows as each page promised must do.
        if self.ids().is_none()
            && in_one_go
            && pass.total == Some(self.list.rows)
            && pass.rows == self.list.rows
        {
            self.progress.doubted = false;
        }
        Ok(!self.progress.doubted)
    }
}
