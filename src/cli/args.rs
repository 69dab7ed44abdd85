//! The fixed commands and flags.

use std::path::PathBuf;

use clap::{Arg, Command, value_parser};
use clap_complete::Shell;

use super::flags::{option, switch};
use super::{http, setup, test};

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
        option("profile", "NAME", "A stored login [PLANE_PROFILE]"),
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

/// These are for tools, but may stand before the tool's name too.
fn formats() -> impl Iterator<Item = Arg> {
    [
        switch("json", "Print a tool's result, or its error, as JSON"),
        switch("csv", "Print a tool's rows as CSV").conflicts_with("json"),
    ]
    .into_iter()
    .map(|arg| arg.global(true))
}

/// The command line without the kit's tools.
pub fn command() -> Command {
    let named = |name: &'static str, about: &'static str| Command::new(name).about(about);
    named(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .after_help("The API key comes from `plane-mcp login`, or PLANE_API_KEY.")
        .args(formats())
        .args(settings())
        .subcommands([
            named("stdio", "Serve MCP on stdin and stdout (the default)"),
            named(
                "http",
                "Serve MCP over Streamable HTTP, to callers who sign in or bring keys",
            )
            .args(http::flags()),
            named(
                "login",
                "Check a key and store it, with its URL and workspace",
            )
            .after_help("Without a terminal, the key is read from stdin.")
            .args([
                Arg::new("link")
                    .value_name("LINK")
                    .help("Plane's address, or any link into the workspace"),
                switch("no-keychain", "Keep the key in a private file"),
                switch("list", "List the stored logins instead").conflicts_with("link"),
            ]),
            named("logout", "Forget a stored key"),
            named("sync", "Read all items into the mirror now").args([
                switch("all", "Also each item's comments, history and links"),
                switch("clear", "Delete the mirror instead").conflicts_with("all"),
            ]),
            named("skill", "Print a SKILL.md for coding agents"),
            named("setup", "Print the settings for an MCP client").arg(
                Arg::new("client")
                    .value_name("CLIENT")
                    .required(true)
                    .ignore_case(true)
                    .value_parser(value_parser!(setup::Client)),
            ),
            named("doctor", "Check the settings and the connection to Plane"),
            named("init", "Write a starter kit and its golden case").arg(
                Arg::new("dir")
                    .value_name("DIR")
                    .help("Where to write them")
                    .value_parser(value_parser!(PathBuf))
                    .default_value("."),
            ),
            named("check", "Check the kit for mistakes"),
            named("test", "Run golden cases").args(test::flags()),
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
