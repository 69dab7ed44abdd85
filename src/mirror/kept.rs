//! The results of cached reads, which every process of a principal shares.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};

use super::database::Database;

/// The result of a read.
#[derive(Debug, Clone)]
pub struct Kept {
    /// The result, unfiltered.
    pub json: String,
    /// When the read began.
    pub read_at: Timestamp,
    /// Whether its resource has been written to since.
    pub outdated: bool,
}

/// A time as the database holds it.
pub(super) fn time(micros: i64) -> Timestamp {
    Timestamp::from_microsecond(micros).unwrap_or_default()
}

impl Database {
    /// What is kept under `key`, however old.
    pub fn kept(&self, key: &str) -> rusqlite::Result<Option<Kept>> {
        let sql = "SELECT json, read_at, coalesce(written.at >= read_at, false)
                   FROM main.kept LEFT JOIN main.written USING (resource) WHERE key = ?";
        let kept = self
            .connection
            .prepare_cached(sql)?
            .query_row([key], |row| {
                Ok(Kept {
                    json: row.get(0)?,
                    read_at: time(row.get(1)?),
                    outdated: row.get(2)?,
                })
            });
        kept.optional()
    }

    /// Keeps the result of a read of `resource`. Its `key` starts with the path that was read.
    pub fn keep(
        &self,
        key: &str,
        resource: &str,
        read_at: Timestamp,
        json: &str,
    ) -> rusqlite::Result<()> {
        let sql = "INSERT OR REPLACE INTO main.kept VALUES (?, ?, ?, ?)";
        let values = params![key, resource, read_at.as_microsecond(), json];
        self.connection
            .prepare_cached(sql)?
            .execute(values)
            .map(drop)
    }

    /// Takes note of a write. It outdates the kept results of `resources`, and the lists of the rows with these `ids`.
    pub fn outdate(
        &mut self,
        resources: &[String],
        ids: &[String],
        at: Timestamp,
    ) -> rusqlite::Result<()> {
        let json = |texts| serde_json::Value::from(texts).to_string();
        self.writing(|connection| {
            let sql = "INSERT OR REPLACE INTO main.written SELECT value, ? FROM json_each(?)";
            connection.execute(sql, params![at.as_microsecond(), json(resources)])?;
            let sql = "UPDATE main.lists SET version = NULL
                       WHERE version IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(path, value))";
            connection.execute(sql, [json(ids)]).map(drop)
        })
    }
}
