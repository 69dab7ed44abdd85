//! A tool's reply on the command line: its text, a table, JSON or CSV, and the exit code.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;
use console::Term;
use serde_json::{Map, Value, json};

use super::terminal::{note, print, say};
use super::{csv, table};
use crate::engine::Reply;
use crate::text::is_unprintable;

/// The exit code of an answer that lacks something that it should have had.
const INCOMPLETE: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Csv,
}

impl Format {
    pub fn read(matches: &ArgMatches) -> Self {
        match (matches.get_flag("json"), matches.get_flag("csv")) {
            (true, _) => Self::Json,
            (_, true) => Self::Csv,
            _ => Self::Text,
        }
    }
}

/// A reply, with the fields of its result that have a fixed meaning taken apart.
pub struct Printout {
    text: String,
    /// The kind of failure, if the call failed.
    failure: Option<Value>,
    /// The rest of the result. `None` for a tool that has none.
    fields: Option<Map<String, Value>>,
    /// JSON that is printed in the place of the text.
    raw: Option<Value>,
    /// The fields that a terminal's table shows.
    columns: Vec<String>,
    /// The header of CSV that has no rows to take it from.
    csv_columns: Vec<String>,
    notes: Vec<String>,
    incomplete: Vec<String>,
    /// Whether the command has `--all`.
    takes_all: bool,
}

impl Printout {
    pub fn new(reply: Reply, takes_all: bool) -> Self {
        let mut fields = reply.result.map(|result| match result {
            Value::Object(fields) => fields,
            Value::Array(_) => Map::from_iter([("rows".to_owned(), result)]),
            other => Map::from_iter([("value".to_owned(), other)]),
        });
        let mut take = |name| fields.as_mut()?.shift_remove(name);
        let mut incomplete = texts(take("incomplete"));
        incomplete.extend(reply.incomplete);
        let columns = texts(take("columns"));
        Self {
            text: reply.text,
            failure: (reply.is_error)
                .then(|| reply.fault.map_or(json!("failed"), |kind| json!(kind))),
            raw: take("raw"),
            csv_columns: take("csv_columns")
                .map_or_else(|| columns.clone(), |all| texts(Some(all))),
            columns,
            notes: texts(take("notes")),
            incomplete,
            fields,
            takes_all,
        }
    }

    /// Makes the result of a dry run the writes that it held back.
    pub fn set_unsent(&mut self, requests: Vec<Value>) {
        self.notes = vec![self.text.clone()];
        self.csv_columns.clear();
        self.fields = Some(Map::from_iter([
            ("dry_run".to_owned(), true.into()),
            ("rows".to_owned(), requests.into()),
        ]));
    }

    pub fn print(self, format: Format) -> Result<ExitCode> {
        let code = match (&self.failure, self.incomplete.is_empty()) {
            (Some(_), _) => ExitCode::FAILURE,
            (None, false) => ExitCode::from(INCOMPLETE),
            (None, true) => ExitCode::SUCCESS,
        };
        match format {
            Format::Json => self.print_json()?,
            Format::Csv => self.print_csv()?,
            Format::Text => self.print_text()?,
        }
        Ok(code)
    }

    fn print_text(&self) -> io::Result<()> {
        let terminal = Term::stdout();
        let rows = self.rows().filter(|rows| !rows.is_empty());
        if self.failure.is_some() {
            note(&self.text);
        } else if let Some(raw) = self.raw.as_ref().filter(|raw| !raw.is_null()) {
            print_json(raw)?;
            self.remarks().for_each(note);
        } else if let Some(rows) = rows.filter(|_| terminal.is_term() && !self.columns.is_empty()) {
            let width = usize::from(terminal.size().1);
            print(table::render(rows, &self.columns, width).as_bytes())?;
            self.remarks().try_for_each(say)?;
        } else {
            say(&self.text)?;
        }
        Ok(())
    }

    fn print_json(self) -> io::Result<()> {
        match &self.failure {
            Some(_) => note(&self.text),
            None => self.remarks().for_each(note),
        }
        if let Some(raw) = self.raw.filter(|_| self.failure.is_none()) {
            return print_json(&raw);
        }
        let mut object = match (self.fields, &self.failure) {
            (Some(fields), _) => fields,
            (None, Some(_)) => Map::new(),
            (None, None) => Map::from_iter([("text".to_owned(), json!(self.text))]),
        };
        object.insert("notes".to_owned(), self.notes.into());
        object.insert("incomplete".to_owned(), self.incomplete.into());
        if let Some(kind) = self.failure {
            let error = json!({"kind": kind, "message": self.text});
            object.insert("error".to_owned(), error);
        }
        print_json(&object.into())
    }

    fn print_csv(&self) -> Result<()> {
        match (self.rows(), &self.failure) {
            (Some(rows), _) => print(&csv::render(rows, &self.csv_columns)?)?,
            (None, Some(_)) => {}
            (None, None) => {
                let record = self.raw.clone().unwrap_or_else(|| json!(self.fields));
                print(&csv::render(&[record], &[])?)?;
            }
        }
        match &self.failure {
            Some(_) => note(&self.text),
            None => self.remarks().for_each(note),
        }
        Ok(())
    }

    /// The result's rows. Those of raw JSON are the list that it is, or the one page that it wraps.
    fn rows(&self) -> Option<&[Value]> {
        let rows = match &self.raw {
            Some(Value::Object(page)) => page.get("results").or(page.get("data"))?,
            Some(raw) => raw,
            None => self.fields.as_ref()?.get("rows")?,
        };
        rows.as_array().map(Vec::as_slice)
    }

    /// What a reader of the rows alone would miss.
    fn remarks(&self) -> impl Iterator<Item = String> {
        let total = self.fields.as_ref().and_then(|fields| fields.get("total"));
        let counts = total.and_then(Value::as_u64).zip(self.rows());
        let advice = if self.takes_all {
            " For all, add --all."
        } else {
            ""
        };
        let left_out = counts
            .filter(|(total, rows)| *total > rows.len() as u64)
            .map(|(total, rows)| format!("{} of {total} rows.{advice}", rows.len()));
        let incomplete = (!self.incomplete.is_empty())
            .then(|| format!("Incomplete: {}", self.incomplete.join(" ")));
        self.notes.iter().cloned().chain(left_out).chain(incomplete)
    }
}

/// The texts of a list, or one text. Blanks and nulls stand for conditions that did not hold.
fn texts(value: Option<Value>) -> Vec<String> {
    match value {
        Some(Value::Array(values)) => values.into_iter().map(Some).flat_map(texts).collect(),
        Some(Value::String(text)) if !text.trim().is_empty() => vec![text],
        _ => Vec::new(),
    }
}

/// Prints a failure that came before or outside a call, in the shape of a call's.
pub fn print_json_error(kind: &str, message: &str) -> io::Result<()> {
    let error = json!({"kind": kind, "message": message});
    print_json(&json!({"notes": [], "incomplete": [], "error": error}))
}

/// On one line, or indented for a terminal. What a terminal would obey is escaped, so nothing is lost.
fn print_json(value: &Value) -> io::Result<()> {
    let text = if Term::stdout().is_term() {
        format!("{value:#}\n")
    } else {
        format!("{value}\n")
    };
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) && c != '\n' {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    print(escaped.as_bytes())
}
