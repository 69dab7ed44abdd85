//! The integration tests, as one binary.

// Marks helper functions as test code, where clippy.toml allows `unwrap` and indexing.
#![cfg(test)]

mod catalog;
mod cli;
mod golden;
mod harness;
mod http;
mod live;
mod mcp;
mod network;
mod reload;
mod rich_text;
mod stand_in;
