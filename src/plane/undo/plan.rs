//! From a call's logged writes to the steps that take them back. Nothing is read or sent here.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::catalog::{self, Deletion, Grouping, Inverse, Method, Restore, directory};
use crate::plane::change::Ending;
use crate::plane::log::Entry;
use crate::text::{cut, listed, quoted};

/// One thing to take back.
pub(super) struct Step {
    /// The write. Later updates of the same row are merged into it, and a create has the new row's id among its `ids`.
    pub entry: Entry,
    pub subject: String,
    pub reversal: Reversal,
}

impl Step {
    /// Whether it deletes a row by a request of its own.
    pub fn deletes(&self) -> bool {
        matches!(&self.reversal, Reversal::Delete(created) if !created.is_inner)
    }

    /// Whether it only checks a row that goes when another is deleted.
    pub fn is_inner(&self) -> bool {
        matches!(&self.reversal, Reversal::Delete(created) if created.is_inner)
    }
}

/// A row that the call made.
pub(super) struct Created {
    pub delete: &'static Method,
    pub facts: &'static Deletion,
    /// Whether it is inside another row that the call made, such as a comment on a new item.
    pub is_inner: bool,
    /// For a group, the items that the call put in it.
    pub members: HashSet<String>,
}

pub(super) enum Reversal {
    Restore(&'static Restore),
    Delete(Created),
    Opposite(&'static str),
    /// These items joined a group, from `back_to` or from none.
    Leave {
        grouping: &'static Grouping,
        items: Vec<String>,
        back_to: Option<String>,
    },
    Rejoin(&'static Grouping),
    /// With what it is that cannot be taken back.
    Impossible(String),
}

/// The steps, the last write first.
pub(super) fn plan(entries: &[Entry]) -> Vec<Step> {
    let (mut steps, mut created) = (Vec::<Step>::new(), HashSet::new());
    for mut entry in entries.iter().cloned() {
        let method = catalog::method(&entry.method).ok();
        let inverse = method.and_then(|method| method.inverse.as_ref());
        let same_row = |step: &&mut Step| {
            step.entry.ids == entry.ids
                && matches!(step.reversal, Reversal::Restore(_) | Reversal::Delete(_))
        };
        if let (Some(Inverse::Restore(_)), Some(earlier)) =
            (inverse, steps.iter_mut().find(same_row))
        {
            merge(&mut earlier.entry, entry);
            continue;
        }
        // What was written under a new row goes when that row is deleted.
        let is_inner = (entry.ids.values().filter_map(Json::as_str)).any(|id| created.contains(id));
        let reversal = match inverse {
            Some(Inverse::Delete(facts)) => {
                match (
                    catalog::method(&facts.method),
                    entry.stored.get(&facts.id_field).cloned(),
                ) {
                    (Ok(delete), Some(id)) => {
                        created.extend(id.as_str().map(str::to_owned));
                        entry
                            .ids
                            .extend(delete.path_ids().last().map(|name| (name.to_owned(), id)));
                        Reversal::Delete(Created {
                            delete,
                            facts,
                            is_inner,
                            members: HashSet::new(),
                        })
                    }
                    _ if is_inner => continue,
                    _ => Reversal::Impossible(action(&entry)),
                }
            }
            Some(Inverse::Leave(_)) if is_inner => {
                note_members(&mut steps, &entry);
                continue;
            }
            _ if is_inner => continue,
            Some(Inverse::Nothing) => continue,
            Some(Inverse::Leave(grouping)) => {
                steps.extend(moves(&entry, grouping, &created));
                continue;
            }
            Some(Inverse::Restore(quirks)) => Reversal::Restore(quirks),
            Some(Inverse::Opposite(method)) => Reversal::Opposite(method),
            Some(Inverse::Rejoin(grouping)) => Reversal::Rejoin(grouping),
            None => Reversal::Impossible(action(&entry)),
        };
        steps.push(Step {
            subject: subject(&entry),
            entry,
            reversal,
        });
    }
    steps.reverse();
    steps
}

/// Notes the items that a move put into a group which the call made.
fn note_members(steps: &mut [Step], the_move: &Entry) {
    for step in steps {
        if let Reversal::Delete(group) = &mut step.reversal
            && step.entry.row_id() == the_move.row_id()
        {
            (group.members).extend(the_move.listed_items().map(str::to_owned));
        }
    }
}

/// Makes `earlier` stand for both writes: the first old value of each field, and the last new one.
fn merge(earlier: &mut Entry, later: Entry) {
    for (name, value) in later.before {
        if !earlier.sent.contains_key(&name) {
            earlier.before.insert(name, value);
        }
    }
    earlier.sent.extend(later.sent);
    earlier.stored.extend(later.stored);
}

/// One step for each group that the items of a move came from.
fn moves(entry: &Entry, grouping: &'static Grouping, created: &HashSet<String>) -> Vec<Step> {
    let mut by_origin: IndexMap<Option<Option<&str>>, Vec<String>> = IndexMap::new();
    for item in entry.listed_items().filter(|item| !created.contains(*item)) {
        by_origin
            .entry(entry.before.get(item).map(Json::as_str))
            .or_default()
            .push(item.to_owned());
    }
    by_origin.shift_remove(&Some(entry.id(&grouping.path_id)));
    let step = |(origin, items): (Option<Option<&str>>, Vec<String>)| Step {
        entry: entry.clone(),
        subject: listed(
            items
                .iter()
                .map(|item| entry.names.get(item).map_or("an item", String::as_str)),
        ),
        reversal: match origin {
            Some(origin) => Reversal::Leave {
                grouping,
                items,
                back_to: origin.map(str::to_owned),
            },
            None => Reversal::Impossible(format!(
                "the move to {}",
                named(entry, &grouping.path_id, entry.id(&grouping.path_id))
            )),
        },
    };
    by_origin.into_iter().map(step).collect()
}

/// The last two words of the method, such as `relations.create`.
fn action(entry: &Entry) -> String {
    let words: Vec<_> = entry.method.rsplit('.').take(2).collect();
    let unknown = if entry.ending == Ending::Unknown {
        ", which got no answer"
    } else {
        ""
    };
    format!(
        "{}{unknown}",
        Vec::from_iter(words.into_iter().rev()).join(".")
    )
}

/// A row in words, such as `label "bug"`. `noun` is the name of its path id.
pub(super) fn named(entry: &Entry, noun: &str, id: Option<&str>) -> String {
    match id.and_then(|id| entry.names.get(id)) {
        Some(key) if noun == directory().items.path_id => key.clone(),
        Some(name) => format!("{noun} {}", quoted(cut(name, 30))),
        None if noun == directory().items.path_id => "an item".to_owned(),
        None if noun.starts_with(['a', 'e', 'i', 'o']) => format!("an {noun}"),
        None => format!("a {noun}"),
    }
}

/// What a write concerns: the last row of its path, and the item that this belongs to.
fn subject(entry: &Entry) -> String {
    let item = &directory().items.path_id;
    match entry.ids.iter().next_back() {
        Some((noun, id)) if noun != item && entry.ids.contains_key(item) => {
            format!(
                "{} of {}",
                named(entry, noun, id.as_str()),
                named(entry, item, entry.id(item))
            )
        }
        Some((noun, id)) if entry.ids.len() > 1 => named(entry, noun, id.as_str()),
        _ => "the workspace".to_owned(),
    }
}
