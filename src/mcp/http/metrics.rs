//! Prometheus metrics. No label says who called, or holds anything that a caller chose.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

const SECONDS: [f64; 10] = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0, 60.0];
const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub(super) struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    call_seconds: Family<Labels<1>, Histogram>,
    requests: Family<Labels<2>, Counter>,
}

impl Metrics {
    pub fn new() -> Arc<Self> {
        let mut metrics = Self {
            registry: Registry::with_prefix("plane_mcp"),
            calls: Family::default(),
            call_seconds: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            requests: Family::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("calls", "Tool calls", metrics.calls.clone());
        registry.register(
            "call_seconds",
            "How long tool calls took",
            metrics.call_seconds.clone(),
        );
        registry.register(
            "requests",
            "HTTP requests, those of signing in too",
            metrics.requests.clone(),
        );
        Arc::new(metrics)
    }

    pub fn count_call(&self, tool: &str, outcome: &str, took: Duration) {
        let labels = [("tool", tool.to_owned()), ("outcome", outcome.to_owned())];
        self.calls.get_or_create(&labels).inc();
        let labels = [("tool", tool.to_owned())];
        self.call_seconds
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
    }
}

pub(super) async fn count_request(
    State(metrics): State<Arc<Metrics>>,
    route: MatchedPath,
    request: Request,
    next: Next,
) -> Response {
    let response = next.run(request).await;
    let status = response.status().as_str().to_owned();
    let labels = [("route", route.as_str().to_owned()), ("status", status)];
    metrics.requests.get_or_create(&labels).inc();
    response
}

pub(super) fn routes(metrics: Arc<Metrics>) -> Router {
    let report = async move || {
        let mut text = String::new();
        match encode(&mut text, &metrics.registry) {
            Ok(()) => ([(header::CONTENT_TYPE, CONTENT_TYPE)], text).into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    };
    Router::new().route("/metrics", get(report))
}
