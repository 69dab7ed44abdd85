//! Reads `workspace.yaml` once, and turns its named rows into a database.

use std::io;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::{SignedDuration, Timestamp, civil::Date};
use once_cell::sync::Lazy;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::fmt::Hyphenated;

use super::database::{Database, Fields, Row, id, stamp};
use super::{NOW, WORKSPACE};

/// The data file. Its comments explain each section.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Data {
    common: Fields,
    references: IndexMap<String, String>,
    tables: IndexMap<String, Table>,
    #[serde(skip)]
    other: Table,
    pub html: super::html::Allowed,
    workflow: IndexMap<String, Fields>,
    pub phrases: super::generate::Phrases,
    rows: IndexMap<String, IndexMap<String, Fields>>,
}

/// The shape and the plain rules of one kind of row.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(skip)]
    pub name: String,
    pub blank: Fields,
    lacks: Vec<String>,
    pub brief: Vec<String>,
    pub order: Option<String>,
    pub sortable: Vec<String>,
    pub read: u64,
    pub write: u64,
    pub noun: Option<String>,
    pub unique: Vec<Unique>,
    pub step: Option<(String, f64)>,
}

/// A field that no two rows of one owner share, and the answer to a second.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Unique {
    pub field: String,
    pub status: u16,
    pub body: Fields,
}

impl Data {
    /// The table of this name, or an empty one without rules if the data file does not describe it.
    pub fn table(&self, name: &str) -> &Table {
        self.tables.get(name).unwrap_or(&self.other)
    }

    /// The table whose ids a field holds.
    pub fn target<'a>(&'a self, table: &'a Table, field: &str) -> Option<&'a str> {
        match self.references.get(field)?.as_str() {
            "self" => Some(&table.name),
            name => Some(name),
        }
    }

    /// Every table and field that may hold an id of `table`.
    pub fn references_to<'a>(
        &'a self,
        table: &'a Table,
    ) -> impl Iterator<Item = (&'a Table, &'a str)> {
        let fields = |other: &'a Table| other.blank.keys().map(move |key| (other, key.as_str()));
        let all = self.tables.values().flat_map(fields);
        all.filter(|(other, field)| self.target(other, field) == Some(&table.name))
    }
}

static DATA: Lazy<Result<Data, String>> = Lazy::new(|| {
    let text = include_str!("workspace.yaml");
    let mut data: Data = serde_saphyr::from_str(text).map_err(|error| error.to_string())?;
    data.common.insert("workspace".into(), id(WORKSPACE).into());
    for (name, table) in &mut data.tables {
        table.name.clone_from(name);
        let own = std::mem::take(&mut table.blank);
        let mut common = data.common.clone();
        common.retain(|field, _| !table.lacks.contains(field));
        let first = common.shift_remove_entry("id");
        table.blank = first.into_iter().chain(own).chain(common).collect();
    }
    Ok(data)
});

static SEEDED: Lazy<Result<Database, String>> = Lazy::new(|| {
    let data = DATA.as_ref()?;
    let mut db = Database::new(data);
    for (table, rows) in &data.rows {
        for (name, fields) in rows {
            add(&mut db, table, name, fields.clone());
        }
    }
    Ok(db)
});

/// A fresh database, with its dates moved to suit the clock.
pub(super) fn open(clock: Option<Timestamp>) -> io::Result<Database> {
    let seeded = SEEDED.as_ref().map_err(|why| io::Error::other(why.clone()));
    let mut db = seeded?.clone();
    db.clock = clock;
    let written_for: Timestamp = NOW.parse().map_err(io::Error::other)?;
    let seconds = db.now().as_second() - written_for.as_second();
    let shift = SignedDuration::from_hours(seconds.div_euclid(86_400) * 24);
    if !shift.is_zero() {
        for row in db.all_rows_mut() {
            let values = Arc::make_mut(row).own.values_mut();
            values.for_each(|value| move_date(value, shift));
        }
    }
    Ok(db)
}

fn move_date(value: &mut Value, shift: SignedDuration) {
    let Value::String(text) = value else { return };
    let moved = match text.parse::<Timestamp>() {
        Ok(time) => time.checked_add(shift).map(stamp),
        Err(_) => text
            .parse::<Date>()
            .and_then(|date| date.checked_add(shift))
            .map(|date| date.to_string()),
    };
    if let Ok(moved) = moved {
        *text = moved;
    }
}

