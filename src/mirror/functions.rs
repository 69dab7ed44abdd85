//! What the mirror adds to SQLite's SQL.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jiff::tz::TimeZone;
use rusqlite::config::DbConfig;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, Error, Result};

use super::schema::to_sql;
use super::similar::Likeness;
use super::times;
use super::words::{self, Search};
use crate::lock;
use crate::text::{ascii, fold, nearest};
use crate::value::{Value, field, moment, pairs};

const PURE: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);

/// The most rows that an aggregate of ours holds in memory.
const MAX_COLLECTED: usize = 2_000_000;

/// An argument as text. Anything else counts as none.
fn text<'a>(context: &'a Context<'_>, number: usize) -> &'a str {
    let argument = (number < context.len()).then(|| context.get_raw(number));
    argument
        .and_then(|argument| argument.as_str().ok())
        .unwrap_or_default()
}

/// What `make` gives for the first argument. It is made once per statement if that is a constant.
fn prepared<T: Send + Sync + 'static>(
    context: &Context<'_>,
    make: fn(&str) -> T,
) -> Result<Arc<T>> {
    context.get_or_create_aux(0, |argument| {
        Ok::<_, Error>(make(argument.as_str().unwrap_or_default()))
    })
}

fn refusal(message: &str) -> Error {
    Error::UserFunctionError(message.into())
}

/// The values of one connection's `name()` and `arg('name')`, for the statement that runs next.
/// `arg` stands for `:name`, which SQLite refuses in a view.
#[derive(Default)]
pub(super) struct Values {
    /// Each has a function. Making one again would have SQLite compile every statement again.
    constants: Arc<Mutex<HashMap<String, Sql>>>,
    arguments: Arc<Mutex<Value>>,
}

impl Values {
    pub fn new(connection: &Connection) -> Result<Self> {
        let values = Self::default();
        let arguments = values.arguments.clone();
        connection.create_scalar_function("arg", 1, PURE, move |context| {
            Ok(field(&lock(&arguments), text(context, 0)).map(to_sql))
        })?;
        Ok(values)
    }

    /// Takes the values from two maps. An argument that is not among them is null.
    pub fn set(&self, connection: &Connection, constants: &Value, arguments: &Value) -> Result<()> {
        *lock(&self.arguments) = arguments.clone();
        for (name, value) in pairs(constants) {
            if !lock(&self.constants).contains_key(&name) {
                let (all, own) = (self.constants.clone(), name.clone());
                let give = move |_: &mut Context<'_>| Ok(lock(&all).get(&own).cloned());
                connection.create_scalar_function(name.as_str(), 0, PURE, give)?;
            }
            lock(&self.constants).insert(name, to_sql(&value));
        }
        Ok(())
    }
}

pub(super) fn register(connection: &Connection) -> Result<()> {
    // Otherwise a misspelt "name" would be taken for text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DDL, false)?;
    connection.create_collation("fold", compare_names)?;
    connection.create_collation("time", times::compare)?;
    connection.create_scalar_function("fail", 1, PURE, |context| {
        Err::<Sql, _>(refusal(text(context, 0)))
    })?;
    for count in [2, 3] {
        connection.create_scalar_function("matches", count, PURE, |context| {
            Ok(prepared(context, Search::new)?.rank(text(context, 1), text(context, 2)))
        })?;
        connection.create_scalar_function("holds", count, PURE, |context| {
            let phrase = prepared(context, fold)?;
            Ok([1, 2]
                .into_iter()
                .any(|number| words::holds(text(context, number), &phrase)))
        })?;
    }
    connection.create_scalar_function("passage", 2, PURE, |context| {
        Ok(prepared(context, Search::new)?.passage(text(context, 1)))
    })?;
    connection.create_scalar_function("with_names", 2, PURE, |context| {
        let read =
            |json: &str| serde_json::from_str::<HashMap<String, String>>(json).unwrap_or_default();
        let names = prepared(context, read)?;
        Ok(words::with_names(text(context, 1), &names))
    })?;
    connection.create_scalar_function("local_date", 2, PURE, |context| {
        let time = moment(text(context, 0));
        let zone = TimeZone::get(text(context, 1)).unwrap_or(TimeZone::UTC);
        Ok(time.map(|time| zone.to_datetime(time).date().to_string()))
    })?;
    connection.create_aggregate_function("median", 1, PURE, Median)?;
    connection.create_aggregate_function("nearest", 2, PURE, Nearest)?;
    connection.create_aggregate_function("most_alike", 5, PURE, MostAlike)
}

