//! The one source of the time of day. Tests stop it and move it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;

use crate::lock;

/// The system's clock by default. Clones of a stopped clock move together.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    stopped: Option<Arc<Mutex<Timestamp>>>,
}

impl Clock {
    /// A clock that stays at `time` until it is moved.
    pub fn stopped_at(time: Timestamp) -> Self {
        Self {
            stopped: Some(Arc::new(Mutex::new(time))),
        }
    }

    /// Whether it is not the system's clock.
    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// The time. A stopped clock gains a microsecond at each reading, so that events keep their order.
    pub fn now(&self) -> Timestamp {
        self.advance(Duration::from_micros(1))
    }

    /// Moves a stopped clock forward, and gives the time. The system's clock is left alone.
    pub fn advance(&self, by: Duration) -> Timestamp {
        let Some(stopped) = &self.stopped else {
            return Timestamp::now();
        };
        let mut time = lock(stopped);
        *time = time.checked_add(by).unwrap_or(Timestamp::MAX);
        *time
    }

    /// How long ago `time` was. A time in the future, as after the clock was set back, counts as very old.
    pub fn age(&self, time: Timestamp) -> Duration {
        Duration::try_from(self.now().duration_since(time)).unwrap_or(Duration::MAX)
    }
}
