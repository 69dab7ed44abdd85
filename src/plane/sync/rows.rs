//! `sync` on a call: its rows are kept whole, in a table of their own.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Progress, Wanted, refresh};
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault, Outcome};
use crate::mirror::{Column, ColumnType, Content, Schema, Select, Shown, Table, Visit};
use crate::plane::cache;
use crate::plane::gate::Admitted;
use crate::plane::read::result_key;
use crate::plane::tables::Synced;
use crate::value::{Rows, Value, field};

const NAME: &str = "synced";

fn table(stamp: &str) -> Table {
    let column = |name: &str, from: &str, kind| Column {
        name: name.into(),
        from: from.into(),
        kind,
        lazy: false,
        refers: None,
    };
    let columns = vec![
        column(Paging::ID, Paging::ID, ColumnType::Text),
        column("stamp", stamp, ColumnType::Micros),
        column("json", ".", ColumnType::Json),
    ];
    let index = vec![Paging::ID.into()];
    Table {
        name: NAME.into(),
        content: Content::stored(NAME, &columns, &index),
        columns,
        index,
    }
}

/// The rows of a list as they are now, latest change first. A failure leaves those known, which may be out of date.
pub(in crate::plane) async fn rows(call: &Admitted<'_>, stamp: &str) -> Outcome {
    let mut request = call.bound.request.clone();
    if let Some(fields) = call.bound.request.parameter(Paging::FIELDS) {
        let fields = BTreeSet::from_iter(fields.split(',').chain([Paging::ID, stamp]));
        set_query(
            &mut request,
            Paging::FIELDS,
            Vec::from_iter(fields).join(","),
        );
    }
    let wanted = &Wanted {
        table: Arc::new(table(stamp)),
        key: result_key(call, &request),
        parent: Value::default(),
        how: Synced {
            stamp: stamp.into(),
            ids: None,
        },
        fields: BTreeSet::new(),
    };
    let unfiltered = &call.unfiltered(request);
    let read = |visit: Visit| async move {
        let (list, failure) = Box::pin(refresh(unfiltered, &visit, wanted)).await?;
        let select = Select {
            schema: Arc::new(Schema(IndexMap::from_iter([(
                NAME.to_owned(),
                wanted.table.clone(),
            )]))),
            sql: format!("SELECT json FROM {NAME} ORDER BY stamp DESC, id"),
            shown: [(NAME.to_owned(), Shown::Lists(vec![list.id]))].into(),
            json: vec!["json".into()],
            ..Select::default()
        };
        let answer = visit.with(move |database| database.select(&select)).await?;
        let answer = answer.map_err(|message| Fault::Incomplete.saying(message))?;
        let rows = answer.rows.iter().filter_map(|row| field(row, "json"));
        let rows = rows.filter_map(|row| {
            call.visible
                .as_ref()
                .map_or(Some(row.clone()), |visible| visible.row(row))
        });
        let age = Progress::of(&list)
            .read_at
            .map(|time| call.access.caller.clock.age(time).as_secs());
        let rows = Rows::new(rows.collect())
            .with("more", false)
            .with("age", age.unwrap_or(0));
        match failure {
            None => Ok::<Value, Failure>(rows.into()),
            Some(failure) if list.rows == 0 && list.checked_at.is_none() => Err(failure),
            Some(failure) => Err(failure.leaving(rows)),
        }
    };
    cache::visiting(call.access, read).await
}
