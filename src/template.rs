//! Expressions and templates: the minijinja environment, its filters, and what a source refers to.
//!
//! Nothing here knows where a source came from. Errors carry byte ranges, which `kit` turns into places.

mod environment;
mod error;
mod filters;
mod library;
mod outline;
mod program;
mod scope;

pub use environment::{has_filter, has_function, has_test, known_filters};
pub use error::TemplateError;
pub use library::Library;
pub use outline::{Mention, Outline};
pub use program::{Escape, Program};
pub use scope::Scope;
