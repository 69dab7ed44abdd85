//! Finding out what changed in a kept list, and what is gone from it.

use std::collections::HashSet;

use futures_util::future::try_join_all;

use super::Refresh;
use super::pass::page;
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::mirror::Removal;
use crate::plane::gate::{self, Permit};
use crate::plane::pages::stamp;
use crate::plane::tables::{arguments, rows_in};
use crate::value::{Value, field};

/// The page sizes to try before the largest.
const SMALL_PAGES: [usize; 2] = [25, Paging::SAFE_SIZE];

/// The most rows that are read one by one.
const MAX_SINGLE_ROWS: usize = 10;

impl Refresh<'_> {
    /// Merges the latest changes. False if only a pass can tell what the list is.
    pub(super) async fn probe(&mut self) -> Result<bool, Failure> {
        let Some(total) = self.merge_changes().await? else {
            return Ok(false);
        };
        self.progress.doubted |= total != self.list.rows;
        if self.progress.doubted {
            self.save(&[], Removal::Nothing).await?;
            self.progress.doubted = !self.compare_ids(total).await?;
        }
        Ok(!self.progress.doubted)
    }

    /// Gives the length of the list, if all changes could be told.
    async fn merge_changes(&mut self) -> Result<Option<usize>, Failure> {
        let (name, mut request) = (&self.wanted.how.stamp, self.request());
        let (horizon, newest) = (self.progress.horizon, self.progress.newest);
        set_query(&mut request, Paging::ORDER, format!("-{name}"));
        let largest = self.progress.page_size.unwrap_or(usize::MAX);
        let small = SMALL_PAGES
            .into_iter()
            .filter(|size| *size < largest)
            .map(|size| {
                let mut small = request.clone();
                set_query(&mut small, Paging::SIZE, size);
                small
            });
        for request in Vec::from_iter(small).into_iter().chain([request.clone()]) {
            let began = self.call.access.caller.clock.now();
            let mut page = page(self.call, &request).await?;
            let last = page.rows.last().and_then(|row| stamp(row, name));
            let reaches_back = last.is_some() && last < horizon && last <= newest;
            if page.following.is_empty() {
                let progress = &mut self.progress;
                progress
                    .fields
                    .extend(progress.pass.take().unwrap_or_default().fields);
                (progress.horizon, progress.read_at, progress.doubted) =
                    (page.horizon(name), Some(began), false);
                self.save(&page.rows, Removal::All).await?;
                return Ok(Some(self.list.rows));
            } else if !page.is_latest_first(name) {
                break;
            } else if reaches_back {
                self.progress.horizon = page.horizon(name);
                // Usually none is left, and then nothing is written.
                page.rows
                    .retain(|row| stamp(row, name) >= horizon || stamp(row, name) > newest);
                if !page.rows.is_empty() {
                    self.save(&page.rows, Removal::Nothing).await?;
                }
                return Ok(page.totals.first().copied());
            }
        }
        Ok(None)
    }

    /// Drops the rows that Plane no longer lists, and reads those that were missed. False if it cannot.
    async fn compare_ids(&mut self, total: usize) -> Result<bool, Failure> {
        let Some(mut live) = self.live_ids().await?.filter(|live| live.len() == total) else {
            return Ok(false);
        };
        let (table, list) = (self.wanted.table.clone(), self.list.id);
        let mut gone = self
            .visit
            .with(move |database| database.ids(&table, list))
            .await?;
        gone.retain(|id| !live.remove(id));
        if live.len() > MAX_SINGLE_ROWS {
            return Ok(false);
        }
        let (call, list_request) = (self.call, &self.request());
        let missed = live.iter().map(|id| async move {
            let mut request = list_request.clone();
            request.path = format!("{}{id}/", request.path);
            request
                .query
                .retain(|(name, _)| name != Paging::ORDER && name != Paging::SIZE);
            call.send(&request).await.map(|response| response.value)
        });
        let missed = match try_join_all(missed).await {
            Err(failure) if failure.kind == Fault::NotFound => return Ok(false),
            missed => missed?,
        };
        self.save(&missed, Removal::These(Vec::from_iter(gone)))
            .await?;
        Ok(true)
    }

    /// The id of every row that the list has now, if there is a cheap way to ask.
    async fn live_ids(&self) -> Result<Option<HashSet<String>>, Failure> {
        let Some(ids) = self.ids() else {
            return Ok(None);
        };
        let args = arguments(ids.method, &ids.params, &self.wanted.parent);
        // The ids are only compared with the rows of a list that has passed the gate.
        let call = gate::check(
            self.call.access,
            ids.method,
            args,
            Permit::Read,
            self.call.context,
        )?;
        let answer = match call.send(&call.bound.request).await {
            Err(failure) if matches!(failure.kind, Fault::NotAttempted | Fault::RateLimited) => {
                return Err(failure);
            }
            Err(_) => return Ok(None),
            Ok(response) => response.value,
        };
        let id = |row: &Value| {
            Some(
                uuid::Uuid::try_parse(field(row, Paging::ID)?.as_str()?)
                    .ok()?
                    .to_string(),
            )
        };
        Ok(rows_in(&answer).iter().map(id).collect())
    }
}
