//! The demo's other users: their keys, and requests that they send behind the engine's back.

use reqwest::header::CONTENT_TYPE;
use serde_json::Value;

use super::GoldenError;
use crate::demo::{self, Demo};

/// The key of the demo's person called `name`: by default its admin, and for `""` nobody.
pub fn demo_key(name: Option<&str>) -> Option<String> {
    match name {
        None => Some(demo::KEY.to_owned()),
        Some("") => None,
        Some(name) => Some(format!("demo-{}", name.trim_start_matches("demo-"))),
    }
}

/// Replaces each `${NAME}` with the id of the demo's row of that name.
fn with_ids(text: &str) -> String {
    demo::fill_ids(text, &|_| true)
}

/// Sends a request straight to the stand-in, so that the engine and its caches do not learn of it.
pub async fn send(
    demo: &Demo,
    verb: &str,
    path: &str,
    body: Option<Value>,
    key: Option<&str>,
) -> Result<(), GoldenError> {
    let client = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none());
    let client = client
        .tls_certs_only([])
        .build()
        .map_err(GoldenError::case)?;
    let url = format!("{}{}", demo.url(), with_ids(path));
    let mut request = client
        .request(verb.parse().map_err(GoldenError::case)?, url)
        .header("x-api-key", demo_key(key).unwrap_or_default());
    if let Some(body) = body {
        request = request
            .header(CONTENT_TYPE, "application/json")
            .body(with_ids(&body.to_string()));
    }
    let response = request.send().await.map_err(GoldenError::case)?;
    let status = response.status();
    if status.is_success() {
        return Ok(());
    }
    let text = response.text().await.unwrap_or_default();
    Err(GoldenError::case(format!(
        "The outside request {verb} {path} got {status}: {text}"
    )))
}
