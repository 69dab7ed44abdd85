//! Golden cases: calls described in `NAME.yaml`, run against the demo workspace, and compared with
//! `NAME.out`. `docs/golden.md` is the format's reference.

mod case;
mod diff;
mod folder;
mod outside;
mod play;
mod record;
mod suite;
mod transcript;

use std::io;
use std::path::{Path, PathBuf};

pub use record::Recorder;
pub use suite::{CASES_AT_ONCE, Mode, Suite, Verdict};
pub(crate) use transcript::request_line;

/// Why cases could not be found or run. What a case's calls reply is output, never one of these.
#[derive(Debug, thiserror::Error)]
pub enum GoldenError {
    /// A file or folder could not be read or written.
    #[error("{}: {reason}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// The search found nothing.
    #[error("{} has no cases{filter}. A case is a file NAME.yaml.", folder.display())]
    NoCases {
        /// Where it looked.
        folder: PathBuf,
        /// The words that describe the filter, if there was one.
        filter: String,
    },
    /// A case is not valid YAML, or the kit of the whole suite has mistakes.
    #[error(transparent)]
    Kit(#[from] crate::kit::KitError),
    /// A case does not follow the format, or asks for something that cannot be done.
    #[error("{0}")]
    Case(String),
}

impl GoldenError {
    fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |reason| Self::File {
            path: path.to_owned(),
            reason,
        }
    }

    fn case(reason: impl ToString) -> Self {
        Self::Case(reason.to_string())
    }
}
