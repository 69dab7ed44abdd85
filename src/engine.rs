//! Running a tool: its steps, their order, and its reply. `plane` does the reading and writing.
//!
//! Front ends hand [`Engine::call`] a tool's name, its arguments and a [`Caller`].

mod journal;
mod names;
mod policy;
mod reply;
mod run;
mod schedule;
mod server;
mod steps;

pub use crate::caller::{Caller, Files, Writes};
pub use crate::event::Event;
pub use crate::files::File;
pub use policy::Policy;
pub use reply::Reply;
pub use server::Engine;
