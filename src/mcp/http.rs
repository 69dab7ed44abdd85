//! MCP over stateless Streamable HTTP, for many callers who each bring their own key.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use secrecy::SecretString;
use tokio::net::TcpListener;
use url::Url;

use super::{ServeError, Server};
use crate::engine::{Caller, Files};

/// How long calls in flight get to finish at a stop. Kubernetes kills after 30 seconds.
const GRACE: Duration = Duration::from_secs(25);
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Which requests an HTTP server lets in.
pub struct Hosting {
    hosts: Vec<String>,
    origins: Vec<String>,
    pinned_workspace: Option<String>,
}

/// Who sent a request.
#[derive(Clone)]
struct Identity {
    key: SecretString,
    workspace: Option<String>,
}

impl Hosting {
    /// Admits requests addressed to loopback or to one of `public_urls`. With a pinned workspace,
    /// callers may name no other.
    pub fn new(
        public_urls: &[String],
        pinned_workspace: Option<String>,
    ) -> Result<Self, ServeError> {
        let mut hosts = LOOPBACK.map(str::to_owned).to_vec();
        let mut origins = LOOPBACK.map(|host| format!("http://{host}:*")).to_vec();
        for text in public_urls {
            let url = Url::parse(text)
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"));
            let parts = url.as_ref().and_then(|url| {
                Some((url.scheme(), url.host_str()?, url.port_or_known_default()?))
            });
            let (scheme, host, port) = parts.ok_or_else(|| ServeError::PublicUrl(text.clone()))?;
            hosts.push(host.to_owned());
            origins.push(format!("{scheme}://{host}:{port}"));
        }
        Ok(Self {
            hosts,
            origins,
            pinned_workspace,
        })
    }
}

/// Serves `/mcp` and `/health` until `stop`, then lets the calls in flight finish.
pub async fn serve_http(
    mut server: Server,
    mut hosting: Hosting,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) -> Result<(), ServeError> {
    // Callers get neither the process's key nor its disk.
    server.caller.key = None;
    server.caller.files = Files::Inline;
    let address = listener.local_addr()?;
    if !address.ip().is_unspecified() {
        hosting.hosts.push(address.to_string());
    }
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_allowed_hosts(hosting.hosts)
        .with_allowed_origins(hosting.origins);
    let stopping = server.stopping.clone();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    let routes = Router::new()
        .route_service("/mcp", service.clone())
        .route_service("/mcp/", service)
        .route_layer(middleware::from_fn_with_state(
            hosting.pinned_workspace,
            admit,
        ))
        .route("/health", get(async || "ok\n"));
    // Nagle's algorithm would hold back each event of a stream after the first.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let serving =
        axum::serve(listener, routes).with_graceful_shutdown(stopping.clone().cancelled_owned());
    let deadline = async {
        stop.await;
        tracing::info!("Stopping once the calls in flight have finished");
        stopping.cancel();
        tokio::time::sleep(GRACE).await;
        tracing::warn!("Stopped with requests still open after {GRACE:?}");
    };
    tokio::select! {
        result = serving => Ok(result?),
        () = deadline => Ok(()),
    }
}

/// Makes `caller` the sender of the HTTP request behind `context`, if there is one.
pub(super) fn identify(context: &RequestContext<RoleServer>, caller: &mut Caller) {
    let parts = context.extensions.get::<Parts>();
    if let Some(identity) = parts.and_then(|parts| parts.extensions.get::<Identity>()) {
        caller.key = Some(identity.key.clone());
        caller.workspace = identity.workspace.clone().or(caller.workspace.take());
    }
}

async fn admit(State(pinned): State<Option<String>>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let bearer = text(headers, header::AUTHORIZATION.as_str())
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, key)| key.trim());
    // A gateway in front may use `Authorization` for a token of its own.
    let Some(key) = text(headers, "x-api-key").or(bearer) else {
        let advice =
            "Send your Plane API key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.\n";
        return (
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Bearer")],
            advice,
        )
            .into_response();
    };
    let workspace = text(headers, "x-workspace-slug").map(str::to_owned);
    if pinned.is_some() && workspace.is_some() && workspace != pinned {
        let advice =
            "This server is limited to projects of one workspace. Leave X-Workspace-slug out.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let identity = Identity {
        key: key.into(),
        workspace,
    };
    request.extensions_mut().insert(identity);
    next.run(request).await
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let value = str::from_utf8(headers.get(name)?.as_bytes()).ok()?.trim();
    (!value.is_empty()).then_some(value)
}
