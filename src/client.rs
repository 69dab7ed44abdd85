//! The only code that opens a connection: credentials, pacing, retries, paging and downloads.

mod budget;
mod connection;
mod conventions;
mod download;
mod exchange;
mod session;

pub use connection::{CLOUD_API, Connection};
pub use conventions::{Page, Paging, bulk_failures, set_query};
pub use exchange::{Exchange, Signal};
pub use session::{Account, Patience, Response, Session};
