//! Kits: reading one, merging it over the built-in one, checking it, and the inputs of its tools.
//!
//! A file is parsed into plain `form`s, which `build` turns into the `model` that the engine runs.
//! Nothing here touches the network.

mod arguments;
mod build;
mod calls;
mod check;
mod code;
mod effect;
mod form;
mod inputs;
mod load;
mod model;
mod parameters;
mod report;
mod shape;
mod source;
mod steps;
mod yaml;

pub use crate::template::{filter_names, function_names};
pub use code::{Code, Node};
pub use form::{Catch, Caught, schema};
pub use model::{Action, Alias, Call, Kit, Lookup, Routine, Step, Target, Tool};
pub use parameters::Parameters;
pub use report::KitError;
pub use yaml::parse_yaml;
