//! The commands that serve until they are stopped: `stdio` and `demo`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::ArgMatches;

use super::settings::{Settings, Target};
use super::terminal::{note, say, stop_signal};
use crate::demo::{self, Demo};
use crate::kit;
use crate::mcp::{self, Server};

pub async fn stdio(settings: &Settings) -> Result<()> {
    let mut target = settings.target().await?;
    target.caller.session = Some(uuid::Uuid::new_v4().to_string());
    let server = server(settings, &target)?;
    if io::stdin().is_terminal() {
        note("Waiting for an MCP client on stdin. See --help for the commands.");
    }
    Ok(mcp::serve_stdio(server, stop_signal()?).await?)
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

pub fn server(settings: &Settings, target: &Target) -> Result<Server> {
    let kit = settings.kit.load()?;
    kit.log_warnings();
    let watched = kit.watched().to_vec();
    let server = Server::new(settings.engine(kit, target)?, target.caller.clone());
    if let Some(path) = settings.kit.path() {
        mcp::reload_on_change(&server, path, watched)?;
    }
    Ok(server)
}
