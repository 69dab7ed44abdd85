//! The server's own URLs, and the documents from which clients learn them (RFC 9728 and RFC 8414).

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use url::Url;

use super::SignIn;
use super::protocol::{Refusal, answer};

/// The address under which a client knows this server.
#[derive(Debug, Clone)]
pub struct Site {
    /// What `/mcp` and `/oauth/` follow.
    pub(super) issuer: String,
    pub(super) origin: String,
}

impl Site {
    /// The site at `url`, which may end in `/mcp`.
    pub fn new(url: &Url) -> Self {
        let origin = url.origin().ascii_serialization();
        let path = url.path().trim_end_matches('/');
        Self {
            issuer: format!("{origin}{}", path.strip_suffix("/mcp").unwrap_or(path)),
            origin,
        }
    }

    /// What tokens are bound to.
    pub(super) fn resource(&self) -> String {
        format!("{}/mcp", self.issuer)
    }

    /// Where a 401 sends a client to learn how to sign in.
    pub fn resource_metadata(&self) -> String {
        format!("{}/.well-known/oauth-protected-resource/mcp", self.issuer)
    }

    /// Clients name the server with or without `/mcp` and a last slash, and older ones not at all.
    pub(super) fn check_resource(&self, resource: Option<&str>) -> Result<(), Refusal> {
        let is_own = |url: Url| url.fragment().is_none() && Self::new(&url).issuer == self.issuer;
        match resource {
            Some(text) if !Url::parse(text).is_ok_and(is_own) => Err(Refusal::Resource),
            _ => Ok(()),
        }
    }
}

/// Answers under any path after the document's name, which is where a sub-path goes.
pub async fn document(
    State(server): State<Arc<SignIn>>,
    Extension(site): Extension<Site>,
    Path(name): Path<String>,
) -> Response {
    let issuer = &site.issuer;
    let methods = ["none", "client_secret_post", "client_secret_basic"];
    match name.split('/').next() {
        Some("oauth-protected-resource") => answer(&json!({
            "resource": site.resource(),
            "resource_name": "Plane",
            "authorization_servers": [issuer],
            "bearer_methods_supported": ["header"],
        })),
        Some("oauth-authorization-server") => answer(&json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/oauth/authorize"),
            "token_endpoint": format!("{issuer}/oauth/token"),
            "registration_endpoint": format!("{issuer}/oauth/register"),
            "revocation_endpoint": format!("{issuer}/oauth/revoke"),
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": methods,
            "revocation_endpoint_auth_methods_supported": methods,
            "authorization_response_iss_parameter_supported": true,
            "client_id_metadata_document_supported": server.documents.is_some(),
        })),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
