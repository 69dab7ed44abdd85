//! The fixed commands and flags, and the parsing that adds the kit's tools to them when needed.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::settings::KitSource;
use super::setup;
use super::tool::ToolCommand;
use crate::kit::Kit;

/// What the command line asks for.
pub enum Request {
    /// One of the commands below, or none.
    Command(ArgMatches),
    /// A tool of the kit, with the matches of its subcommand.
    Tool(Box<Kit>, ToolCommand, ArgMatches),
}

/// Wrong usage, and a request for help, come back as a [`clap::Error`].
pub fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Request> {
    let args = join_dashed_values(args);
    // Serving does not wait for a subcommand to be built for every tool.
    let without_tools = match command().try_get_matches_from(&args) {
        Ok(matches) => return Ok(Request::Command(matches)),
        Err(error) => error,
    };
    let kit = match KitSource::find(kit_flag(&args))?.load() {
        Ok(kit) => kit,
        Err(_) if !without_tools.use_stderr() => return Err(without_tools.into()),
        Err(error) => return Err(error.into()),
    };
    let (command, tools) = with_tools(&kit);
    let chosen = command.try_get_matches_from(&args)?.remove_subcommand();
    let tool = chosen.and_then(|(name, matches)| {
        let tool = tools.into_iter().find(|tool| tool.name() == name)?;
        Some(Request::Tool(Box::new(kit), tool, matches))
    });
    Ok(tool.ok_or(without_tools)?)
}

/// The whole command line, with a subcommand for each of the kit's tools.
pub fn with_tools(kit: &Kit) -> (Command, Vec<ToolCommand>) {
    let mut command = command();
    let mut tools = Vec::new();
    for tool in kit.tools() {
        let tool = ToolCommand::new(tool, &command);
        command = command.subcommand(tool.command());
        tools.push(tool);
    }
    (command, tools)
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

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value)
        .help(help)
        .value_parser(NonEmptyStringValueParser::new())
}

fn settings() -> impl Iterator<Item = Arg> {
    [
        option(
            "base-url",
            "URL",
            "Plane's address [PLANE_BASE_URL; default: the cloud]",
        ),
        option(
            "workspace",
            "SLUG",
            "The default workspace [PLANE_WORKSPACE]",
        ),
        option("kit", "FILE", "Your kit [PLANE_KIT]").value_parser(value_parser!(PathBuf)),
        switch("read-only", "List and send no write [PLANE_READ_ONLY]"),
        option(
            "projects",
            "A,B",
            "Reach only these projects [PLANE_PROJECTS]",
        ),
        option(
            "tools",
            "A,B",
            "Offer only these toolsets or tools [PLANE_TOOLS]",
        ),
        switch(
            "demo",
            "Use an invented workspace in memory instead of Plane",
        ),
    ]
    .into_iter()
    .map(|arg| arg.global(true).help_heading("Settings"))
}

fn command() -> Command {
    let named = |name: &'static str, about: &'static str| Command::new(name).about(about);
    let folder = |help: &'static str| {
        Arg::new("dir")
            .value_name("DIR")
            .help(help)
            .value_parser(value_parser!(PathBuf))
    };
    named(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .after_help("The API key is read from PLANE_API_KEY.")
        .args(settings())
        .subcommands([
            named("stdio", "Serve MCP on stdin and stdout (the default)"),
            named(
                "http",
                "Serve MCP over Streamable HTTP, to callers who bring their own keys",
            )
            .args([
                option("listen", "ADDR", "The IP address and port to listen on")
                    .default_value("127.0.0.1:3766")
                    .value_parser(value_parser!(SocketAddr)),
                option(
                    "public-url",
                    "URL,URL",
                    "Where clients reach this server [PLANE_PUBLIC_URL]",
                ),
            ]),
            named("setup", "Print the settings for an MCP client").arg(
                Arg::new("client")
                    .value_name("CLIENT")
                    .required(true)
                    .ignore_case(true)
                    .value_parser(value_parser!(setup::Client)),
            ),
            named("doctor", "Check the settings and the connection to Plane"),
            named("init", "Write a starter kit and its golden case")
                .arg(folder("Where to write them").default_value(".")),
            named("check", "Check the kit for mistakes"),
            named("test", "Run golden cases").args([
                folder("A folder of cases, or one case").required(true),
                Arg::new("filter")
                    .value_name("FILTER")
                    .help("Run only the cases whose path contains this"),
                switch("update", "Write each case's output to its .out file"),
                switch(
                    "record",
                    "Record each case's replies from Plane, and update it",
                ),
                switch("send-writes", "While recording, send writes to Plane too")
                    .requires("record"),
            ]),
            named("schema", "Print the JSON Schema of a kit, for editors"),
            named("completions", "Print a completion script for a shell").arg(
                Arg::new("shell")
                    .value_name("SHELL")
                    .required(true)
                    .value_parser(value_parser!(Shell)),
            ),
            named(
                "demo",
                "Serve the invented workspace as a Plane API on loopback",
            )
            .arg(option(
                "options",
                "YAML",
                "What a golden case may say under `demo`, as YAML or JSON",
            )),
        ])
}
