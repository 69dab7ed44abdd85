//! From a command line to an exit code: 0, 1 for a failure, or 2 for wrong usage.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use clap_complete::Shell;
use tokio::net::TcpListener;
use tokio::runtime::Builder;

use super::args::{self, Request};
use super::settings::{self, Settings, Target};
use super::terminal::{note, say, start_log, stop_signal};
use super::{call, doctor, init, setup};
use crate::demo::{self, Demo};
use crate::engine::Writes;
use crate::golden::{Mode, Outcome, Recorder, Suite};
use crate::kit::{self, KitError};
use crate::mcp::{self, Hosting, Server};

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

pub fn exit_code(success: bool) -> ExitCode {
    if success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn start(args: impl IntoIterator<Item = OsString>) -> Result<ExitCode> {
    let request = args::parse(args)?;
    start_log(settings::log_level()?);
    // One user's calls wait on the network, and each further thread costs start-up time and memory.
    let serves_many = matches!(&request, Request::Command(matches)
        if matches!(matches.subcommand_name(), Some("http" | "test" | "demo")));
    let mut builder = if serves_many {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    let runtime = builder.enable_all().build()?;
    let result = match request {
        Request::Tool(kit, tool, matches) => runtime.block_on(call::run(*kit, &tool, &matches)),
        Request::Command(matches) => runtime.block_on(dispatch(&matches)),
    };
    // A read of stdin cannot be interrupted, so waiting for it could take for ever.
    runtime.shutdown_background();
    result
}

async fn dispatch(matches: &ArgMatches) -> Result<ExitCode> {
    let (name, matches) = matches.subcommand().unwrap_or(("stdio", matches));
    let settings = Settings::read(matches)?;
    match name {
        "doctor" => return doctor::run(&settings).await,
        "test" => return test(&settings, matches).await,
        "http" => serve_http(&settings, matches).await?,
        "demo" => serve_demo(matches).await?,
        "init" => init::run(required::<PathBuf>(matches, "dir")?)?,
        "setup" => say(setup::instructions(
            *required(matches, "client")?,
            &settings,
        )?)?,
        "check" => say(settings.kit.check()?.1)?,
        "schema" => say(format!("{:#}", kit::schema()))?,
        "completions" => {
            let (mut command, _) = args::with_tools(&settings.kit.load()?);
            let shell: Shell = *required(matches, "shell")?;
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
            say(String::from_utf8(script)?)?;
        }
        _ => {
            let target = settings.target().await?;
            let server = server(&settings, &target)?;
            if io::stdin().is_terminal() {
                note("Waiting for an MCP client on stdin. See --help for the commands.");
            }
            mcp::serve_stdio(server).await?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn required<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> Result<&'a T> {
    matches
        .get_one(id)
        .with_context(|| format!("{id} is required"))
}

fn server(settings: &Settings, target: &Target) -> Result<Server> {
    let kit = settings.kit.load()?;
    let watched = kit.watched().to_vec();
    let server = Server::new(settings.engine(kit, target)?, target.caller.clone());
    if let Some(path) = settings.kit.path() {
        mcp::reload_on_change(&server, path, watched)?;
    }
    Ok(server)
}

async fn serve_http(settings: &Settings, matches: &ArgMatches) -> Result<()> {
    let target = settings.target().await?;
    let has_allow_list = !settings.policy.projects.is_empty();
    ensure!(
        !has_allow_list || target.caller.workspace.is_some(),
        "PLANE_PROJECTS names projects of one workspace. Set PLANE_WORKSPACE to it."
    );
    let public_urls = settings::list(matches, "public-url", "PLANE_PUBLIC_URL")?;
    let pinned = target.caller.workspace.clone().filter(|_| has_allow_list);
    let hosting = Hosting::new(&public_urls, pinned)?;
    let server = server(settings, &target)?;
    let address: SocketAddr = *required(matches, "listen")?;
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
    let stop = stop_signal()?;
    tracing::info!("Serving MCP at http://{}/mcp", listener.local_addr()?);
    if settings.demo {
        tracing::info!("The demo workspace's key is {}", demo::KEY);
    }
    Ok(mcp::serve_http(server, hosting, listener, stop).await?)
}

async fn serve_demo(matches: &ArgMatches) -> Result<()> {
    let options = matches
        .get_one::<String>("options")
        .map(|text| kit::parse_yaml("--options", text));
    let demo = Demo::start(options.transpose()?.unwrap_or_default()).await?;
    let stop = stop_signal()?;
    say(format!(
        "PLANE_BASE_URL={}\nPLANE_API_KEY={}\nPLANE_WORKSPACE={}",
        demo.url(),
        demo::KEY,
        demo::WORKSPACE
    ))?;
    stop.await;
    Ok(())
}

async fn test(settings: &Settings, matches: &ArgMatches) -> Result<ExitCode> {
    let filter = matches
        .get_one::<String>("filter")
        .map_or("", String::as_str);
    let suite = Suite::find(
        required::<PathBuf>(matches, "dir")?,
        filter,
        settings.kit.file(),
    )?;
    let target;
    let mode = if matches.get_flag("record") {
        target = settings.target().await?;
        let mut caller = target.caller.clone();
        caller.writes = if matches.get_flag("send-writes") {
            Writes::Send
        } else {
            Writes::Hold
        };
        Mode::Record(Box::new(Recorder {
            base_url: target.base_url.clone(),
            headers: target.headers.clone(),
            policy: settings.policy.clone(),
            caller,
        }))
    } else if matches.get_flag("update") {
        Mode::Update
    } else {
        Mode::Compare
    };
    let (mut passed, mut updated, mut failed) = (0, 0, 0);
    for (name, outcome) in suite.run(mode).await {
        match outcome {
            Outcome::Passed => passed += 1,
            Outcome::Updated(diff) => {
                updated += 1;
                say(format!("UPDATED {name}\n{diff}"))?;
            }
            Outcome::Failed(why) => {
                failed += 1;
                say(format!("FAILED {name}\n{why}"))?;
            }
        }
    }
    let updated = if updated > 0 {
        format!(", {updated} updated")
    } else {
        String::new()
    };
    say(format!("{passed} passed{updated}, {failed} failed"))?;
    Ok(exit_code(failed == 0))
}
