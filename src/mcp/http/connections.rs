//! Accepts connections, and bounds what each can cost before a request is whole.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// The request line and headers together. More gets 431.
const MAX_HEAD_BYTES: usize = 32 << 10;
/// Further connections wait in the system's queue.
const MAX_CONNECTIONS: usize = 4096;

/// Serves until `stopping`, then waits for the requests in flight. A connection is closed once it
/// has taken `idle_timeout` without sending a request's headers.
pub(super) async fn serve(
    mut listener: TcpListener,
    routes: Router,
    idle_timeout: Duration,
    stopping: CancellationToken,
) {
    let mut settings = http1::Builder::new();
    settings
        .timer(TokioTimer::new())
        .header_read_timeout(idle_timeout)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(2 * MAX_HEAD_BYTES);
    let mut open = JoinSet::new();
    loop {
        tokio::select! {
            () = stopping.cancelled() => break,
            Some(_) = open.join_next() => {}
            // axum's `accept` waits and tries again when the process is out of file descriptors.
            (stream, peer) = Listener::accept(&mut listener), if open.len() < MAX_CONNECTIONS => {
                open.spawn(converse(settings.clone(), stream, peer, routes.clone(), stopping.clone()));
            }
        }
    }
    drop(listener);
    while open.join_next().await.is_some() {}
}

async fn converse(
    settings: http1::Builder,
    stream: TcpStream,
    peer: SocketAddr,
    routes: Router,
    stopping: CancellationToken,
) {
    // Nagle's algorithm would hold back each event of a stream after the first.
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.call(request)
    });
    let mut connection = pin!(settings.serve_connection(TokioIo::new(stream), service));
    if stopping
        .run_until_cancelled(&mut connection)
        .await
        .is_none()
    {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
