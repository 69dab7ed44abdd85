//! Declaring one flag, and reading its value.

use anyhow::{Context, Result};
use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches};

use crate::environment::{SettingError, variable};

/// The value of an argument that is required, or has a default.
pub fn required<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> Result<&'a T> {
    matches
        .get_one(id)
        .with_context(|| format!("{id} is required"))
}

/// The value of a flag, or else of its variable.
pub fn flag_or_variable(
    matches: &ArgMatches,
    flag: &str,
    name: &'static str,
) -> Result<Option<String>, SettingError> {
    match matches.get_one::<String>(flag) {
        Some(value) => Ok(Some(value.trim().to_owned())),
        None => variable(name),
    }
}

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

pub fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value)
        .help(help)
        .value_parser(NonEmptyStringValueParser::new())
}
