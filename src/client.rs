//! The only code that opens a connection: credentials, pacing, retries, paging and downloads.

mod budget;
mod connection;
mod conventions;
mod download;
mod session;

pub use connection::Connection;
pub use conventions::{Page, Paging, bulk_failures, set_query};
pub use session::{Account, Exchange, Patience, Response, Session, Signal};
