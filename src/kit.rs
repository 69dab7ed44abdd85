//! Kits: reading one, laying it over the built-in one, and checking it. Nothing here touches the network.
//!
//! `files` parses each file into a plain `form`. `build` merges the forms into the `model` that the
//! engine runs, and `check` goes through its code. The keys of a step are listed in [`keys`].

mod arguments;
mod build;
mod calls;
mod check;
mod code;
mod effect;
mod files;
mod form;
mod inputs;
pub mod keys;
mod load;
mod merged;
mod model;
mod parameters;
mod report;
mod shape;
mod source;
mod step;
mod table_form;
mod yaml;

pub use crate::template::{filter_names, function_names};
pub use code::{Code, Node};
pub use form::{Catch, Caught, schema};
pub use inputs::SLUG;
pub use merged::Kit;
pub use model::{Alias, Lookup, Prompt, Routine, Tool};
pub use parameters::id_of;
pub use report::KitError;
pub use step::{Action, Block, Step, Target, Task};
pub use yaml::parse_yaml;
