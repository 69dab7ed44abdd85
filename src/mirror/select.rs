//! Running a `SELECT`: it sees only the rows that it is shown, and stops when it takes too much.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Error, ErrorCode};

use super::database::Database;
use super::plan::{allow_all, message, only_reading};
use super::schema::{Schema, to_sql};
use super::shown::{self, Shown};
use super::stopped_time::stop_time;
use super::times;
use crate::value::{SharedKeys, Value, field, parse_json};

const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_ANSWER_MIB: usize = 128;

/// What a value takes in memory, besides its text.
const CELL_BYTES: usize = 32;

/// The longest text in an agent's statement. SQLite cannot be stopped within one search of a text.
const MAX_TEXT_BYTES: i32 = 1 << 20;

/// A statement that a [`Planner`](super::Planner) has accepted, and all that it runs with.
#[derive(Debug, Clone, Default)]
pub struct Select {
    /// The tables.
    pub schema: Arc<Schema>,
    /// The statement.
    pub sql: String,
    /// Whether it came from outside the kit.
    pub untrusted: bool,
    /// A map of the values of `:name`. One that is missing is null.
    pub params: Value,
    /// A map of the values of `name()`.
    pub constants: Value,
    /// The time of a clock that is stopped, for SQLite's own date functions.
    pub stopped_time: Option<String>,
    /// The rows, by table.
    pub shown: HashMap<String, Shown>,
    /// The columns whose text is read as JSON.
    pub json: Vec<String>,
    /// The most rows to give. The rest are only counted.
    pub limit: Option<usize>,
}

/// What a statement gave.
#[derive(Debug, Default)]
pub struct Selected {
    /// The names of its columns.
    pub columns: Vec<String>,
    /// The rows within the limit, each a map from those names.
    pub rows: Vec<Value>,
    /// How many rows there are in all.
    pub total: usize,
}

/// The names of a statement's columns, with a number after one that is repeated.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut columns = Vec::new();
    for name in names.map(|name| name.replace(times::COLLATE, "")) {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free = [name.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| !columns.contains(name));
        columns.extend(free);
    }
    columns
}

fn from_sql(cell: ValueRef<'_>) -> Value {
    match cell {
        ValueRef::Null => ().into(),
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            String::from_utf8_lossy(bytes).as_ref().into()
        }
    }
}

/// The message for an error that is the statement's own. Any other is the database's.
fn mistake(error: Error) -> rusqlite::Result<String> {
    use ErrorCode::*;
    let simpler = "Join on keys, and narrow it with WHERE.";
    match error.sqlite_error_code() {
        Some(OperationInterrupted) => Ok(format!(
            "The statement was stopped after {} seconds. {simpler}",
            MAX_TIME.as_secs()
        )),
        Some(OutOfMemory) => Ok(format!("The statement needs too much memory. {simpler}")),
        Some(
            DatabaseCorrupt
            | NotADatabase
            | DiskFull
            | SystemIoFailure
            | CannotOpen
            | DatabaseBusy
            | FileLockingProtocolFailed,
        ) => Err(error),
        _ => Ok(message(&error)),
    }
}

impl Select {
    fn answer(&self, database: &mut Database) -> rusqlite::Result<Result<Selected, String>> {
        let Database {
            connection,
            defined,
            values,
            ..
        } = database;
        values.set(connection, &self.constants, &self.params)?;
        if let Some(now) = &self.stopped_time {
            stop_time(connection, now)?;
        }
        let tables = self.schema.named_in(&self.sql);
        defined.define(connection, (&self.schema, &tables), &self.shown)?;
        connection.execute_batch("BEGIN")?;
        for table in tables {
            shown::fill(connection, table, self.shown.get(&table.name))?;
        }
        // This makes SQLite compile every statement again, and the planner has checked a kit's own.
        if self.untrusted {
            only_reading(connection, |_| true)?;
        }
        let mut statement = connection.prepare_cached(&times::with_collation(&self.sql))?;
        for number in 1..=statement.parameter_count() {
            let name = statement.parameter_name(number);
            let value = name.and_then(|name| field(&self.params, name.strip_prefix(':')?));
            statement.raw_bind_parameter(number, value.map(to_sql))?;
        }
        if self.untrusted {
            connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_TEXT_BYTES)?;
        }

        let mut answer = Selected {
            columns: distinct(statement.column_names()),
            ..Selected::default()
        };
        let keys = SharedKeys::new(&answer.columns);
        let (mut rows, mut bytes) = (statement.raw_query(), 0);
        while let Some(row) = rows.next()? {
            answer.total += 1;
            if self.limit.is_some_and(|limit| answer.total > limit) {
                continue;
            }
            let cells = (0..answer.columns.len()).map(|column| row.get_ref(column).map(from_sql));
            let cells: Vec<_> = cells.collect::<Result<_, _>>()?;
            let size = |cell: &Value| CELL_BYTES + cell.as_str().map_or(0, str::len);
            bytes += cells.iter().map(size).sum::<usize>();
            if bytes > MAX_ANSWER_MIB << 20 {
                return Ok(Err(format!(
                    "The answer is over the limit of {MAX_ANSWER_MIB} MiB. Select fewer rows or columns."
                )));
            }
            let values = answer.columns.iter().zip(cells).map(|(name, cell)| {
                let json = cell.as_str().filter(|_| self.json.contains(name));
                json.and_then(|json| parse_json(json.as_bytes()).ok())
                    .unwrap_or(cell)
            });
            answer.rows.push(keys.record(values.collect()));
        }
        Ok(Ok(answer))
    }
}

impl Database {
    /// Runs a statement. The inner error is a mistake in it, in words for its author.
    pub fn select(&mut self, select: &Select) -> rusqlite::Result<Result<Selected, String>> {
        let began = Instant::now();
        let longest = self.connection.limit(Limit::SQLITE_LIMIT_LENGTH)?;
        (self.connection).progress_handler(500, Some(move || began.elapsed() > MAX_TIME))?;
        let answer = select.answer(self);
        let connection = &mut self.connection;
        connection.progress_handler(0, None::<fn() -> bool>)?;
        if select.untrusted {
            allow_all(connection)?;
            // An agent's statement seldom comes twice, and may be large.
            connection.flush_prepared_statement_cache();
        }
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, longest)?;
        // This takes away the rows that were shown. After some errors SQLite has done it already.
        if !connection.is_autocommit() {
            connection.execute_batch("ROLLBACK")?;
        }
        answer.or_else(|error| mistake(error).map(Err))
    }
}
