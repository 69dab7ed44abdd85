//! The rows of stored tables. They are kept by list: the rows that one request of Plane gives.
//!
//! Each change is one transaction with the list's own record, so a process that dies between two
//! pages leaves a list that says exactly how far it got.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use rusqlite::types::Value as Sql;
use rusqlite::{Connection, OptionalExtension, Row, params, params_from_iter};

use super::database::Database;
use super::kept::time;
use super::schema::{Cells, Content, ID, Table, quote};

/// What is known of one list.
#[derive(Debug, Clone, Default)]
pub struct List {
    /// Its number in this database.
    pub id: i64,
    /// When its rows were last known to be all there are. `None` until they have been.
    pub checked_at: Option<Timestamp>,
    /// The version of its parent that the rows belong to.
    pub version: Option<String>,
    /// Whatever its reader needs to carry on.
    pub progress: Option<String>,
    /// How many rows it has.
    pub rows: usize,
}

/// An id in a column that refers to another table.
pub struct ReferredId {
    /// That table.
    pub target: String,
    /// The id.
    pub id: String,
    /// The path of the list that first had it.
    pub path: String,
    /// When.
    pub first_seen: Timestamp,
}

/// Which of a list's older rows go when new ones are saved.
pub enum Removal {
    /// None.
    Nothing,
    /// All.
    All,
    /// Those that were last saved in an earlier round than this one.
    EarlierRounds,
    /// Those with these ids.
    These(Vec<String>),
}

const LIST: &str = "SELECT id, checked_at, version, progress, rows, key FROM main.lists";

fn read_list(row: &Row<'_>) -> rusqlite::Result<List> {
    Ok(List {
        id: row.get(0)?,
        checked_at: row.get::<_, Option<i64>>(1)?.map(time),
        version: row.get(2)?,
        progress: row.get(3)?,
        rows: row.get::<_, u32>(4)? as usize,
    })
}

fn signature(table: &Table) -> &str {
    match &table.content {
        Content::Stored { signature } => signature,
        _ => "",
    }
}

/// The number of the SQLite table, `rows_N`, that has this table's rows.
pub(super) fn shape(connection: &Connection, table: &Table) -> rusqlite::Result<Option<i64>> {
    let mut find = connection.prepare_cached("SELECT id FROM main.shapes WHERE signature = ?")?;
    find.query_row([signature(table)], |row| row.get(0))
        .optional()
}

fn make_shape(connection: &Connection, table: &Table) -> rusqlite::Result<i64> {
    if let Some(shape) = shape(connection, table)? {
        return Ok(shape);
    }
    connection.execute(
        "INSERT INTO main.shapes (signature) VALUES (?)",
        [signature(table)],
    )?;
    let shape = connection.last_insert_rowid();
    let mut sql = format!(
        "CREATE TABLE main.rows_{shape} (_list INTEGER, _round INTEGER, {});
         CREATE INDEX main.rows_{shape}_list ON rows_{shape} (_list);",
        table.definitions()
    );
    for (number, column) in table.index.iter().enumerate() {
        let unique = if column == ID { "UNIQUE" } else { "" };
        let column = quote(column);
        sql += &format!(
            "CREATE {unique} INDEX main.rows_{shape}_{number} ON rows_{shape} ({column}, _list);"
        );
    }
    connection.execute_batch(&sql)?;
    Ok(shape)
}

/// Notes when each id that `rows` refer to was first seen.
fn note_references(
    connection: &Connection,
    table: &Table,
    list: i64,
    rows: &[Cells],
    now: Timestamp,
) -> rusqlite::Result<()> {
    let ids = table.references(rows);
    let sql =
        "INSERT OR IGNORE INTO main.referred SELECT ?, ?, path, ? FROM main.lists WHERE id = ?";
    let mut insert = connection.prepare(sql)?;
    ids.into_iter().try_for_each(|(target, id)| {
        let values = params![target, id, now.as_microsecond(), list];
        insert.execute(values).map(drop)
    })
}

/// Deletes the lists for which `condition` holds, with their rows.
fn delete_lists(connection: &Connection, condition: &str, value: &Sql) -> rusqlite::Result<()> {
    let sql = format!("DELETE FROM main.lists WHERE {condition} RETURNING shape, id");
    let mut delete = connection.prepare(&sql)?;
    let gone = delete.query_map([value], |row| Ok((row.get(0)?, row.get(1)?)))?;
    for (shape, list) in gone.collect::<Result<Vec<(i64, i64)>, _>>()? {
        let sql = format!("DELETE FROM main.rows_{shape} WHERE _list = ?");
        connection.prepare_cached(&sql)?.execute([list])?;
    }
    Ok(())
}

impl Database {
    /// The lists of a table, by key.
    pub fn lists(&self, table: &Table) -> rusqlite::Result<HashMap<String, List>> {
        let mut all = self
            .connection
            .prepare_cached(&format!("{LIST} WHERE shape = ?"))?;
        let shape = shape(&self.connection, table)?;
        all.query_map([shape], |row| Ok((row.get(5)?, read_list(row)?)))?
            .collect()
    }

