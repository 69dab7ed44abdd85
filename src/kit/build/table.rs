//! Building tables, and checking the SQL of a user's kit against them.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use jiff::SignedDuration;

use super::builder::Builder;
use super::step::named_method;
use crate::catalog::{Kind, Method};
use crate::client::Paging;
use crate::kit::code::Node;
use crate::kit::inputs::SLUG;
use crate::kit::keys::{self, ITERATES_IN_ORDER};
use crate::kit::source::Place;
use crate::kit::step::Step;
use crate::kit::table_form::{ColumnDetails, ColumnForm, TableForm};
use crate::mirror::{Column, Content, Planner, Schema, Table};
use crate::plane::{Feed, Freshness, Ids, Query, Synced, Tables};

pub(super) fn tables(builder: &mut Builder, forms: Vec<(String, TableForm, Place)>) -> Tables {
    let forms = with_borrowed_columns(builder, forms);
    let (mut schema, mut tables) = (Schema::default(), Tables::default());
    for (name, form, place) in &forms {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !name.chars().all(is_plain) {
            note(
                builder,
                place,
                "a table's name has only lower-case letters, digits and `_`",
            );
        }
        let columns = columns(builder, form, place, &forms);
        let has_id = columns.iter().any(|column| column.name == Paging::ID);
        let mut index = Vec::from_iter(has_id.then(|| Paging::ID.to_owned()));
        index.extend(
            form.index
                .iter()
                .filter(|name| !has_id || *name != Paging::ID)
                .cloned(),
        );
        let content = match (&form.sql, &form.call) {
            (Some(sql), None) => Content::View(sql.clone()),
            (None, Some(call)) if !columns.is_empty() => {
                tables
                    .feeds
                    .extend(feed(builder, call, form, place).map(|feed| (name.clone(), feed)));
                match form.sync.as_ref().or(form.version.as_ref()) {
                    Some(by) => {
                        let source = format!("{call} {:?} {by}", form.params);
                        Content::stored(&source, &columns, &index)
                    }
                    None => Content::Given,
                }
            }
            _ => {
                builder.lacks(
                    place,
                    &["sql", "call", "columns"],
                    "a table needs either `sql`, or `call` and `columns`",
                );
                continue;
            }
        };
        let table = Table {
            name: name.clone(),
            content,
            columns,
            index,
        };
        schema.0.insert(name.clone(), Arc::new(table));
    }
    tables.schema = Arc::new(schema);
    // Compiling SQL would slow every start, and the built-in tables are tested.
    if forms.iter().any(|(.., place)| !place.is_built_in()) && builder.mistakes.is_empty() {
        forms
            .iter()
            .for_each(|(name, form, place)| check_table(builder, &tables, name, form, place));
    }
    tables
}

/// The forms, in which a table that is `like` another has that one's columns too.
fn with_borrowed_columns(
    builder: &mut Builder,
    mut forms: Vec<(String, TableForm, Place)>,
) -> Vec<(String, TableForm, Place)> {
    let mut lenders = IndexMap::new();
    for (name, form, _) in &forms {
        if form.like.is_none() && form.sql.is_none() {
            lenders.insert(name.clone(), form.columns.clone());
        }
    }
    for (_, form, place) in &mut forms {
        let Some(like) = &form.like else { continue };
        match lenders.get(like).cloned() {
            Some(mut columns) => {
                columns.append(&mut form.columns);
                form.columns = columns;
            }
            None => {
                let spot = place.at("like").value();
                let mistake = spot.unknown("table with columns of its own", like, lenders.keys());
                builder.mistakes.push(mistake);
            }
        }
    }
    forms
}

fn note(builder: &mut Builder, place: &Place, message: &str) {
    builder.mistakes.push(place.key().mistake(message));
}

fn columns(
    builder: &mut Builder,
    form: &TableForm,
    place: &Place,
    all: &[(String, TableForm, Place)],
) -> Vec<Column> {
    for (key, names) in [("lazy", &form.lazy), ("index", &form.index)] {
        let unknown = names
            .iter()
            .enumerate()
            .filter(|(_, name)| form.sql.is_none() && !form.columns.contains_key(*name));
        let mistake = |(at, name): (_, &String)| {
            place
                .at(key)
                .at(at)
                .value()
                .unknown("column", name, form.columns.keys())
        };
        builder.mistakes.extend(unknown.map(mistake));
    }
    let column = |(name, written): (&String, &ColumnForm)| {
        let (kind, from, refers) = match written {
            ColumnForm::Type(kind) => (*kind, &None, &None),
            ColumnForm::Details(ColumnDetails {
                r#type,
                from,
                refers,
            }) => (*r#type, from, refers),
        };
        let names = || all.iter().map(|(name, ..)| name);
        if let Some(target) = refers
            .as_ref()
            .filter(|target| !names().any(|name| name == *target))
        {
            let spot = place.at("columns").at(name).at("refers").value();
            builder
                .mistakes
                .push(spot.unknown("table", target, names()));
        }
        Column {
            name: name.clone(),
            from: from.as_ref().unwrap_or(name).clone(),
            lazy: form.lazy.contains(name),
            refers: refers.clone(),
            kind,
        }
    };
    form.columns.iter().map(column).collect()
}

fn reading_method(builder: &mut Builder, name: &str, place: &Place) -> Option<&'static Method> {
    let method = named_method(builder, name, place)?;
    if method.kind > Kind::Read || method.redirects {
        note(
            builder,
            &place.at("call"),
            "a table needs a method that reads data",
        );
    }
    Some(method)
}

