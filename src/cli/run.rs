//! From a command line to an exit code: 0, 1 for a failure, or 2 for wrong usage.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;
use clap_complete::Shell;
use tokio::runtime::Builder;

use super::args::required;
use super::parse::{self, Invocation};
use super::settings::{self, Settings};
use super::terminal::{note, say, start_log};
use super::{call, doctor, init, serve, setup, test};
use crate::kit::{self, KitError};

/// Runs the program. `args` starts with its name.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    start(args).unwrap_or_else(|error| match error.downcast_ref::<clap::Error>() {
        Some(usage) if usage.use_stderr() => {
            note(usage);
            ExitCode::from(2)
        }
        Some(help) => exit_code(say(help).is_ok()),
        None => {
            // A kit's report has a heading for each mistake already.
            let heading = if error.is::<KitError>() {
                ""
            } else {
                "error: "
            };
            note(format!("{heading}{error:#}"));
            ExitCode::FAILURE
        }
    })
}

fn exit_code(success: bool) -> ExitCode {
    if success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn start(args: impl IntoIterator<Item = OsString>) -> Result<ExitCode> {
    let invocation = parse::parse(args)?;
    start_log(settings::log_level()?);
    // One user's calls wait on the network, and each further thread costs start-up time and memory.
    let serves_many = matches!(&invocation, Invocation::Command(matches)
        if matches!(matches.subcommand_name(), Some("http" | "test" | "demo")));
    let mut builder = if serves_many {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    let runtime = builder.enable_all().build()?;
    let result = match invocation {
        Invocation::Tool(kit, tool, matches) => runtime.block_on(call::run(*kit, &tool, &matches)),
        Invocation::Command(matches) => runtime.block_on(dispatch(&matches)),
    };
    // A read of stdin cannot be interrupted, so waiting for it could take for ever.
    runtime.shutdown_background();
    result
}

async fn dispatch(matches: &ArgMatches) -> Result<ExitCode> {
    let (name, matches) = matches.subcommand().unwrap_or(("stdio", matches));
    let settings = Settings::read(matches)?;
    match name {
        "doctor" => return doctor::run(&settings).await.map(exit_code),
        "test" => return test::run(&settings, matches).await.map(exit_code),
        "http" => super::http::run(&settings, matches).await?,
        "demo" => serve::demo(matches).await?,
        "init" => init::run(required::<PathBuf>(matches, "dir")?)?,
        "setup" => say(setup::instructions(
            *required(matches, "client")?,
            &settings,
        )?)?,
        "check" => say(settings.kit.check()?.1)?,
        "schema" => say(format!("{:#}", kit::schema()))?,
        "completions" => {
            let (mut command, _) = parse::with_tools(&settings.kit.load()?);
            let shell: Shell = *required(matches, "shell")?;
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
            say(String::from_utf8(script)?)?;
        }
        _ => serve::stdio(&settings).await?,
    }
    Ok(ExitCode::SUCCESS)
}
