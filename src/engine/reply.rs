//! What a front end gets back from a call.

use crate::files::File;

/// A tool's answer.
#[derive(Debug, Default)]
pub struct Reply {
    /// The text, without control characters but line breaks and tabs.
    pub text: String,
    /// Files that come back inline.
    pub files: Vec<File>,
    /// Whether the call failed.
    pub is_error: bool,
    /// Whether Plane refused the key itself.
    pub key_rejected: bool,
}
