//! Makes `date('now')` and its relatives follow a stopped clock, so that a golden case gives the same answer every day.
//!
//! SQLite asks the system for the time. So its functions are replaced by ones that put the stopped time
//! in the place of `'now'`, and then ask a second connection, which still has the originals.

use std::sync::{Arc, Mutex};

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::Value as Sql;
use rusqlite::{Connection, Result, params_from_iter};

use crate::lock;

/// Each function, the one that does its work, and how many arguments come before the time.
const FUNCTIONS: [(&str, &str, usize); 10] = [
    ("date", "date", 0),
    ("time", "time", 0),
    ("datetime", "datetime", 0),
    ("julianday", "julianday", 0),
    ("unixepoch", "unixepoch", 0),
    ("timediff", "timediff", 0),
    ("strftime", "strftime", 1),
    ("current_date", "date", 0),
    ("current_time", "time", 0),
    ("current_timestamp", "datetime", 0),
];

/// From now on it is `now` for this connection.
pub(super) fn stop_time(connection: &Connection, now: &str) -> Result<()> {
    let originals = Arc::new(Mutex::new(Connection::open_in_memory()?));
    for (name, original, before_time) in FUNCTIONS {
        let (originals, now) = (originals.clone(), Sql::from(now.to_owned()));
        let call = move |context: &mut Context<'_>| {
            let mut arguments = Vec::new();
            for number in 0..context.len() {
                arguments.push(match context.get(number)? {
                    Sql::Text(text) if text.eq_ignore_ascii_case("now") => now.clone(),
                    other => other,
                });
            }
            if arguments.len() == before_time {
                arguments.push(now.clone());
            }
            let sql = format!(
                "SELECT {original}({})",
                vec!["?"; arguments.len()].join(",")
            );
            let originals = lock(&originals);
            let mut statement = originals.prepare_cached(&sql)?;
            statement.query_row(params_from_iter(arguments), |row| row.get::<_, Sql>(0))
        };
        connection.create_scalar_function(name, -1, FunctionFlags::SQLITE_DETERMINISTIC, call)?;
    }
    Ok(())
}
