//! Keeping an update from erasing what someone else has just written.
//!
//! Plane has no conditional write, and an update replaces a whole list or text. So one that was worked
//! out from an old read is checked against the row as it is now. In a list, only the entries that the
//! call added or removed are applied. If a text has changed, the tool starts again.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;
use minijinja::value::ValueKind;
use serde_json::{Map, Value as Json};

use super::compare::{id_of, members};
use super::gate::Admitted;
use super::pages::{Listing, stamp};
use super::row_lock::{self, RowLock};
use crate::catalog;
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::lock;
use crate::value::{Value, field, is_absent, list, pairs, to_object};

/// No list or text is written from a read that is older than this.
pub(super) const MAX_READ_AGE: Duration = Duration::from_secs(2);

/// A read is repeated at this age, which leaves the write time to get its turn.
const REREAD_AGE: Duration = Duration::from_millis(1500);

/// How often one call starts again before it gives up.
const MAX_RESTARTS: usize = 3;

type Row = Map<String, Json>;

/// How one call takes turns with other writers.
#[derive(Default)]
pub(super) struct Turns {
    state: Mutex<State>,
    /// For each list in which a row has been read again, its latest changes once they were needed.
    latest: tokio::sync::Mutex<HashMap<String, Option<Latest>>>,
}

#[derive(Default)]
struct State {
    has_sent: bool,
    wants_restart: bool,
    restarts: usize,
    /// The lock of the row that caused a restart. Holding it keeps our other calls from causing another.
    kept_lock: Option<RowLock>,
}

/// The most recently changed rows of a list.
struct Latest {
    page: Listing,
    read_at: Timestamp,
    /// Whether it was too old to use when it came. Then asking again would only add a request to each row.
    came_late: bool,
}

/// The row that an update was worked out from.
#[derive(Default)]
pub(super) struct Basis {
    pub row: Row,
    /// `None` if this call did not read it.
    pub read_at: Option<Timestamp>,
    /// Whether another of our calls or processes has written it since.
    pub is_overtaken: bool,
}

impl Turns {
    /// The lock for what `call` writes, which it may have kept from before a restart.
    pub async fn take(&self, call: &Admitted<'_>) -> Result<RowLock, Failure> {
        let target = row_lock::target(&call.bound.request);
        let kept = lock(&self.state)
            .kept_lock
            .take_if(|kept| kept.target == target);
        match kept {
            Some(kept) => Ok(kept),
            None => RowLock::take(call).await,
        }
    }

    /// Whether the tool can still start again. It cannot once a write has been sent.
    pub fn can_restart(&self) -> bool {
        let state = lock(&self.state);
        !state.has_sent && state.restarts < MAX_RESTARTS
    }

    /// Gives up a write whose row has changed, and asks for the tool to start again if it can.
    pub fn give_up(&self, turn: RowLock) -> Failure {
        if self.can_restart() {
            let mut state = lock(&self.state);
            (state.wants_restart, state.kept_lock) = (true, Some(turn));
        }
        overtaken()
    }

    pub fn take_restart(&self) -> bool {
        let mut state = lock(&self.state);
        state.restarts += 1;
        std::mem::take(&mut state.wants_restart)
    }

    /// Called before a write is sent. A run that will start again must send none.
    pub fn begin_write(&self) -> Result<(), Failure> {
        let mut state = lock(&self.state);
        state.has_sent |= !state.wants_restart;
        if state.wants_restart {
            Err(overtaken())
        } else {
            Ok(())
        }
    }
}

fn overtaken() -> Failure {
    Fault::Refused.saying("Someone else changed it after it was read, so the write was not sent. Read it again, and repeat the change.")
}

/// The row with this id in a result: the result itself, one of its rows, or one of a page's rows.
pub(super) fn row_in(value: &Value, id: &str) -> Option<Value> {
    let is_it = |row: &Value| field(row, Paging::ID).and_then(Value::as_str) == Some(id);
    let among = |rows: &Value| list(rows).iter().find(|row| is_it(row)).cloned();
    match value.kind() {
        ValueKind::Map if is_it(value) => Some(value.clone()),
        ValueKind::Map if field(value, Paging::ID).is_none() => {
            pairs(value).find_map(|(_, rows)| among(&rows))
        }
        _ => among(value),
    }
}

/// The id of the row that a call's path ends in.
pub(super) fn row_id<'a>(call: &'a Admitted<'_>) -> &'a str {
    call.ids
        .values()
        .next_back()
        .and_then(Json::as_str)
        .unwrap_or_default()
}

impl Basis {
    /// The row that the step gave, or else the call's latest sight of it.
    pub fn of(call: &Admitted<'_>, given: &Value, turn: &RowLock) -> Self {
        let seen = lock(&call.access.seen);
        let latest = seen
            .iter()
            .rev()
            .find_map(|(value, time)| Some((row_in(value, row_id(call))?, *time)));
        let (row, read_at) = latest.unzip();
        Self {
            row: to_object(row.as_ref().filter(|_| is_absent(given)).unwrap_or(given)),
            is_overtaken: read_at.is_some_and(|time| {
                let principal = call.access.principal.as_ref();
                turn.last_write > Some(time)
                    || principal.is_some_and(|principal| principal.has_written(row_id(call), time))
            }),
            read_at,
        }
    }

