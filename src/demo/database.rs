//! Rows by table and id, and the clock. It knows no rule of Plane's beyond what owns what.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::data::{Data, Table};
use super::wire::strings;
use super::{Variant, WORKSPACE};

pub(super) type Fields = Map<String, Value>;

/// The UUID of a row of the demo, from its name in the data file: `maya`, `ACME`, `ACME-130`,
/// `ACME/Todo`. It depends on the name alone.
pub fn id(name: &str) -> String {
    let bits = u128::from(hash(name)) << 64 | u128::from(hash(&format!("{name}#")));
    let uuid = uuid::Builder::from_random_bytes(bits.to_be_bytes());
    uuid.into_uuid().to_string()
}

/// FNV-1a, with a last mixing step. Golden files hold ids, so this must never vary with the
/// compiler, as the standard library's hasher may.
pub(super) fn hash(text: &str) -> u64 {
    let sum = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |sum, byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    let mixed = (sum ^ (sum >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}

/// A time as rows hold it. The width is fixed, so that the order of the texts is that of the times.
pub(super) fn stamp(time: Timestamp) -> String {
    format!("{time:.6}")
}

/// One record. It holds only what differs from its table's `blank`.
#[derive(Clone)]
pub(super) struct Row {
    pub table: &'static Table,
    pub own: Fields,
}

impl Row {
    pub fn get(&self, field: &str) -> &Value {
        let value = self.own.get(field).or_else(|| self.table.blank.get(field));
        value.unwrap_or(&Value::Null)
    }

    /// A string field. Any other is empty.
    pub fn text(&self, field: &str) -> &str {
        self.get(field).as_str().unwrap_or_default()
    }

    pub fn id(&self) -> &str {
        self.text("id")
    }

    pub fn number(&self, field: &str) -> u64 {
        self.get(field).as_u64().unwrap_or_default()
    }

    pub fn time(&self, field: &str) -> Option<Timestamp> {
        self.text(field).parse().ok()
    }

    /// Whether the field is neither null nor false.
    pub fn has(&self, field: &str) -> bool {
        !matches!(self.get(field), Value::Null | Value::Bool(false))
    }

    pub fn pick<S: AsRef<str>>(&self, fields: impl IntoIterator<Item = S>) -> Fields {
        let pair = |field: S| (field.as_ref().to_owned(), self.get(field.as_ref()).clone());
        fields.into_iter().map(pair).collect()
    }

    /// The fields that Plane shows. Those outside the table's `blank` are bookkeeping.
    pub fn public(&self) -> Fields {
        self.pick(self.table.blank.keys())
    }
}

/// Rows are shared until written, so a copy of the seeded database costs little.
#[derive(Clone)]
pub(super) struct Database {
    pub data: &'static Data,
    /// `None` is real time.
    pub clock: Option<Timestamp>,
    pub variants: Vec<Variant>,
    tables: HashMap<&'static str, IndexMap<String, Arc<Row>>>,
    created: HashMap<String, u64>,
    /// The name behind each id that was given out, deleted rows included.
    names: HashMap<String, String>,
}

impl Database {
    pub fn new(data: &'static Data) -> Self {
        Self {
            data,
            clock: None,
            variants: Vec::new(),
            tables: HashMap::new(),
            created: HashMap::new(),
            names: HashMap::from([(id(WORKSPACE), WORKSPACE.to_owned())]),
        }
    }

    pub fn imitates(&self, variant: Variant) -> bool {
        self.variants.iter().any(|own| own.includes(variant))
    }

    pub fn is_paid(&self) -> bool {
        let paid = [
            Variant::Paid,
            Variant::FreePlan,
            Variant::IntakeStatusRoute,
            Variant::Teamspace,
        ];
        paid.into_iter().any(|variant| self.imitates(variant))
    }

    pub fn now(&self) -> Timestamp {
        self.clock.unwrap_or_else(Timestamp::now)
    }

    pub fn advance(&mut self, by: Duration) {
        self.clock = self.clock.map(|time| time.checked_add(by).unwrap_or(time));
    }

    /// The time of a write. A fixed clock moves on by a millisecond.
    pub fn tick(&mut self) -> String {
        self.advance(Duration::from_millis(1));
        stamp(self.now())
    }

    /// A table's rows, in the order they were added.
    pub fn rows(&self, table: &str) -> impl Iterator<Item = &Arc<Row>> + use<'_> {
        self.tables
            .get(table)
            .into_iter()
            .flat_map(IndexMap::values)
    }

    pub fn rows_with<'a>(
        &'a self,
        table: &str,
        field: &'a str,
        value: &'a str,
    ) -> impl Iterator<Item = &'a Arc<Row>> + use<'a> {
        self.rows(table).filter(move |row| row.text(field) == value)
    }

    pub fn all_rows_mut(&mut self) -> impl Iterator<Item = &mut Arc<Row>> {
        self.tables.values_mut().flat_map(IndexMap::values_mut)
    }

    pub fn find(&self, table: &str, id: &str) -> Option<&Arc<Row>> {
        self.tables.get(table)?.get(id)
    }

    /// The row that a field of `row` refers to.
    pub fn follow(&self, row: &Row, field: &str) -> Option<&Arc<Row>> {
        self.find(self.data.target(row.table, field)?, row.text(field))
    }

    /// The name that an id was made from, if it is one of this workspace's.
    pub fn name_of(&self, id: &str) -> Option<&str> {
        self.names.get(id).map(String::as_str)
    }

    pub fn knows(&self, id: &str) -> bool {
        self.names.contains_key(id)
    }

    /// Adds a row with a given id, or changes the given fields of the one that has it.
    pub fn put(&mut self, table: &str, id: &str, fields: impl Into<Value>) -> Arc<Row> {
        let table = self.data.table(table);
        let rows = self.tables.entry(&table.name).or_default();
        let row = rows.entry(id.to_owned()).or_insert_with(|| {
            let own = Fields::from_iter([("id".to_owned(), json!(id))]);
            Arc::new(Row { table, own })
        });
        Arc::make_mut(row).own.extend(object(fields.into()));
        row.clone()
    }

    /// The id for a table's next new row: that of the name `TABLE/1`, then `TABLE/2`.
    pub fn next_id(&mut self, table: &str) -> String {
        let count = self.created.entry(table.to_owned()).or_default();
        *count += 1;
        let name = format!("{table}/{count}");
        self.new_id(&name)
    }

    /// The id for a new row called `name`.
    pub fn new_id(&mut self, name: &str) -> String {
        let id = id(name);
        self.names.insert(id.clone(), name.to_owned());
        id
    }

    /// Removes a row with all that it owns, and clears the other references to it.
    pub fn remove(&mut self, table: &str, id: &str) {
        let mut doomed = vec![(self.data.table(table), id.to_owned())];
        while let Some((table, id)) = doomed.pop() {
            let rows = self.tables.get_mut(table.name.as_str());
            if rows.and_then(|rows| rows.shift_remove(&id)).is_none() {
                continue;
            }
            for (other, field) in self.data.references_to(table) {
                let rows = self.tables.entry(&other.name).or_default().values_mut();
                for row in rows.filter(|row| strings(row.get(field)).any(|held| held == id)) {
                    let rest = match row.get(field) {
                        list @ Value::Array(_) => {
                            strings(list).filter(|held| *held != id).collect()
                        }
                        _ if matches!(field, "default_state" | "duplicate_to") => Value::Null,
                        _ => {
                            doomed.push((other, row.id().to_owned()));
                            continue;
                        }
                    };
                    Arc::make_mut(row).own.insert(field.to_owned(), rest);
                }
            }
        }
    }

    /// Whether lists, search and GET show a work item.
    pub fn is_live(&self, item: &Row) -> bool {
        !item.has("archived_at")
            && !item.has("is_draft")
            && self.group(item) != "triage"
            && !self.in_archived_project(item)
    }

    pub fn in_archived_project(&self, row: &Row) -> bool {
        let project = self.find("projects", row.text("project"));
        project.is_some_and(|project| project.has("archived_at"))
    }

    /// The group of a work item's state.
    pub fn group(&self, item: &Row) -> &str {
        let state = self.find("states", item.text("state"));
        state.map_or("", |state| state.text("group"))
    }

    /// A work item's key, such as `ACME-130`.
    pub fn key(&self, item: &Row) -> String {
        let project = self.follow(item, "project");
        let identifier = project.map_or("", |project| project.text("identifier"));
        format!("{identifier}-{}", item.get("sequence_id"))
    }
}

/// The fields of a JSON object. Any other value has none.
pub(super) fn object(value: Value) -> Fields {
    match value {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}
