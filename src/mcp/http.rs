//! MCP over stateless Streamable HTTP, for many callers who each sign in or bring their own key.

mod body;
mod cancel;
mod connections;
mod endpoint;
mod hosting;
mod identity;
mod metrics;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get};
use tokio::net::TcpListener;

use self::body::Bodies;
use self::endpoint::Endpoint;
pub(super) use self::endpoint::Sender;
pub use self::hosting::{Hosting, web_urls};
use self::metrics::Metrics;
use super::Server;
use crate::engine::Files;
use crate::failure::Audience;
use crate::sign_in;

/// How long requests in flight get to finish at a stop. Kubernetes kills after 30 seconds.
const GRACE: Duration = Duration::from_secs(25);

/// Serves until `stop`. From then on no write starts, one that has started is seen to its end, and
/// reads get some time to finish.
pub async fn serve_http(
    mut server: Server,
    hosting: Hosting,
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    stop: impl Future<Output = ()>,
) {
    // Callers get neither the process's key nor its disk.
    server.caller.key = None;
    server.caller.files = Files::Inline;
    server.caller.audience = Audience::Hosted;
    let (calls, idle_timeout) = (server.calls.clone(), hosting.idle_timeout);
    let metrics = Metrics::new();
    if let Some(listener) = metrics_listener {
        let routes = metrics::routes(metrics.clone());
        tokio::spawn(connections::serve(
            listener,
            routes,
            idle_timeout,
            calls.all.clone(),
        ));
    }
    let routes = routes(server, Arc::new(hosting), metrics);
    let serving = connections::serve(listener, routes, idle_timeout, calls.stopping.clone());
    let deadline = async {
        stop.await;
        calls.stopping.cancel();
        tracing::info!("Stopping once the calls in flight have finished");
        tokio::time::sleep(GRACE).await;
        tracing::warn!("Stopped with requests still open after {GRACE:?}");
    };
    tokio::select! {
        () = serving => {}
        () = deadline => {}
    }
    // A call whose client has gone may still be finishing a write.
    calls.all.cancel();
    calls.finished().await;
}

fn routes(server: Server, hosting: Arc<Hosting>, metrics: Arc<Metrics>) -> Router {
    let bodies = Bodies::new(hosting.idle_timeout);
    let endpoint = Endpoint::new(server, hosting.clone(), metrics.clone());
    Router::new()
        .route("/mcp", any(endpoint::answer))
        .route("/mcp/", any(endpoint::answer))
        .with_state(Arc::new(endpoint))
        .route_layer(DefaultBodyLimit::disable())
        .merge(
            hosting
                .sign_in
                .clone()
                .map(sign_in::routes)
                .unwrap_or_default(),
        )
        .route_layer(from_fn_with_state(bodies, body::collect))
        .route_layer(from_fn_with_state(hosting, hosting::guard))
        .route_layer(from_fn_with_state(metrics, metrics::count_request))
        .route("/health", get(async || "ok\n"))
}
