//! Renders `page.html`, with the headers that keep it from being framed, cached or scripted.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::Environment;
use serde_json::{Value, json};
use url::Url;

use super::authorize::{Authorization, CARRIED};
use super::check::{Answers, KeyCheck, Mistake};
use crate::client::is_loopback;

const TEMPLATE: &str = include_str!("page.html");
/// There is no `form-action`: browsers apply it to each redirect after the form, the client's own too.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

/// A page that only says why nothing can be done.
pub fn notice(text: &str) -> Response {
    render(&json!({"notice": text}))
}

pub fn form(
    request: &Authorization,
    check: &KeyCheck,
    answers: &Answers,
    mistake: Option<&Mistake>,
) -> Response {
    let carried = CARRIED
        .iter()
        .filter_map(|name| Some((name, request.parameters.get(name)?)));
    let destination = &request.destination;
    let is_web = destination.scheme() == "https" && !is_loopback(destination);
    let document = Url::parse(&request.client_id).ok();
    render(&json!({
        "client": request.client.name,
        "publisher": document.as_ref().and_then(Url::host_str),
        "host": destination.host_str().filter(|_| is_web),
        "destination": destination.as_str(),
        "carried": carried.collect::<Vec<_>>(),
        "plane": check.web_url(),
        "server": {
            "workspace": check.workspace,
            "read_only": check.policy.read_only,
            "has_allow_list": !check.policy.projects.is_empty(),
        },
        "answers": answers,
        "mistake": mistake,
    }))
}

fn render(values: &Value) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        // With `no-referrer`, browsers would send the form with `Origin: null`.
        (header::REFERRER_POLICY, "same-origin"),
    ];
    // The name's extension turns on escaping.
    match Environment::new().render_named_str(
        "page.html",
        TEMPLATE,
        minijinja::value::Serde(values),
    ) {
        Ok(html) => (headers, Html(html)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
