//! Saying what an answer lacks: the lists that are unread, partly read or old.

use std::time::Duration;

use indexmap::IndexMap;
use minijinja::value::Serde;

use super::Asking;
use super::source::{Source, State};
use crate::failure::{Failure, Fault};
use crate::plane::tables::Freshness;
use crate::value::{Value, field, record};

/// The column of a parent that names its list in a message.
const OWNER: &str = "owner";

/// How many owners a sentence names: of lists with versions, which are many, and of others.
const NAMED: (usize, usize) = (3, 100);

pub(super) struct Gap<'a> {
    source: &'a Source<'a>,
    failure: &'a Failure,
    error: String,
    /// `None` if the list has never been whole.
    age: Option<Duration>,
}

fn failure_of<'a>(source: &'a Source<'_>) -> Option<&'a Failure> {
    match &source.state {
        State::Failed(failure) => Some(failure),
        _ => None,
    }
}

/// Fails if the key was refused, or if there is nothing at all of a table.
pub(super) fn check(sources: &[Source<'_>]) -> Result<(), Failure> {
    let mut failures = sources.iter().filter_map(failure_of);
    let has_nothing = |source: &Source<'_>| {
        let may_be_unread = matches!(source.feed.freshness, Freshness::Versioned(..));
        failure_of(source).is_some()
            && source.checked_at.is_none()
            && source.count == 0
            && !may_be_unread
    };
    let mut tables = sources.chunk_by(|one, other| one.table.name == other.table.name);
    let unread = || {
        tables
            .find(|lists| lists.iter().all(has_nothing))?
            .iter()
            .find_map(failure_of)
    };
    match failures
        .find(|failure| failure.kind == Fault::Unauthorized)
        .or_else(unread)
    {
        Some(failure) => {
            let failure = Failure {
                partial: None,
                ..failure.clone()
            };
            Err(match failure.kind {
                Fault::NotAttempted => failure
                    .adding("What was read is kept, so call again, or ask about one project."),
                _ => failure,
            })
        }
        None => Ok(()),
    }
}

impl<'a> Gap<'a> {
    pub fn of(asking: &Asking<'_>, source: &'a Source<'a>) -> Option<Self> {
        let (failure, caller) = (failure_of(source)?, asking.access.caller);
        Some(Self {
            error: failure.text(caller.audience),
            age: source.checked_at.map(|time| caller.clock.age(time)),
            source,
            failure,
        })
    }

    pub fn record(&self) -> Value {
        record([
            ("table", self.source.table.name.as_str().into()),
            ("item", self.source.parent.clone()),
            ("error", self.error.as_str().into()),
            ("kind", Serde(self.failure.kind).into()),
            ("age", self.age.map(|age| age.as_secs()).into()),
        ])
    }
}

/// An age, rounded up.
fn in_words(age: Duration) -> String {
    match age.as_secs() {
        ..60 => "a minute".to_owned(),
        seconds @ ..7200 => format!("{} minutes", seconds / 60 + 1),
        seconds @ ..172_800 => format!("{} hours", seconds / 3600 + 1),
        seconds => format!("{} days", seconds / 86_400 + 1),
    }
}

/// `The items of A, B`, for gaps of one table.
fn subject(gaps: &[&Gap<'_>], sources: &[Source<'_>]) -> Option<String> {
    let Source { table, feed, .. } = gaps.first()?.source;
    let what = table.name.trim_start_matches('_').replace('_', " ");
    let owners = gaps
        .iter()
        .filter_map(|gap| field(&gap.source.parent, OWNER));
    let owners = indexmap::IndexSet::<_>::from_iter(owners.map(Value::to_string));
    let most = if let Freshness::Versioned(..) = feed.freshness {
        NAMED.0
    } else {
        NAMED.1
    };
    let named = Vec::from_iter(owners.iter().take(most).map(String::as_str)).join(", ");
    let all = sources
        .iter()
        .filter(|source| source.table.name == table.name)
        .count();
    Some(match owners.len() {
        0 => format!("The {what}"),
        count if count <= most => format!("The {what} of {named}"),
        count => format!("The {what} of {count} out of {all} ({named}, …)"),
    })
}

/// One sentence for the gaps of each table that are alike, and their cause.
pub(super) fn sentences(gaps: &[Gap<'_>], sources: &[Source<'_>]) -> Vec<String> {
    let mut by_cause = IndexMap::<_, IndexMap<_, Vec<_>>>::new();
    for gap in gaps {
        let kind = (
            &gap.source.table.name,
            gap.age.is_some(),
            gap.source.count > 0 && gap.age.is_none(),
        );
        by_cause
            .entry(&gap.error)
            .or_default()
            .entry(kind)
            .or_default()
            .push(gap);
    }
    let sentences = by_cause.into_iter().map(|(cause, kinds)| {
        let kinds = kinds.into_iter().filter_map(|((_, _, partly), gaps)| {
            let subject = subject(&gaps, sources)?;
            Some(match gaps.iter().filter_map(|gap| gap.age).max() {
                Some(age) => format!("{subject} are as they were up to {} ago.", in_words(age)),
                None if partly => {
                    format!("{subject} are only partly read, and the next call reads on.")
                }
                None => format!("{subject} could not be read."),
            })
        });
        format!("{} {cause}", Vec::from_iter(kinds).join(" "))
    });
    sentences.collect()
}
