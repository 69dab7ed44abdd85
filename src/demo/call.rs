//! The site that answers requests, and one routed request as its handlers see it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::access::{Throttle, project_role};
use super::data::Table;
use super::database::{Database, Fields, Row};
use super::wire::{Answer, Received, Served};
use super::{files, storage, v1, v2};
use crate::catalog::{self, Method, Verb};

/// The values of a path's ids, by the catalog's names for them.
pub(super) type Ids = Vec<(&'static str, String)>;

/// Everything behind the stand-in's URL.
pub(super) struct Site {
    pub db: Database,
    pub throttle: Throttle,
    pub v2: bool,
    pub page_size: usize,
}

impl Site {
    pub fn answer(&mut self, request: &Received) -> Answer {
        let path = &request.seen.path;
        let outcome = if path == "/uploads" && request.seen.method == "POST" {
            storage::upload(&mut self.db, request)
        } else if let Some(key) = path.strip_prefix("/uploads") {
            files::download(&self.db, request, key)
        } else if !path.starts_with("/api/v2/") {
            v1::serve(self, request)
        } else if self.v2 {
            v2::serve(self, request)
        } else {
            Err(Answer::no_route())
        };
        outcome.unwrap_or_else(|refusal| refusal)
    }
}

/// The catalog's method for a request, or else one that has the same path and another verb.
pub(super) fn route(verb: &str, path: &str) -> Option<(&'static Method, Ids)> {
    let mut verbs = [Verb::Get, Verb::Post, Verb::Put, Verb::Patch, Verb::Delete];
    verbs.sort_by_key(|known| known.to_string() != verb);
    verbs
        .into_iter()
        .find_map(|verb| catalog::route(verb, path))
}

/// One request from a known user, on one table.
pub(super) struct Call<'a> {
    pub db: &'a mut Database,
    pub request: &'a Received,
    pub method: &'static Method,
    pub table: &'static Table,
    pub ids: Ids,
    pub user: Arc<Row>,
    pub page_size: usize,
}

impl Call<'_> {
    /// A path id by name, or the empty string.
    pub fn path(&self, name: &str) -> &str {
        let found = self.ids.iter().find(|(known, _)| *known == name);
        found.map_or("", |(_, id)| id)
    }

    /// The path's last id, which names the row to act on.
    pub fn target(&self) -> &str {
        self.ids.last().map_or("", |(_, id)| id)
    }

    pub fn project(&self) -> Served<Arc<Row>> {
        let project = self.db.find("projects", self.path("project"));
        project.cloned().ok_or_else(Answer::no_row)
    }

    /// The caller's role in the path's project.
    pub fn role(&self) -> u64 {
        project_role(self.db, self.path("project"), self.user.id())
    }

    /// The fields that tie a row of `table` to the path, and their values.
    fn owners(&self, table: &Table) -> Vec<(&'static str, &str)> {
        let fields = [
            ("project", "project"),
            ("issue", "workItem"),
            ("cycle", "cycle"),
            ("module", "module"),
        ];
        let owners = fields.map(|(field, name)| (field, self.path(name)));
        let applies =
            |(field, id): &(&str, &str)| !id.is_empty() && table.blank.contains_key(*field);
        owners.into_iter().filter(applies).collect()
    }

    /// The rows of a table that lie under the path, hidden ones included.
    pub fn owned(&self, table: &str) -> impl Iterator<Item = &Arc<Row>> + use<'_> {
        let owners = self.owners(self.db.data.table(table));
        let rows = self.db.rows(table);
        rows.filter(move |row| owners.iter().all(|(field, id)| row.text(field) == *id))
    }

    /// A row that lies under the path, hidden or not.
    pub fn find(&self, table: &str, id: &str) -> Served<Arc<Row>> {
        let row = self.db.find(table, id).filter(|row| {
            let owners = self.owners(row.table);
            owners.iter().all(|(field, id)| row.text(field) == *id)
        });
        row.cloned().ok_or_else(Answer::no_row)
    }

    /// Stores a new row under the path, as made by the caller just now.
    pub fn insert(&mut self, table: &str, fields: impl Into<Value>) -> Arc<Row> {
        let (id, now) = (self.db.next_id(table), self.db.tick());
        let owners = self.owners(self.db.data.table(table)).into_iter();
        let owners: Fields = owners
            .map(|(field, id)| (field.into(), id.into()))
            .collect();
        let made = json!({"created_at": now, "updated_at": now, "created_by": self.user.id()});
        self.db.put(table, &id, owners);
        self.db.put(table, &id, made);
        self.db.put(table, &id, fields)
    }

    /// Changes fields of a row, as done by the caller just now.
    pub fn update(&mut self, row: &Row, fields: impl Into<Value>) -> Arc<Row> {
        let changed = json!({"updated_at": self.db.tick(), "updated_by": self.user.id()});
        self.db.put(&row.table.name, row.id(), changed);
        self.db.put(&row.table.name, row.id(), fields)
    }
}
