//! Sharing one key's rate limit between concurrent requests.
//!
//! Plane's limit is a sliding window, and `Retry-After` frees a single slot. So requests run side by
//! side while `X-RateLimit-Remaining` covers them, and one at a time once it does not.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

/// The most requests that one key has in flight.
const MAX_IN_FLIGHT: u64 = 8;

/// Plane is asked again after this long, whatever wait it named, in case its limit has been raised.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub(super) struct Budget {
    state: Mutex<State>,
    /// Keeps waiting requests in order.
    queue: tokio::sync::Mutex<()>,
    freed: Notify,
}

#[derive(Debug, Default)]
struct State {
    /// `None` while Plane has not said.
    remaining: Option<u64>,
    in_flight: u64,
    pause: Option<Pause>,
    /// How many requests Plane has let through.
    admitted: u64,
}

/// What follows a 429.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pause {
    /// No request is sent before this.
    pub until: Instant,
    /// When Plane said that it would admit one.
    pub limit_ends: Instant,
}

/// Leave to send one request.
pub(super) struct Slot<'a> {
    budget: &'a Budget,
    admitted_before: u64,
}

impl Budget {
    fn state(&self) -> MutexGuard<'_, State> {
        crate::lock(&self.state)
    }

    pub fn remaining(&self) -> Option<u64> {
        self.state().remaining
    }

    /// Waits for room. `Err` gives the pause in which nothing is sent.
    pub async fn reserve(&self) -> Result<Slot<'_>, Pause> {
        let _turn = self.queue.lock().await;
        loop {
            {
                let mut state = self.state();
                if let Some(pause) = state.pause.filter(|pause| pause.until > Instant::now()) {
                    return Err(pause);
                }
                if state.in_flight
                    < state
                        .remaining
                        .unwrap_or(MAX_IN_FLIGHT)
                        .clamp(1, MAX_IN_FLIGHT)
                {
                    state.in_flight += 1;
                    return Ok(Slot {
                        budget: self,
                        admitted_before: state.admitted,
                    });
                }
            }
            self.freed.notified().await;
        }
    }
}

impl Slot<'_> {
    /// Plane let the request through, and may have said how many more it will.
    pub fn admitted(self, remaining: Option<u64>) {
        let mut state = self.budget.state();
        // Replies overtake each other, so only one that overlapped no other can raise the count.
        let overlapped = state.admitted != self.admitted_before;
        state.remaining = match (state.remaining, remaining) {
            (Some(known), Some(said)) if overlapped => Some(known.min(said)),
            (_, said) => said,
        };
        state.admitted += 1;
    }

    /// Plane answered 429. Gives how many requests it has let through so far.
    pub fn throttled(self, wait: Duration) -> u64 {
        let mut state = self.budget.state();
        state.remaining = Some(0);
        let now = Instant::now();
        state.pause = Some(Pause {
            until: now + wait.min(LONGEST_PAUSE),
            limit_ends: now + wait,
        });
        state.admitted
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.budget.state().in_flight -= 1;
        self.budget.freed.notify_one();
    }
}
