//! Plane's habits that hold for every method. `generator/overlay.toml` states them.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::file::section;

static FACTS: LazyLock<Facts> = LazyLock::new(|| section("facts"));

#[derive(Deserialize)]
struct Facts {
    directory: Directory,
    stored_as: HashMap<String, StoredAs>,
    unsure_orders: HashMap<String, String>,
}

/// What Plane does to a text when it stores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredAs {
    /// It is the editor's HTML, which Plane may rewrite.
    Html,
    /// It is a date, or a time that Plane may move within its day.
    Day,
    /// It is put in upper case.
    UpperCase,
}

/// How to find projects and items, so that the gate need name no route or field.
#[derive(Debug, Deserialize)]
pub struct Directory {
    /// The fields that may hold a row's name, the likeliest first.
    pub name_fields: Vec<String>,
    /// The field that says who made a row.
    pub creator_field: String,
    /// The field that says who edited it last.
    pub editor_field: String,
    /// The fields that change without anyone working on the row.
    pub incidental_fields: Vec<String>,
    /// About projects.
    pub projects: Projects,
    /// About the items in a project.
    pub items: Items,
}

/// How projects are listed and referred to.
#[derive(Debug, Deserialize)]
pub struct Projects {
    /// The method that gives those of a workspace.
    pub list: String,
    /// The path id that names one.
    pub path_id: String,
    /// The field that holds the identifier which its keys start with.
    pub identifier_field: String,
    /// The fields in which other rows name their project.
    pub references: Vec<String>,
}

/// How items are read and referred to.
#[derive(Debug, Deserialize)]
pub struct Items {
    /// The method that gives those of a project.
    pub list: String,
    /// The method that gives one.
    pub retrieve: String,
    /// The path id that names one.
    pub path_id: String,
    /// The field that holds the number in its key.
    pub number_field: String,
    /// The field that holds its parent's id.
    pub parent_field: String,
    /// The fields in which a body lists items by id.
    pub references: Vec<String>,
    /// The fields in which a row of history may hold an item's key.
    pub key_references: Vec<String>,
}

/// How to find projects and items.
pub fn directory() -> &'static Directory {
    &FACTS.directory
}

/// What Plane does to the field of this name. It only trims any other text.
pub fn stored_as(field: &str) -> Option<StoredAs> {
    FACTS.stored_as.get(field).copied()
}

/// Whether the field of this name holds the editor's HTML.
pub fn is_html(field: &str) -> bool {
    stored_as(field) == Some(StoredAs::Html)
}

/// If some version of Plane ignores this `order_by`, the field of a row that it sorts by.
pub fn unsure_order(order: &str) -> Option<&'static str> {
    FACTS.unsure_orders.get(order).map(String::as_str)
}
