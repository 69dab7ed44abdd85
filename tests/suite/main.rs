//! The integration tests, as one binary.

// Marks helper functions as test code, where clippy.toml allows `unwrap` and indexing.
#![cfg(test)]

mod api_versions;
mod arguments;
mod cancel;
mod catalog;
mod cli;
mod concurrent;
mod csv_headers;
mod docs;
mod files;
mod golden;
mod harness;
mod hosted;
mod http;
mod kit;
mod limits;
mod links;
mod live;
mod login;
mod mcp;
mod mirror;
mod network;
mod old_templates;
mod other_writers;
mod pacing;
mod prompts;
mod reload;
mod rich_text;
mod rig;
mod shell;
mod sign_in;
mod stand_in;
mod stopping;
mod sync;
mod undo;
mod uploads;
mod wire;
