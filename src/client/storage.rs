//! Plane's file storage. Its URLs are signed, so it never gets the API key.

use std::time::Duration;

use url::Url;

use super::connection::cause;
use super::deadline::Patience;
use super::session::Session;
use super::wire::{Retries, Unread};
use crate::failure::{Failure, Fault};

const MAX_FILE_MB: usize = 20;
const MAX_REDIRECTS: usize = 3;
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(45);

impl Session {
    /// The bytes of the file at a signed URL.
    pub async fn download(&self, mut url: Url) -> Result<Vec<u8>, Failure> {
        let failed =
            |why: String| Fault::Unavailable.saying(format!("The download failed: {why}."));
        let (mut redirects, mut retries) = (0, Retries::new());
        while redirects <= MAX_REDIRECTS {
            let request = self.to_storage(reqwest::Method::GET, &url).await?;
            let sending = self.transmit(
                self.connection.http(&url)?,
                request,
                None,
                MAX_FILE_MB * 1_000_000,
            );
            let Some(outcome) = self.deadline.cancel.run_until_cancelled(sending).await else {
                continue;
            };
            if retries.wait(&outcome).await {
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

    /// A request without a body, if the call has time and requests left.
    async fn to_storage(
        &self,
        verb: reqwest::Method,
        url: &Url,
    ) -> Result<reqwest::Request, Failure> {
        self.deadline.within(Patience::Normal, async {}).await?;
        self.deadline.count_request()?;
        let mut request = reqwest::Request::new(verb, url.clone());
        *request.timeout_mut() = Some(self.deadline.timeout(
            TRANSFER_TIMEOUT,
            Patience::Normal,
            false,
        ));
        // Stock installations serve files from Plane's own host, so behind the same gateway.
        if self.connection.is_own(url) {
            request
                .headers_mut()
                .extend(self.connection.headers.clone());
        }
        Ok(request)
    }
}
