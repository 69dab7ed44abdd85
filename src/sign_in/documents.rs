//! Client ID metadata documents: a client's id is the URL of its description.
//!
//! Anyone can make the server fetch such a URL, so the fetch reaches only public addresses. They are
//! checked in the resolver that the connection itself uses, and no proxy or redirect is followed.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use moka::sync::Cache;
use once_cell::sync::OnceCell;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{ClientBuilder, StatusCode, header, redirect};
use url::{Host, Url};

use super::address::{Visitor, is_public};
use super::clients::{Client, Description};
use super::protocol::Refusal;
use super::throttle::DOCUMENT_FETCHES;
use crate::store::Store;

const MAX_URL_BYTES: usize = 512;
const MAX_DOCUMENT_BYTES: usize = 16 << 10;
const TIMEOUT: Duration = Duration::from_secs(5);
const KEPT_FOR: Duration = Duration::from_secs(600);
const MAX_KEPT: u64 = 256;

/// One answer for every failure of the network, so that none tells what is behind the server.
const UNREACHABLE: Refusal = Refusal::Client(
    "The app's description could not be fetched. Its client_id must be an HTTPS URL on the public internet.",
);
const INVALID: Refusal = Refusal::Client(
    "The app's description must be JSON of at most 16 KiB, with its own URL as client_id.",
);

pub struct Documents {
    /// Built on first use, because reading the system's certificates is slow.
    http: OnceCell<reqwest::Client>,
    kept: Cache<String, Client>,
}

struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let addresses: Vec<SocketAddr> = found.collect();
            if !addresses.iter().all(|address| is_public(address.ip())) {
                return Err("the name leads to a private address".into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn http_client() -> ClientBuilder {
    reqwest::Client::builder()
        .user_agent(concat!("plane-mcp/", env!("CARGO_PKG_VERSION")))
        .dns_resolver(PublicOnly)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .pool_max_idle_per_host(0)
        .timeout(TIMEOUT)
}

/// `id` as a URL that may be fetched. An address in it never reaches the resolver, so it is checked here.
fn document_url(id: &str) -> Option<Url> {
    let url = super::redirect::parse(id).filter(|_| id.len() <= MAX_URL_BYTES)?;
    let is_reachable = match url.host()? {
        Host::Domain(_) => true,
        Host::Ipv4(address) => is_public(IpAddr::V4(address)),
        Host::Ipv6(address) => is_public(IpAddr::V6(address)),
    };
    // Parsing removes `..` and the like, which an id must not have.
    let is_plain = url.scheme() == "https" && url.path() != "/" && url.as_str() == id;
    (is_reachable && is_plain).then_some(url)
}

async fn fetch(http: &reqwest::Client, url: Url) -> Result<Client, Refusal> {
    let unreachable = |error: reqwest::Error| {
        let host = url.host_str().unwrap_or_default();
        tracing::warn!(
            "Cannot fetch a client's document from {host}: {:?}",
            error.without_url()
        );
        UNREACHABLE
    };
    let request = http
        .get(url.clone())
        .header(header::ACCEPT, "application/json");
    let mut response = request.send().await.map_err(unreachable)?;
    if response.status() != StatusCode::OK {
        return Err(UNREACHABLE);
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(INVALID);
        }
    }
    let description: Description = serde_json::from_slice(&bytes).map_err(|_| INVALID)?;
    if description.client_id.as_deref() != Some(url.as_str()) {
        return Err(INVALID);
    }
    // ChatGPT's document prefers `private_key_jwt`, but it uses `none` where only that is offered.
    Client::described(&description)
}

impl Documents {
    pub fn new() -> Self {
        Self {
            http: OnceCell::new(),
            kept: Cache::builder()
                .max_capacity(MAX_KEPT)
                .time_to_live(KEPT_FOR)
                .build(),
        }
    }

    pub async fn client(
        &self,
        id: &str,
        store: &Store,
        visitor: &Visitor,
    ) -> Result<Client, Refusal> {
        if let Some(client) = self.kept.get(id) {
            return Ok(client);
        }
        let url = document_url(id).ok_or(UNREACHABLE)?;
        DOCUMENT_FETCHES.take(store, &visitor.0).await?;
        let http = self.http.get_or_try_init(|| http_client().build());
        let client = fetch(http.map_err(|_| UNREACHABLE)?, url).await?;
        self.kept.insert(id.to_owned(), client.clone());
        Ok(client)
    }
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::response::Redirect;
    use axum::routing::get;
    use serde_json::json;
    use tokio::net::TcpListener;

    use super::*;

    #[test]
    fn only_plain_public_https_urls_are_ids() {
        assert!(document_url("https://app.example/oauth/client.json").is_some());
        for id in [
            "http://app.example/client",
            "https://app.example/",
            "https://app.example/a/../client",
            "https://me@app.example/client",
            "https://127.0.0.1/client",
            "https://2130706433/client",
            "https://10.0.0.1/client",
            "https://[::ffff:7f00:1]/client",
        ] {
            assert!(document_url(id).is_none(), "{id}");
        }
    }

    /// `fetch` is given loopback's address directly, which `document_url` would have refused.
    #[tokio::test]
    async fn a_document_must_be_small_its_own_and_not_behind_a_redirect_or_a_private_name() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let root = format!("http://{}", listener.local_addr().unwrap());
        let by_name = root.replace("127.0.0.1", "localhost");
        let serve = |id: String, name: String| {
            let document = json!({"client_id": id, "client_name": name,
                "redirect_uris": ["http://localhost/back"], "token_endpoint_auth_method": "private_key_jwt"});
            get(async move || document.to_string())
        };
        let routes = Router::new()
            .route("/good", serve(format!("{root}/good"), "App".into()))
            .route("/named", serve(format!("{by_name}/named"), "App".into()))
            .route("/other", serve(format!("{root}/good"), "App".into()))
            .route("/large", serve(format!("{root}/large"), "x".repeat(17_000)))
            .route("/target", serve(format!("{root}/moved"), "App".into()))
            .route("/moved", get(async || Redirect::to("/target")));
        tokio::spawn(async { axum::serve(listener, routes).await });
        let http = http_client()
            .tls_certs_only([])
            .timeout(60 * TIMEOUT)
            .build()
            .unwrap();
        for (url, expected) in [
            (format!("{root}/good"), Ok(Some("App".to_owned()))),
            (format!("{root}/other"), Err(INVALID)),
            (format!("{root}/large"), Err(INVALID)),
            (format!("{root}/moved"), Err(UNREACHABLE)),
            (format!("{by_name}/named"), Err(UNREACHABLE)),
        ] {
            let client = fetch(&http, url.parse().unwrap()).await;
            assert_eq!(client.map(|client| client.name), expected, "{url}");
        }
    }
}
