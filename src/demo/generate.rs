//! Invents larger workspaces. Each value follows from a work item's key, so a size is repeatable.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};

use super::data::add;
use super::database::{Database, hash, object, stamp};

/// The choices that generated work items draw from. A repeated entry is drawn more often.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Phrases {
    verbs: Vec<String>,
    subjects: Vec<String>,
    settings: Vec<String>,
    sentences: Vec<String>,
    states: Vec<String>,
    priorities: Vec<String>,
    people: Vec<String>,
    labels: Vec<String>,
}

const ITEMS_OF_A_SMALL_PROJECT: usize = 5;

/// Adds `BIG` with `items` work items, then small projects until Maya can read `projects`.
pub(super) fn grow(db: &mut Database, items: usize, projects: usize) {
    if items > 0 {
        add_project(db, "BIG", "Big Backlog", items);
    }
    let maya = super::id("maya");
    let joined = db.rows_with("members", "member", &maya);
    let readable = joined.filter(|row| !db.in_archived_project(row)).count();
    for number in readable + 1..=projects {
        let (identifier, name) = (format!("P{number}"), format!("Project {number}"));
        add_project(db, &identifier, &name, ITEMS_OF_A_SMALL_PROJECT);
    }
}

/// Gives ACME the points 1, 2, 3 and 5. No work item has the last, so no v1 route shows it.
pub(super) fn add_estimates(db: &mut Database) {
    let estimate = db.new_id("ACME/points");
    db.put(
        "projects",
        &super::id("ACME"),
        json!({"estimate": estimate}),
    );
    let points: [(&str, &[&str]); 4] = [
        ("1", &["ACME-121"]),
        ("2", &["ACME-131", "ACME-133"]),
        ("3", &["ACME-130"]),
        ("5", &[]),
    ];
    for (key, (value, items)) in (1..).zip(points) {
        let fields = object(json!({"key": key, "value": value, "estimate": estimate}));
        let point = add(db, "estimatePoints", &format!("ACME/{value}"), fields);
        for item in items {
            let estimated = json!({"estimate_point": point.id()});
            db.put("workItems", &super::id(item), estimated);
        }
    }
}

fn add_project(db: &mut Database, identifier: &str, name: &str, items: usize) {
    let (phrases, now) = (&db.data.phrases, db.now());
    let day = |days: i64| stamp(before(now, -days * 86_400));
    let mut team = object(json!({"maya": 20}));
    team.extend(phrases.people.iter().map(|name| (name.clone(), json!(15))));
    let project = json!({"name": name, "created_at": day(-400), "team": team,
        "cycle_view": true, "module_view": true});
    add(db, "projects", identifier, object(project));
    let mut add_named = |table: &str, name: &str, fields: Value| {
        add(db, table, &format!("{identifier}{name}"), object(fields));
    };
    for label in &phrases.labels {
        add_named("labels", &format!("/{label}"), json!({}));
    }
    for number in 1..=items {
        let fields = invent(phrases, identifier, number, items, now);
        add_named("workItems", &format!("-{number}"), fields);
    }
    let first = |count: usize| -> Value {
        let numbers = 1..=count.min(items);
        numbers.map(|n| format!("{identifier}-{n}")).collect()
    };
    let cycle = |from, to, count| {
        json!({"start_date": day(from), "end_date": day(to), "owned_by": "maya",
            "items": first(count)})
    };
    add_named("cycles", "/Sprint 1", cycle(-7, 7, 40));
    add_named("cycles", "/Sprint 2", cycle(8, 21, 0));
    add_named("modules", "/Platform", json!({"items": first(20)}));
}

/// One work item. Creation follows the number; the last update is anywhere in the past 30 days.
fn invent(phrases: &Phrases, project: &str, number: usize, total: usize, now: Timestamp) -> Value {
    let roll = |what: &str, sides: usize| {
        (hash(&format!("{project}-{number}/{what}")) % sides.max(1) as u64) as usize
    };
    let pick = |what: &str, from: &[String]| -> String {
        let choice = from.get(roll(what, from.len()));
        choice.cloned().unwrap_or_default()
    };
    let subject = pick("subject", &phrases.subjects);
    let title = [
        pick("verb", &phrases.verbs),
        subject.clone(),
        pick("setting", &phrases.settings),
    ];
    let paragraph = |index| {
        let sentence = pick(&format!("sentence {index}"), &phrases.sentences);
        let sentence = sentence.replace('_', &subject);
        format!(r#"<p class="editor-paragraph-block">{sentence}</p>"#)
    };
    let description: String = (0..=roll("length", 4)).map(paragraph).collect();
    // Maya has each project's first item, which is open, and one in a hundred of the others.
    let (state, assignees) = match (number, roll("assigned", 100)) {
        (1, _) => ("Todo".to_owned(), vec!["maya".to_owned()]),
        (_, share) => (
            pick("state", &phrases.states),
            match share {
                0 => vec!["maya".to_owned()],
                1..25 => vec![],
                _ => vec![pick("assignee", &phrases.people)],
            },
        ),
    };
    let labels = (roll("labelled", 3) > 0).then(|| pick("label", &phrases.labels));
    let month = 30 * 86_400;
    let age = month + (total - number) as i64 * 300 * 86_400 / total as i64;
    let updated = stamp(before(now, 1 + roll("updated", month as usize) as i64));
    let due = before(now, (20 - roll("due", 80) as i64) * 86_400).strftime("%F");
    json!({
        "name": title.join(" ").trim_end(),
        "description_html": description,
        "priority": pick("priority", &phrases.priorities),
        "assignees": assignees,
        "labels": Vec::from_iter(labels),
        "target_date": (roll("dated", 4) == 0).then(|| due.to_string()),
        "completed_at": (state == "Done").then_some(&updated),
        "state": state,
        "created_by": pick("author", &phrases.people),
        "created_at": stamp(before(now, age)),
        "updated_at": updated,
    })
}

fn before(time: Timestamp, seconds: i64) -> Timestamp {
    let earlier = time.checked_sub(SignedDuration::from_secs(seconds));
    earlier.unwrap_or(time)
}
