//! The HTTP server's settings, and what follows from them: which `Host` and `Origin` are let in,
//! and which site a request came to.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::Url;

use crate::client::is_loopback;
use crate::mcp::ServeError;
use crate::sign_in::{SignIn, Site};
use crate::store::Store;

/// How an HTTP server is reached, and what it lets in.
pub struct Hosting {
    /// The address that it listens on.
    pub address: SocketAddr,
    /// Where clients reach it, besides loopback.
    pub public_urls: Vec<Url>,
    /// The further origins whose pages may call it.
    pub allowed_origins: Vec<Url>,
    /// The only workspace that callers may name, if there is one.
    pub pinned_workspace: Option<String>,
    /// How long a connection may take to send a request's headers, and then its body.
    pub idle_timeout: Duration,
    /// What it shares with other replicas.
    pub store: Option<Store>,
    /// Whether the log of changes goes in the store, and not in memory.
    pub stores_changes: bool,
    /// Without this, callers can only send keys.
    pub sign_in: Option<Arc<SignIn>>,
}

/// Reads the URLs of a setting.
pub fn web_urls(texts: &[String]) -> Result<Vec<Url>, ServeError> {
    let parse = |text: &String| web_url(text).ok_or_else(|| ServeError::Url(text.clone()));
    texts.iter().map(parse).collect()
}

fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

impl Hosting {
    /// The site that a request for `host` came to. `None` if the host is not ours.
    fn site(&self, host: &str) -> Option<Site> {
        let asked = web_url(&format!("http://{host}"))?;
        let mut named = self
            .public_urls
            .iter()
            .filter(|url| url.host() == asked.host());
        let with_port = named.clone().find(|url| url.port() == asked.port());
        if let Some(public) = with_port.or(named.next()) {
            return Some(Site::new(public));
        }
        // A proxy may put the address that it forwards to in `Host`.
        let is_own_address =
            !self.address.ip().is_unspecified() && host == self.address.to_string();
        (is_loopback(&asked) || is_own_address)
            .then(|| Site::new(self.public_urls.first().unwrap_or(&asked)))
    }

    fn allows_origin(&self, origin: &str) -> bool {
        web_url(origin).is_some_and(|url| {
            let mut allowed = self.public_urls.iter().chain(&self.allowed_origins);
            is_loopback(&url) || allowed.any(|allowed| allowed.origin() == url.origin())
        })
    }
}

/// Keeps out the pages of other sites, even one whose name was made to resolve to this server, and
/// tells browsers that the allowed ones may call it.
pub(super) async fn guard(
    State(hosting): State<Arc<Hosting>>,
    mut request: Request,
    next: Next,
) -> Response {
    let host = text(request.headers(), header::HOST.as_str());
    let Some(site) = host.and_then(|host| hosting.site(host)) else {
        let advice = "This Host is not the server's. Add its URL to PLANE_PUBLIC_URL.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    };
    request.extensions_mut().insert(site);
    let Some(origin) = request.headers().get(header::ORIGIN).cloned() else {
        return next.run(request).await;
    };
    if !origin
        .to_str()
        .is_ok_and(|origin| hosting.allows_origin(origin))
    {
        let advice = "This Origin is not allowed. Add it to --allow-origin.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let mut response = match *request.method() {
        Method::OPTIONS => preflight(request.headers()),
        _ => next.run(request).await,
    };
    let exposed = HeaderValue::from_static("Mcp-Session-Id, Retry-After, WWW-Authenticate");
    response.headers_mut().extend([
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed),
        (header::VARY, header::ORIGIN.into()),
    ]);
    response
}

fn preflight(asked: &HeaderMap) -> Response {
    let names = text(asked, header::ACCESS_CONTROL_REQUEST_HEADERS.as_str());
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            names.unwrap_or_default(),
        ),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}

/// A header's value, unless it is missing or blank.
pub(super) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let value = str::from_utf8(headers.get(name)?.as_bytes()).ok()?.trim();
    (!value.is_empty()).then_some(value)
}
