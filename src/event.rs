//! What a call reports while it runs, for progress lines, traces, dry runs and recordings.

use std::sync::Arc;
use std::time::Duration;

/// Receives each event as it happens.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// Something that happened during a call.
#[derive(Debug)]
pub enum Event {
    /// News of a long scan or wait.
    Progress(String),
    /// A step ended, or a read was answered without asking Plane.
    Step {
        /// The step's or the method's name.
        name: String,
        /// How many routines and lookups it is inside.
        depth: usize,
        /// `done`, `skipped`, `failed`, `cached` or `repeated`.
        outcome: String,
        /// How long it took.
        elapsed: Duration,
    },
    /// A request ended.
    Exchange(Exchange),
    /// A dry run did not send a write.
    Held {
        /// The HTTP method.
        verb: String,
        /// The path.
        path: String,
        /// The JSON that would have been sent.
        body: Option<serde_json::Value>,
    },
}

/// One request and its answer. It holds no key or extra header, and its URLs no signature.
#[derive(Debug, Clone)]
pub struct Exchange {
    /// The HTTP method.
    pub verb: String,
    /// The path and query.
    pub path: String,
    /// The JSON sent.
    pub body: Option<serde_json::Value>,
    /// `None` if no answer came.
    pub status: Option<u16>,
    /// The answer's `content-type`, `location`, `retry-after` and `x-ratelimit-remaining`.
    pub headers: Vec<(String, String)>,
    /// How many more requests the rate limit allows, if Plane said.
    pub remaining: Option<u64>,
    /// The answer's body.
    pub reply: Vec<u8>,
    /// How long it took.
    pub elapsed: Duration,
}
