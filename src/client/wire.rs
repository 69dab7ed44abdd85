//! One request on the wire: reading its answer under a size cap, and reporting it without secrets.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION, RETRY_AFTER};
use secrecy::ExposeSecret;
use tokio::time::Instant;
use url::{Position, Url};

use super::conventions::{self, KEY_HEADER, REMAINING_HEADER};
use super::session::Session;
use crate::event::{Event, Exchange};

/// The pauses before the second and third try of a read.
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(400)];

/// A shorter secret is not hidden, because it would match ordinary words.
const SHORTEST_SECRET: usize = 6;

pub(super) struct RawResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub location: Option<Url>,
}

/// Why there is no whole answer.
pub(super) enum Unread {
    Broken(reqwest::Error),
    TooLarge,
}

/// The further tries that a read has left.
pub(super) struct Retries(std::array::IntoIter<Duration, 2>);

impl Retries {
    pub fn new() -> Self {
        Self(RETRY_PAUSES.into_iter())
    }

    /// Whether to try again, after a pause: the fault may pass, and a try is left.
    pub async fn wait(&mut self, outcome: &Result<RawResponse, Unread>) -> bool {
        let pause = match outcome {
            // A timeout uses up both pauses, so it is retried only once.
            Err(Unread::Broken(error)) if error.is_timeout() => self.0.nth(1),
            Err(Unread::Broken(_))
            | Ok(RawResponse {
                status: 502..=504, ..
            }) => self.0.next(),
            _ => None,
        };
        if let Some(pause) = pause {
            tokio::time::sleep(pause).await;
        }
        pause.is_some()
    }
}

/// The cap counts decompressed bytes as they arrive, so no header has to be believed.
async fn read_capped(
    http: &reqwest::Client,
    request: reqwest::Request,
    limit: usize,
) -> Result<RawResponse, Unread> {
    let mut response = http.execute(request).await.map_err(Unread::Broken)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(Unread::Broken)? {
        if body.len() + chunk.len() > limit {
            return Err(Unread::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    let location = response
        .headers()
        .get(LOCATION)
        .filter(|_| response.status().is_redirection());
    let location = location.and_then(|target| response.url().join(target.to_str().ok()?).ok());
    Ok(RawResponse {
        status: response.status().as_u16(),
        headers: std::mem::take(response.headers_mut()),
        body,
        location,
    })
}

impl Session {
    /// Sends one request, reads at most `limit` bytes of its answer, and reports the exchange.
    pub(super) async fn transmit(
        &self,
        http: &reqwest::Client,
        request: reqwest::Request,
        body: Option<&serde_json::Value>,
        limit: usize,
    ) -> Result<RawResponse, Unread> {
        let (verb, url, began) = (
            request.method().to_string(),
            request.url().clone(),
            Instant::now(),
        );
        // Only a request to the API carries the key. Any other has a signature in its query, which is left out.
        let in_api = url
            .as_str()
            .strip_prefix(self.connection.base_url())
            .filter(|_| request.headers().contains_key(KEY_HEADER));
        let path = in_api.unwrap_or(url.path());
        let outcome = read_capped(http, request, limit).await;
        let answer = outcome.as_ref().ok();
        let status = answer.map(|answer| answer.status);
        tracing::debug!(verb, path, status, "request");
        self.report(|| {
            Event::Exchange(Exchange {
                verb,
                path: path.to_owned(),
                body: body.cloned(),
                status,
                headers: answer
                    .map(|answer| self.reported_headers(answer))
                    .unwrap_or_default(),
                remaining: answer.and_then(|answer| conventions::remaining(&answer.headers)),
                reply: answer
                    .map(|answer| self.redact_body(&answer.body))
                    .unwrap_or_default(),
                elapsed: began.elapsed(),
            })
        });
        outcome
    }

    fn reported_headers(&self, answer: &RawResponse) -> Vec<(String, String)> {
        let copy = |name: &str| {
            Some((
                name.to_owned(),
                answer.headers.get(name)?.to_str().ok()?.to_owned(),
            ))
        };
        let location = answer.location.as_ref().map(|url| {
            (
                LOCATION.to_string(),
                self.redact(&url[..Position::AfterPath]),
            )
        });
        [
            CONTENT_TYPE.as_str(),
            RETRY_AFTER.as_str(),
            REMAINING_HEADER,
        ]
        .into_iter()
        .filter_map(copy)
        .chain(location)
        .collect()
    }

    /// `text` without the key and the extra headers, which a gateway's error page may echo.
    fn redact(&self, text: &str) -> String {
        let key = self
            .account
            .iter()
            .map(|account| account.key.expose_secret());
        let extra = self
            .connection
            .headers
            .values()
            .filter_map(|value| value.to_str().ok());
        // The secret of `Bearer x` or `name=x` is x.
        let secrets = key.chain(extra).flat_map(|value| {
            let last = value.trim_end_matches('=').rsplit([' ', '=']).next();
            [value.trim(), last.unwrap_or_default()]
        });
        secrets
            .filter(|secret| secret.len() >= SHORTEST_SECRET)
            .fold(text.to_owned(), |text, secret| {
                text.replace(secret, "[hidden]")
            })
    }

    pub(super) fn redact_body(&self, body: &[u8]) -> Vec<u8> {
        str::from_utf8(body).map_or_else(|_| body.to_vec(), |text| self.redact(text).into_bytes())
    }
}
