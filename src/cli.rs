//! The command line: reads the settings, and wires the engine to the front end that was asked for.
//!
//! `run` is the entry. `args` declares the fixed commands, `tool` makes a command of each tool of the
//! kit, and `parse` puts the two together. Most other files are one command each.

mod args;
mod call;
mod doctor;
mod http;
mod init;
mod input;
mod kit_source;
mod parse;
mod run;
mod serve;
mod settings;
mod setup;
mod terminal;
mod test;
mod text_source;
mod tool;

pub use run::run;
