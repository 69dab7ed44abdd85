//! The command line: reads the settings, and wires the engine to the front end that was asked for.
//!
//! `run` is the entry. `args` declares the fixed commands, `tool` makes a command of each tool of the
//! kit, and `parse` puts the two together. `call` runs a tool, and `answer` prints its reply.
//! `settings` and `access` decide which Plane is called. Most other files are one command each.

mod access;
mod answer;
mod args;
mod branch;
mod call;
mod csv;
mod doctor;
mod flags;
mod http;
mod init;
mod input;
mod keychain;
mod kit_source;
mod link;
mod login;
mod own_tools;
mod parse;
mod profiles;
mod run;
mod serve;
mod settings;
mod setup;
mod skill;
mod sync;
mod table;
mod terminal;
mod test;
mod text_source;
mod tool;

pub use run::run;
