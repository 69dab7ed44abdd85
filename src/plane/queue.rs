//! Limits how many principals are served at once.
//!
//! A principal's mirror cannot be dropped while a call uses it, so the cap on mirrors holds only if
//! few are in use. All calls of one principal count as one, so that no key can keep the others waiting.

use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

const MOST_AT_ONCE: usize = 32;

/// The principals that wait to be served, first come first served.
pub(super) struct Queue(Arc<Semaphore>);

/// A principal is being served for as long as one of its calls holds this.
pub type Ticket = Arc<OwnedSemaphorePermit>;

/// The ticket that a principal's calls share, if any is running.
pub(super) type SharedTicket = Mutex<Weak<OwnedSemaphorePermit>>;

impl Queue {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(MOST_AT_ONCE)))
    }

    /// Waits for a principal's turn, unless it is being served already.
    pub async fn enter(&self, shared: &SharedTicket) -> Option<Ticket> {
        let mut shared = shared.lock().await;
        let ticket = match shared.upgrade() {
            Some(ticket) => ticket,
            None => Arc::new(self.0.clone().acquire_owned().await.ok()?),
        };
        *shared = Arc::downgrade(&ticket);
        Some(ticket)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_full_queue_holds_up_a_new_principal_but_not_one_that_is_being_served() {
        let queue = Queue::new();
        let enter = |shared| queue.enter(shared).now_or_never().flatten();
        let principals = [(); MOST_AT_ONCE].map(|()| SharedTicket::default());
        let mut tickets = Vec::from_iter(principals.iter().filter_map(enter));
        assert_eq!(tickets.len(), MOST_AT_ONCE);

        let late = SharedTicket::default();
        assert!(enter(&late).is_none());
        assert!(enter(&principals[0]).is_some());
        tickets.pop();
        assert!(enter(&late).is_some());
    }
}
