//! Plane's file storage. Its URLs are signed, so it never gets the API key.

use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::multipart::{Form, Part};
use url::Url;

use super::connection::cause;
use super::deadline::Patience;
use super::session::Session;
use super::wire::{Retries, Unread};
use crate::failure::{Failure, Fault};
use crate::value::{Value, field, pairs};

/// The largest file that is downloaded or uploaded.
pub const MAX_FILE_MB: usize = 20;
const MAX_REDIRECTS: usize = 3;
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(45);

/// Storage answers an upload with nothing, or with a short error.
const MAX_ANSWER_BYTES: usize = 64 << 10;

/// A file to send.
pub struct Upload {
    /// Its name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Session {
    /// Sends a file with the signed form in `answer`, which Plane gave for a new attachment or asset.
    pub async fn upload(&self, answer: &Value, file: &Upload) -> Result<(), Failure> {
        let name = &file.name;
        let failed =
            |why: String| Fault::Unavailable.saying(format!("The upload of {name} failed: {why}."));
        let signed = field(answer, "upload_data");
        let url = signed.and_then(|signed| Url::parse(field(signed, "url")?.as_str()?).ok());
        let url = url.ok_or_else(|| failed("Plane gave no address to send it to".into()))?;
        let (http, mut retries) = (self.connection.http(&url)?, Retries::new());
        // Sending it again only replaces the same object.
        let outcome = loop {
            let fields = signed
                .and_then(|signed| field(signed, "fields"))
                .into_iter()
                .flat_map(pairs);
            let form = fields.fold(Form::new(), |form, (key, value)| {
                form.text(key, value.to_string())
            });
            let form = form.part(
                "file",
                Part::bytes(file.bytes.clone()).file_name(name.clone()),
            );
            let request = RequestBuilder::from_parts(
                http.clone(),
                self.to_storage(reqwest::Method::POST, &url).await?,
            );
            let request = request
                .multipart(form)
                .build()
                .map_err(|error| failed(cause(&error)))?;
            let outcome = self.transmit(http, request, None, MAX_ANSWER_BYTES).await;
            if !retries.wait(&outcome).await {
                break outcome;
            }
        };
        match outcome {
            Ok(answer) if answer.status < 300 => Ok(()),
            // Plane signs the form for no more than its own limit, and says nothing of that.
            Ok(answer) if answer.status == 413 || String::from_utf8_lossy(&answer.body).contains("EntityTooLarge") => Err(Fault::Invalid.saying(
                format!("{name} ({} bytes) is larger than this Plane accepts. Its limit is 5 MiB unless its admin has raised it.", file.bytes.len()),
            )),
            Ok(answer) => Err(failed(format!("the storage answered {}", answer.status))),
            Err(Unread::Broken(error)) => Err(failed(format!("{}: {}", url.origin().ascii_serialization(), cause(&error)))),
            Err(Unread::TooLarge) => Err(failed("the answer was not that of a storage".into())),
        }
    }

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
