//! Spending the rate limit and the call's time on the lists that need it most.
//!
//! A query waits for a list of which it has nothing. For the rest it spends what the rate limit has
//! left, the longest unchecked first, and keeps a little for the next call.

use std::cmp::Reverse;
use std::time::Duration;

use futures_util::stream::{FuturesUnordered, StreamExt};

use super::Asking;
use super::source::{Source, State};
use crate::event::Event;
use crate::failure::{Failure, Fault};
use crate::plane::tables::Freshness;

const CONCURRENCY: usize = 8;

/// The requests that are left for the next call, if this one cannot read everything anyway.
const RESERVE: u64 = 10;

/// So many lists are tried however low the rate limit seems, so that each call gets further.
const ALWAYS_TRIED: usize = 3;

/// Lists with versions are many, and a query starts on no more of them after this time or number.
const MOST_TIME: Duration = Duration::from_secs(25);
const MOST_LISTS: usize = 800;

fn has_versions(source: &Source<'_>) -> bool {
    matches!(source.feed.freshness, Freshness::Versioned(..))
}

fn is_worth_a_wait(source: &Source<'_>) -> bool {
    source.checked_at.is_none() && !has_versions(source)
}

/// Puts the lists in the order in which they are read.
fn sort(due: &mut [&mut Source<'_>]) {
    // If all will be read, the longest goes first, since Plane takes longest to check it.
    let few = due.len() <= 2 * CONCURRENCY;
    due.sort_by_key(|source| {
        let class = match (&source.feed.freshness, &source.state) {
            _ if is_worth_a_wait(source) => return (0, Reverse(0), None, source.position),
            (Freshness::Versioned(..), State::Doubted) => {
                return (3, Reverse(0), None, source.position);
            }
            (Freshness::Versioned(..), _) => 4,
            // A list that is wanted fresh for every query matters more than names that have expired.
            (Freshness::Cached(time), State::Expired) if !time.is_zero() => 2,
            _ => 1,
        };
        (
            class,
            Reverse(if few { source.count } else { 0 }),
            source.checked_at,
            source.position,
        )
    });
}

/// Why a list that is not worth a wait is not read, with `running` under way and `left` to go.
fn reason_to_stop(
    asking: &Asking<'_>,
    source: &Source<'_>,
    began: Duration,
    (started, running, left): (usize, usize, usize),
) -> Option<Failure> {
    let session = &asking.access.session;
    let spare = session
        .remaining()
        .map(|remaining| remaining.saturating_sub(running as u64));
    let failure = if started >= ALWAYS_TRIED
        && spare.is_some_and(|spare| spare <= RESERVE && spare < left as u64)
    {
        Fault::RateLimited.saying("Plane's rate limit allows no more for a minute.")
    } else if has_versions(source)
        && (started >= MOST_LISTS || session.deadline.elapsed() > began + MOST_TIME)
    {
        Fault::NotAttempted.saying("One call cannot read so many.")
    } else {
        return None;
    };
    Some(failure)
}

/// Reads the lists that are not fresh, as far as the budget goes. Each is fresh or failed afterwards.
pub(super) async fn refresh(asking: &Asking<'_>, sources: &mut [Source<'_>]) {
    let session = &asking.access.session;
    let mut due = Vec::from_iter(
        sources
            .iter_mut()
            .filter(|source| matches!(source.state, State::Expired | State::Doubted)),
    );
    sort(&mut due);
    let began = session.deadline.elapsed();
    let (count, mut running, mut stopped) = (due.len(), FuturesUnordered::new(), None);
    // What Plane last said of its limit may be long out of date. One answer on its own corrects that.
    let mut width = if session
        .remaining()
        .is_some_and(|remaining| remaining < count as u64)
    {
        1
    } else {
        CONCURRENCY
    };
    for (started, source) in due.into_iter().enumerate() {
        if running.len() >= width {
            running.next().await;
            width = CONCURRENCY;
        }
        let brief = !is_worth_a_wait(source);
        if brief && stopped.is_none() {
            stopped = reason_to_stop(
                asking,
                source,
                began,
                (started, running.len(), count - started),
            );
        }
        if let Some(failure) = &stopped {
            source.state = State::Failed(failure.clone());
            continue;
        }
        if started > 0 && started % 50 == 0 {
            session.report(|| Event::Progress(format!("Read {started} of {count} lists")));
        }
        running.push(source.read(asking, brief));
    }
    while running.next().await.is_some() {}
}