fn compare_names(a: &str, b: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    if a == b {
        Ordering::Equal
    } else if ascii::is_tidy(a) && ascii::is_tidy(b) {
        let (a, b) = (a.trim_ascii().bytes(), b.trim_ascii().bytes());
        a.map(lower).cmp(b.map(lower))
    } else {
        fold(a).cmp(&fold(b))
    }
}

fn collect<T>(all: &mut Vec<T>, one: T) -> Result<()> {
    all.push(one);
    match all.len() > MAX_COLLECTED {
        true => Err(refusal("too many rows for one group")),
        false => Ok(()),
    }
}

/// `median(number)`, which leaves out nulls.
struct Median;

impl Aggregate<Vec<f64>, Option<f64>> for Median {
    fn init(&self, _: &mut Context<'_>) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn step(&self, context: &mut Context<'_>, numbers: &mut Vec<f64>) -> Result<()> {
        let number = match context.get_raw(0) {
            ValueRef::Null => return Ok(()),
            ValueRef::Text(_) => text(context, 0).parse().ok(),
            _ => context.get(0).ok(),
        };
        collect(
            numbers,
            number.ok_or_else(|| refusal("median() takes numbers"))?,
        )
    }

    fn finalize(&self, _: &mut Context<'_>, numbers: Option<Vec<f64>>) -> Result<Option<f64>> {
        let mut numbers = numbers.unwrap_or_default();
        numbers.sort_by(f64::total_cmp);
        let middle = [numbers.len().saturating_sub(1) / 2, numbers.len() / 2];
        Ok(middle
            .map(|at| numbers.get(at).map(|number| number / 2.0))
            .into_iter()
            .sum())
    }
}

/// `nearest(wanted, name)`: the name that `wanted` is probably a typo of.
struct Nearest;

impl Aggregate<Option<String>, Option<String>> for Nearest {
    fn init(&self, _: &mut Context<'_>) -> Result<Option<String>> {
        Ok(None)
    }

    fn step(&self, context: &mut Context<'_>, best: &mut Option<String>) -> Result<()> {
        let names = best.as_deref().into_iter().chain([text(context, 1)]);
        *best = nearest(text(context, 0), names).map(str::to_owned);
        Ok(())
    }

    fn finalize(
        &self,
        _: &mut Context<'_>,
        best: Option<Option<String>>,
    ) -> Result<Option<String>> {
        Ok(best.flatten())
    }
}

/// `most_alike(wanted_title, wanted_text, id, title, text)`: a JSON map from the ids of the ten rows that are
/// most like the wanted one to their likeness, which is between 0 and 1.
struct MostAlike;

impl Aggregate<Likeness, String> for MostAlike {
    fn init(&self, context: &mut Context<'_>) -> Result<Likeness> {
        Ok(Likeness::to(text(context, 0), text(context, 1)))
    }

    fn step(&self, context: &mut Context<'_>, likeness: &mut Likeness) -> Result<()> {
        likeness.add(text(context, 2), text(context, 3), text(context, 4));
        match likeness.is_full() {
            true => Err(refusal("too much text to compare at once")),
            false => Ok(()),
        }
    }

    fn finalize(&self, _: &mut Context<'_>, likeness: Option<Likeness>) -> Result<String> {
        let best = likeness.map(Likeness::best).unwrap_or_default();
        Ok(serde_json::Value::from_iter(best).to_string())
    }
}
