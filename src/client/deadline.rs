//! How long a call, and each request in it, may take.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::caller::Caller;
use crate::clock::Clock;
use crate::failure::{Failure, Fault};

/// MCP clients usually give up on a call after 60 seconds.
const USUAL_LIMIT: Duration = Duration::from_secs(55);

const MAX_REQUESTS: usize = 1000;

/// How long before the limit the last read, and the last write, may start.
const READ_RESERVE: Duration = Duration::from_secs(5);
const WRITE_RESERVE: Duration = Duration::from_secs(10);

/// How long before the limit a request is given up, which leaves time to look for a write and to reply.
const REPLY_RESERVE: Duration = Duration::from_secs(2);

/// How long a request may wait for its turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Patience {
    /// As long as the call's time limit allows.
    Normal,
    /// Likewise, but it is not attempted if the rate limit means a wait of more than a moment.
    Brief,
    /// It is not attempted unless it can start by then.
    Until(Instant),
    /// It finds out or undoes what a write did, so no limit or cancellation stops it.
    Repair,
}

/// The time and the requests that one call has left.
pub struct Deadline {
    pub(super) cancel: CancellationToken,
    clock: Clock,
    began: Timestamp,
    limit: Duration,
    sent: AtomicUsize,
}

pub(super) fn not_attempted(why: impl Into<String>) -> Failure {
    Fault::NotAttempted.saying(why)
}

impl Deadline {
    pub(super) fn new(caller: &Caller) -> Self {
        let now = caller.clock.now();
        Self {
            cancel: caller.cancel.clone(),
            clock: caller.clock.clone(),
            began: now.checked_sub(caller.waited).unwrap_or(now),
            limit: caller.time_limit.unwrap_or(USUAL_LIMIT),
            sent: AtomicUsize::new(0),
        }
    }

    /// When the call will have taken `time`. With a stopped clock, a slow machine uses none of it up.
    fn after(&self, time: Duration) -> Instant {
        Instant::now() + time.saturating_sub(self.elapsed())
    }

    fn before_end(&self, reserve: Duration) -> Instant {
        self.after(self.limit.saturating_sub(reserve))
    }

    /// The patience for one item of many. Even a call that may take longer answers in the usual time.
    pub fn for_batch(&self) -> Patience {
        Patience::Until(self.after(USUAL_LIMIT - READ_RESERVE))
    }

    /// `patience`, but no longer than `time` from now.
    pub fn at_most(&self, patience: Patience, time: Duration) -> Patience {
        self.last_start(patience, true).map_or(patience, |last| {
            Patience::Until(last.min(Instant::now() + time))
        })
    }

    /// The latest time at which a request may start.
    pub(super) fn last_start(&self, patience: Patience, writing: bool) -> Option<Instant> {
        let last = self.before_end(if writing { WRITE_RESERVE } else { READ_RESERVE });
        match patience {
            Patience::Normal | Patience::Brief => Some(last),
            Patience::Until(own) => Some(own.min(last)),
            Patience::Repair => None,
        }
    }

    /// How long a request that starts now may take, if it would otherwise get `usual`.
    pub(super) fn timeout(&self, usual: Duration, patience: Patience, writing: bool) -> Duration {
        let end = match patience {
            // Cutting this short would lose the list that it puts back.
            Patience::Repair if writing => return usual,
            Patience::Repair => self.before_end(REPLY_RESERVE / 2),
            _ => self.before_end(REPLY_RESERVE),
        };
        usual.min(end.saturating_duration_since(Instant::now()))
    }

    /// How long the call has run.
    pub fn elapsed(&self) -> Duration {
        self.clock.now().duration_since(self.began).unsigned_abs()
    }

    /// Whether it is too late to start a read.
    pub fn is_over(&self) -> bool {
        self.elapsed() + READ_RESERVE >= self.limit
    }

    /// Whether the call has sent a request.
    pub fn has_sent(&self) -> bool {
        self.sent.load(Ordering::Relaxed) > 0
    }

    pub(super) fn count_request(&self) -> Result<(), Failure> {
        match self.sent.fetch_add(1, Ordering::Relaxed) {
            MAX_REQUESTS.. => Err(not_attempted(format!(
                "The call reached its limit of {MAX_REQUESTS} requests."
            ))),
            _ => Ok(()),
        }
    }

    /// Waits for something, unless the call is cancelled or the patience runs out first.
    pub async fn within<T>(
        &self,
        patience: Patience,
        waiting: impl Future<Output = T>,
    ) -> Result<T, Failure> {
        self.before(self.last_start(patience, false), waiting).await
    }

    pub(super) async fn before<T>(
        &self,
        last: Option<Instant>,
        waiting: impl Future<Output = T>,
    ) -> Result<T, Failure> {
        let Some(last) = last else {
            return Ok(waiting.await);
        };
        match tokio::time::timeout_at(last, self.cancel.run_until_cancelled(waiting)).await {
            _ if self.cancel.is_cancelled() => Err(not_attempted("The call was cancelled.")),
            Ok(Some(result)) if Instant::now() < last => Ok(result),
            _ => Err(not_attempted("The call ran out of time waiting for Plane.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_in_the_servers_queue_counts_against_the_limit() {
        let after = |waited| {
            Deadline::new(&Caller {
                waited,
                ..Caller::default()
            })
        };
        assert!(!after(Duration::ZERO).is_over());
        assert!(after(USUAL_LIMIT - READ_RESERVE).is_over());
    }
}
