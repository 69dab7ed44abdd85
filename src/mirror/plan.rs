//! What a statement reads, and whether it may.
//!
//! Both are found by compiling it against empty tables in a scratch database. An agent's statement is
//! first compiled where only the public tables exist, so there is no way for it to name another.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, Error, ErrorCode};

use super::functions::{self, Values};
use super::schema::{Content, Schema, Table, quote};
use crate::text::nearest;
use crate::value::{Value, record};

const MAX_SQL_BYTES: usize = 100_000;

const ONLY_SELECT: &str = "Only one SELECT over the listed tables is allowed.";

/// The tables that a statement reads, without the views, each with the columns that it reads.
pub type Needs = BTreeMap<String, BTreeSet<String>>;

/// Finds out what statements read.
pub struct Planner<'a> {
    schema: &'a Schema,
    constants: Vec<String>,
    scratch: Connection,
    made: HashSet<&'a str>,
    /// The tables by the page at which each starts, which is how compiled code names them.
    pages: HashMap<i64, &'a Table>,
}

fn scratch(constants: &[String]) -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    connection.execute_batch("PRAGMA page_size = 512")?;
    functions::register(&connection)?;
    let constants = record(
        constants
            .iter()
            .map(|name| (name.as_str(), Value::default())),
    );
    Values::new(&connection)?.set(&connection, &constants, &Value::default())?;
    Ok(connection)
}

/// Lets statements read the tables for which `readable` holds, and do nothing else.
pub(super) fn only_reading(
    connection: &mut Connection,
    readable: impl Fn(&str) -> bool + Send + 'static,
) -> rusqlite::Result<()> {
    connection.authorizer(Some(move |context: AuthContext<'_>| {
        let allowed = match context.action {
            AuthAction::Select | AuthAction::Recursive => true,
            AuthAction::Read { table_name, .. } => readable(table_name),
            AuthAction::Function { function_name } => {
                !["load_extension", "fts3_tokenizer", "rtreecheck"].contains(&function_name)
            }
            _ => false,
        };
        match allowed {
            true => Authorization::Allow,
            false => Authorization::Deny,
        }
    }))
}

pub(super) fn allow_all(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)
}

/// Whether a table is one of those in which SQLite describes the database.
fn is_internal(table: &str) -> bool {
    let table = table.to_ascii_lowercase();
    table == "dbstat" || table.starts_with("sqlite_") || table.starts_with("pragma_")
}

/// SQLite's own words for a mistake.
pub(super) fn message(error: &Error) -> String {
    match error {
        Error::SqlInputError { error, .. } | Error::SqliteFailure(error, _)
            if error.code == ErrorCode::AuthorizationForStatementDenied =>
        {
            ONLY_SELECT.to_owned()
        }
        Error::MultipleStatement | Error::InvalidQuery => ONLY_SELECT.to_owned(),
        Error::SqlInputError { msg, .. } => format!("{msg}."),
        other => format!("{}.", other.to_string().trim_end_matches('.')),
    }
    .replace("?.", "?")
}

/// Compiles `sql` as a `SELECT`, and gives the names of its columns.
fn compile(connection: &mut Connection, sql: &str) -> rusqlite::Result<Vec<String>> {
    only_reading(connection, |table| !is_internal(table))?;
    let columns = connection.prepare(sql).and_then(|statement| {
        let selects =
            statement.column_count() > 0 && statement.readonly() && statement.is_explain() == 0;
        let columns = statement.column_names().map(str::to_owned);
        selects
            .then(|| columns.collect())
            .ok_or(Error::InvalidQuery)
    });
    allow_all(connection)?;
    columns
}

impl<'a> Planner<'a> {
    /// A planner for statements that may call each of `constants` as a function.
    pub fn new(schema: &'a Schema, constants: Vec<String>) -> Result<Self, String> {
        Ok(Self {
            schema,
            scratch: scratch(&constants).map_err(|error| message(&error))?,
            constants,
            made: HashSet::new(),
            pages: HashMap::new(),
        })
    }

    fn make_tables(&mut self, sql: &str) -> rusqlite::Result<()> {
        for table in self.schema.named_in(sql) {
            if !self.made.insert(&table.name) {
                continue;
            }
            let name = quote(&table.name);
            if let Content::View(select) = &table.content {
                self.scratch
                    .execute(&format!("CREATE VIEW {name} AS {select}"), [])?;
                continue;
            }
            self.scratch.execute(
                &format!("CREATE TABLE {name} ({})", table.definitions()),
                [],
            )?;
            let sql = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
            let page = self
                .scratch
                .query_row(sql, [&table.name], |row| row.get(0))?;
            self.pages.insert(page, table);
        }
        Ok(())
    }

