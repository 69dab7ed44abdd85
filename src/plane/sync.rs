//! Keeping a long list in the mirror, and bringing it up to date with one small request.
//!
//! The list is read whole once, in a *pass* that commits page by page and can be resumed. After that
//! a *probe* asks for the most recently changed rows. It is enough when its last row is older than
//! anything that the kept rows could have missed. A count that then differs from Plane's means that
//! rows are gone, and a list of the live ids says which.

mod pass;
mod probe;
mod rows;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::pass::Pass;
pub(super) use self::rows::rows;
use super::access::{Access, Context};
use super::cache;
use super::gate::{self, Admitted, Permit};
use super::pages::SMALLER_PAGES;
use super::tables::{Ids, Synced};
use crate::caller::Caller;
use crate::catalog::Request;
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::mirror::{List, Removal, Table, Visit};
use crate::value::Value;

/// After this long the list is read again, a little in each call, in case something changed it without a trace.
const LIFETIME: Duration = Duration::from_secs(20 * 3600);

/// How long a server goes on with a first read that outlasted its call.
const BACKGROUND_TIME: Duration = Duration::from_secs(1800);

/// How long a call that has all of a list waits for another that is reading it, as for more fields.
const TURN_TIME: Duration = Duration::from_secs(15);

/// A list to keep.
#[derive(Clone)]
pub(super) struct Wanted {
    pub table: Arc<Table>,
    /// Tells the list from the table's others.
    pub key: String,
    /// The row that the list is read for.
    pub parent: Value,
    pub how: Synced,
    /// The fields that the rows must have besides those that the request names.
    pub fields: BTreeSet<String>,
}

/// What is kept with a list, for the next refresh.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The further fields that every row has.
    fields: BTreeSet<String>,
    /// Every change stamped before this, on Plane's clock, is in the rows.
    horizon: Option<Timestamp>,
    /// The latest stamp among the rows.
    newest: Option<Timestamp>,
    /// When the last whole pass began.
    read_at: Option<Timestamp>,
    /// The number of the latest pass.
    round: i64,
    /// Whether the rows may be the wrong ones even if their number is right.
    doubted: bool,
    /// A smaller page size, if the usual pages were too large.
    page_size: Option<usize>,
    pass: Option<Pass>,
}

/// One refresh of one list, by whoever has the turn.
struct Refresh<'a> {
    call: &'a Admitted<'a>,
    visit: &'a Visit,
    wanted: &'a Wanted,
    list: List,
    progress: Progress,
    /// When the latest page came, or the refresh began.
    last_page_at: Timestamp,
}

impl Progress {
    fn is_slow(&self) -> bool {
        self.pass.as_ref().is_some_and(|pass| pass.slow)
    }

    fn of(list: &List) -> Self {
        let progress = list.progress.as_deref().map(serde_json::from_str);
        progress.and_then(Result::ok).unwrap_or_default()
    }
}

/// Whether a list has all of its rows, with these fields, however old.
pub(super) fn is_whole(list: &List, fields: &BTreeSet<String>) -> bool {
    list.checked_at.is_some() && fields.is_subset(&Progress::of(list).fields)
}

async fn load(call: &Admitted<'_>, visit: &Visit, wanted: &Wanted) -> Result<List, Failure> {
    let (table, key, path) = (
        wanted.table.clone(),
        wanted.key.clone(),
        call.bound.request.path.clone(),
    );
    Ok(visit
        .with(move |database| database.list(&table, &key, &path))
        .await?)
}

/// Brings a list up to date. Gives what is known of it then, and why that is not all, if it is not.
pub(super) async fn refresh(
    call: &Admitted<'_>,
    visit: &Visit,
    wanted: &Wanted,
) -> Result<(List, Option<Failure>), Failure> {
    let access = call.access;
    let list = load(call, visit, wanted).await?;
    let deadline = &access.session.deadline;
    let patience = match is_whole(&list, &wanted.fields) {
        true => deadline.at_most(call.patience(), TURN_TIME),
        false => call.patience(),
    };
    let was_over = deadline.is_over();
    let turn = deadline.within(patience, visit.turn(list.id)).await;
    // Whoever had the turn before may have done the work.
    let list = load(call, visit, wanted).await?;
    let is_fresh = |time| (cache::fresh_since(access)..=access.caller.clock.now()).contains(&time);
    if is_whole(&list, &wanted.fields) && list.checked_at.is_some_and(is_fresh) {
        access.trace(call, "repeated");
        return Ok((list, None));
    }
    let _turn = match turn {
        Ok(turn) => turn,
        Err(failure) if was_over => return Ok((list, Some(failure))),
        Err(failure) => return Ok((list, Some(failure.adding("Another call is reading them.")))),
    };
    let mut refresh = Refresh {
        progress: Progress::of(&list),
        last_page_at: access.caller.clock.now(),
        call,
        visit,
        wanted,
        list,
    };
    let before = refresh.list.progress.clone();
    let failure = refresh.run().await.err();
    match &failure {
        Some(failure) if cache::is_refusal(failure) => {
            let path = call.bound.request.path.clone();
            visit.with(move |database| database.forget(&path)).await?;
            return Err(failure.clone());
        }
        Some(_) if access.session.deadline.is_over() && refresh.list.progress != before => {
            go_on(call, wanted)
        }
        _ => {}
    }
    Ok((refresh.list, failure))
}

