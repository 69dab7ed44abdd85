//! Signing in to a hosted server. `.ci/hosting` does so with a real client, a browser and Redis.

mod limits;
mod page;
mod tokens;

use std::collections::HashMap;

use plane_mcp::demo;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use crate::harness::{RUNTIME, Sandbox};
use crate::hosted::{Answer, Hosted, send};

const PUBLIC: &str = "https://mcp.example.test";
const RESOURCE: &str = "https://mcp.example.test/mcp";
const REDIRECT: &str = "https://app.example.test/back?kept=1";
/// The example in RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

type Fields<'a> = &'a [(&'a str, &'a str)];

/// `usual` as a form or query, with `changes` made to it.
fn encode(usual: Fields, changes: Fields) -> String {
    let fields: HashMap<_, _> = usual.iter().chain(changes).copied().collect();
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

/// A registered client of one server.
struct App {
    server: Hosted,
    id: String,
}

struct Tokens {
    access: String,
    refresh: String,
}

impl Tokens {
    #[track_caller]
    fn of(answer: &Answer) -> Self {
        let text = |name: &str| answer.json()[name].as_str().expect(&answer.text).to_owned();
        Self {
            access: text("access_token"),
            refresh: text("refresh_token"),
        }
    }
}

impl App {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let server = Hosted::start(sandbox, &[&["--public-url", PUBLIC], args].concat());
        let mut app = Self {
            server,
            id: String::new(),
        };
        app.adopt(json!({"client_name": "Notes", "redirect_uris": [REDIRECT]}));
        app
    }

    fn url(&self, path: &str) -> String {
        self.server.url.replace("/mcp", path)
    }

    fn register(&self, description: &Value) -> RequestBuilder {
        self.server
            .client
            .post(self.url("/oauth/register"))
            .body(description.to_string())
    }

    /// Becomes a new client.
    fn adopt(&mut self, description: Value) -> Value {
        let answer = send(self.register(&description));
        assert_eq!(answer.status, 201, "{answer:?}");
        self.id = answer.json()["client_id"].as_str().unwrap().to_owned();
        answer.json()
    }

    fn request(&self) -> [(&str, &str); 7] {
        [
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", REDIRECT),
            ("state", "a&b \"c\""),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", RESOURCE),
        ]
    }

    fn page(&self, changes: Fields) -> Answer {
        let query = encode(&self.request(), changes);
        send(
            self.server
                .client
                .get(self.url(&format!("/oauth/authorize?{query}"))),
        )
    }

    fn post(&self, path: &str, usual: Fields, changes: Fields) -> RequestBuilder {
        let request = self.server.client.post(self.url(path));
        request
            .header("content-type", "application/x-www-form-urlencoded")
            .body(encode(usual, changes))
    }

    fn consent(&self, changes: Fields) -> RequestBuilder {
        let usual = [&self.request()[..], &[("key", demo::KEY)]].concat();
        self.post("/oauth/authorize", &usual, changes)
    }

    #[track_caller]
    fn code(&self, changes: Fields) -> String {
        sent_back(&send(self.consent(changes)))
            .remove("code")
            .unwrap()
    }

    fn redeem(&self, code: &str, changes: Fields) -> Answer {
        let own = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
        ];
        let usual = [
            ("client_id", &*self.id),
            ("redirect_uri", REDIRECT),
            ("resource", RESOURCE),
        ];
        send(self.post("/oauth/token", &[usual, own].concat(), changes))
    }

    #[track_caller]
    fn sign_in(&self, changes: Fields) -> Tokens {
        Tokens::of(&self.redeem(&self.code(changes), &[]))
    }

    fn refresh(&self, token: &str) -> RequestBuilder {
        let fields = [
            ("grant_type", "refresh_token"),
            ("refresh_token", token),
            ("client_id", &self.id),
        ];
        self.post("/oauth/token", &fields, &[])
    }

    fn ask(&self, token: &str, method: &str, params: Value) -> Answer {
        send(self.server.post(
            &[("authorization", &format!("Bearer {token}"))],
            method,
            params,
        ))
    }

    fn status(&self, token: &str) -> u16 {
        self.ask(token, "ping", json!({})).status
    }

    fn call(&self, token: &str, tool: &str, args: Value) -> Value {
        let bearer = format!("Bearer {token}");
        RUNTIME.block_on(self.server.call(&[("authorization", &bearer)], tool, args))
    }
}

/// The query with which a redirect sends the browser back to the client.
#[track_caller]
fn sent_back(answer: &Answer) -> HashMap<String, String> {
    assert_eq!(answer.status, 303, "{}", answer.text);
    assert!(answer.header("location").starts_with(REDIRECT));
    let url = Url::parse(answer.header("location")).unwrap();
    let query: HashMap<_, _> = url.query_pairs().into_owned().collect();
    assert_eq!((&*query["iss"], &*query["state"]), (PUBLIC, "a&b \"c\""));
    query
}

#[track_caller]
fn assert_refused(answer: &Answer, error: &str) {
    assert_eq!(
        (answer.status, answer.json()["error"].as_str()),
        (400, Some(error)),
        "{answer:?}"
    );
}
