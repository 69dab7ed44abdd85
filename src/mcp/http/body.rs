//! Reads a request's body, within limits of size, time and memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::{Semaphore, SemaphorePermit};

const MAX_BODY_MIB: usize = 4;
/// A body up to this size is never refused for what others are sending.
const SMALL_BODY_BYTES: usize = 16 << 10;
/// What all larger bodies in flight may hold together.
const SHARED_BYTES: usize = 32 << 20;

/// What the requests of one server share.
pub(super) struct Bodies {
    room: Semaphore,
    timeout: Duration,
}

type Refusal = (StatusCode, String);

impl Bodies {
    pub fn new(timeout: Duration) -> Arc<Self> {
        let room = Semaphore::new(SHARED_BYTES);
        Arc::new(Self { room, timeout })
    }

    async fn read(&self, body: Body) -> Result<(Bytes, Vec<SemaphorePermit<'_>>), Refusal> {
        let (mut bytes, mut held) = (Vec::new(), Vec::new());
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|error| (StatusCode::BAD_REQUEST, format!("{error}\n")))?;
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_BODY_MIB << 20 {
                let reason = format!("The request is over the limit of {MAX_BODY_MIB} MiB.\n");
                return Err((StatusCode::PAYLOAD_TOO_LARGE, reason));
            }
            while bytes.len() > (held.len() + 1) * SMALL_BODY_BYTES {
                let room = self.room.try_acquire_many(SMALL_BODY_BYTES as u32);
                held.push(room.map_err(|_| {
                    let reason = "Too many large requests are in flight. Try again shortly.\n";
                    (StatusCode::SERVICE_UNAVAILABLE, reason.to_owned())
                })?);
            }
        }
        Ok((bytes.into(), held))
    }
}

/// Passes a request on only once its whole body is in memory.
pub(super) async fn collect(
    State(bodies): State<Arc<Bodies>>,
    request: Request,
    next: Next,
) -> Response {
    let (parts, body) = request.into_parts();
    match tokio::time::timeout(bodies.timeout, bodies.read(body)).await {
        Ok(Ok((bytes, _held))) => next.run(Request::from_parts(parts, bytes.into())).await,
        Ok(Err(refusal)) => refusal.into_response(),
        Err(_) => (
            StatusCode::REQUEST_TIMEOUT,
            "The rest of the request did not arrive.\n",
        )
            .into_response(),
    }
}
