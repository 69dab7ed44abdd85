//! One Plane instance.

use std::path::PathBuf;
use std::sync::Arc;

use once_cell::sync::Lazy;
use secrecy::SecretString;

use super::cache::Mirrors;
use super::principal::Principals;
use super::queue::{Queue, Ticket};
use crate::caller::Limits;
use crate::change_store::SqliteChanges;
use crate::client::Connection;

/// A Plane instance, and what is shared by all the calls that this process makes to it.
#[derive(Clone)]
pub struct Plane {
    pub(super) connection: Arc<Connection>,
    pub(super) limits: Limits,
    /// The log of changes for callers that bring none.
    pub(super) changes_in_memory: Arc<SqliteChanges>,
    pub(super) principals: Arc<Lazy<Principals>>,
    pub(super) mirrors: Arc<Mirrors>,
    pub(super) queue: Arc<Queue>,
}

impl Plane {
    /// The instance behind `connection`. `limits` hold for every caller.
    pub fn new(connection: Connection, limits: Limits) -> Self {
        Self {
            connection: Arc::new(connection),
            limits,
            changes_in_memory: Arc::default(),
            principals: Arc::new(Lazy::new(Principals::new)),
            mirrors: Arc::new(Mirrors::new(None)),
            queue: Arc::new(Queue::new()),
        }
    }

    /// Keeps what is read in this folder, for later processes too. `None` keeps it in memory.
    pub fn keep_in(&mut self, folder: Option<PathBuf>) {
        self.mirrors = Arc::new(Mirrors::new(folder));
    }

    /// Waits until there is room for the calls of this key. They are let in while the ticket is held.
    pub async fn ticket(&self, key: &SecretString) -> Option<Ticket> {
        let principal = self.principals.get(self.connection.base_url(), key);
        self.queue.enter(&principal.ticket).await
    }

    /// Where the instance is.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }
}