    /// The list with this key, which is made if it is new. `path` is where Plane serves it.
    pub fn list(&mut self, table: &Table, key: &str, path: &str) -> rusqlite::Result<List> {
        let find = |connection: &Connection, shape: Option<i64>| {
            let mut find =
                connection.prepare_cached(&format!("{LIST} WHERE shape = ? AND key = ?"))?;
            find.query_row(params![shape, key], read_list)
        };
        if let Some(list) = find(&self.connection, shape(&self.connection, table)?).optional()? {
            return Ok(list);
        }
        self.writing(|connection| {
            let shape = make_shape(connection, table)?;
            let sql =
                "INSERT OR IGNORE INTO main.lists (shape, key, path, rows) VALUES (?, ?, ?, 0)";
            connection.execute(sql, params![shape, key, path])?;
            find(connection, Some(shape))
        })
    }

    /// Saves `list` with some of its rows, read in `round`, and gives how many rows it has then.
    /// If the table has an index on `id`, a row replaces the one with its id.
    pub fn save(
        &mut self,
        table: &Table,
        list: &List,
        (rows, round): (&[Cells], i64),
        removal: &Removal,
        now: Timestamp,
    ) -> rusqlite::Result<usize> {
        self.writing(|connection| {
            let (shape, id) = (make_shape(connection, table)?, list.id);
            let own = format!("FROM main.rows_{shape} WHERE _list = {id}");
            let mut changes = match removal {
                Removal::All => connection.execute(&format!("DELETE {own}"), [])?,
                Removal::These(ids) => connection.execute(
                    &format!("DELETE {own} AND {ID} IN (SELECT value FROM json_each(?))"),
                    [serde_json::Value::from(ids.as_slice()).to_string()],
                )?,
                Removal::Nothing | Removal::EarlierRounds => 0,
            };
            if !rows.is_empty() {
                let values = table.placeholders();
                let sql = format!(
                    "INSERT OR REPLACE INTO main.rows_{shape} VALUES ({id}, {round}, {values})"
                );
                let mut insert = connection.prepare(&sql)?;
                for cells in rows {
                    changes += insert.execute(params_from_iter(cells))?;
                }
                note_references(connection, table, id, rows, now)?;
            }
            if let Removal::EarlierRounds = removal {
                changes += connection.execute(&format!("DELETE {own} AND _round < {round}"), [])?;
            }
            let count = match changes {
                0 => "rows".to_owned(),
                _ => format!("(SELECT count(*) FROM main.rows_{shape} WHERE _list = lists.id)"),
            };
            let sql = format!(
                "UPDATE main.lists SET checked_at = ?, version = ?, progress = ?, rows = {count}
                 WHERE id = ? RETURNING rows"
            );
            let checked_at = list.checked_at.map(Timestamp::as_microsecond);
            let values = params![checked_at, list.version, list.progress, id];
            let count = connection
                .prepare_cached(&sql)?
                .query_row(values, |row| row.get::<_, u32>(0))
                .optional()?;
            if count.is_none() {
                // The list was forgotten while it was being read.
                connection.execute(&format!("DELETE {own}"), [])?;
            }
            Ok(count.unwrap_or(0) as usize)
        })
    }

    /// The ids of a list's rows.
    pub fn ids(&self, table: &Table, list: i64) -> rusqlite::Result<HashSet<String>> {
        let shape = shape(&self.connection, table)?.unwrap_or_default();
        let mut ids = self.connection.prepare(&format!(
            "SELECT {ID} FROM main.rows_{shape} WHERE _list = ?"
        ))?;
        ids.query_map([list], |row| row.get(0))?.collect()
    }

    /// The references to the tables `targets` that were first seen after `since`.
    pub fn references(
        &self,
        targets: &[String],
        since: Timestamp,
    ) -> rusqlite::Result<Vec<ReferredId>> {
        let sql = "SELECT target, id, path, first_seen FROM main.referred
                   WHERE target IN (SELECT value FROM json_each(?)) AND first_seen > ?";
        let targets = serde_json::Value::from(targets).to_string();
        let read = |row: &Row<'_>| {
            Ok(ReferredId {
                target: row.get(0)?,
                id: row.get(1)?,
                path: row.get(2)?,
                first_seen: time(row.get(3)?),
            })
        };
        self.connection
            .prepare_cached(sql)?
            .query_map(params![targets, since.as_microsecond()], read)?
            .collect()
    }

    /// Deletes all that was read from `path` and below it.
    pub fn forget(&mut self, path: &str) -> rusqlite::Result<()> {
        let path = Sql::Text(path.to_owned());
        self.writing(|connection| {
            connection.execute("DELETE FROM main.kept WHERE instr(key, ?) = 1", [&path])?;
            connection.execute(
                "DELETE FROM main.referred WHERE instr(path, ?) = 1",
                [&path],
            )?;
            delete_lists(connection, "instr(path, ?) = 1", &path)
        })
    }

    /// Deletes all that was last read before this time.
    pub(super) fn forget_unused(&mut self, before: i64) -> rusqlite::Result<()> {
        self.writing(|connection| {
            connection.execute("DELETE FROM main.kept WHERE read_at < ?", [before])?;
            connection.execute("DELETE FROM main.referred WHERE first_seen < ?", [before])?;
            delete_lists(connection, "checked_at < ?", &Sql::Integer(before))
        })
    }
}
