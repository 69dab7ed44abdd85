//! The command line: reads the settings, and wires the engine to the front end that was asked for.

mod args;
mod call;
mod commands;
mod doctor;
mod init;
mod settings;
mod setup;
mod terminal;
mod tool;

pub use commands::run;
