//! The requests of one tool call: paced, counted, and retried where that is safe.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{ACCEPT, CONTENT_TYPE, DATE, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::budget::{Budget, Slot};
use super::connection::{Connection, cause};
use super::conventions::{self, KEY_HEADER, not_plane};
use super::download::Unread;
use super::exchange::Signal;
use crate::catalog::{Request, Verb};
use crate::failure::{Failure, Fault};
use crate::value::{Value, parse_json};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_MIB: usize = 32;
const MAX_REQUESTS: usize = 1000;
const MAX_TIME: Duration = Duration::from_secs(300);

/// The pauses before the second and third try of a read.
pub(super) const RETRY_PAUSES: [Duration; 2] =
    [Duration::from_millis(100), Duration::from_millis(400)];

/// How often a long wait is announced, so that a client that listens for progress keeps waiting.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// One API key, and its share of Plane's rate limit.
#[derive(Debug)]
pub struct Account {
    pub(super) key: SecretString,
    budget: Budget,
}

/// How long a request may wait for its turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Patience {
    /// Until the call ends.
    Normal,
    /// It is not attempted unless it can start by then.
    Until(Instant),
    /// It finds out or undoes what a write did, so no cap or cancellation stops it.
    Repair,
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
    pub(super) cancel: CancellationToken,
    pub(super) listener: Option<Box<dyn Fn(Signal) + Send + Sync>>,
    sent: AtomicUsize,
    deadline: Instant,
}

pub(super) struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub location: Option<Url>,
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

fn not_attempted(why: impl AsRef<str>) -> Failure {
    Fault::NotAttempted.saying(why.as_ref())
}

/// The pause before another try, if the fault may pass and a try is left.
pub(super) fn retry_pause(
    outcome: &Result<Answer, Unread>,
    pauses: &mut impl Iterator<Item = Duration>,
) -> Option<Duration> {
    match outcome {
        // A timeout uses up a pause more, so it is retried only once.
        Err(Unread::Broken(error)) if error.is_timeout() => pauses.nth(1),
        Err(Unread::Broken(_))
        | Ok(Answer {
            status: 502..=504, ..
        }) => pauses.next(),
        _ => None,
    }
}

impl Session {
    /// A session that starts now. Without an account, every request fails and says what to set.
    pub fn new(
        connection: Arc<Connection>,
        account: Option<Arc<Account>>,
        cancel: CancellationToken,
        listener: Option<Box<dyn Fn(Signal) + Send + Sync>>,
    ) -> Self {
        Self {
            connection,
            account,
            cancel,
            listener,
            sent: AtomicUsize::new(0),
            deadline: Instant::now() + MAX_TIME,
        }
    }

    /// Fails once the call is cancelled or out of time.
    pub(super) fn alive(&self) -> Result<(), Failure> {
        if self.cancel.is_cancelled() {
            return Err(not_attempted("The call was cancelled."));
        }
        if Instant::now() >= self.deadline {
            return Err(not_attempted(format!(
                "The call reached its limit of {} seconds.",
                MAX_TIME.as_secs()
            )));
        }
        Ok(())
    }

    pub(super) fn count_request(&self) -> Result<(), Failure> {
        self.alive()?;
        if self.sent.fetch_add(1, Ordering::Relaxed) >= MAX_REQUESTS {
            return Err(not_attempted(format!(
                "The call reached its limit of {MAX_REQUESTS} requests."
            )));
        }
        Ok(())
    }

    /// Sends a request whose answer is JSON or empty.
    pub async fn send(&self, request: &Request, patience: Patience) -> Result<Response, Failure> {
        let answer = self.answer(request, patience).await?;
        self.interpret(request, &answer)
    }

    /// Sends a request whose answer is a redirect to a file, and gives the file's URL.
    pub async fn locate(&self, request: &Request, patience: Patience) -> Result<Url, Failure> {
        let answer = self.answer(request, patience).await?;
        match answer.location {
            Some(url) => Ok(url),
            None => self.interpret(request, &answer).and(Err(not_plane(
                "without a link to the file",
                self.connection.base_url(),
            ))),
        }
    }

