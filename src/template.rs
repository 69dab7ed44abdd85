//! Expressions and templates: the minijinja environment, its filters, and what a source refers to.
//!
//! Nothing here knows where a source came from. Errors carry byte ranges, which `kit` turns into places.

mod environment;
mod error;
mod filters;
mod library;
mod lint;
mod outline;
mod program;
mod rewrite;
mod scope;

pub use environment::function_names;
pub use error::{MAX_MISTAKES, TemplateError, suggestion};
pub use filters::filter_names;
pub use library::{File, Library};
pub use outline::{Mention, Outline};
pub use program::{Escape, Program};
pub use scope::Scope;
