//! Files on this machine: saving what Plane gives, and reading what is to be uploaded.

mod open;
mod save;

pub(crate) use open::Opened;
pub use save::File;
pub(crate) use save::{Saved, save};
