//! A running `plane-mcp http`, and requests to it.

use plane_mcp::demo;
use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::harness::{MODERN, Process, RUNTIME, Sandbox, modern_meta};

pub const ADMIN: (&str, &str) = ("x-api-key", demo::KEY);

pub struct Hosted {
    pub process: Process,
    pub url: String,
    pub client: Client,
}

impl Hosted {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let process = sandbox.spawn(&[&["http", "--listen", "127.0.0.1:0"], args].concat());
        let url = process
            .stderr
            .find("http://")
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned();
        let client = Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .tls_certs_only([])
            .build()
            .unwrap();
        Self {
            process,
            url,
            client,
        }
    }

    pub fn post(&self, headers: &[(&str, &str)], method: &str, params: Value) -> RequestBuilder {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if !method.starts_with("notifications/") {
            message["id"] = 1.into();
        }
        let request = self
            .client
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json")
            .body(message.to_string());
        headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        })
    }

    pub fn status(&self, headers: &[(&str, &str)]) -> u16 {
        send(self.post(headers, "tools/list", json!({}))).status
    }

    pub fn call(
        &self,
        headers: &[(&str, &str)],
        tool: &str,
        args: Value,
    ) -> impl Future<Output = Value> + use<> {
        let request = self.post(
            headers,
            "tools/call",
            json!({"name": tool, "arguments": args}),
        );
        async {
            let response = request.send().await.unwrap();
            assert!(!response.headers().contains_key("mcp-session-id"));
            serde_json::from_str::<Value>(&response.text().await.unwrap()).unwrap()["result"].take()
        }
    }

    pub fn listen(&self) -> reqwest::Response {
        let headers = [
            ADMIN,
            ("mcp-protocol-version", MODERN),
            ("mcp-method", "subscriptions/listen"),
        ];
        let params = json!({"_meta": modern_meta(), "notifications": {"toolsListChanged": true}});
        let request = self.post(&headers, "subscriptions/listen", params);
        RUNTIME
            .block_on(async { request.send().await })
            .unwrap()
            .error_for_status()
            .unwrap()
    }
}

/// A whole response.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).expect(&self.text)
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).expect(name).to_str().unwrap()
    }
}

pub fn send(request: RequestBuilder) -> Answer {
    RUNTIME.block_on(async {
        let response = request.send().await.unwrap();
        Answer {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: response.text().await.unwrap(),
        }
    })
}
