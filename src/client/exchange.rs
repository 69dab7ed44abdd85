//! One request on the wire, and the report of it that logs, traces and recordings get, without secrets.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, LOCATION, RETRY_AFTER};
use secrecy::ExposeSecret;
use tokio::time::Instant;
use url::Position;

use super::conventions::{KEY_HEADER, REMAINING_HEADER};
use super::download::{Unread, read_capped};
use super::session::{Answer, Session};

/// One request and its answer. It holds no key or extra header, and its URLs no signature.
#[derive(Debug, Clone)]
pub struct Exchange {
    /// The HTTP method.
    pub verb: String,
    /// The path and query.
    pub path: String,
    /// The JSON sent.
    pub body: Option<serde_json::Value>,
    /// `None` if no answer came.
    pub status: Option<u16>,
    /// The answer's `content-type`, `location`, `retry-after` and `x-ratelimit-remaining`.
    pub headers: Vec<(String, String)>,
    /// The answer's body.
    pub reply: Vec<u8>,
    /// How long it took.
    pub elapsed: Duration,
}

impl Exchange {
    /// How many more requests the rate limit allows, if Plane said.
    pub fn remaining(&self) -> Option<u64> {
        let (_, value) = self
            .headers
            .iter()
            .find(|(name, _)| name == REMAINING_HEADER)?;
        value.parse().ok()
    }
}

/// What a session tells its listener.
#[derive(Debug)]
pub enum Signal {
    /// A request ended.
    Exchange(Exchange),
    /// The rate limit holds the next request back for this long.
    Waiting(Duration),
}

impl Session {
    /// Sends one request, reads at most `limit` bytes of its answer, and reports the exchange.
    pub(super) async fn transmit(
        &self,
        http: &reqwest::Client,
        request: reqwest::Request,
        body: Option<&serde_json::Value>,
        limit: usize,
    ) -> Result<Answer, Unread> {
        let (verb, url, began) = (
            request.method().to_string(),
            request.url().clone(),
            Instant::now(),
        );
        // Only a request to the API carries the key, and only its query is free of signatures.
        let end = if request.headers().contains_key(KEY_HEADER) {
            Position::AfterQuery
        } else {
            Position::AfterPath
        };
        let path = url
            .as_str()
            .strip_prefix(self.connection.base_url())
            .filter(|_| matches!(end, Position::AfterQuery));
        let path = path.unwrap_or(&url[Position::BeforePath..end]);
        let outcome = read_capped(http, request, limit).await;
        let answer = outcome.as_ref().ok();
        let status = answer.map(|answer| answer.status);
        tracing::debug!(verb, path, status, "request");
        self.signal(|| {
            let plain = |name: &str| {
                Some((
                    name.to_string(),
                    answer?.headers.get(name)?.to_str().ok()?.to_owned(),
                ))
            };
            let location = answer.and_then(|answer| answer.location.as_ref());
            let location = location.map(|url| {
                (
                    LOCATION.to_string(),
                    self.redact(&url[..Position::AfterPath]),
                )
            });
            Signal::Exchange(Exchange {
                verb,
                path: path.to_owned(),
                body: body.cloned(),
                status,
                headers: [
                    plain(CONTENT_TYPE.as_str()),
                    plain(RETRY_AFTER.as_str()),
                    plain(REMAINING_HEADER),
                    location,
                ]
                .into_iter()
                .flatten()
                .collect(),
                reply: answer
                    .map(|answer| self.redact_body(&answer.body))
                    .unwrap_or_default(),
                elapsed: began.elapsed(),
            })
        });
        outcome
    }

    pub(super) fn signal(&self, signal: impl FnOnce() -> Signal) {
        if let Some(listener) = &self.listener {
            listener(signal());
        }
    }

    /// `text` without the key and the extra headers, which a gateway's error page may echo.
    pub(super) fn redact(&self, text: &str) -> String {
        let key = self
            .account
            .iter()
            .map(|account| account.key.expose_secret());
        let extra = self
            .connection
            .headers
            .values()
            .filter_map(|value| value.to_str().ok());
        // The secret of `Bearer x` or `name=x` is x. A very short one would match ordinary words.
        let secrets = key.chain(extra).flat_map(|value| {
            let last = value.trim_end_matches('=').rsplit([' ', '=']).next();
            [value.trim(), last.unwrap_or_default()]
        });
        secrets
            .filter(|secret| secret.len() >= 6)
            .fold(text.to_owned(), |text, secret| {
                text.replace(secret, "[hidden]")
            })
    }

    pub(super) fn redact_body(&self, body: &[u8]) -> Vec<u8> {
        str::from_utf8(body).map_or_else(|_| body.to_vec(), |text| self.redact(text).into_bytes())
    }
}
