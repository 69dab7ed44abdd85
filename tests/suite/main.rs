//! The integration tests, as one binary.

mod catalog;
