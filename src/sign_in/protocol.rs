//! OAuth's ways with parameters, answers and errors.

use std::collections::HashMap;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::store::StoreError;

/// Why a request is refused. Each text is fixed, so none can repeat a secret or someone's markup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Request(&'static str),
    Client(&'static str),
    Grant(&'static str),
    Metadata(&'static str),
    RedirectUri(&'static str),
    GrantType,
    ResponseType,
    Resource,
    Denied,
    /// With the most seconds to wait.
    TooMany(u64),
    Unavailable,
}

impl Refusal {
    pub fn code(self) -> &'static str {
        match self {
            Self::Request(_) => "invalid_request",
            Self::Client(_) => "invalid_client",
            Self::Grant(_) => "invalid_grant",
            Self::Metadata(_) => "invalid_client_metadata",
            Self::RedirectUri(_) => "invalid_redirect_uri",
            Self::GrantType => "unsupported_grant_type",
            Self::ResponseType => "unsupported_response_type",
            Self::Resource => "invalid_target",
            Self::Denied => "access_denied",
            Self::TooMany(_) => "too_many_requests",
            Self::Unavailable => "temporarily_unavailable",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Request(text)
            | Self::Client(text)
            | Self::Grant(text)
            | Self::Metadata(text)
            | Self::RedirectUri(text) => text,
            Self::GrantType => "grant_type must be authorization_code or refresh_token.",
            Self::ResponseType => "response_type must be code.",
            Self::Resource => "resource is not the URL of this MCP server.",
            Self::Denied => "The person did not allow the connection.",
            Self::TooMany(_) => "There have been too many attempts. Try again later.",
            Self::Unavailable => {
                "The server cannot reach its store of sign-ins. Try again shortly."
            }
        }
    }

    /// `body`, with this refusal's status and any time to wait.
    pub fn with_body(self, body: impl IntoResponse) -> Response {
        let retry = |seconds: u64| [(header::RETRY_AFTER, seconds.to_string())];
        match self {
            Self::TooMany(wait) => {
                (StatusCode::TOO_MANY_REQUESTS, retry(wait), body).into_response()
            }
            Self::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, retry(5), body).into_response(),
            _ => (StatusCode::BAD_REQUEST, body).into_response(),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::error!("{error}");
        Self::Unavailable
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = answer(&json!({"error": self.code(), "error_description": self.description()}));
        if matches!(self, Self::Client(_)) {
            let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"clients\"")];
            return (StatusCode::UNAUTHORIZED, challenge, body).into_response();
        }
        self.with_body(body)
    }
}

/// JSON that no cache keeps.
pub fn answer(value: &Value) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, value.to_string()).into_response()
}

/// The parameters of a query or a form. An empty one counts as absent.
pub struct Parameters(HashMap<String, String>);

impl Parameters {
    pub fn read(encoded: &[u8]) -> Result<Self, Refusal> {
        let mut found = HashMap::new();
        for (name, value) in url::form_urlencoded::parse(encoded).into_owned() {
            if !value.is_empty()
                && found
                    .insert(name, value.clone())
                    .is_some_and(|old| old != value)
            {
                return Err(Refusal::Request("A parameter was sent twice."));
            }
        }
        Ok(Self(found))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}
