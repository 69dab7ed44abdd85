//! The only code that opens a connection: credentials, pacing, retries, paging and downloads.

mod budget;
mod connection;
mod conventions;
mod deadline;
mod session;
mod storage;
mod wire;

pub use connection::{CLOUD_API, Connection, is_loopback};
pub use conventions::{Page, Paging, bulk_failures, set_query};
pub use deadline::{Deadline, Patience};
pub use session::{Account, REQUEST_TIMEOUT, Response, Session};
pub use storage::{MAX_FILE_MB, Upload};