    /// Whether it has the old value of every field of `sent`.
    pub fn covers(&self, sent: &Row) -> bool {
        sent.keys().all(|name| self.row.contains_key(name))
    }

    /// The lists and texts of `sent` that were worked out from this row.
    pub fn derived<'a>(&self, sent: &'a Row) -> Vec<&'a str> {
        let derived = sent.iter().filter(|(name, value)| {
            self.row.contains_key(*name) && (value.is_array() || catalog::is_html(name))
        });
        derived.map(|(name, _)| name.as_str()).collect()
    }

    pub fn is_old(&self, call: &Admitted<'_>) -> bool {
        self.read_at
            .is_none_or(|time| call.access.caller.clock.age(time) > REREAD_AGE)
            || self.is_overtaken
    }

    /// Moves to the row as it is now, and changes the lists of `sent` to suit. False if a text that
    /// `sent` would replace has changed.
    pub fn move_to(&mut self, current: Self, sent: &mut Row) -> bool {
        for (name, value) in sent {
            let (Some(old), Some(new)) = (self.row.get(name), current.row.get(name)) else {
                continue;
            };
            if let Json::Array(wanted) = value {
                let (old, new) = (members(Some(old)), members(Some(new)));
                let removed: BTreeSet<_> = old.difference(&new).collect();
                wanted.retain(|entry| !removed.contains(&id_of(entry)));
                let named: BTreeSet<_> = wanted.iter().map(id_of).collect();
                wanted.extend(
                    new.difference(&old)
                        .filter(|id| !named.contains(*id))
                        .map(|id| id.as_str().into()),
                );
            } else if catalog::is_html(name) && old != new {
                return false;
            }
        }
        self.row.extend(current.row);
        (self.read_at, self.is_overtaken) = (current.read_at, false);
        true
    }
}

/// The row of an update as it is now, by a request of its own.
pub(super) async fn read_row(call: &Admitted<'_>) -> Result<Basis, Failure> {
    let read_at = Some(call.access.caller.clock.now());
    let row = to_object(&call.send(&call.bound.request.as_read()).await?.value);
    Ok(Basis {
        row,
        read_at,
        is_overtaken: false,
    })
}

/// At least `fields` of the row as it is now, or no fields if it has not changed.
///
/// From the second row of a list on, one page of the list's latest changes serves all the rows of a batch.
pub(super) async fn read_again(
    call: &Admitted<'_>,
    basis: &Basis,
    fields: &[&str],
) -> Result<Basis, Failure> {
    let only_lists = !fields.iter().any(|name| catalog::is_html(name));
    if let Some(changed_at) = call
        .method
        .stamps
        .as_deref()
        .filter(|_| only_lists && !basis.is_overtaken)
        && let Some(current) = among_latest(call, basis, fields, changed_at).await?
    {
        return Ok(current);
    }
    read_row(call).await
}

async fn among_latest(
    call: &Admitted<'_>,
    basis: &Basis,
    fields: &[&str],
    changed_at: &str,
) -> Result<Option<Basis>, Failure> {
    let (access, clock) = (call.access, &call.access.caller.clock);
    let mut request = call.bound.request.as_read();
    let list_end = request.path.trim_end_matches('/').rfind('/').unwrap_or(0);
    request.path.truncate(list_end + 1);
    set_query(
        &mut request,
        Paging::FIELDS,
        [&[Paging::ID, changed_at], fields].concat().join(","),
    );
    set_query(&mut request, Paging::ORDER, format!("-{changed_at}"));
    set_query(&mut request, Paging::SIZE, Paging::SAFE_SIZE);

    let mut lists = access
        .session
        .deadline
        .within(call.patience(), access.turns.latest.lock())
        .await?;
    let key = format!("{} {fields:?}", request.path);
    let Some(latest) = lists.get_mut(&key) else {
        lists.insert(key, None);
        return Ok(None);
    };
    if latest
        .as_ref()
        .is_none_or(|latest| !latest.came_late && clock.age(latest.read_at) > REREAD_AGE)
    {
        let (read_at, mut page) = (clock.now(), Listing::default());
        page.read_page(call, &request).await?;
        *latest = Some(Latest {
            page,
            read_at,
            came_late: clock.age(read_at) >= MAX_READ_AGE,
        });
    }
    let Some(Latest { page, read_at, .. }) = latest
        .as_ref()
        .filter(|latest| clock.age(latest.read_at) < MAX_READ_AGE)
    else {
        return Ok(None);
    };
    let row = page.rows.iter().find_map(|row| row_in(row, row_id(call)));
    // A row that the page lacks is unchanged only if the page reaches back to before that row was read.
    let reaches_back = || {
        let basis_age = read_at.duration_since(basis.read_at?);
        let basis_time = page
            .began?
            .checked_sub(basis_age)
            .ok()?
            .checked_sub(Listing::STAMP_MARGIN)
            .ok()?;
        Some(page.is_latest_first(changed_at) && stamp(page.rows.last()?, changed_at)? < basis_time)
    };
    Ok(
        (row.is_some() || reaches_back() == Some(true)).then(|| Basis {
            row: row.as_ref().map(to_object).unwrap_or_default(),
            read_at: Some(*read_at),
            is_overtaken: false,
        }),
    )
}
