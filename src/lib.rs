//! An MCP server for Plane that interprets two data files: a catalog of the API, and a kit of tools.
//!
//! `docs/architecture.md` follows one call through these modules.

pub mod caller;
pub mod catalog;
pub mod change_store;
pub mod cli;
pub mod client;
pub mod clock;
pub mod demo;
pub mod engine;
pub mod environment;
pub mod event;
pub mod failure;
mod files;
pub mod golden;
pub mod kit;
pub mod mcp;
pub mod mirror;
pub mod plane;
pub mod sign_in;
pub mod store;
mod template;
pub mod text;
pub mod value;

/// Locks a mutex. What ours guard stays usable even if a holder panicked.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
