//! Relations between work items. Each is stored once, from the side that Plane stores it.

use serde_json::{Value, json};

use super::call::Call;
use super::database::{Fields, Row};
use super::wire::{Answer, Served, plain, strings};
use super::{Variant, history, validate};

/// Each stored type, and its name as seen from the other item.
const TYPES: [(&str, &str); 5] = [
    ("blocked_by", "blocking"),
    ("duplicate", "duplicate"),
    ("relates_to", "relates_to"),
    ("start_before", "start_after"),
    ("finish_before", "finish_after"),
];

/// Eight lists of related items, archived items included.
pub(super) fn list(call: &Call) -> Answer {
    let (db, item) = (&*call.db, call.path("workItem"));
    let mut lists = Fields::new();
    for (stored, reverse) in TYPES {
        for (name, near, far) in [
            (reverse, "related_issue", "issue"),
            (stored, "issue", "related_issue"),
        ] {
            let rows = db.rows_with("relations", near, item);
            let rows = rows.filter(|row| row.text("relation_type") == stored);
            let others = rows.filter_map(|row| db.follow(row, far));
            let Value::Array(list) = lists.entry(name).or_insert(json!([])) else {
                continue;
            };
            for other in others {
                let entry = if db.imitates(Variant::BareRelations) {
                    json!(other.id())
                } else {
                    json!({"project_id": other.get("project"), "issue_id": other.id()})
                };
                if !list.contains(&entry) {
                    list.push(entry);
                }
            }
        }
    }
    Answer::json(200, lists)
}

pub(super) fn create(call: &mut Call) -> Served {
    let body = validate::body(call)?;
    let asked = body.get("relation_type").map(plain).unwrap_or_default();
    let others: Vec<_> = body.get("issues").into_iter().flat_map(strings).collect();
    if others.is_empty() {
        let errors = json!({"issues": ["Ensure this field has at least 1 elements."]});
        return Err(Answer::json(400, errors));
    }
    let find = |id: &str| {
        let item = call.db.find("workItems", id).cloned();
        item.ok_or_else(Answer::broken_constraint)
    };
    let item = find(call.path("workItem"))?;
    let others: Vec<_> = others.into_iter().map(find).collect::<Served<_>>()?;
    let kind = TYPES.into_iter().find(|(a, b)| *a == asked || *b == asked);
    let (stored, reverse) = kind.ok_or_else(Answer::crash)?;
    let mut shown = Vec::new();
    for other in others {
        let (from, to, inverse) = if asked == stored {
            (item.id(), other.id(), reverse)
        } else {
            (other.id(), item.id(), stored)
        };
        let known = call.db.rows_with("relations", "issue", from);
        let known = known
            .filter(|row| row.text("related_issue") == to)
            .last()
            .cloned();
        let row = known.unwrap_or_else(|| {
            let fields = json!({"issue": from, "related_issue": to, "relation_type": stored,
                "updated_by": call.user.id()});
            call.insert("relations", fields)
        });
        // A pair holds one relation. Asking for a second succeeds, and stores nothing.
        if row.text("relation_type") == stored {
            shown.push(echo(&row, &other));
        }
        history::related(call, (&item, &asked), (&other, inverse));
    }
    Ok(Answer::json(201, shown))
}

/// The reply names the stored type, so `blocking` comes back as `blocked_by`.
fn echo(relation: &Row, other: &Row) -> Fields {
    let mut shown = other.pick(["id", "sequence_id", "name", "priority"]);
    shown.insert("project_id".to_owned(), other.get("project").clone());
    shown.insert("state_id".to_owned(), other.get("state").clone());
    let own = "relation_type created_by created_at updated_by updated_at";
    shown.extend(relation.pick(own.split(' ')));
    shown
}
