//! `/mcp`: finds out who is calling, and hands the message to rmcp.

use std::sync::Arc;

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
use secrecy::{ExposeSecret, SecretString};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::cancel::{CallName, Cancellations};
use super::hosting::{Hosting, text};
use crate::mcp::{Server, message};

/// Plane's keys have 42 characters, and its workspaces' slugs at most 48.
const MAX_KEY_BYTES: usize = 512;
const SESSION: &str = "mcp-session-id";

pub(super) struct Endpoint {
    hosting: Arc<Hosting>,
    service: StreamableHttpService<Server, NeverSessionManager>,
    cancellations: Cancellations,
}

/// Who sent a request. It travels with the request to the handler.
#[derive(Clone)]
pub(in crate::mcp) struct Sender {
    pub key: SecretString,
    pub workspace: Option<String>,
    /// Fires if the sender cancels this request.
    pub cancelled: Arc<CancellationToken>,
}

impl Sender {
    /// The sender of the HTTP request behind `context`. There is none on stdio.
    pub fn of(context: &RequestContext<RoleServer>) -> Option<&Self> {
        context.extensions.get::<Parts>()?.extensions.get()
    }
}

impl Endpoint {
    pub fn new(server: Server, hosting: Arc<Hosting>) -> Self {
        // `Host` and `Origin` are checked for all routes, before a request gets here.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts()
            .disable_allowed_origins();
        let sessions = Arc::new(NeverSessionManager::default());
        Self {
            hosting,
            service: StreamableHttpService::new(move || Ok(server.clone()), sessions, config),
            cancellations: Cancellations::default(),
        }
    }

    fn identify(&self, headers: &HeaderMap) -> Result<Sender, Box<Response>> {
        let refuse = |status: StatusCode, advice| Err(Box::new((status, advice).into_response()));
        let bearer = text(headers, header::AUTHORIZATION.as_str())
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, key)| key.trim());
        // A gateway in front may use `Authorization` for a token of its own.
        let Some(key) = text(headers, "x-api-key").or(bearer) else {
            let advice =
                "Send your Plane API key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.\n";
            let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
            return Err(Box::new(
                (StatusCode::UNAUTHORIZED, challenge, advice).into_response(),
            ));
        };
        let workspace = text(headers, "x-workspace-slug");
        if key.len().max(workspace.map_or(0, str::len)) > MAX_KEY_BYTES {
            let advice = "The key or the workspace's slug is longer than any of Plane's.\n";
            return refuse(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, advice);
        }
        let pinned = self.hosting.pinned_workspace.as_deref();
        if pinned.is_some() && workspace.is_some() && workspace != pinned {
            let advice = "This server is limited to projects of one workspace. Leave X-Workspace-slug out.\n";
            return refuse(StatusCode::FORBIDDEN, advice);
        }
        Ok(Sender {
            key: key.into(),
            workspace: workspace.map(str::to_owned),
            cancelled: Arc::default(),
        })
    }
}

pub(super) async fn answer(
    State(endpoint): State<Arc<Endpoint>>,
    mut parts: Parts,
    body: Bytes,
) -> Response {
    let mut sender = match endpoint.identify(&parts.headers) {
        Ok(sender) => sender,
        Err(refusal) => return *refusal,
    };
    if parts.method != Method::POST {
        return (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "POST")]).into_response();
    }
    let session = text(&parts.headers, SESSION);
    let name = |id| CallName::new(sender.key.expose_secret(), session, id);
    let mut opens_session = false;
    match message::read(&body) {
        Ok(ClientJsonRpcMessage::Request(request)) => {
            opens_session = matches!(request.request, ClientRequest::InitializeRequest(_));
            sender.cancelled = endpoint.cancellations.register(name(&request.id));
        }
        Ok(ClientJsonRpcMessage::Notification(message)) => {
            if let ClientNotification::CancelledNotification(cancelled) = message.notification
                && let Some(id) = &cancelled.params.request_id
            {
                endpoint.cancellations.cancel(name(id));
            }
        }
        Ok(_) => {}
        Err(unreadable) => {
            let json = [(header::CONTENT_TYPE, "application/json")];
            let answer = serde_json::json!(unreadable.answer).to_string();
            return (StatusCode::BAD_REQUEST, json, answer).into_response();
        }
    }
    parts.extensions.insert(sender);
    let request = Request::from_parts(parts, Body::from(body));
    let mut response = endpoint.service.handle(request).await.into_response();
    // Nothing is kept under this id, so any replica serves it. It only tells clients' calls apart.
    if opens_session && let Ok(id) = HeaderValue::try_from(Uuid::new_v4().to_string()) {
        response.headers_mut().insert(SESSION, id);
    }
    response
}
