//! Running a tool: its steps, the lookups, the gate that every request passes, and what is kept between calls.
//!
//! Front ends hand [`Engine::call`] a tool's name, its arguments and a [`Caller`].

mod caller;
mod files;
mod gate;
mod journal;
mod names;
mod pages;
mod projects;
mod read;
mod run;
mod schedule;
mod server;
mod steps;
mod store;
mod stored;
mod sync;
mod unanswered;
mod write;

pub use caller::{Caller, Event, File, Files, Reply, Writes};
pub use gate::Policy;
pub use server::Engine;

/// Locks a mutex. What ours guard stays usable even if a holder panicked.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
