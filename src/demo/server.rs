//! The HTTP side: listens, logs each request, and sends what the script or the API answers.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderName, HeaderValue, StatusCode, request::Parts};
use axum::response::Response;
use axum::serve::ListenerExt;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::access::Throttle;
use super::call::Site;
use super::options::{Fault, Options};
use super::script::{Plan, Script};
use super::wire::{Answer, Logged, Payload, Received};
use super::{data, generate, storage};

/// The log keeps this many requests, so that it does not grow for ever when nobody reads it.
const LOG_LENGTH: usize = 10_000;

/// Plane's default limit on a request body.
const LARGEST_BODY: usize = 5 * 1024 * 1024;

/// The object store reads more than that before it compares a file with its signed size.
const LARGEST_UPLOAD: usize = 32 * 1024 * 1024;

/// A running stand-in. Dropping it stops the server.
pub struct Demo {
    shared: Arc<Shared>,
    _stop: DropGuard,
}

struct Shared {
    url: String,
    stopped: CancellationToken,
    world: Mutex<World>,
}

struct World {
    site: Site,
    script: Script,
    log: VecDeque<Logged>,
}

impl Demo {
    /// Serves a fresh workspace from the current Tokio runtime.
    ///
    /// Fails if the address is taken, or if one of the replies cannot be sent.
    pub async fn start(options: Options) -> io::Result<Self> {
        let mut db = data::open(options.clock)?;
        db.variants = options.variants.unwrap_or_default();
        generate::grow(&mut db, options.items, options.projects);
        if options.estimates {
            generate::add_estimates(&mut db);
        }
        let script = Script::new(options.replies, options.faults, &db)?;
        let site = Site {
            db,
            throttle: Throttle::new(options.rate_limit),
            v2: options.v2,
            page_size: options.page_size.unwrap_or(usize::MAX).max(1),
        };
        let free_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        let listener = TcpListener::bind(options.listen.unwrap_or(free_port)).await?;
        let stopped = CancellationToken::new();
        let shared = Arc::new(Shared {
            url: format!("http://{}", listener.local_addr()?),
            stopped: stopped.clone(),
            world: Mutex::new(World {
                site,
                script,
                log: VecDeque::new(),
            }),
        });
        let listener = listener.tap_io(|connection| {
            // Failing to set it only makes replies slower.
            let _ = connection.set_nodelay(true);
        });
        let router = Router::new().fallback(serve).with_state(shared.clone());
        let server =
            axum::serve(listener, router).with_graceful_shutdown(stopped.clone().cancelled_owned());
        tokio::spawn(server.into_future());
        Ok(Self {
            shared,
            _stop: stopped.drop_guard(),
        })
    }

    /// The base URL, such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> &str {
        &self.shared.url
    }

    /// The requests received since the last call, oldest first: the latest 10,000 at most.
    pub fn take_requests(&self) -> Vec<Logged> {
        self.shared.world().log.drain(..).collect()
    }

    /// Moves a fixed clock forward. Real time is left alone.
    pub fn advance(&self, by: Duration) {
        self.shared.world().site.db.advance(by);
    }

    /// `text` with each id of this workspace written as `${name}`, such as `${ACME/Todo}`.
    pub fn with_names(&self, text: &str) -> String {
        data::name_ids(text, &self.shared.world().site.db)
    }

    /// The reverse of [`with_names`](Self::with_names). A name of no row stays as it is.
    pub fn with_ids(&self, text: &str) -> String {
        let db = &self.shared.world().site.db;
        data::fill_ids(text, &|id| db.knows(id))
    }
}

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl World {
    fn receive(&mut self, request: Received) -> (Answer, Plan, Timestamp) {
        let mut plan = self.script.plan(&request.seen);
        let own = (!plan.withheld).then(|| self.site.answer(&request));
        let answer = plan.answer.take().or(own);
        let mut answer = answer.unwrap_or_else(|| Answer::empty(200));
        for (name, value) in &plan.headers {
            answer = answer.with(name, value.replace("${origin}", &request.origin));
        }
        if self.log.len() == LOG_LENGTH {
            self.log.pop_front();
        }
        self.log.push_back(request.seen);
        (answer, plan, self.site.db.now())
    }
}

async fn serve(State(shared): State<Arc<Shared>>, head: Parts, body: Body) -> Response {
    let is_upload = head.uri.path() == "/uploads";
    let limit = if is_upload {
        LARGEST_UPLOAD
    } else {
        LARGEST_BODY
    };
    let (answer, plan, now) = match axum::body::to_bytes(body, limit).await {
        Ok(body) => shared.world().receive(read(&head, &body, &shared.url)),
        Err(_) => (
            Answer::error(413, "REQUEST_BODY_TOO_LARGE"),
            Plan::default(),
            shared.world().site.db.now(),
        ),
    };
    if plan.delay_ms > 0 {
        let delay = Duration::from_millis(plan.delay_ms);
        let _ = tokio::time::timeout(delay, shared.stopped.cancelled()).await;
    }
    let bytes = Bytes::from(match answer.payload {
        Payload::Json(body) => serde_json::to_vec(&body).unwrap_or_default(),
        Payload::Bytes(bytes) => bytes,
    });
    let mut response = Response::new(body_of(bytes, plan.fault, &shared.stopped));
    *response.status_mut() = StatusCode::from_u16(answer.status).unwrap_or_default();
    let date = now.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
    for (name, value) in [("date".to_owned(), date)].iter().chain(&answer.headers) {
        if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

fn read(head: &Parts, body: &[u8], url: &str) -> Received {
    let header = |name| Some(head.headers.get(name)?.to_str().ok()?.to_owned());
    let query = head.uri.query().unwrap_or_default().as_bytes();
    let as_text = |_| Value::from(String::from_utf8_lossy(body));
    let (api_key, authorization) = (header("x-api-key"), header("authorization"));
    let form = header("content-type").and_then(|kind| storage::read_form(&kind, body));
    let (form, file) = form.unzip();
    let json = || (!body.is_empty()).then(|| serde_json::from_slice(body).unwrap_or_else(as_text));
    Received {
        file,
        seen: Logged {
            method: head.method.to_string(),
            path: head.uri.path().to_owned(),
            query: url::form_urlencoded::parse(query).into_owned().collect(),
            body: form.or_else(json),
            had_key: api_key.is_some() || authorization.is_some(),
        },
        api_key: api_key.filter(|key| !key.is_empty()),
        bearer: authorization.and_then(|value| Some(value.strip_prefix("Bearer ")?.to_owned())),
        origin: header("host").map_or_else(|| url.to_owned(), |host| format!("http://{host}")),
        sent_json: header("content-type").is_some_and(|kind| kind.starts_with("application/json")),
    }
}

fn body_of(bytes: Bytes, fault: Option<Fault>, stopped: &CancellationToken) -> Body {
    match fault {
        None => Body::from(bytes),
        // When a body fails at once, hyper closes the connection before it has sent the head.
        Some(Fault::Drop | Fault::DropAfter) => {
            let reset = io::Error::from(io::ErrorKind::ConnectionReset);
            Body::from_stream(stream::iter([Err::<Bytes, _>(reset)]))
        }
        Some(Fault::Endless) => {
            let spaces = stream::repeat(Bytes::from(vec![b' '; 64 * 1024]));
            let chunks = stream::iter([bytes]).chain(spaces).map(Ok::<_, io::Error>);
            Body::from_stream(chunks.take_until(stopped.clone().cancelled_owned()))
        }
    }
}
