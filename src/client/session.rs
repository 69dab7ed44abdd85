//! The requests of one tool call: paced, counted, and retried where that is safe.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{ACCEPT, CONTENT_TYPE, DATE, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use tokio::time::{Instant, sleep};
use url::Url;

use super::budget::{Budget, Pause, Slot};
use super::connection::{Connection, cause};
use super::conventions::{self, KEY_HEADER, not_plane};
use super::deadline::{Deadline, Patience, not_attempted};
use super::wire::{RawResponse, Retries, Unread};
use crate::caller::Caller;
use crate::catalog::{Request, Verb};
use crate::event::{Event, Observer};
use crate::failure::{Failure, Fault, Remedy};
use crate::value::{Value, parse_json};

/// The longest that one request may take.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_MIB: usize = 32;

const BRIEF_WAIT: Duration = Duration::from_secs(2);

/// How often a long wait is announced, so that a client that listens for progress keeps waiting.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// One API key, and its share of Plane's rate limit.
#[derive(Debug)]
pub struct Account {
    pub(super) key: SecretString,
    budget: Budget,
}

/// A successful answer.
#[derive(Debug, Clone)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The body. Null if it was empty.
    pub value: Value,
    /// The size of the body.
    pub bytes: usize,
    /// Plane's clock as it answered, rounded down to a second.
    pub date: Option<Timestamp>,
}

/// The way to Plane for one tool call.
pub struct Session {
    pub(super) connection: Arc<Connection>,
    pub(super) account: Option<Arc<Account>>,
    /// The time and the requests that the call has left.
    pub deadline: Deadline,
    observer: Option<Observer>,
}

impl Account {
    /// The account of this key.
    pub fn new(key: SecretString) -> Self {
        Self {
            key,
            budget: Budget::default(),
        }
    }
}

impl Session {
    /// A session that starts now. Without an account, every request fails and says what to set.
    pub fn new(
        connection: Arc<Connection>,
        account: Option<Arc<Account>>,
        caller: &Caller,
    ) -> Self {
        Self {
            connection,
            account,
            deadline: Deadline::new(caller),
            observer: caller.observer.clone(),
        }
    }

    /// Tells the call's observer, if it has one.
    pub fn report(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &self.observer {
            observer(event());
        }
    }

    /// Waits until the rate limit has room for a write, and sends nothing.
    pub async fn wait_to_write(&self, patience: Patience) -> Result<(), Failure> {
        self.turn(self.account()?, patience, true).await.map(drop)
    }

    /// Fails if there is no key.
    pub fn require_key(&self) -> Result<(), Failure> {
        self.account().map(drop)
    }

    /// How many more requests Plane last said that it would admit.
    pub fn remaining(&self) -> Option<u64> {
        self.account.as_ref()?.budget.remaining()
    }

    fn account(&self) -> Result<&Account, Failure> {
        let missing = || {
            Fault::Unauthorized
                .saying("No API key is set.")
                .mended_by(Remedy::AddKey)
        };
        self.account.as_deref().ok_or_else(missing)
    }

    /// Sends a request whose answer is JSON or empty.
    pub async fn send(&self, request: &Request, patience: Patience) -> Result<Response, Failure> {
        let answer = Box::pin(self.answer(request, patience)).await?;
        self.interpret(request, &answer)
    }

    /// Sends a request whose answer is a redirect to a file, and gives the file's URL.
    pub async fn locate(&self, request: &Request, patience: Patience) -> Result<Url, Failure> {
        let answer = Box::pin(self.answer(request, patience)).await?;
        match answer.location {
            Some(url) => Ok(url),
            None => self.interpret(request, &answer).and(Err(not_plane(
                "without a link to the file",
                self.connection.base_url(),
            ))),
        }
    }

    fn interpret(&self, request: &Request, answer: &RawResponse) -> Result<Response, Failure> {
        let RawResponse {
            status,
            headers,
            body,
            location,
        } = answer;
        let base_url = self.connection.base_url();
        let empty = body.is_empty() && request.verb != Verb::Get;
        let value = if empty {
            Some(().into())
        } else if *status < 300 {
            parse_json(body).ok()
        } else {
            parse_json(&self.redact_body(body)).ok()
        };
        let mut failure = match (status, value, location) {
            (_, _, Some(url)) => not_plane(
                &format!("with a redirect to {}", url.origin().ascii_serialization()),
                base_url,
            ),
            (200..300, Some(value), _) => {
                let date = headers.get(DATE).and_then(|date| {
                    jiff::fmt::rfc2822::DateTimeParser::new()
                        .parse_timestamp(date)
                        .ok()
                });
                return Ok(Response {
                    status: *status,
                    value,
                    bytes: body.len(),
                    date,
                });
            }
            (200..300, None, _)
                if request.verb != Verb::Get && !body.trim_ascii_start().starts_with(b"<") =>
            {
                Fault::Unavailable.saying("Plane's answer could not be read.")
            }
            (200..300, None, _) => not_plane("with a web page or other text", base_url),
            (status, value, _) => conventions::failure(*status, value.as_ref(), base_url),
        };
        // Plane saves a row before it queues its background tasks, so even a 500 may follow a stored write.
        if failure.kind == Fault::Unavailable && request.verb != Verb::Get {
            failure.kind = Fault::UnknownOutcome;
        }
        Err(failure)
    }

