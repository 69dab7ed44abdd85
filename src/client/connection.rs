//! Where Plane is, and the HTTP client that reaches it.

use std::time::Duration;

use indexmap::IndexMap;
use once_cell::sync::OnceCell;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::{Host, Url};

use crate::catalog::Request;
use crate::failure::{Failure, Fault};

/// The base URL of Plane's cloud.
pub const CLOUD_API: &str = "https://api.plane.so";
const CLOUD_APP: &str = "https://app.plane.so";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// One Plane instance.
#[derive(Debug, Clone)]
pub struct Connection {
    base: Url,
    pub(super) headers: HeaderMap,
    /// Built on first use, because reading the system's certificates takes as long as starting does.
    http: OnceCell<reqwest::Client>,
    /// For this machine, which a proxy cannot reach: without TLS, and with it.
    local: [OnceCell<reqwest::Client>; 2],
}

fn refused(message: impl Into<String>) -> Failure {
    Fault::Refused.saying(message)
}

fn base_url(text: &str) -> Result<Url, Failure> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| refused("PLANE_BASE_URL must be a URL that starts with https:// or http://, such as https://plane.example.com."))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(refused(
            "PLANE_BASE_URL must have no user, password or query. Put a gateway's credentials in PLANE_HEADERS.",
        ));
    }
    if url.origin().ascii_serialization() == CLOUD_APP {
        return base_url(CLOUD_API);
    }
    let path = url.path().trim_end_matches('/');
    let root = ["/api/v1", "/api/v2", "/api"]
        .iter()
        .find_map(|end| path.strip_suffix(end));
    let root = root.unwrap_or(path).to_owned();
    url.set_path(&root);
    url.set_fragment(None);
    Ok(url)
}

fn extra_headers(json: &str) -> Result<HeaderMap, Failure> {
    // The messages quote no value: it is probably a secret.
    let pairs: IndexMap<String, String> = serde_json::from_str(json).map_err(|_| {
        refused(
            r#"PLANE_HEADERS must be a JSON object of strings, such as {"X-Gateway": "token"}."#,
        )
    })?;
    let header = |(name, value): (String, String)| {
        let mut value = HeaderValue::try_from(value.trim()).ok()?;
        value.set_sensitive(true);
        Some((HeaderName::try_from(name).ok()?, value))
    };
    let headers: Option<HeaderMap> = pairs.into_iter().map(header).collect();
    headers.ok_or_else(|| {
        refused("PLANE_HEADERS has a name or a value with characters that a header cannot carry.")
    })
}

/// Whether `url` leads to this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl Connection {
    /// The instance at `url`, reached with the extra headers in a JSON object.
    pub fn new(url: &str, headers: Option<&str>) -> Result<Self, Failure> {
        Ok(Self {
            base: base_url(url)?,
            headers: headers.map(extra_headers).transpose()?.unwrap_or_default(),
            http: OnceCell::new(),
            local: Default::default(),
        })
    }

    /// The URL that `/api/` follows.
    pub fn base_url(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    /// The URL of the web app.
    pub fn web_url(&self) -> &str {
        if self.base_url() == CLOUD_API {
            CLOUD_APP
        } else {
            self.base_url()
        }
    }

    pub(super) fn url(&self, request: &Request) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!(
            "{}{}",
            self.base.path().trim_end_matches('/'),
            request.path
        ));
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&request.query);
        }
        url
    }

    pub(super) fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.base.origin()
    }

    /// The client for requests to `url`.
    pub(super) fn http(&self, url: &Url) -> Result<&reqwest::Client, Failure> {
        let builder = reqwest::Client::builder;
        let [plain, secure] = &self.local;
        let (cell, builder) = match (is_loopback(url), url.scheme()) {
            (true, "http") => (plain, builder().no_proxy().tls_certs_only([])),
            (true, _) => (secure, builder().no_proxy()),
            (false, _) => (&self.http, builder()),
        };
        let client = cell.get_or_try_init(|| {
            builder
                .user_agent(concat!("plane-mcp/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(CONNECT_TIMEOUT)
                // Each keeps a buffer of up to 400 KiB.
                .pool_max_idle_per_host(32)
                // reqwest would send X-API-Key on to any host.
                .redirect(reqwest::redirect::Policy::none())
                .build()
        });
        client.map_err(|error| {
            Fault::Unavailable.saying(format!(
                "The HTTP client could not start: {}.",
                cause(&error)
            ))
        })
    }
}

/// The innermost reason for an error. The outer ones repeat the URL, which may be signed.
pub(super) fn cause(error: &reqwest::Error) -> String {
    if error.is_timeout() {
        return "timed out".into();
    }
    let causes = std::iter::successors(std::error::Error::source(error), |error| error.source());
    causes
        .last()
        .map_or_else(|| "the request failed".into(), ToString::to_string)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_urls_are_read_as_people_paste_them() {
        for (typed, base, web) in [
            ("https://app.plane.so/acme/projects/", CLOUD_API, CLOUD_APP),
            (
                " http://Plane.test:8080/sub/api/v1/ ",
                "http://plane.test:8080/sub",
                "http://plane.test:8080/sub",
            ),
            (
                "https://plane.test/",
                "https://plane.test",
                "https://plane.test",
            ),
        ] {
            let connection = Connection::new(typed, None).unwrap();
            assert_eq!((connection.base_url(), connection.web_url()), (base, web));
        }
    }

    #[test]
    fn errors_quote_no_secret() {
        for (url, headers) in [
            ("https://me:secret@plane.test", None),
            ("https://plane.test", Some(r#"{"X-Token": "secret\n!"}"#)),
            ("https://plane.test", Some("X-Token: secret")),
        ] {
            assert!(
                !Connection::new(url, headers)
                    .unwrap_err()
                    .message
                    .contains("secret")
            );
        }
    }
}
