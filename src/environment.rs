//! What the environment decides: its variables, our folders on disk, and the files that tools may touch.
//!
//! Nothing here creates a file or a folder. Whoever first writes to a folder calls [`create_private`].

mod allowed_files;
mod folders;
mod variables;

pub use allowed_files::{AllowedFiles, FileRefusal};
pub use folders::{Cache, Folders, MirrorLocation, StoreLocation, create_private, expand_home};
pub use variables::{SettingError, variable};
