//! One list that a query needs: what is held of it, whether that will do, and reading it if not.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde_json::json;

use super::Asking;
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::mirror::{Cells, Column, List, Removal, Shown, Table};
use crate::plane::access::Context;
use crate::plane::gate::{self, Admitted, Permit, allowed_projects};
use crate::plane::read::{self, Keep};
use crate::plane::tables::{Feed, Freshness, Synced, arguments, fields_for, rows_in};
use crate::plane::{cache, sync};
use crate::value::{Value, field, pairs, to_json};

/// A parent with this column true has its list read again, whatever its age.
const FRESH: &str = "fresh";

/// Plane moves a row's stamp a moment before it has written all that the change brings, such as its history.
const SETTLING_TIME: Duration = Duration::from_secs(10);

/// One list of a table.
pub(super) struct Source<'a> {
    pub table: &'a Arc<Table>,
    pub feed: &'a Feed,
    pub parent: Value,
    /// The parent's place among the table's.
    pub position: usize,
    pub state: State,
    /// When what is held was last known to be all. `None` if it never was.
    pub checked_at: Option<Timestamp>,
    /// How many rows are held.
    pub count: usize,
    pub rows: Rows,
    key: String,
    /// The fields of the lazy columns that the query reads.
    fields: BTreeSet<String>,
    /// Where Plane serves it, unless its table has versions.
    pub path: String,
}

pub(super) enum State {
    Fresh,
    /// What is held is only old.
    Expired,
    /// There is reason to think that what is held is not all.
    Doubted,
    Failed(Failure),
}

pub(super) enum Rows {
    None,
    Stored(i64),
    Given(Vec<Value>),
}

/// What the keys of a table's lists start with. Lists that are filtered when they are read are not shared with other filters.
fn key_start(asking: &Asking<'_>, filtered: bool) -> String {
    let allowed = allowed_projects(asking.access).filter(|_| filtered);
    json!([asking.context.workspace.as_deref(), allowed]).to_string()
}

async fn lists(asking: &Asking<'_>, table: &Arc<Table>) -> Result<HashMap<String, List>, Failure> {
    let table = table.clone();
    Ok(asking
        .visit
        .with(move |database| database.lists(&table))
        .await?)
}

/// Every list that is held of a table with versions.
pub(super) async fn all_held(asking: &Asking<'_>, table: &Arc<Table>) -> Result<Shown, Failure> {
    let (start, lists) = (key_start(asking, true), lists(asking, table).await?);
    let own = lists.iter().filter(|(key, _)| key.starts_with(&start));
    Ok(Shown::Lists(own.map(|(_, list)| list.id).collect()))
}

