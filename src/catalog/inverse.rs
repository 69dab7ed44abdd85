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
    Delete(Deletion),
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

/// How a new row is deleted again, and what would go with it.
#[derive(Debug, Deserialize)]
pub struct Deletion {
    /// The method that deletes.
    pub method: String,
    /// The field of the write's answer that holds the id to delete by.
    pub id_field: String,
    /// A field that holds another row, which was made with this one and is deleted with it.
    pub embeds: Option<String>,
    /// The kinds of row that would be deleted with it, or would lose it.
    #[serde(default)]
    pub holds: Vec<Holding>,
    /// The texts that may show it, as a description shows an image.
    #[serde(default)]
    pub shown_in: Vec<Holding>,
    /// The setting of its project without which Plane hides it.
    pub needs: Option<String>,
    /// What else would be deleted with it and is not looked for, in words between "Any" and "would go too".
    pub unchecked: Option<String>,
}

/// A kind of row that another can hold.
#[derive(Debug, Deserialize)]
pub struct Holding {
    /// What one is called. The plural adds an s.
    pub noun: String,
    /// The method that gives them, or the only one.
    pub list: String,
    /// If the list has other rows too, the field in which a row names its holder, or the HTML that shows it.
    pub by: Option<String>,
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
    /// The field with the item's id, in each of the rows that `add` answers with: one for every item of the group.
    pub item_field: String,
    /// Takes one item out.
    pub remove: String,
    /// Gives a group's items.
    pub members: String,
    /// Gives all groups. It is set if an item can be in only one, so that joining one leaves another.
    pub rivals: Option<String>,
}
