//! From a command line to an exit code: 0, 1 for a failure, 2 for wrong usage, or 3 for an incomplete answer.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ArgMatches;
use clap::error::ErrorKind;
use clap_complete::Shell;
use tokio::runtime::{Builder, Runtime};

use super::flags::required;
use super::parse::{self, Invocation};
use super::settings::{self, Settings};
use super::terminal::{note, say, start_log};
use super::{answer, call, doctor, http, init, login, serve, setup, skill, sync, test};
use crate::golden::CASES_AT_ONCE;
use crate::kit::{self, KitError};

/// Runs the program. `args` starts with its name.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<_> = args.into_iter().collect();
    let wants_json = (args.iter().take_while(|arg| *arg != "--")).any(|arg| arg == "--json");
    let error = match start(args) {
        Ok(code) => return code,
        Err(error) => error,
    };
    let (kind, heading, code) = match error.downcast_ref::<clap::Error>() {
        Some(help) if !help.use_stderr() => return exit_code(say(help).is_ok()),
        // These two bring their own headings.
        Some(_) => ("usage", "", 2),
        None if error.is::<KitError>() => ("kit", "", 1),
        None => ("refused", "error: ", 1),
    };
    let message = format!("{error:#}");
    note(format!("{heading}{message}"));
    if wants_json {
        let _ = answer::print_json_error(kind, message.trim_end());
    }
    ExitCode::from(code)
}

fn exit_code(success: bool) -> ExitCode {
    if success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn runtime_for(command: Option<&str>) -> io::Result<Runtime> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut builder = match command {
        Some("http" | "demo" | "test") => Builder::new_multi_thread(),
        // One user's calls wait on the network, and each further thread costs start-up time and memory.
        _ => Builder::new_current_thread(),
    };
    if command == Some("test") {
        builder.worker_threads(cores.max(CASES_AT_ONCE));
    } else {
        // These run SQL, so more would only wait for a core, each with freed memory that the others cannot use.
        builder.max_blocking_threads((2 * cores).max(4));
    }
    builder.enable_all().build()
}

fn start(args: impl IntoIterator<Item = OsString>) -> Result<ExitCode> {
    let invocation = parse::parse(args)?;
    start_log(settings::log_level()?);
    let runtime = match &invocation {
        Invocation::Command(matches) => runtime_for(matches.subcommand_name())?,
        Invocation::Tool(..) => runtime_for(None)?,
    };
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
    if answer::Format::read(matches) != answer::Format::Text {
        let message = format!("--json and --csv are for tools, and {name} is not one\n");
        return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message).into());
    }
    let access = || (settings.access.as_ref()).context("--demo needs no login.");
    match name {
        "login" if matches.get_flag("list") => login::list()?,
        "login" => {
            login::login(access()?, matches).await?;
            if login::wants_mirror(access()?)? {
                sync::fill(&settings, false).await?;
            }
        }
        "logout" => login::logout(access()?)?,
        "sync" => sync::run(&settings, matches).await?,
        "skill" => say(skill::text(&settings)?)?,
        "doctor" => return doctor::run(&settings).await.map(exit_code),
        "test" => return test::run(&settings, matches).await.map(exit_code),
        "http" => http::run(&settings, matches).await?,
        "demo" => serve::demo(matches).await?,
        "init" => init::run(required::<PathBuf>(matches, "dir")?)?,
        "setup" => {
            setup::run(*required(matches, "client")?, &settings)?;
            if let Some(advice) = doctor::paid_advice(&settings).await {
                note(format!("\n{advice}"));
            }
        }
        "check" => say(settings.kit.check(&settings.policy)?.1)?,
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
