//! The commands that serve until they are stopped: `stdio`, `http` and `demo`.

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use tokio::net::TcpListener;

use super::args::required;
use super::settings::{self, Settings, Target};
use super::terminal::{note, say, stop_signal};
use crate::demo::{self, Demo};
use crate::kit;
use crate::mcp::{self, Hosting, Server};

pub async fn stdio(settings: &Settings) -> Result<()> {
    let target = settings.target().await?;
    let server = server(settings, &target)?;
    if io::stdin().is_terminal() {
        note("Waiting for an MCP client on stdin. See --help for the commands.");
    }
    Ok(mcp::serve_stdio(server, stop_signal()?).await?)
}

pub async fn http(settings: &Settings, matches: &ArgMatches) -> Result<()> {
    let target = settings.hosted_target(matches).await?;
    let has_allow_list = !settings.policy.projects.is_empty();
    ensure!(
        !has_allow_list || target.caller.workspace.is_some(),
        "PLANE_PROJECTS names projects of one workspace. Set PLANE_WORKSPACE to it."
    );
    let public_urls = settings::list(matches, "public-url", "PLANE_PUBLIC_URL")?;
    let idle_timeout = Duration::from_secs(*required(matches, "idle-timeout")?);
    let mut hosting = Hosting::new(&public_urls, idle_timeout)?;
    hosting.pinned_workspace = target.caller.workspace.clone().filter(|_| has_allow_list);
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

pub async fn demo(matches: &ArgMatches) -> Result<()> {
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

fn server(settings: &Settings, target: &Target) -> Result<Server> {
    let kit = settings.kit.load()?;
    let watched = kit.watched().to_vec();
    let server = Server::new(settings.engine(kit, target)?, target.caller.clone());
    if let Some(path) = settings.kit.path() {
        mcp::reload_on_change(&server, path, watched)?;
    }
    Ok(server)
}
