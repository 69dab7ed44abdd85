//! How a write is taken back. `generator/inverses.py` works it out for each method.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

/// What takes a write back. Methods are named in full.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inverse {
    /// The same update, with the old values.
    Restore(Restore),
    /// Deleting the row that it made.
    Delete {
        /// The method that deletes.
        method: String,
        /// The field of the write's answer that holds the id to delete by.
        id_field: String,
    },
    /// This method, with the same ids.
    Opposite(String),
    /// It put items into a group, so they go back to where they were.
    Leave(Grouping),
    /// It took an item out of a group, so the item joins it again.
    Rejoin(Grouping),
    /// Nothing: it only completes an earlier write, and goes when that is taken back.
    Nothing,
}

/// The quirks of an update that matter when it is taken back.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Restore {
    /// A field that, once set, makes the row unreadable, though it can still be written.
    pub hidden_by: Option<String>,
    /// Fields that Plane resets unless each update repeats them.
    pub repeats: Vec<String>,
    /// Fields that Plane stores as sent only if each comes without the others. They are restored in this order.
    pub apart: Vec<String>,
    /// By field, a read-only time that Plane may set to now when that field changes.
    pub resets: HashMap<String, String>,
    /// Values that cannot be taken back, by field.
    pub final_values: Map<String, Value>,
}

/// The methods of a kind of group that holds items.
#[derive(Debug, Deserialize)]
pub struct Grouping {
    /// The path id that names a group.
    pub path_id: String,
    /// Puts items in.
    pub add: String,
    /// The argument of `add` that lists them.
    pub items: String,
    /// Takes one item out.
    pub remove: String,
    /// Gives a group's items.
    pub members: String,
    /// Gives all groups. It is set if an item can be in only one, so that joining one leaves another.
    pub rivals: Option<String>,
}
