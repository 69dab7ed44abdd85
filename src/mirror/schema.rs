//! The tables that SQL can name, and how a row of Plane becomes a row of one.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use minijinja::value::ValueKind;
use rusqlite::types::Value as Sql;
use schemars::JsonSchema;
use serde::Deserialize;

use super::words;
use crate::value::{Value, field, is_absent, list, to_json};

/// The column that tells the rows of a list apart.
pub(super) const ID: &str = "id";

/// All tables, by name in lower case.
#[derive(Debug, Default)]
pub struct Schema(pub IndexMap<String, Arc<Table>, RandomState>);

/// One table. It is private, and hidden from an agent's SQL, if its name starts with `_`.
#[derive(Debug)]
pub struct Table {
    /// Its name.
    pub name: String,
    /// Where its rows are.
    pub content: Content,
    /// Its columns. A view has those of its `SELECT` instead.
    pub columns: Vec<Column>,
    /// The columns by which rows are looked up. A view that has any is computed once per query.
    pub index: Vec<String>,
}

/// Where a table's rows are.
#[derive(Debug)]
pub enum Content {
    /// A `SELECT` over other tables gives them.
    View(String),
    /// They are handed over with each query.
    Given,
    /// In the database.
    Stored {
        /// Tables with the same signature share their rows.
        signature: String,
    },
}

impl Content {
    /// Rows in the database. `source` is whatever else decides which rows there are.
    pub fn stored(source: &str, columns: &[Column], index: &[String]) -> Self {
        let signature = format!("{source} {columns:?} {index:?}");
        Self::Stored { signature }
    }
}

/// One column of a table that is not a view.
#[derive(Debug, Clone)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// The path of a field, such as `state.name`; `.` for the whole row; or text with `{field}`s in it.
    pub from: String,
    /// What is stored.
    pub kind: ColumnType,
    /// Whether it is read only once a query needs it.
    pub lazy: bool,
    /// The table that has a row for each id in this column.
    pub refers: Option<String>,
}

/// What a column stores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColumnType {
    /// Text, or the id of an object.
    #[default]
    Text,
    /// Text that compares without regard to the case of A to Z.
    Key,
    /// Text that compares without regard to case, spacing and Unicode form.
    Name,
    /// A number. True is 1.
    Number,
    /// A timestamp, as microseconds since 1970.
    Micros,
    /// A JSON list of ids.
    Ids,
    /// The visible words of HTML.
    Html,
    /// Any value, as JSON.
    Json,
}

/// A row's values, in the order of its table's columns.
pub type Cells = Vec<Sql>;

pub(super) fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The value at `path`, in the first of `rows` that has its first field.
fn at<'a>(rows: &[&'a Value], path: &str) -> Option<&'a Value> {
    let mut names = path.split('.');
    let first = names.next()?;
    let value = rows.iter().find_map(|row| field(row, first))?;
    names.try_fold(value, |value, name| field(value, name))
}

/// The pieces of text with `{field}`s in it: each literal piece, and the field after it.
fn pieces(format: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let pieces = format.split('}');
    pieces.map(|piece| match piece.split_once('{') {
        Some((literal, path)) => (literal, Some(path)),
        None => (piece, None),
    })
}

/// `format` with each `{field}` replaced by its value in the first of `rows` that has it.
pub fn fill(format: &str, rows: &[&Value]) -> String {
    let filled = pieces(format).map(
        |(literal, path)| match path.and_then(|path| at(rows, path)) {
            Some(value) => format!("{literal}{value}"),
            None => literal.to_owned(),
        },
    );
    filled.collect()
}

/// Plane gives a reference as an id or as an object, depending on its edition.
fn id_of(value: &Value) -> Option<&Value> {
    match value.kind() {
        ValueKind::Map => field(value, ID),
        _ => Some(value),
    }
}

/// A value as SQLite holds it. Lists and maps are JSON.
pub(super) fn to_sql(value: &Value) -> Sql {
    match value.kind() {
        _ if is_absent(value) => Sql::Null,
        ValueKind::None | ValueKind::Undefined => Sql::Null,
        ValueKind::Bool => Sql::Integer(value.is_true().into()),
        ValueKind::Number if value.is_integer() => value.as_i64().into(),
        ValueKind::Number => f64::try_from(value.clone()).ok().into(),
        ValueKind::String => value.as_str().map(str::to_owned).into(),
        _ => to_json(value).map(|json| json.to_string()).into(),
    }
}

