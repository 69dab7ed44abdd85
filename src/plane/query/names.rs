//! Noticing that a list of names is out of date before its time: a row has an id that it lacks,
//! or a list below it is empty.

use super::Asking;
use super::source::{Rows, Source, State};
use crate::client::Paging;
use crate::failure::Failure;
use crate::mirror::ReferredId;
use crate::value::{Value, field};

/// Doubts the cached lists that lack an id to which a row has referred since they were read. True if there are any.
///
/// If an agent's query has asked Plane nothing at all, it doubts one list, so that a revoked key gets no rows.
pub(super) async fn doubt(
    asking: &Asking<'_>,
    sources: &mut [Source<'_>],
) -> Result<bool, Failure> {
    let began = asking.access.began;
    let is_older = |source: &Source<'_>| {
        let is_cached = matches!(
            (&source.state, &source.rows),
            (State::Fresh, Rows::Given(_))
        );
        is_cached && source.checked_at < Some(began) && !(asking.query.held)(&source.table.name)
    };
    let just_read = Vec::from_iter(sources.iter().flat_map(references));
    let empty = sources.iter().filter(|source| source.is_synced_and_empty());
    let empty = Vec::from_iter(empty.map(|source| source.path.clone()));
    let mut older = Vec::from_iter(sources.iter_mut().filter(|source| is_older(source)));
    let Some(since) = older.iter().filter_map(|source| source.checked_at).min() else {
        return Ok(false);
    };
    let targets = Vec::from_iter(older.iter().map(|source| source.table.name.clone()));
    let mut known = asking
        .visit
        .with(move |database| database.references(&targets, since))
        .await?;
    known.extend(just_read);
    let mut doubted = false;
    for source in &mut older {
        let Rows::Given(rows) = &source.rows else {
            continue;
        };
        let has = |id: &str| {
            rows.iter()
                .any(|row| field(row, Paging::ID).and_then(Value::as_str) == Some(id))
        };
        // `…/projects/1/states/` answers for the rows of `…/projects/1/work-items/`.
        let owner = source
            .path
            .trim_end_matches('/')
            .trim_end_matches(|c| c != '/');
        let mut own = known.iter().filter(|reference| {
            reference.target == source.table.name && reference.path.starts_with(owner)
        });
        // Plane gives no items for a project that has been archived, and no error either.
        if empty.iter().any(|path| path.starts_with(&source.path))
            || own.any(|reference| {
                Some(reference.first_seen) > source.checked_at && !has(&reference.id)
            })
        {
            (source.state, doubted) = (State::Doubted, true);
        }
    }
    if let Some(source) = older.first_mut().filter(|_| {
        !doubted && asking.query.untrusted && !asking.access.session.deadline.has_sent()
    }) {
        (source.state, doubted) = (State::Doubted, true);
    }
    Ok(doubted)
}

/// The references of rows that the database does not have.
fn references(source: &Source<'_>) -> Vec<ReferredId> {
    let refers = source
        .table
        .columns
        .iter()
        .any(|column| column.refers.is_some());
    let (Rows::Given(rows), Some(first_seen), true) = (&source.rows, source.checked_at, refers)
    else {
        return Vec::new();
    };
    let cells = Vec::from_iter(
        rows.iter()
            .map(|row| source.table.cells(&source.parent, row)),
    );
    let reference = |(target, id): (&String, String)| ReferredId {
        target: target.clone(),
        path: source.path.clone(),
        id,
        first_seen,
    };
    source
        .table
        .references(&cells)
        .into_iter()
        .map(reference)
        .collect()
}
