//! What a front end tells the engine about a call, and what it gets back.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use secrecy::SecretString;
use tokio_util::sync::CancellationToken;

use crate::client::Exchange;
use crate::failure::Failure;

/// Who is calling, and how.
#[derive(Clone, Default)]
pub struct Caller {
    /// The API key.
    pub key: Option<SecretString>,
    /// The default workspace.
    pub workspace: Option<String>,
    /// Why the key or workspace that was set cannot be used. Every call fails with this.
    pub misconfigured: Option<Failure>,
    /// Where saved files go.
    pub files: Files,
    /// Whether writes are sent.
    pub writes: Writes,
    /// The time that templates see, if not the clock's.
    pub now: Option<Timestamp>,
    /// The folder for temporary files, if not the system's.
    pub temp_dir: Option<PathBuf>,
    /// Stops new steps and requests. The call still has to be polled to its end.
    pub cancel: CancellationToken,
    /// Hears what happens as it happens.
    pub observer: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

/// Where `save` puts a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Files {
    /// On this machine's disk, unless the step asks for it inline.
    #[default]
    Disk,
    /// Always in the reply.
    Inline,
}

/// What becomes of a write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Writes {
    /// It is sent.
    #[default]
    Send,
    /// It is only reported, as [`Event::Held`].
    Hold,
}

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
    /// A write was not sent.
    Held {
        /// The HTTP method.
        verb: String,
        /// The path.
        path: String,
        /// The JSON that would have been sent.
        body: Option<serde_json::Value>,
    },
}

/// A tool's answer.
#[derive(Debug, Default)]
pub struct Reply {
    /// The text, without control characters but line breaks and tabs.
    pub text: String,
    /// Files that come back inline.
    pub files: Vec<File>,
    /// Whether the call failed.
    pub is_error: bool,
}

/// A file in a reply.
#[derive(Debug)]
pub struct File {
    /// A safe name for it.
    pub name: String,
    /// Its media type, from its signature.
    pub mime: String,
    /// Its content.
    pub bytes: Vec<u8>,
}
