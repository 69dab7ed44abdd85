//! Taking back moves into and out of groups of items. An item never says where it is, so groups are asked.

use std::collections::HashMap;

use futures_util::future::try_join_all;
use serde_json::{Value as Json, json};

use super::plan::named;
use super::{Row, Undoing, Undone, read};
use crate::catalog::{Grouping, directory};
use crate::client::Paging;
use crate::failure::Failure;
use crate::plane::access::{Access, Context};
use crate::plane::gate::Admitted;
use crate::plane::log::Entry;
use crate::text::listed;
use crate::value::{Value, absent, field, list, record};

fn ids_of(rows: &Value) -> impl Iterator<Item = String> {
    list(rows)
        .iter()
        .filter_map(|row| field(row, Paging::ID))
        .map(Value::to_string)
}

fn with(ids: &Row, name: &str, value: impl Into<Json>) -> Row {
    ids.clone()
        .into_iter()
        .chain([(name.to_owned(), value.into())])
        .collect()
}

/// By item, the group that it is in: the one that `ids` name or, with `rivals`, any of the project.
async fn places(
    access: &Access<'_>,
    context: &Context,
    grouping: &Grouping,
    ids: &Row,
    rivals: Option<&str>,
) -> Result<HashMap<String, String>, Failure> {
    let only_ids = || json!({Paging::FIELDS: [Paging::ID]});
    let groups: Vec<String> = match rivals {
        Some(all) => ids_of(&read(access, context, all, ids, only_ids()).await?).collect(),
        None => ids
            .get(&grouping.path_id)
            .and_then(Json::as_str)
            .map(str::to_owned)
            .into_iter()
            .collect(),
    };
    let lists = groups.iter().map(|group| async move {
        let rows = read(
            access,
            context,
            &grouping.members,
            &with(ids, &grouping.path_id, group.as_str()),
            only_ids(),
        )
        .await?;
        Ok::<_, Failure>(
            ids_of(&rows)
                .map(|item| (item, group.clone()))
                .collect::<Vec<_>>(),
        )
    });
    Ok(try_join_all(lists).await?.into_iter().flatten().collect())
}

/// For each item that `call` moves, the group that it is in now, or null. `known` is what the step says of that.
/// If Plane cannot be asked about the rest, they are left out, and the move is made all the same.
pub(in crate::plane) async fn groups_before(
    call: &Admitted<'_>,
    grouping: &Grouping,
    mut known: Row,
) -> Row {
    let body = call.bound.request.body.iter();
    let lists = body.flat_map(|body| {
        directory()
            .items
            .references
            .iter()
            .filter_map(|name| body.get(name)?.as_array())
    });
    let unknown: Vec<_> = lists
        .flatten()
        .filter_map(Json::as_str)
        .filter(|item| !known.contains_key(*item))
        .collect();
    if !unknown.is_empty()
        && let Ok(places) = places(
            call.access,
            call.context,
            grouping,
            &call.ids,
            grouping.rivals.as_deref(),
        )
        .await
    {
        known.extend(
            unknown
                .into_iter()
                .map(|item| (item.to_owned(), places.get(item).cloned().into())),
        );
    }
    known
}

async fn add(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    grouping: &Grouping,
    to: &str,
    items: &[&String],
    from: Option<&str>,
) -> Result<(), Failure> {
    let args = with(
        &with(&entry.ids, &grouping.path_id, to),
        &grouping.items,
        json!(items),
    );
    let before = record(items.iter().map(|item| (item.as_str(), Value::from(from))));
    undoing.write(&grouping.add, args, &before).await.map(drop)
}

/// Moves items back to the group that they came from, or out of the one that they joined.
pub(super) async fn leave(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    grouping: &Grouping,
    items: &[String],
    back_to: Option<&str>,
    undone: &mut Undone,
) -> Result<(), Failure> {
    let (noun, joined) = (&grouping.path_id, entry.id(&grouping.path_id));
    let inside = places(undoing.access, &undoing.context, grouping, &entry.ids, None).await?;
    let (still_inside, gone): (Vec<_>, Vec<_>) =
        items.iter().partition(|item| inside.contains_key(*item));
    let key = |item: &&String| named(entry, &directory().items.path_id, Some(item));
    undone
        .changed_since
        .extend(gone.iter().map(|item| format!("{noun} of {}", key(item))));
    if still_inside.is_empty() {
        return Ok(());
    }
    undone.subject = listed(still_inside.iter().map(key));
    match back_to {
        Some(origin) => add(undoing, entry, grouping, origin, &still_inside, joined).await?,
        None => {
            for item in still_inside {
                undoing
                    .write(
                        &grouping.remove,
                        with(&entry.ids, &directory().items.path_id, item.as_str()),
                        &absent(),
                    )
                    .await?;
            }
        }
    }
    (undone.action, undone.fields) = (
        Some(if back_to.is_some() {
            "put back in"
        } else {
            "taken out of"
        }),
        vec![named(entry, noun, back_to.or(joined))],
    );
    Ok(())
}

/// Puts an item into the group that it was taken out of, unless that would take it out of another.
pub(super) async fn rejoin(
    undoing: &mut Undoing<'_>,
    entry: &Entry,
    grouping: &Grouping,
    undone: &mut Undone,
) -> Result<(), Failure> {
    let [item, left] = [&directory().items.path_id, &grouping.path_id]
        .map(|name| entry.id(name).unwrap_or_default().to_owned());
    let places = places(
        undoing.access,
        &undoing.context,
        grouping,
        &entry.ids,
        grouping.rivals.as_deref(),
    )
    .await?;
    match places.get(&item) {
        Some(group) if *group == left => {}
        Some(_) => undone.changed_since.push(grouping.path_id.clone()),
        None => {
            add(undoing, entry, grouping, &left, &[&item], None).await?;
            (undone.action, undone.fields) = (
                Some("put back in"),
                vec![named(entry, &grouping.path_id, Some(&left))],
            );
        }
    }
    Ok(())
}
