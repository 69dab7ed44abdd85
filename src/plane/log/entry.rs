//! One write as the log stores it. This is stored data: later releases must go on reading version 1,
//! so a field that is added must be optional.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::catalog::{self, Inverse, Verb, directory};
use crate::client::Paging;
use crate::lock;
use crate::plane::access::Access;
use crate::plane::change::{Change, Ending};
use crate::plane::compare::without_expansion;
use crate::plane::concurrent::row_in;
use crate::plane::gate::allowed_projects;
use crate::value::{field, pairs};

const VERSION: u32 = 1;

/// One logged write.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    /// The number of its call's first entry, unless it is that one.
    pub call: Option<u64>,
    /// When it ended, in UTC.
    pub at: String,
    /// The tool that made it.
    pub tool: String,
    /// The start of that tool's arguments. They are empty for a reader who may not see them.
    pub arguments: String,
    /// The only projects that the call could reach. `None` if it could reach all, or if that was not logged.
    pub limited_to: Option<Vec<String>>,
    /// The stdio server or sign-in that made it.
    pub session: Option<String>,
    /// The catalog method.
    pub method: String,
    /// The ids in its path, by name and in order.
    pub ids: Map<String, Json>,
    /// The old values of the fields that were sent, as far as known. For a move into a group: by item, the group that it was in.
    pub before: Map<String, Json>,
    /// The body.
    pub sent: Map<String, Json>,
    /// What Plane stored of those fields, with the row's id.
    pub stored: Map<String, Json>,
    /// For a create, what Plane stored in the other fields that can be edited. Older entries lack it.
    pub defaults: Option<Map<String, Json>>,
    /// How it ended.
    pub ending: Ending,
    /// By id, the key or name of each row that it concerns.
    pub names: BTreeMap<String, String>,
}

impl Entry {
    pub(super) fn of(access: &Access<'_>, change: &Change, call: Option<u64>) -> Self {
        let sent = change
            .sent
            .as_ref()
            .and_then(Json::as_object)
            .cloned()
            .unwrap_or_default();
        let id_field = match &change.method.inverse {
            Some(Inverse::Delete(deletion)) => &deletion.id_field,
            _ => Paging::ID,
        };
        // A whole row may be large, or hold a secret that is shown only once.
        let only_sent = |row: Option<&Map<String, Json>>| {
            let fields = row
                .into_iter()
                .flatten()
                .filter(|(name, _)| sent.contains_key(*name) || *name == id_field);
            fields
                .map(|(name, value)| (name.clone(), without_expansion(value, sent.get(name))))
                .collect::<Map<_, _>>()
        };
        let mut entry = Self {
            version: VERSION,
            at: format!("{:.0}", change.at),
            tool: access.label.tool.clone(),
            arguments: access.label.arguments.clone(),
            limited_to: allowed_projects(access)
                .map(|projects| projects.into_iter().map(str::to_owned).collect()),
            session: access.caller.session.clone(),
            method: change.method.full_name(),
            ids: change.ids.clone(),
            before: match change.method.inverse {
                Some(Inverse::Leave(_)) => change.before.clone(),
                _ => only_sent(Some(&change.before)),
            },
            stored: only_sent(change.stored.as_object()),
            defaults: defaults(change, &sent),
            ending: change.ending,
            names: BTreeMap::new(),
            call,
            sent,
        };
        let ids = entry
            .ids
            .values()
            .chain(entry.stored.get(id_field))
            .chain(entry.before.values())
            .filter_map(Json::as_str);
        let names = ids
            .chain(entry.listed_items())
            .filter_map(|id| Some((id.to_owned(), name_of(access, id)?)));
        entry.names = names.collect();
        entry
    }

    pub(super) fn read(text: &str) -> Result<Self, String> {
        let entry: Json = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match entry.get("version").and_then(Json::as_u64) {
            Some(version) if version > VERSION.into() => {
                Err("a newer plane-mcp wrote to it. Upgrade this one".to_owned())
            }
            _ => Self::deserialize(entry).map_err(|error| error.to_string()),
        }
    }

    /// The path id of this name.
    pub fn id(&self, name: &str) -> Option<&str> {
        self.ids.get(name)?.as_str()
    }

    /// The last id of the path.
    pub(in crate::plane) fn row_id(&self) -> &str {
        let last = self.ids.values().next_back();
        last.and_then(Json::as_str).unwrap_or_default()
    }

    /// The items that the body lists.
    pub(in crate::plane) fn listed_items(&self) -> impl Iterator<Item = &str> {
        let lists = directory()
            .items
            .references
            .iter()
            .filter_map(|name| self.sent.get(name)?.as_array());
        lists.flatten().filter_map(Json::as_str)
    }
}

/// The fields of a new row that were not sent, and that an update could change.
fn defaults(change: &Change, sent: &Map<String, Json>) -> Option<Map<String, Json>> {
    let Some(Inverse::Delete(deletion)) = &change.method.inverse else {
        return None;
    };
    let delete = catalog::method(&deletion.method).ok()?;
    let update = delete.sibling(Verb::Patch).or(delete.sibling(Verb::Put))?;
    let editable = update.record()?.1.properties.as_ref()?.keys();
    let fields = editable
        .filter(|name| !sent.contains_key(*name) && !directory().incidental_fields.contains(name))
        .filter_map(|name| {
            Some((
                name.clone(),
                without_expansion(change.stored.get(name)?, None),
            ))
        });
    Some(fields.collect())
}

/// The key or name of the row with this id, if the call has seen it.
fn name_of(access: &Access<'_>, id: &str) -> Option<String> {
    let (seen, projects) = (lock(&access.seen), &directory().projects);
    // A row may have been seen only inside another, such as a project inside one of its items.
    let text_of = |id: &str, name: &str| {
        let places = seen.iter().rev().flat_map(|(value, _)| {
            let inner = pairs(value).map(|(_, inner)| inner);
            std::iter::once(value.clone()).chain(inner)
        });
        places
            .filter_map(|place| row_in(&place, id))
            .find_map(|row| field(&row, name).cloned())
    };
    let key = || {
        let number = text_of(id, &directory().items.number_field)?;
        let project = projects
            .references
            .iter()
            .find_map(|name| text_of(id, name));
        let project =
            project.map(|project| field(&project, Paging::ID).unwrap_or(&project).to_string())?;
        Some(format!(
            "{}-{number}",
            text_of(&project, &projects.identifier_field)?
        ))
    };
    let mut names = directory()
        .name_fields
        .iter()
        .filter_map(|name| text_of(id, name));
    let logged = lock(&access.logged_names).get(id).cloned();
    logged
        .or_else(key)
        .or_else(|| names.find_map(|name| name.as_str().map(str::to_owned)))
}
