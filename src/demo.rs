//! An in-process stand-in for Plane, with an invented workspace that is writable in memory.
//!
//! `--demo`, the golden cases, the fault tests and the benchmark all talk to it over loopback.
//! Routes and body fields come from the catalog; tables and rows from `demo/workspace.yaml`. It
//! copies the faults of Community Edition 1.3.1 on purpose, since a kinder server would hide bugs.

mod access;
mod call;
mod collections;
mod crud;
mod data;
mod database;
mod files;
mod generate;
mod groups;
mod history;
mod html;
mod options;
mod paid;
mod relations;
mod rules;
mod script;
mod server;
mod storage;
mod triage;
mod v1;
mod v2;
mod validate;
mod variant;
mod view;
mod wire;

pub(crate) use data::fill_ids;
pub use database::id;
pub use options::{Fault, Faults, Options, RateLimit, Reply};
pub use server::Demo;
pub use variant::Variant;
pub use wire::Logged;

/// The API key of Maya Okafor, the workspace's admin.
pub const KEY: &str = "demo-admin-key";

/// The slug of the only workspace.
pub const WORKSPACE: &str = "acme";

/// The moment that the data file's dates are written for: a Wednesday.
pub const NOW: &str = "2027-01-06T12:00:00Z";
