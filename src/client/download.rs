//! Reading a body under a size cap, and fetching a signed URL without the API key.

use std::time::Duration;

use reqwest::header::LOCATION;
use url::Url;

use super::connection::cause;
use super::session::{Answer, RETRY_PAUSES, Session, retry_pause};
use crate::failure::{Failure, Fault};

const MAX_FILE_MB: usize = 20;
const MAX_REDIRECTS: usize = 3;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(45);

/// Why there is no whole answer.
pub(super) enum Unread {
    Broken(reqwest::Error),
    TooLarge,
}

/// The cap counts decompressed bytes as they arrive, so no header has to be believed.
pub(super) async fn read_capped(
    http: &reqwest::Client,
    request: reqwest::Request,
    limit: usize,
) -> Result<Answer, Unread> {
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
    Ok(Answer {
        status: response.status().as_u16(),
        headers: std::mem::take(response.headers_mut()),
        body,
        location,
    })
}

impl Session {
    /// The bytes of the file at a signed URL.
    pub async fn download(&self, mut url: Url) -> Result<Vec<u8>, Failure> {
        let failed =
            |why: String| Fault::Unavailable.saying(format!("The download failed: {why}."));
        let (mut redirects, mut pauses) = (0, RETRY_PAUSES.into_iter());
        while redirects <= MAX_REDIRECTS {
            self.count_request()?;
            let mut request = reqwest::Request::new(reqwest::Method::GET, url.clone());
            *request.timeout_mut() = Some(DOWNLOAD_TIMEOUT);
            // Stock installations serve files from Plane's own host, so behind the same gateway.
            if self.connection.is_own(&url) {
                request
                    .headers_mut()
                    .extend(self.connection.headers.clone());
            }
            let sending = self.transmit(
                self.connection.http(&url)?,
                request,
                None,
                MAX_FILE_MB * 1_000_000,
            );
            let Some(outcome) = self.cancel.run_until_cancelled(sending).await else {
                continue;
            };
            if let Some(pause) = retry_pause(&outcome, &mut pauses) {
                tokio::time::sleep(pause).await;
                continue;
            }
            let answer = outcome.map_err(|unread| match unread {
                Unread::Broken(error) => failed(format!(
                    "{}: {}",
                    url.origin().ascii_serialization(),
                    cause(&error)
                )),
                Unread::TooLarge => Fault::Refused
                    .saying(format!("The file is over the limit of {MAX_FILE_MB} MB.")),
            })?;
            match (answer.location, answer.status) {
                (Some(next), _) => (url, redirects) = (next, redirects + 1),
                (None, 200) => return Ok(answer.body),
                (None, status) => return Err(failed(format!("the storage answered {status}"))),
            }
        }
        Err(failed("too many redirects".into()))
    }
}
