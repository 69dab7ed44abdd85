//! `/mcp`: hands a message to rmcp with its sender, and hears back what became of a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ClientRequest};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::cancel::{CallName, Cancellations};
use super::hosting::{Hosting, text};
use super::identity::{Denial, Identity, identify};
use super::metrics::Metrics;
use crate::caller::Caller;
use crate::engine::Reply;
use crate::mcp::{Server, message};
use crate::plane::{Plane, Ticket};
use crate::sign_in::Site;

const SESSION: &str = "mcp-session-id";

/// After this long in the queue, a call is passed on all the same, and answered that the server is busy.
const LONGEST_WAIT: Duration = Duration::from_secs(45);

pub(super) struct Endpoint {
    plane: Plane,
    hosting: Arc<Hosting>,
    service: StreamableHttpService<Server, NeverSessionManager>,
    cancellations: Cancellations,
    metrics: Arc<Metrics>,
}

/// The sender of a request. It travels with the request to the handler.
pub(in crate::mcp) struct Sender {
    identity: Identity,
    hosting: Arc<Hosting>,
    /// Fires if the sender cancels this request.
    pub cancelled: Arc<CancellationToken>,
    /// Whether the sender can read an event stream, which progress needs.
    pub takes_stream: bool,
    /// How long its call waited for the ticket.
    waited: Duration,
    _ticket: Option<Ticket>,
    key_rejected: AtomicBool,
    metrics: Arc<Metrics>,
}

impl Sender {
    /// The sender of the HTTP request behind `context`. There is none on stdio.
    pub fn of(context: &RequestContext<RoleServer>) -> Option<&Arc<Self>> {
        context.extensions.get::<Parts>()?.extensions.get()
    }

    /// The server's `base` caller, as this sender.
    pub fn caller(&self, base: Caller) -> Caller {
        let Hosting {
            store,
            stores_changes,
            ..
        } = &*self.hosting;
        let base = Caller {
            waited: self.waited,
            ..base
        };
        self.identity
            .caller(base, store.clone().filter(|_| *stores_changes))
    }

    /// Logs and counts a call of `tool`, and ends a sign-in whose key no longer works.
    pub async fn note(&self, tool: &str, reply: &Reply, was_cancelled: bool, took: Duration) {
        let outcome = match reply.is_error {
            _ if reply.key_rejected => "key_rejected",
            _ if was_cancelled => "cancelled",
            true => "error",
            false => "ok",
        };
        let (who, took) = (self.identity.who.as_str(), self.waited + took);
        tracing::info!(who, tool, outcome, ms = took.as_millis(), "Call");
        self.metrics.count_call(tool, outcome, took);
        self.key_rejected
            .store(reply.key_rejected, Ordering::Relaxed);
        // Otherwise the client would refresh its token, and never ask the person for a new key.
        if let Some((grants, id)) = &self.identity.sign_in
            && reply.key_rejected
            && let Err(error) = grants.end(id).await
        {
            tracing::error!("{error}");
        }
    }
}

impl Endpoint {
    pub fn new(server: Server, hosting: Arc<Hosting>, metrics: Arc<Metrics>) -> Self {
        // `Host` and `Origin` are checked for all routes, before a request gets here.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts()
            .disable_allowed_origins();
        let sessions = Arc::new(NeverSessionManager::default());
        Self {
            plane: server.engine.plane().clone(),
            service: StreamableHttpService::new(move || Ok(server.clone()), sessions, config),
            cancellations: Cancellations::shared_through(hosting.store.clone()),
            hosting,
            metrics,
        }
    }

    /// A call waits its turn here, because it takes several times the memory once rmcp has it.
    async fn ticket(&self, identity: &Identity, cancelled: &CancellationToken) -> Option<Ticket> {
        let waiting = cancelled.run_until_cancelled(self.plane.ticket(&identity.key));
        tokio::time::timeout(LONGEST_WAIT, waiting).await.ok()??
    }

    async fn respond(
        &self,
        site: &Site,
        mut parts: Parts,
        body: Bytes,
    ) -> Result<Response, Denial> {
        let identity = identify(&self.hosting, site, &parts.headers).await?;
        if parts.method != Method::POST {
            return Ok((StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "POST")]).into_response());
        }
        let name = |id| CallName::new(&identity.credential, text(&parts.headers, SESSION), id);
        let (mut opens_session, mut cancelled) = (false, Arc::default());
        let mut is_call = false;
        match message::read(&body) {
            Ok(ClientJsonRpcMessage::Request(request)) => {
                opens_session = matches!(request.request, ClientRequest::InitializeRequest(_));
                is_call = matches!(request.request, ClientRequest::CallToolRequest(_));
                cancelled = self.cancellations.register(name(&request.id));
            }
            Ok(ClientJsonRpcMessage::Notification(message)) => {
                if let ClientNotification::CancelledNotification(notice) = message.notification
                    && let Some(id) = &notice.params.request_id
                {
                    self.cancellations.cancel(name(id)).await;
                }
            }
            Ok(_) => {}
            Err(unreadable) => {
                let json = [(header::CONTENT_TYPE, "application/json")];
                let answer = serde_json::json!(unreadable.answer).to_string();
                return Ok((StatusCode::BAD_REQUEST, json, answer).into_response());
            }
        }
        let began = Instant::now();
        let ticket = match is_call {
            true => self.ticket(&identity, &cancelled).await,
            false => None,
        };
        let sender = Arc::new(Sender {
            waited: began.elapsed(),
            _ticket: ticket,
            identity,
            hosting: self.hosting.clone(),
            cancelled,
            takes_stream: widen_accept(&mut parts.headers),
            key_rejected: AtomicBool::default(),
            metrics: self.metrics.clone(),
        });
        parts.extensions.insert(sender.clone());
        let request = Request::from_parts(parts, Body::from(body));
        // Boxed, so that the calls that wait for a ticket do not each hold room for it.
        let mut response = Box::pin(self.service.handle(request)).await.into_response();
        if sender.key_rejected.load(Ordering::Relaxed) {
            return Err(Denial::RejectedKey);
        }
        // Nothing is kept under this id, so any replica serves it. It only tells clients' calls apart.
        if opens_session && let Ok(id) = HeaderValue::try_from(Uuid::new_v4().to_string()) {
            response.headers_mut().insert(SESSION, id);
        }
        Ok(response)
    }
}

/// rmcp answers 406 unless `Accept` names both JSON and event streams, though JSON alone will do.
/// Returns whether the client named streams itself.
fn widen_accept(headers: &mut HeaderMap) -> bool {
    let lines = headers.get_all(header::ACCEPT).into_iter();
    let accepted = lines
        .flat_map(HeaderValue::to_str)
        .collect::<String>()
        .to_ascii_lowercase();
    let names = |kind| accepted.contains(kind);
    if accepted.is_empty()
        || ["application/json", "application/*", "*/*"]
            .into_iter()
            .any(names)
    {
        let both = HeaderValue::from_static("application/json, text/event-stream");
        headers.insert(header::ACCEPT, both);
    }
    names("text/event-stream")
}

pub(super) async fn answer(
    State(endpoint): State<Arc<Endpoint>>,
    Extension(site): Extension<Site>,
    parts: Parts,
    body: Bytes,
) -> Response {
    let outcome = endpoint.respond(&site, parts, body).await;
    outcome.unwrap_or_else(|denial| denial.response(&endpoint.hosting, &site))
}