/// Adds a row that is written as in the data file: with names for ids, and its owner in its name.
pub(super) fn add(db: &mut Database, table: &str, name: &str, written: Fields) -> Arc<Row> {
    let (data, row_id) = (db.data, db.new_id(name));
    let kind = data.table(table);
    let (owner, own_name) = name.split_once('/').unwrap_or((name, name));
    let (project, number) = owner.split_once('-').unwrap_or((owner, ""));
    let mut fields = Fields::new();
    let mut imply = |field: &str, value: Value| {
        if kind.blank.contains_key(field) {
            fields.insert(field.to_owned(), value);
        }
    };
    imply("name", json!(own_name));
    imply("identifier", json!(name));
    imply("project", json!(id(project)));
    imply("issue", json!(id(owner)));
    if let Ok(number) = number.parse::<u32>() {
        imply("sequence_id", json!(number));
        imply("sort_order", json!(f64::from(number) * 1000.0));
    }
    let resolve = |target: &str, name: &str| match target {
        "users" | "projects" | "workItems" => id(name),
        _ => id(&format!("{project}/{name}")),
    };
    for (field, value) in written {
        let value = match (data.target(kind, &field), value) {
            (Some(target), Value::String(name)) => resolve(target, &name).into(),
            (Some(target), names @ Value::Array(_)) => super::wire::strings(&names)
                .map(|name| resolve(target, name))
                .collect(),
            (_, Value::String(text)) => match text.parse() {
                Ok(time) => stamp(time).into(),
                Err(_) => fill_ids(&text, &|_| true).into(),
            },
            (_, value) => value,
        };
        fields.insert(field, value);
    }
    let project_row = db.find("projects", &id(project));
    let founded = project_row.map(|project| project.get("created_at").clone());
    let created = fields.entry("created_at").or_insert(founded.into()).clone();
    fields.entry("updated_at").or_insert(created);
    let mut take = |field| fields.shift_remove(field).unwrap_or_default();
    let (team, items) = (take("team"), take("items"));
    let row = db.put(table, &row_id, fields);
    add_implied(db, name, &row, team, &items);
    row
}

/// The rows that the data file writes as part of another.
fn add_implied(db: &mut Database, name: &str, row: &Row, team: Value, items: &Value) {
    let owned = row.pick(["created_at", "updated_at", "project"]);
    let mut add_owned = |table: &str, suffix: &str, fields: Value| {
        let row_id = db.new_id(&format!("{name}/{suffix}"));
        db.put(table, &row_id, owned.clone());
        db.put(table, &row_id, fields);
    };
    for (person, role) in super::database::object(team) {
        let fields = json!({"project": row.id(), "member": id(&person), "role": role});
        add_owned("members", &person, fields);
    }
    let (links, group) = super::groups::links_of(row);
    for key in super::wire::strings(items) {
        add_owned(links, key, json!({group: row.id(), "issue": id(key)}));
    }
    match row.table.name.as_str() {
        "projects" => add_workflow(db, row, name),
        "workItems" => {
            let project = row.text("project");
            let last = db.find("projects", project);
            let last = last.map_or(0, |project| project.number("last_number"));
            let last = last.max(row.number("sequence_id"));
            db.put("projects", project, json!({"last_number": last}));
        }
        _ => {}
    }
}

/// Gives a new project its states, with the ids of the names `PREFIX/Todo` and so on.
pub(super) fn add_workflow(db: &mut Database, project: &Row, prefix: &str) {
    for (name, fields) in &db.data.workflow {
        let state = db.new_id(&format!("{prefix}/{name}"));
        db.put("states", &state, project.pick(["created_at", "updated_at"]));
        db.put("states", &state, fields.clone());
        db.put(
            "states",
            &state,
            json!({"name": name, "project": project.id()}),
        );
    }
}

/// Replaces each `${name}` by the id of that name, if `known` accepts the id.
pub(crate) fn fill_ids(text: &str, known: &dyn Fn(&str) -> bool) -> String {
    let mut parts = text.split("${");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').map(|(name, rest)| (id(name), rest)) {
            Some((id, rest)) if known(&id) => filled.extend([&id, rest]),
            _ => filled.extend(["${", part]),
        }
    }
    filled
}

/// Replaces each id that `db` has given out by `${name}`.
pub(super) fn name_ids(text: &str, db: &Database) -> String {
    let (mut named, mut copied) = (String::new(), 0);
    // The first hyphen of a UUID follows eight digits.
    let hyphens = text.match_indices('-');
    for start in hyphens.filter_map(|(hyphen, _)| hyphen.checked_sub(8)) {
        let end = start + Hyphenated::LENGTH;
        let name = text.get(start..end).and_then(|id| db.name_of(id));
        if let Some((before, name)) = text.get(copied..start).zip(name) {
            // The states of a new project are named after its id.
            named.extend([before, "${", &name_ids(name, db), "}"]);
            copied = end;
        }
    }
    named + text.get(copied..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::wire::strings;

    #[test]
    fn every_name_in_the_data_is_a_row() {
        let mut db = open(None).unwrap();
        crate::demo::generate::grow(&mut db, 60, 6);
        for table in db.data.tables.values() {
            for row in db.rows(&table.name) {
                for (field, value) in &row.own {
                    let Some(target) = db.data.target(table, field) else {
                        continue;
                    };
                    for held in strings(value) {
                        assert!(db.find(target, held).is_some(), "{field}: {:?}", row.own);
                    }
                }
            }
        }
        let rows = serde_json::to_string(&db.data.rows).unwrap();
        let exists = |known: &str| db.knows(known);
        assert!(!fill_ids(&rows, &exists).contains("${"));
    }

    #[test]
    fn only_known_names_become_ids() {
        let filled = fill_ids("${maya} ${HOME} ${", &|known| known == id("maya"));
        assert_eq!(filled, format!("{} ${{HOME}} ${{", id("maya")));
    }
}
