//! One Plane instance.

use std::sync::Arc;

use once_cell::sync::Lazy;
use secrecy::SecretString;

use super::principal::Principals;
use super::queue::{Queue, Ticket};
use super::saved::Parsed;
use crate::caller::Limits;
use crate::change_store::SqliteChanges;
use crate::client::Connection;
use crate::environment::MirrorLocation;
use crate::mirror::Pool;

/// A Plane instance, and what is shared by all the calls that this process makes to it.
#[derive(Clone)]
pub struct Plane {
    pub(super) connection: Arc<Connection>,
    pub(super) limits: Limits,
    /// The log of changes for callers that bring none.
    pub(super) changes_in_memory: Arc<SqliteChanges>,
    pub(super) principals: Arc<Lazy<Principals>>,
    pub(super) mirrors: Arc<Pool>,
    pub(super) parsed: Arc<Lazy<Parsed>>,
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
            mirrors: Arc::new(Pool::new(MirrorLocation::Memory)),
            parsed: Arc::new(Lazy::new(Parsed::new)),
            queue: Arc::new(Queue::new()),
        }
    }

    /// Says where to keep what is read.
    pub fn keep_in(&mut self, location: MirrorLocation) {
        self.mirrors = Arc::new(Pool::new(location));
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