    async fn answer(&self, request: &Request, patience: Patience) -> Result<RawResponse, Failure> {
        let (account, reading) = (self.account()?, request.verb == Verb::Get);
        let mut retries = Retries::new();
        let mut throttled_at = None;
        loop {
            let slot = self.turn(account, patience, !reading).await?;
            let mut prepared = self.prepare(request, account)?;
            *prepared.timeout_mut() =
                Some(self.deadline.timeout(REQUEST_TIMEOUT, patience, !reading));
            let sending = self.transmit(
                self.connection.http(prepared.url())?,
                prepared,
                request.body.as_ref(),
                MAX_REPLY_MIB << 20,
            );
            // A write that has started is seen to its end, so that the reply can say what became of it.
            let outcome = match reading && patience != Patience::Repair {
                true => self.deadline.cancel.run_until_cancelled(sending).await,
                false => Some(sending.await),
            };
            let Some(outcome) = outcome else { continue };
            match &outcome {
                Ok(answer) if answer.status == 429 => {
                    let wait = conventions::retry_after(&answer.headers);
                    let admitted = Some(slot.throttled(wait));
                    // A retry counts only if no other request of this key took the freed slot.
                    if std::mem::replace(&mut throttled_at, admitted) != admitted {
                        continue;
                    }
                    let message = format!(
                        "Plane's rate limit is still reached after a wait. Try again in {} s.",
                        wait.as_secs().max(1)
                    );
                    return Err(Failure {
                        status: Some(429),
                        ..Fault::RateLimited.saying(message)
                    });
                }
                Ok(answer) if answer.status < 500 => {
                    slot.admitted(conventions::remaining(&answer.headers))
                }
                _ => drop(slot),
            }
            if !(reading && retries.wait(&outcome).await) {
                return outcome.map_err(|unread| self.unanswered(&unread, reading));
            }
        }
    }

    fn unanswered(&self, unread: &Unread, reading: bool) -> Failure {
        let base_url = self.connection.base_url();
        let kind = if reading {
            Fault::Unavailable
        } else {
            Fault::UnknownOutcome
        };
        match unread {
            Unread::Broken(error) if error.is_connect() => {
                let cause = cause(error);
                let remedy = if cause.contains("certificate") {
                    Remedy::TrustCertificate
                } else {
                    Remedy::CheckNetwork
                };
                Fault::Unavailable
                    .saying(format!("Cannot reach {base_url}: {cause}."))
                    .mended_by(remedy)
            }
            Unread::Broken(error) => kind.saying(format!(
                "No whole answer came from Plane: {}.",
                cause(error)
            )),
            Unread::TooLarge => kind
                .saying(format!(
                    "Plane's answer is over the limit of {MAX_REPLY_MIB} MiB."
                ))
                .mended_by(Remedy::AskForLess),
        }
    }

    /// Waits until the rate limit has room for one request.
    async fn turn<'a>(
        &self,
        account: &'a Account,
        patience: Patience,
        writing: bool,
    ) -> Result<Slot<'a>, Failure> {
        let last_start = self.deadline.last_start(patience, writing);
        let waiting = async {
            loop {
                let Pause { until, limit_ends } = match account.budget.reserve().await {
                    Ok(slot) => return Ok(slot),
                    Err(pause) => pause,
                };
                let wait = until.saturating_duration_since(Instant::now());
                let seconds = limit_ends
                    .saturating_duration_since(Instant::now())
                    .as_secs()
                    + 1;
                let too_long = patience == Patience::Brief && wait > BRIEF_WAIT;
                if too_long || last_start.is_some_and(|last| until > last) {
                    return Err(not_attempted(format!(
                        "Plane's rate limit is reached for another {} s.",
                        seconds.next_multiple_of(10)
                    )));
                }
                self.report(|| {
                    Event::Progress(format!("Waiting {seconds} s for Plane's rate limit"))
                });
                sleep(wait.min(HEARTBEAT)).await;
            }
        };
        let slot = self.deadline.before(last_start, waiting).await??;
        if patience != Patience::Repair {
            self.deadline.count_request()?;
        }
        Ok(slot)
    }

    fn prepare(&self, request: &Request, account: &Account) -> Result<reqwest::Request, Failure> {
        let mut key = HeaderValue::try_from(account.key.expose_secret().trim()).map_err(|_| {
            Fault::Unauthorized
                .saying("The API key has characters that no key has.")
                .mended_by(Remedy::ReplaceKey(self.connection.base_url().into()))
        })?;
        key.set_sensitive(true);
        let verb = match request.verb {
            Verb::Get => reqwest::Method::GET,
            Verb::Post => reqwest::Method::POST,
            Verb::Put => reqwest::Method::PUT,
            Verb::Patch => reqwest::Method::PATCH,
            Verb::Delete => reqwest::Method::DELETE,
        };
        let mut prepared = reqwest::Request::new(verb, self.connection.url(request));
        let json = HeaderValue::from_static("application/json");
        let headers = prepared.headers_mut();
        headers.extend(self.connection.headers.clone());
        headers.insert(KEY_HEADER, key);
        headers.insert(ACCEPT, json.clone());
        headers.insert(CONTENT_TYPE, json);
        *prepared.body_mut() = request.body.as_ref().map(|body| body.to_string().into());
        Ok(prepared)
    }
}
