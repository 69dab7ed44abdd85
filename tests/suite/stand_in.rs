//! The stand-in against exchanges recorded on Community Edition 1.3.1, and its own options.

mod options;
mod recording;
mod traps;
mod v2;

use std::collections::BTreeSet;

use plane_mcp::demo::{Demo, KEY, NOW, id};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

const W: &str = "/api/v1/workspaces/acme";

struct Plane {
    demo: Demo,
    http: reqwest::Client,
    key: String,
}

struct Got {
    status: u16,
    headers: HeaderMap,
    bytes: Vec<u8>,
    body: Value,
}

impl Got {
    fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().unwrap())
    }
}

impl Plane {
    async fn start(mut options: Value) -> Self {
        options
            .as_object_mut()
            .unwrap()
            .entry("clock")
            .or_insert(json!(NOW));
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
        Self {
            demo: Demo::start(serde_json::from_value(options).unwrap())
                .await
                .unwrap(),
            http: http
                .redirect(reqwest::redirect::Policy::none())
                .build()
                .unwrap(),
            key: KEY.to_owned(),
        }
    }

    fn request(&self, verb: &str, path: &str, body: &Value) -> reqwest::RequestBuilder {
        let url = format!("{}{path}", self.demo.url());
        let mut request = self.http.request(verb.parse().unwrap(), url);
        if !self.key.is_empty() {
            request = request.header("x-api-key", &self.key);
        }
        if !body.is_null() {
            request = request
                .header("content-type", "application/json")
                .body(body.to_string());
        }
        request
    }

    async fn try_send(&self, verb: &str, path: &str, body: Value) -> reqwest::Result<Got> {
        let response = self.request(verb, path, &body).send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let bytes = response.bytes().await?.to_vec();
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Got {
            status,
            headers,
            bytes,
            body,
        })
    }

    async fn send(&self, verb: &str, path: &str, body: Value) -> Got {
        self.try_send(verb, path, body).await.unwrap()
    }

    async fn get(&self, path: &str) -> Got {
        self.send("GET", path, Value::Null).await
    }

    async fn item(&self, key: &str) -> Value {
        self.get(&format!("{W}/work-items/{key}/")).await.body
    }
}

fn project(identifier: &str) -> String {
    format!("{W}/projects/{}", id(identifier))
}

fn item(key: &str) -> String {
    format!(
        "{}/work-items/{}",
        project(key.split_once('-').unwrap().0),
        id(key)
    )
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}
