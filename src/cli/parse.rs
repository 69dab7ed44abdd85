//! From the words of a command line to a fixed command or a tool of the kit.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Command};

use super::args;
use super::kit_source::KitSource;
use super::tool::ToolCommand;
use crate::kit::Kit;
use crate::text::is_slip;

/// What the command line asks for.
pub enum Invocation {
    /// One of the fixed commands, or none.
    Command(ArgMatches),
    /// A tool of the kit, with the matches of its subcommand.
    Tool(Box<Kit>, ToolCommand, ArgMatches),
}

/// Wrong usage, and a request for help, come back as a [`clap::Error`].
pub fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Invocation> {
    let args = join_dashed_values(args);
    // Serving does not wait for a subcommand to be built for every tool.
    let without_tools = match args::command().try_get_matches_from(&args) {
        Ok(matches) => return Ok(Invocation::Command(matches)),
        Err(error) => error,
    };
    let source = KitSource::find(kit_flag(&args))?;
    let kit = match source.load() {
        Ok(kit) => kit,
        Err(_) if !without_tools.use_stderr() => return Err(without_tools.into()),
        Err(error) => return Err(error.into()),
    };
    let (command, tools) = with_tools(&kit);
    let mut matches = command
        .try_get_matches_from(&args)
        .map_err(|error| suggest_unused_kit(error, &source))
        .map_err(|error| advise_on_unknown_flag(error, &tools, &args))?;
    let tool = matches.remove_subcommand().and_then(|(name, matches)| {
        let tool = tools.into_iter().find(|tool| tool.name() == name)?;
        Some(Invocation::Tool(Box::new(kit), tool, matches))
    });
    Ok(tool.ok_or(without_tools)?)
}

/// The whole command line, with a subcommand for each of the kit's tools.
pub fn with_tools(kit: &Kit) -> (Command, Vec<ToolCommand>) {
    let mut command = args::command();
    let mut tools = Vec::new();
    for tool in kit.tools() {
        let tool = ToolCommand::new(tool, &command);
        command = command.subcommand(tool.command());
        tools.push(tool);
    }
    (command, tools)
}

/// An unknown subcommand may be a tool of a kit that was not loaded.
fn suggest_unused_kit(mut error: clap::Error, source: &KitSource) -> clap::Error {
    if error.kind() == ErrorKind::InvalidSubcommand
        && let Some(advice) = source.unused_kit_advice()
    {
        let tips = ContextValue::StyledStrs(vec![advice.into()]);
        error.insert(ContextKind::Suggested, tips);
    }
    error
}

/// clap suggests any flag that is a little alike, which may ask for other rows. The tool may have better advice.
fn advise_on_unknown_flag(
    mut error: clap::Error,
    tools: &[ToolCommand],
    args: &[OsString],
) -> clap::Error {
    if error.kind() != ErrorKind::UnknownArgument {
        return error;
    }
    let flag = |kind| error.get(kind).map(ToString::to_string);
    let flags = flag(ContextKind::InvalidArg).zip(flag(ContextKind::SuggestedArg));
    if flags.is_some_and(|(wrong, suggested)| !is_slip(&wrong, &suggested)) {
        error.remove(ContextKind::SuggestedArg);
    }
    let named = |arg: &OsString| tools.iter().find(|tool| arg == tool.name());
    if let Some(advice) = args
        .iter()
        .find_map(named)
        .and_then(|tool| tool.otherwise.clone())
    {
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![advice.into()]),
        );
    }
    error
}

/// `--kit` decides which subcommands exist, so it is read before they can be parsed.
fn kit_flag(args: &[OsString]) -> Option<PathBuf> {
    let mut args = args.iter().take_while(|arg| *arg != "--");
    let mut path = None;
    while let Some(arg) = args.next() {
        if arg == "--kit" {
            path = args.next().map(PathBuf::from);
        } else if let Some(value) = arg.to_str().and_then(|arg| arg.strip_prefix("--kit=")) {
            path = Some(value.into());
        }
    }
    path
}

/// Reads `--text "- a list"` as `--text="- a list"`.
///
/// Letting flags take any value would do so too, but `--text $UNSET --dry-run` would then write.
fn join_dashed_values(args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    let mut flags_ended = false;
    for arg in args {
        let text = arg.to_string_lossy();
        let name = text.split('=').next().unwrap_or_default();
        let is_prose = name.starts_with('-') && name.contains(char::is_whitespace);
        flags_ended |= text == "--";
        let flag = joined.last_mut().filter(|last| {
            let last = last.to_string_lossy();
            is_prose && !flags_ended && last.starts_with("--") && !last.contains('=')
        });
        match flag {
            Some(flag) => flag.extend(["=".as_ref(), arg.as_os_str()]),
            None => joined.push(arg),
        }
    }
    joined
}