    /// The names of the columns that `sql` gives, or the mistake in it.
    pub fn columns(&mut self, sql: &str) -> Result<Vec<String>, String> {
        let columns = self
            .make_tables(sql)
            .and_then(|()| compile(&mut self.scratch, sql));
        columns.map_err(|error| self.advice(&error, sql, |_| true))
    }

    fn columns_of(&mut self, table: &Table) -> rusqlite::Result<Vec<String>> {
        self.make_tables(&table.name)?;
        compile(
            &mut self.scratch,
            &format!("SELECT * FROM {}", quote(&table.name)),
        )
    }

    /// What `sql` reads. A column of a view that it leaves out is not read, nor is what only that column needs.
    pub fn needs(&mut self, sql: &str) -> Result<Needs, String> {
        self.columns(sql)?;
        self.read_by(sql).map_err(|error| message(&error))
    }

    /// SQLite's authorizer would report all that a view names, and miss a join's `USING`. The compiled code is exact.
    fn read_by(&self, sql: &str) -> rusqlite::Result<Needs> {
        let mut explain = self.scratch.prepare(&format!("EXPLAIN {sql}"))?;
        let code = explain
            .raw_query()
            .mapped(|row| Ok((row.get(1)?, row.get(2)?, row.get(3)?)));
        let code: Vec<(String, i64, i64)> = code.collect::<Result<_, _>>()?;
        let with = |wanted: &'static str| {
            code.iter()
                .filter(move |(operation, ..)| operation == wanted)
        };
        let mut needs = Needs::new();
        for (_, cursor, page) in with("OpenRead") {
            let table = self.pages.get(page).ok_or(Error::InvalidQuery)?;
            let numbers = with("Column")
                .chain(with("IsType"))
                .filter(|(_, own, _)| own == cursor);
            let columns = numbers
                .filter_map(|(.., number)| table.columns.get(usize::try_from(*number).ok()?));
            let read = needs.entry(table.name.clone()).or_default();
            read.extend(columns.map(|column| column.name.clone()));
        }
        Ok(needs)
    }

    /// Refuses `sql` unless it is one `SELECT` over the public tables.
    pub fn admit(&mut self, sql: &str) -> Result<(), String> {
        if sql.len() > MAX_SQL_BYTES {
            return Err(format!(
                "The statement is over the limit of {MAX_SQL_BYTES} bytes."
            ));
        }
        let admitted = scratch(&self.constants).and_then(|mut public| {
            for table in self
                .schema
                .named_in(sql)
                .into_iter()
                .filter(|table| table.is_public())
            {
                let columns =
                    Vec::from_iter(self.columns_of(table)?.iter().map(|name| quote(name)));
                let (name, columns) = (quote(&table.name), columns.join(", "));
                public.execute(&format!("CREATE TABLE {name} ({columns})"), [])?;
            }
            compile(&mut public, sql).map(drop)
        });
        admitted.map_err(|error| self.advice(&error, sql, Table::is_public))
    }

    /// The message for a mistake, with what may have been meant among the `visible` tables.
    fn advice(&mut self, error: &Error, sql: &str, visible: fn(&Table) -> bool) -> String {
        let message = message(error);
        let missing = |what| {
            let name = message
                .strip_prefix(what)?
                .trim_end_matches('.')
                .split(" - ")
                .next()?;
            Some(name.rsplit('.').next()?.trim_matches('"'))
        };
        let tables = Vec::from_iter(self.schema.0.values().filter(|table| visible(table)));
        let closest =
            |name: Option<&str>| name.map_or(String::new(), |name| format!(" Closest: {name}."));
        if let Some(name) = missing("no such table: ") {
            let names = Vec::from_iter(tables.iter().map(|table| table.name.as_str()));
            let closest = closest(nearest(name, names.iter().copied()));
            return format!("{message}{closest} The tables are {}.", names.join(", "));
        }
        let Some(name) = missing("no such column: ") else {
            return message;
        };
        let sql = sql.to_ascii_lowercase();
        let (mut used, mut elsewhere, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
        for table in tables {
            let columns = self.columns_of(table).unwrap_or_default();
            let listed = format!("{}({})", table.name, columns.join(", "));
            if sql.contains(&table.name) {
                used.push(listed);
                candidates.extend(columns);
            } else if table.name.contains(name) || columns.iter().any(|column| column == name) {
                elsewhere.push(listed);
            }
        }
        let closest = closest(nearest(name, candidates.iter().map(String::as_str)));
        used.extend(elsewhere);
        format!("{message}{closest} See {}.", used.join(", "))
    }
}
