//! The values that flow through a tool: replies, inputs and the results of steps.
//!
//! They are minijinja values, so templates read them without conversion. This module adds what the
//! kit language needs on top: a value that is absent, compact maps, and lists that know their origin.

mod absent;
mod compare;
mod json;
mod record;
mod rows;

pub use absent::{absent, is_absent, settle};
pub use compare::{Times, compare, moment, require_comparable, timestamp};
pub use json::{from_json, parse_json, to_json, to_object};
pub use minijinja::Value;
pub use record::{SharedKeys, agree, field, last_missing_field, pairs, record};
pub use rows::{Rows, entries, is_list, list};