impl Column {
    /// The top-level fields that it is made from.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let plain = Some(self.from.as_str()).filter(|from| !from.contains('{'));
        let paths = pieces(&self.from).filter_map(|(_, path)| path).chain(plain);
        paths.filter_map(|path| path.split('.').next())
    }

    fn cell(&self, rows: &[&Value; 2]) -> Option<Sql> {
        let value = match self.from.as_str() {
            "." => rows[1],
            format if format.contains('{') => return Some(fill(format, rows).into()),
            path => at(rows, path)?,
        };
        Some(match self.kind {
            ColumnType::Text | ColumnType::Key | ColumnType::Name | ColumnType::Number => {
                to_sql(id_of(value)?)
            }
            ColumnType::Micros => {
                let time: jiff::Timestamp = value.as_str()?.parse().ok()?;
                time.as_microsecond().into()
            }
            ColumnType::Ids => {
                let ids = list(value)
                    .iter()
                    .filter_map(|entry| id_of(entry)?.as_str());
                serde_json::Value::from_iter(ids).to_string().into()
            }
            ColumnType::Html => words::of_html(value.as_str()?).into(),
            ColumnType::Json => to_json(value)?.to_string().into(),
        })
    }

    /// The ids in one of its cells.
    fn ids(&self, cell: &Sql) -> Vec<String> {
        match cell {
            Sql::Text(ids) if self.kind == ColumnType::Ids => {
                serde_json::from_str(ids).unwrap_or_default()
            }
            Sql::Text(id) => vec![id.clone()],
            _ => Vec::new(),
        }
    }

    fn definition(&self) -> String {
        let kind = match self.kind {
            ColumnType::Key => "TEXT COLLATE NOCASE",
            ColumnType::Name => "TEXT COLLATE fold",
            ColumnType::Number | ColumnType::Micros => "NUMERIC",
            ColumnType::Text | ColumnType::Ids | ColumnType::Html | ColumnType::Json => "TEXT",
        };
        format!("{} {kind}", quote(&self.name))
    }
}

impl Table {
    /// Whether an agent's SQL may name it.
    pub fn is_public(&self) -> bool {
        !self.name.starts_with('_')
    }

    /// The cells of `row`, from a list that was read for `parent`. A field of `parent` comes first.
    pub fn cells(&self, parent: &Value, row: &Value) -> Cells {
        let cell = |column: &Column| column.cell(&[parent, row]).unwrap_or(Sql::Null);
        self.columns.iter().map(cell).collect()
    }

    /// The ids in the columns that refer to other tables, each after the name of that table.
    pub fn references(&self, rows: &[Cells]) -> BTreeSet<(&String, String)> {
        let mut ids = BTreeSet::new();
        for (column, cell) in rows.iter().flat_map(|cells| self.columns.iter().zip(cells)) {
            if let Some(target) = &column.refers {
                ids.extend(column.ids(cell).into_iter().map(|id| (target, id)));
            }
        }
        ids
    }

    pub(super) fn definitions(&self) -> String {
        Vec::from_iter(self.columns.iter().map(Column::definition)).join(", ")
    }

    pub(super) fn column_names(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|column| quote(&column.name))).join(", ")
    }

    /// A `?` for each column.
    pub(super) fn placeholders(&self) -> String {
        vec!["?"; self.columns.len()].join(", ")
    }
}

impl Schema {
    /// The tables whose names occur in `sql` or in the views that it names, each after those that it uses.
    /// A word that only looks like a table's name adds a table that is never read.
    pub(super) fn named_in(&self, sql: &str) -> Vec<&Arc<Table>> {
        let mut found = Vec::new();
        self.collect(sql, &mut BTreeSet::new(), &mut found);
        found
    }

    fn collect<'a>(
        &'a self,
        sql: &str,
        seen: &mut BTreeSet<&'a str>,
        found: &mut Vec<&'a Arc<Table>>,
    ) {
        let sql = sql.to_ascii_lowercase();
        let words = sql.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let words = words.filter(|word| !word.is_empty());
        for table in words.filter_map(|word| self.0.get(word)) {
            if seen.insert(&table.name) {
                if let Content::View(select) = &table.content {
                    self.collect(select, seen, found);
                }
                found.push(table);
            }
        }
    }
}
