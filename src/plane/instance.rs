//! One Plane instance.

use std::sync::Arc;

use once_cell::sync::Lazy;

use super::cache::Cache;
use super::principal::Principals;
use crate::caller::Limits;
use crate::change_store::SqliteChanges;
use crate::client::Connection;

/// A Plane instance, and what is shared by all the calls that this process makes to it.
pub struct Plane {
    pub(super) connection: Arc<Connection>,
    pub(super) limits: Limits,
    /// The log of changes for callers that bring none.
    pub(super) changes_in_memory: SqliteChanges,
    pub(super) principals: Lazy<Principals>,
    pub(super) cache: Lazy<Cache>,
}

impl Plane {
    /// The instance behind `connection`. `limits` hold for every caller.
    pub fn new(connection: Connection, limits: Limits) -> Self {
        Self {
            connection: Arc::new(connection),
            limits,
            changes_in_memory: SqliteChanges::default(),
            principals: Lazy::new(Principals::new),
            cache: Lazy::new(Cache::new),
        }
    }

    /// Where the instance is.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }
}