fn feed(builder: &mut Builder, call: &str, form: &TableForm, place: &Place) -> Option<Feed> {
    let method = reading_method(builder, call, place)?;
    let time = form.cache.as_deref().map_or(Some(Duration::ZERO), |text| {
        text.parse::<SignedDuration>().ok()?.try_into().ok()
    });
    let mistakes = [
        (
            "cache",
            time.is_none(),
            "`cache` needs a time such as 30s, 5m or 1h".to_owned(),
        ),
        (
            "sync",
            form.sync.is_some() && !ITERATES_IN_ORDER.1(method),
            format!("`sync` needs {}", ITERATES_IN_ORDER.0),
        ),
        (
            "sync",
            form.sync.is_some() && !form.columns.contains_key(Paging::ID),
            "`sync` needs a column `id`".into(),
        ),
        (
            "sync",
            form.sync.is_some() && (form.cache.is_some() || form.version.is_some()),
            "`sync` does not go with `cache` or `version`".into(),
        ),
        (
            "ids",
            form.ids.is_some() && form.sync.is_none(),
            "`ids` needs `sync`".into(),
        ),
        (
            "version",
            form.version.is_some() && (form.cache.is_none() || form.each.is_none()),
            "`version` needs `each` and `cache`".into(),
        ),
        (
            "lazy",
            form.version.is_some() && !form.lazy.is_empty(),
            "`lazy` does not go with `version`".into(),
        ),
    ];
    for (key, _, message) in mistakes.iter().filter(|(_, is_wrong, _)| *is_wrong) {
        note(builder, &place.at(key), message);
    }
    let freshness = match (&form.sync, &form.version) {
        (Some(stamp), _) => Freshness::Synced(Synced {
            stamp: stamp.clone(),
            ids: form.ids.as_ref().and_then(|ids| {
                let method = reading_method(builder, &ids.call, &place.at("ids"))?;
                Some(Ids {
                    method,
                    params: ids.params.clone(),
                })
            }),
        }),
        (None, Some(column)) => Freshness::Versioned(time?, column.clone()),
        (None, None) => Freshness::Cached(time?),
    };
    Some(Feed {
        params: form.params.clone(),
        each: form.each.clone(),
        optional: form.optional,
        method,
        freshness,
    })
}

fn check_table(
    builder: &mut Builder,
    tables: &Tables,
    name: &str,
    form: &TableForm,
    place: &Place,
) {
    let key = if form.sql.is_some() { "sql" } else { "each" };
    let parent = form
        .sql
        .as_ref()
        .or(form.each.as_ref())
        .map(|sql| Planner::new(&tables.schema, Query::constants([]))?.columns(sql));
    let checked = parent.transpose().and_then(|parent| {
        let (parent, feed) = (parent.unwrap_or_default(), tables.feeds.get(name));
        let ids = feed
            .into_iter()
            .flat_map(|feed| feed.method.path_ids())
            .filter(|id| *id != SLUG);
        let indexed = form.index.iter().filter(|_| form.sql.is_some());
        let mut needed = ids.chain(indexed.chain(&form.version).map(String::as_str));
        match needed.find(|needed| !parent.iter().any(|column| column == needed)) {
            Some(column) => Err(format!("`{key}` must give a column `{column}`")),
            None => Query::check(tables, &format!("SELECT * FROM \"{name}\""), []),
        }
    });
    if let Err(message) = checked {
        let spot = if form.sql.is_some() || form.each.is_some() {
            place.at(key).value()
        } else {
            place.key()
        };
        builder.mistakes.push(spot.mistake(message));
    }
}

/// Checks the SQL of a `query`. Gives whether it is computed, and so may be anybody's.
pub(super) fn query(builder: &mut Builder, step: &Step, sql: &str) -> bool {
    let (spot, trimmed) = (|| step.place.at("query").value(), sql.trim());
    if trimmed.starts_with("{{") && trimmed.ends_with("}}") && trimmed.matches("{{").count() == 1 {
        return true;
    }
    if sql.contains("{{") {
        let help = "write `:name` in the SQL, and give its value in `args`";
        builder.mistakes.push(
            spot()
                .mistake("a value cannot be printed into SQL")
                .help(help.to_owned()),
        );
    } else if !step.is_built_in() && matches!(step.get(&keys::QUERY), Some(Node::Constant(_))) {
        let constants = match step.get(&keys::FUNCTIONS) {
            Some(Node::Map(fields)) => Vec::from_iter(fields.iter().map(|(name, _)| name.clone())),
            Some(_) => return false,
            None => Vec::new(),
        };
        let mistake = Query::check(&builder.tables, sql, constants).err();
        builder
            .mistakes
            .extend(mistake.map(|message| spot().mistake(message)));
    }
    false
}