/// Goes on reading after the call has answered, for as long as the process lives.
fn go_on(call: &Admitted<'_>, wanted: &Wanted) {
    let (plane, method, ids, wanted) = (
        call.access.plane.clone(),
        call.method,
        call.ids.clone(),
        wanted.clone(),
    );
    let request = call.bound.request.clone();
    let context = Context {
        workspace: call.context.workspace.clone(),
        ..Context::default()
    };
    let caller = Caller {
        time_limit: Some(BACKGROUND_TIME),
        cancel: Default::default(),
        observer: None,
        ..call.access.caller.clone()
    };
    // The background task does not start another.
    if caller.time_limit == call.access.caller.time_limit {
        return;
    }
    tokio::spawn(async move {
        let access = Access::new(&plane, &caller, Default::default(), false);
        if let Ok(mut call) = gate::check(&access, method, ids, Permit::Read, &context) {
            call.bound.request = request;
            // The next call reports whatever goes wrong.
            boxed_refresh(&call, &cache::mirror(&access).visit(), &wanted).await;
        }
    });
}

/// `refresh` starts the task that calls this, and the compiler needs one of the two to have a plain type.
fn boxed_refresh<'a>(
    call: &'a Admitted<'a>,
    visit: &'a Visit,
    wanted: &'a Wanted,
) -> futures_util::future::BoxFuture<'a, ()> {
    Box::pin(async move { drop(refresh(call, visit, wanted).await) })
}

impl Refresh<'_> {
    async fn run(&mut self) -> Result<(), Failure> {
        let clock = &self.call.access.caller.clock;
        let age = self
            .progress
            .read_at
            .map_or(Duration::MAX, |time| clock.age(time));
        let mut pages = match is_whole(&self.list, &self.wanted.fields) {
            false => usize::MAX,
            true if age > LIFETIME * 2 => pass::CONCURRENCY,
            true => usize::from(age > LIFETIME),
        };
        for _ in 0..3 {
            let began = clock.now();
            if (pages > 0 && self.read_pages(pages).await?) || self.probe().await? {
                self.list.checked_at = Some(began);
                return self.save(&[], Removal::Nothing).await;
            }
            pages = usize::MAX;
        }
        Err(Fault::Incomplete
            .saying("The list kept changing while it was read, so rows may be missing. Try again."))
    }

    /// The list's request, for rows with every field that any of them has.
    fn request(&self) -> Request {
        let mut request = self.call.bound.request.clone();
        let under_way = self.progress.pass.iter().flat_map(|pass| &pass.fields);
        for name in self.progress.fields.iter().chain(under_way) {
            Paging::ask_for(&mut request, name);
        }
        let for_slow_plane = self.progress.is_slow().then_some(SMALLER_PAGES[0]);
        if let Some(size) = self.progress.page_size.or(for_slow_plane) {
            set_query(&mut request, Paging::SIZE, size);
        }
        request
    }

    fn ids(&self) -> Option<&Ids> {
        self.wanted.how.ids.as_ref()
    }

    /// Commits rows together with the progress.
    async fn save(&mut self, rows: &[Value], removal: Removal) -> Result<(), Failure> {
        let stamps = rows
            .iter()
            .filter_map(|row| super::pages::stamp(row, &self.wanted.how.stamp));
        self.progress.newest = stamps.chain(self.progress.newest).max();
        self.list.progress = serde_json::to_string(&self.progress).ok();
        let (table, parent, rows) = (
            self.wanted.table.clone(),
            self.wanted.parent.clone(),
            rows.to_vec(),
        );
        let (list, round, now) = (
            self.list.clone(),
            self.progress.round,
            self.call.access.caller.clock.now(),
        );
        let save = self.visit.with(move |database| {
            let cells = Vec::from_iter(rows.iter().map(|row| table.cells(&parent, row)));
            database.save(&table, &list, (&cells, round), &removal, now)
        });
        self.list.rows = save.await?;
        Ok(())
    }
}
