//! The fixed commands and flags.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::http;
use super::setup;

/// The value of an argument that is required, or has a default.
pub fn required<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> Result<&'a T> {
    matches
        .get_one(id)
        .with_context(|| format!("{id} is required"))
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

/// The command line without the kit's tools.
pub fn command() -> Command {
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
            named("http", "Serve MCP over Streamable HTTP, to callers who sign in or bring keys")
                .args(http::flags()),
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
switch("fail-fast", "Stop at the first case that fails").conflicts_with_all(["update", "record"]),
option("variant", "NAME", "Expect the same writes and replies on this variant of the demo, such as ce-1.4")
.value_parser(str::parse::<crate::demo::Variant>).action(ArgAction::Append).conflicts_with_all(["update", "record"]),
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
