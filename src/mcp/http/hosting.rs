//! The HTTP server's settings, and the check of `Host` and `Origin` that follows from them.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::{Host, Url};

use crate::mcp::ServeError;

/// How an HTTP server is reached, and what it lets in.
pub struct Hosting {
    public_urls: Vec<Url>,
    /// The address listened on, which `Host` may name too.
    pub(super) own_address: Option<String>,
    /// The only workspace that callers may name, if there is one.
    pub pinned_workspace: Option<String>,
    /// How long a connection may take to send a request's headers, and then its body.
    pub idle_timeout: Duration,
}

impl Hosting {
    /// Admits requests addressed to loopback or to one of `public_urls`.
    pub fn new(public_urls: &[String], idle_timeout: Duration) -> Result<Self, ServeError> {
        let parse =
            |text: &String| web_url(text).ok_or_else(|| ServeError::PublicUrl(text.clone()));
        Ok(Self {
            public_urls: public_urls.iter().map(parse).collect::<Result<_, _>>()?,
            own_address: None,
            pinned_workspace: None,
            idle_timeout,
        })
    }

    fn knows_host(&self, host: &str) -> bool {
        let is_known = |url: Url| {
            let is_public = |public: &Url| public.host() == url.host();
            is_loopback(&url) || self.public_urls.iter().any(is_public)
        };
        self.own_address.as_deref() == Some(host)
            || web_url(&format!("http://{host}")).is_some_and(is_known)
    }

    fn knows_origin(&self, origin: &str) -> bool {
        web_url(origin).is_some_and(|url| {
            let is_public = |public: &Url| public.origin() == url.origin();
            is_loopback(&url) || self.public_urls.iter().any(is_public)
        })
    }
}

fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Keeps out the pages of other sites, even one whose name was made to resolve to this server.
pub(super) async fn guard(
    State(hosting): State<Arc<Hosting>>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    if !text(headers, header::HOST.as_str()).is_some_and(|host| hosting.knows_host(host)) {
        let advice = "This Host is not the server's. Add its URL to PLANE_PUBLIC_URL.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    if text(headers, header::ORIGIN.as_str()).is_some_and(|origin| !hosting.knows_origin(origin)) {
        let advice = "This Origin is not allowed. Add it to PLANE_PUBLIC_URL.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    next.run(request).await
}

/// A header's value, unless it is missing or blank.
pub(super) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let value = str::from_utf8(headers.get(name)?.as_bytes()).ok()?.trim();
    (!value.is_empty()).then_some(value)
}