    fn interpret(&self, request: &Request, answer: &Answer) -> Result<Response, Failure> {
        let Answer {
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

    async fn answer(&self, request: &Request, patience: Patience) -> Result<Answer, Failure> {
        let account = self.account.as_ref().ok_or_else(|| {
            Fault::Unauthorized.saying("No API key is set. Create one in Plane, under Profile settings, Personal access tokens, and set PLANE_API_KEY.")
        })?;
        let reading = request.verb == Verb::Get;
        let mut pauses = RETRY_PAUSES.into_iter().filter(|_| reading);
        let mut throttled_at = None;
        loop {
            let slot = self.turn(account, patience).await?;
            let prepared = self.prepare(request, account)?;
            let sending = self.transmit(
                self.connection.http(prepared.url())?,
                prepared,
                request.body.as_ref(),
                MAX_REPLY_MIB << 20,
            );
            // A write that has started is seen to its end, so that the reply can say what became of it.
            let outcome = match reading && patience != Patience::Repair {
                true => self.cancel.run_until_cancelled(sending).await,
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
            match retry_pause(&outcome, &mut pauses) {
                Some(pause) => sleep(pause).await,
                None => return outcome.map_err(|unread| self.unanswered(&unread, reading)),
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
                let advice = match cause.contains("certificate") {
                    true => "If a private CA signed it, add that CA to the system's store, or on Linux set SSL_CERT_FILE to its PEM file.",
                    false => "Check PLANE_BASE_URL and the network.",
                };
                Fault::Unavailable.saying(format!("Cannot reach {base_url}: {cause}. {advice}"))
            }
            Unread::Broken(error) => kind.saying(format!("No whole answer came from Plane: {}.", cause(error))),
            Unread::TooLarge => kind.saying(format!("Plane's answer is over the limit of {MAX_REPLY_MIB} MiB. Ask for fewer fields or rows.")),
        }
    }

    /// Waits until the rate limit has room for one request.
    async fn turn<'a>(
        &self,
        account: &'a Account,
        patience: Patience,
    ) -> Result<Slot<'a>, Failure> {
        let limit = self.limit(patience);
        let waiting = async {
            loop {
                let until = match account.budget.reserve().await {
                    Ok(slot) => return Ok(slot),
                    Err(until) => until,
                };
                let wait = until.saturating_duration_since(Instant::now());
                if limit.is_some_and(|limit| until > limit) {
                    return Err(not_attempted(format!(
                        "Plane's rate limit is reached for another {} s.",
                        (wait.as_secs() + 1).next_multiple_of(10)
                    )));
                }
                self.signal(|| Signal::Waiting(wait));
                sleep(wait.min(HEARTBEAT)).await;
            }
        };
        let slot = self.within(patience, waiting).await??;
        if patience != Patience::Repair {
            self.count_request()?;
        }
        Ok(slot)
    }

    fn limit(&self, patience: Patience) -> Option<Instant> {
        match patience {
            Patience::Until(limit) => Some(limit),
            Patience::Normal => Some(self.deadline),
            Patience::Repair => None,
        }
    }

    /// Waits for something, unless the call is cancelled or the patience runs out first.
    pub async fn within<T>(
        &self,
        patience: Patience,
        waiting: impl Future<Output = T>,
    ) -> Result<T, Failure> {
        let Some(limit) = self.limit(patience) else {
            return Ok(waiting.await);
        };
        let result = tokio::time::timeout_at(limit, self.cancel.run_until_cancelled(waiting)).await;
        self.alive()?;
        result
            .ok()
            .flatten()
            .filter(|_| Instant::now() < limit)
            .ok_or_else(|| not_attempted("The call ran out of time."))
    }

    fn prepare(&self, request: &Request, account: &Account) -> Result<reqwest::Request, Failure> {
        let mut key = HeaderValue::try_from(account.key.expose_secret().trim()).map_err(|_| {
            Fault::Unauthorized
                .saying("The API key has characters that no key has. Set PLANE_API_KEY again.")
        })?;
        key.set_sensitive(true);
        let verb = match request.verb {
            Verb::Get => reqwest::Method::GET,
            Verb::Post => reqwest::Method::POST,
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
        *prepared.timeout_mut() = Some(REQUEST_TIMEOUT);
        Ok(prepared)
    }
}
