//! How large a value is, so that one which shares its parts cannot grow past what can be walked.

use std::cell::Cell;

use minijinja::{Error, ErrorKind, Value};

use super::record::Record;
use super::rows::Rows;

const MAX_DEPTH: usize = 200;
const MAX_MIB: usize = 512;

/// The most entries that one expression or filter may turn into a list.
pub(super) const MAX_ENTRIES: usize = 1_000_000;

/// What one entry of a list or a map counts for, besides its text.
const ENTRY_BYTES: usize = 32;

thread_local! {
    static MADE: Cell<usize> = const { Cell::new(0) };
}

/// The size of a settled value, with a shared part counted each time it appears.
#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    /// About the length of its JSON.
    pub bytes: usize,
    depth: usize,
}

impl Size {
    /// The size of `value`, without walking it.
    pub fn of(value: &Value) -> Self {
        let Some(object) = value.as_object() else {
            let bytes = value.as_bytes().map_or(0, <[u8]>::len);
            return Self { bytes, depth: 0 };
        };
        let rows = || object.downcast_ref::<Rows>().map(|rows| rows.size);
        let record = object.downcast_ref::<Record>().map(|record| record.size);
        record.or_else(rows).unwrap_or_default()
    }

    /// The size of a new list or map with these entries, and keys of so many bytes.
    pub(super) fn around(entries: &[Value], keys: usize) -> Self {
        let (mut own, mut inner) = (keys + entries.len() * ENTRY_BYTES, Self::default());
        for entry in entries.iter().map(Self::of) {
            if entry.depth == 0 {
                own = own.saturating_add(entry.bytes);
            } else {
                inner.bytes = inner.bytes.saturating_add(entry.bytes);
                inner.depth = inner.depth.max(entry.depth);
            }
        }
        MADE.set(MADE.get().wrapping_add(own));
        Self {
            bytes: inner.bytes.saturating_add(own),
            depth: inner.depth + 1,
        }
    }

    /// Refuses a value past the limits, if it stands `below` so many lists and maps.
    pub fn check(self, below: usize) -> Result<(), Error> {
        match self {
            _ if self.depth + below > MAX_DEPTH => Err(too_large(format!("{MAX_DEPTH} levels"))),
            _ if self.bytes > MAX_MIB << 20 => Err(too_large(format!("{MAX_MIB} MiB"))),
            _ => Ok(()),
        }
    }
}

pub(super) fn too_large(limit: String) -> Error {
    let message = format!("this value is over the limit of {limit}");
    Error::new(ErrorKind::InvalidOperation, message)
}

pub(super) fn too_long() -> Error {
    too_large(format!("{MAX_ENTRIES} entries"))
}

/// What `work` gives, and the bytes of the lists and maps that it made.
pub fn metered<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = MADE.get();
    let result = work();
    (result, MADE.get().wrapping_sub(before))
}
