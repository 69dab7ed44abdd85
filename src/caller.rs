//! What a front end says about one call: who makes it, and on what terms.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use tokio_util::sync::CancellationToken;

use crate::change_store::ChangeStore;
use crate::clock::Clock;
use crate::environment::AllowedFiles;
use crate::event::Observer;
use crate::failure::{Audience, Failure};

/// Who is calling, and how.
#[derive(Clone, Default)]
pub struct Caller {
    /// The API key.
    pub key: Option<SecretString>,
    /// The default workspace.
    pub workspace: Option<String>,
    /// Why the key or workspace that was set cannot be used. Every call fails with this.
    pub misconfigured: Option<Failure>,
    /// This caller's own limits. They can only narrow the server's.
    pub limits: Limits,
    /// Who reads the reply, which decides the advice in an error.
    pub audience: Audience,
    /// Where saved files go.
    pub files: Files,
    /// The folders that attachments may be read from and saved to.
    pub allowed_files: AllowedFiles,
    /// The folder that relative paths start from. Only a shell has one that its user knows.
    pub working_folder: Option<PathBuf>,
    /// Whether writes are sent.
    pub writes: Writes,
    /// Whether a `parallel` batch writes its items in turn, as golden cases need.
    pub one_write_at_a_time: bool,
    /// Whether the reply should have the tool's `result`.
    pub wants_result: bool,
    /// Whether only the text is printed all the same, so that a tool may leave the result's rows out.
    pub prints_text: bool,
    /// The time that templates see, and that ages are measured by.
    pub clock: Clock,
    /// How long the call may take, if not the 55 seconds that suit MCP clients.
    pub time_limit: Option<Duration>,
    /// How much of that time was spent waiting for the server to have room.
    pub waited: Duration,
    /// The folder for temporary files, if not the system's.
    pub temp_dir: Option<PathBuf>,
    /// Where this user's processes take turns to write a row. Without it, only the calls of one process do.
    pub lock_folder: Option<PathBuf>,
    /// Where writes are logged for undo. Without one, they are logged in the server's memory.
    pub change_store: Option<Arc<dyn ChangeStore>>,
    /// The stdio server or sign-in that the call belongs to. An undo of `last` keeps to its writes.
    pub session: Option<String>,
    /// Stops new steps and requests. The call still has to be polled to its end.
    pub cancel: CancellationToken,
    /// Receives events as they happen.
    pub observer: Option<Observer>,
}

impl Caller {
    /// Makes the call send no write and save no file.
    pub fn make_dry_run(&mut self) {
        (self.writes, self.files) = (Writes::Hold, Files::Unsaved);
    }
}

/// What a server, or one of its callers, is limited to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Limits {
    /// No write is sent.
    pub read_only: bool,
    /// The identifiers of the only projects that can be reached. Empty means all.
    pub projects: Vec<String>,
}

/// Where `save` puts a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Files {
    /// On this machine's disk, unless the step asks for it inline.
    #[default]
    Disk,
    /// Always in the reply.
    Inline,
    /// Nowhere, as in a dry run. The reply has the path that it would get.
    Unsaved,
}

/// What becomes of a write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Writes {
    /// It is sent.
    #[default]
    Send,
    /// It is only reported, as in a dry run.
    Hold,
}
