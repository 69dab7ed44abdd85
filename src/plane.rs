//! Reading and writing Plane on behalf of one caller.
//!
//! A [`Plane`] is one instance, with what all calls share. [`Access::new`] opens it for one tool
//! call. Every request of that [`Access`] passes the gate, and every write leaves a [`Change`].
//! Nothing here knows of steps or templates.

mod access;
mod allow_list;
mod bare_ids;
mod cache;
mod change;
mod compare;
mod concurrent;
mod gate;
mod instance;
mod log;
mod order;
mod pages;
mod principal;
mod query;
mod queue;
mod read;
mod references;
mod row_lock;
mod saved;
mod sync;
mod tables;
mod unanswered;
mod undo;
mod visible;
mod write;

pub use access::{Access, Context};
pub use cache::remember;
pub use change::{Change, Ending};
pub use gate::Permit;
pub use instance::Plane;
pub use log::{CallLabel, Entry, LoggedCall};
pub use pages::{RowTest, Selection};
pub use principal::principal_id;
pub use query::{Answer, Query};
pub use queue::Ticket;
pub use read::{Keep, Read};
pub use tables::{Feed, Freshness, Ids, Synced, Tables};
pub use undo::Undone;
pub use write::Written;
