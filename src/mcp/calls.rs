//! The calls in flight, and how a stop reaches them.

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// What the calls of one server share. Clones share it.
#[derive(Clone)]
pub(super) struct Calls {
    /// Cancels every call.
    pub all: CancellationToken,
    /// Cancels the calls that can write, and ends subscriptions. Reads go on.
    pub stopping: CancellationToken,
    running: watch::Sender<()>,
}

/// Keeps the process from exiting until it and its clones are dropped.
#[derive(Clone)]
pub(super) struct Running {
    _receiver: watch::Receiver<()>,
}

impl Calls {
    pub fn new() -> Self {
        let all = CancellationToken::new();
        Self {
            stopping: all.child_token(),
            all,
            running: watch::Sender::new(()),
        }
    }

    pub fn begin(&self) -> Running {
        Running {
            _receiver: self.running.subscribe(),
        }
    }

    /// Waits until nothing is running.
    pub async fn finished(&self) {
        self.running.closed().await;
    }
}