/// What a statement sees of these lists, by table.
pub(super) fn shown(sources: &[Source<'_>]) -> Vec<(String, Shown)> {
    let tables = sources.chunk_by(|one, other| Arc::ptr_eq(one.table, other.table));
    let shown = tables.filter_map(|sources| {
        let (mut lists, mut cells) = (Vec::new(), Vec::<Cells>::new());
        for Source {
            rows,
            table,
            parent,
            ..
        } in sources
        {
            match rows {
                Rows::None => {}
                Rows::Stored(list) => lists.push(*list),
                Rows::Given(rows) => cells.extend(rows.iter().map(|row| table.cells(parent, row))),
            }
        }
        let shown = if cells.is_empty() {
            Shown::Lists(lists)
        } else {
            Shown::Rows(Arc::new(cells))
        };
        Some((sources.first()?.table.name.clone(), shown))
    });
    shown.collect()
}

impl<'a> Source<'a> {
    /// The lists of a table, as they are held.
    pub async fn all(
        asking: &Asking<'_>,
        table: &'a Arc<Table>,
        feed: &'a Feed,
        parents: &[Value],
    ) -> Result<Vec<Self>, Failure> {
        let read = asking.needs.get(&table.name);
        let is_read =
            |column: &Column| column.lazy && read.is_some_and(|read| read.contains(&column.name));
        let fields = BTreeSet::from_iter(
            parents
                .first()
                .into_iter()
                .flat_map(|parent| fields_for(table, parent, is_read)),
        );
        let (lists, version) = match &feed.freshness {
            Freshness::Cached(_) => (HashMap::new(), None),
            Freshness::Versioned(_, version) => (lists(asking, table).await?, Some(version)),
            Freshness::Synced(_) => (lists(asking, table).await?, None),
        };
        let (start, mut sources) = (key_start(asking, version.is_some()), Vec::new());
        for (position, parent) in parents.iter().enumerate() {
            let lasting = pairs(parent).filter(|(name, _)| Some(name) != version && name != FRESH);
            let key = serde_json::Value::from_iter(lasting.map(|(_, value)| to_json(&value)));
            let mut source = Self {
                key: format!("{start}{key}"),
                parent: parent.clone(),
                state: State::Doubted,
                checked_at: None,
                count: 0,
                rows: Rows::None,
                fields: fields.clone(),
                path: String::new(),
                table,
                feed,
                position,
            };
            source.recall(asking, &lists).await?;
            if (asking.query.held)(&table.name) {
                source.state = State::Fresh;
            }
            sources.push(source);
        }
        Ok(sources)
    }

    /// Whether it is kept in step with Plane, and has no rows there.
    pub fn is_synced_and_empty(&self) -> bool {
        let is_synced = matches!(self.feed.freshness, Freshness::Synced(_));
        is_synced && matches!(self.state, State::Fresh) && self.count == 0
    }

    async fn admit<'b>(
        &self,
        asking: &Asking<'b>,
        context: &'b Context,
    ) -> Result<Admitted<'b>, Failure> {
        let args = arguments(self.feed.method, &self.feed.params, &self.parent);
        let mut call =
            gate::admit(asking.access, self.feed.method, args, Permit::Read, context).await?;
        if self.feed.picks_fields() {
            let mut fields = fields_for(self.table, &self.parent, |column| !column.lazy);
            match &self.feed.freshness {
                Freshness::Synced(how) => fields.push(how.stamp.clone()),
                _ => fields.extend(self.fields.iter().cloned()),
            }
            let fields = Vec::from_iter(IndexSet::<_>::from_iter(fields));
            set_query(&mut call.bound.request, Paging::FIELDS, fields.join(","));
        }
        Ok(call)
    }

    fn version(&self, column: &str) -> String {
        field(&self.parent, column)
            .map(Value::to_string)
            .unwrap_or_default()
    }

    async fn recall(
        &mut self,
        asking: &Asking<'_>,
        lists: &HashMap<String, List>,
    ) -> Result<(), Failure> {
        let list = lists.get(&self.key);
        let is_wanted_fresh = field(&self.parent, FRESH).is_some_and(Value::is_true);
        let is_young = match &self.feed.freshness {
            Freshness::Cached(time) => {
                let call = self.admit(asking, asking.context).await?;
                self.path = call.bound.request.path.clone();
                let Some(known) = cache::recall(&call).await else {
                    return Ok(());
                };
                let Ok(result) = &known.outcome else {
                    return Ok(());
                };
                self.take_rows(result, known.read_at);
                known.will_do(
                    &call,
                    if is_wanted_fresh {
                        Duration::ZERO
                    } else {
                        *time
                    },
                )
            }
            Freshness::Versioned(time, column) => {
                let Some(list) = list.inspect(|list| self.take_list(list)) else {
                    return Ok(());
                };
                let Some(checked_at) = list.checked_at else {
                    return Ok(());
                };
                let is_same = list.version == Some(self.version(column));
                if (is_wanted_fresh || !is_same) && checked_at < cache::fresh_since(asking.access) {
                    return Ok(());
                }
                asking.access.caller.clock.age(checked_at) < *time
            }
            Freshness::Synced(_) => {
                // These rows are stored unfiltered, so the gate decides even if no request is sent.
                let call = self.admit(asking, asking.context).await?;
                self.path = call.bound.request.path.clone();
                if call
                    .visible
                    .is_some_and(|visible| visible.row_field.is_some())
                {
                    let name = &self.table.name;
                    return Err(Fault::Refused.saying(format!(
                        "The table {name} spans projects, and this server is limited to some."
                    )));
                }
                list.inspect(|list| self.take_list(list));
                false
            }
        };
        self.state = if is_young {
            State::Fresh
        } else {
            State::Expired
        };
        Ok(())
    }

    fn take_rows(&mut self, result: &Value, read_at: Timestamp) {
        let rows = rows_in(result);
        (self.count, self.checked_at, self.rows) = (rows.len(), Some(read_at), Rows::Given(rows));
    }

    fn take_list(&mut self, list: &List) {
        self.checked_at = list
            .checked_at
            .filter(|_| sync::is_whole(list, &self.fields));
        (self.count, self.rows) = (list.rows, Rows::Stored(list.id));
    }

    /// Asks Plane. With `brief`, it does not wait for the rate limit.
    pub async fn read(&mut self, asking: &Asking<'_>, brief: bool) {
        let context = Context {
            fresh: true,
            listed: true,
            brief,
            ..asking.context.clone()
        };
        let outcome = match self.admit(asking, &context).await {
            Ok(call) => {
                let outcome = match &self.feed.freshness {
                    Freshness::Cached(time) => self.read_cached(&call, *time).await,
                    Freshness::Versioned(_, column) => {
                        self.read_version(asking, &call, column).await
                    }
                    Freshness::Synced(how) => self.read_changes(asking, &call, how).await,
                };
                outcome.or_else(|failure| asking.access.explained(&call, Err(failure)).map(drop))
            }
            Err(failure) => Err(failure),
        };
        if outcome.as_ref().is_err_and(cache::is_refusal) {
            (self.count, self.checked_at, self.rows) = (0, None, Rows::None);
        }
        self.state = match outcome {
            Err(failure) if !(self.feed.optional && failure.kind == Fault::Forbidden) => {
                State::Failed(failure)
            }
            _ => State::Fresh,
        };
    }

    async fn read_cached(&mut self, call: &Admitted<'_>, time: Duration) -> Result<(), Failure> {
        let known = cache::cached(call, time, false).await?;
        self.take_rows(&known.outcome?, known.read_at);
        Ok(())
    }

    async fn read_version(
        &mut self,
        asking: &Asking<'_>,
        call: &Admitted<'_>,
        column: &str,
    ) -> Result<(), Failure> {
        let (result, read_at) = read::whole(call, Keep::Nothing).await?;
        let changed_at = self.version(column).parse::<Timestamp>().ok();
        let is_settling = changed_at
            .is_some_and(|time| read_at.duration_since(time).unsigned_abs() < SETTLING_TIME);
        let version = (!is_settling).then(|| self.version(column));
        let cells = Vec::from_iter(
            rows_in(&result)
                .iter()
                .map(|row| self.table.cells(&self.parent, row)),
        );
        let (table, key, path) = (
            self.table.clone(),
            self.key.clone(),
            call.bound.request.path.clone(),
        );
        let save = asking.visit.with(move |database| {
            let mut list = database.list(&table, &key, &path)?;
            (list.checked_at, list.version) = (Some(read_at), version);
            list.rows = database.save(&table, &list, (&cells, 0), &Removal::All, read_at)?;
            Ok(list)
        });
        self.take_list(&save.await?);
        Ok(())
    }

    async fn read_changes(
        &mut self,
        asking: &Asking<'_>,
        call: &Admitted<'_>,
        how: &Synced,
    ) -> Result<(), Failure> {
        let wanted = sync::Wanted {
            table: self.table.clone(),
            key: self.key.clone(),
            parent: self.parent.clone(),
            how: how.clone(),
            fields: self.fields.clone(),
        };
        let call = call.unfiltered(call.bound.request.clone());
        let (list, failure) = Box::pin(sync::refresh(&call, &asking.visit, &wanted)).await?;
        self.take_list(&list);
        failure.map_or(Ok(()), Err)
    }
}
