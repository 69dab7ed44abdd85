//! Running a tool: its steps, their order, and its reply. `plane` does the reading and writing.
//!
//! Front ends hand [`Engine::call`] a tool's name, its arguments and a [`Caller`]. From there, `tool` runs the
//! tool's `block` of `steps`, `backend` performs those that reach Plane, and `reply` adds what the
//! `journal` knows.

mod backend;
mod block;
mod journal;
mod names;
mod policy;
mod postponed;
mod query;
mod reply;
mod run;
mod server;
mod steps;
#[cfg(test)]
mod tests;
mod tool;
mod undo;
mod upload;

pub use crate::caller::{Caller, Files, Writes};
pub use crate::event::Event;
pub use crate::files::File;
pub use policy::Policy;
pub use reply::Reply;
pub use server::Engine;
