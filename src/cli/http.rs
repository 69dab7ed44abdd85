//! `http`: its flags, and the server that they describe.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use tokio::net::{TcpListener, TcpSocket};

use super::flags::{option, required};
use super::serve;
use super::settings::{self, Settings, Target};
use super::terminal::stop_signal;
use crate::demo;
use crate::environment::{self, Cache, SettingError};
use crate::mcp::{self, Hosting, web_urls};
use crate::sign_in::{KeyCheck, Options, SignIn};
use crate::store::Store;

/// Many systems allow a process 1,024 open files unless it asks, and each call can hold several sockets.
const OPEN_FILES: u64 = 65_536;
/// With the usual 128, part of a crowd that connects at once has to try again a second later.
const WAITING_CONNECTIONS: u32 = 4096;

pub fn flags() -> [Arg; 7] {
    let address = |name, help| option(name, "ADDR", help).value_parser(value_parser!(SocketAddr));
    let seconds = |name, help| {
        option(name, "SECONDS", help).value_parser(value_parser!(u64).range(1..=86_400))
    };
    [
        address("listen", "The IP address and port to listen on").default_value("127.0.0.1:3766"),
        option(
            "public-url",
            "URL,URL",
            "Where clients reach this server [PLANE_PUBLIC_URL]",
        ),
        option(
            "allow-origin",
            "URL,URL",
            "Further sites whose pages may call this server [PLANE_ALLOW_ORIGIN]",
        ),
        address(
            "metrics",
            "Serve Prometheus metrics at /metrics on this other address",
        ),
        // Proxies commonly reuse a connection for 60 seconds, and fail if it closes first.
        seconds("idle-timeout", "How long a connection may stay silent").default_value("75"),
        seconds("token-lifetime", "How long an access token lasts").default_value("3600"),
        Arg::new("no-client-documents")
            .long("no-client-documents")
            .action(ArgAction::SetTrue)
            .help("Make clients register, where this server cannot reach the internet"),
    ]
}

pub async fn run(settings: &Settings, matches: &ArgMatches) -> Result<()> {
    let target = settings.hosted_target().await?;
    let has_allow_list = !settings.policy.projects.is_empty();
    ensure!(
        !has_allow_list || target.caller.workspace.is_some(),
        "PLANE_PROJECTS names projects of one workspace. Set PLANE_WORKSPACE to it."
    );
    let public_urls = web_urls(&settings::list(matches, "public-url", "PLANE_PUBLIC_URL")?)?;
    let allowed_origins = web_urls(&settings::list(
        matches,
        "allow-origin",
        "PLANE_ALLOW_ORIGIN",
    )?)?;
    let store = store()?;
    let server = serve::server(settings, &target)?;
    if let Err(error) = rlimit::increase_nofile_limit(OPEN_FILES) {
        tracing::warn!("Cannot raise the limit on open files: {error}");
    }
    let listener = listen(*required(matches, "listen")?)?;
    let address = listener.local_addr()?;
    let stop = stop_signal()?;
    let metrics = match matches.get_one("metrics") {
        Some(address) => Some(listen(*address)?),
        None => None,
    };
    tracing::info!("Serving MCP at http://{address}/mcp");
    if let Some(metrics) = &metrics {
        tracing::info!(
            "Serving metrics at http://{}/metrics",
            metrics.local_addr()?
        );
    }
    if settings.is_demo() {
        tracing::info!("The demo workspace's key is {}", demo::KEY);
    }
    let sign_in = match &store {
        _ if public_urls.is_empty() && !address.ip().is_loopback() => {
            tracing::info!(
                "Sign-in is off until PLANE_PUBLIC_URL says where clients reach this server"
            );
            None
        }
        None => {
            tracing::warn!("Sign-in is off: without a home folder, PLANE_STORE must be set");
            None
        }
        Some(store) => Some(Arc::new(sign_in(settings, matches, &target, store)?)),
    };
    let hosting = Hosting {
        address,
        public_urls,
        allowed_origins,
        pinned_workspace: target.caller.workspace.clone().filter(|_| has_allow_list),
        idle_timeout: Duration::from_secs(*required(matches, "idle-timeout")?),
        store,
        stores_changes: !settings.is_demo() && Cache::read()? != Cache::Off,
        sign_in,
    };
    mcp::serve_http(server, hosting, listener, metrics, stop).await;
    Ok(())
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    let bind = || {
        let socket = match address {
            SocketAddr::V4(_) => TcpSocket::new_v4()?,
            SocketAddr::V6(_) => TcpSocket::new_v6()?,
        };
        // On Windows this option would let two servers share the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(WAITING_CONNECTIONS)
    };
    bind().with_context(|| format!("cannot listen on {address}"))
}

/// `None` where there is no place for one, since keys in headers need none.
fn store() -> Result<Option<Store>> {
    match environment::StoreLocation::read() {
        Err(SettingError::NoHome(_)) => Ok(None),
        location => Ok(Some(Store::new(location?)?)),
    }
}

fn sign_in(
    settings: &Settings,
    matches: &ArgMatches,
    target: &Target,
    store: &Store,
) -> Result<SignIn> {
    let connection = target.connection()?;
    let options = Options {
        // The demo has another port at each start.
        plane: if settings.is_demo() {
            "demo"
        } else {
            connection.base_url()
        }
        .to_owned(),
        token_lifetime: Duration::from_secs(*required(matches, "token-lifetime")?),
        fetches_documents: !matches.get_flag("no-client-documents"),
    };
    let check = KeyCheck::new(
        connection,
        settings.policy.clone(),
        target.caller.workspace.clone(),
    );
    Ok(SignIn::new(store.clone(), check, options))
}
