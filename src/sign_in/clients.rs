//! The clients that ask for sign-ins, and their dynamic registration (RFC 7591).

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::address::Visitor;
use super::protocol::{Refusal, answer};
use super::secret::{hash, random};
use super::throttle::{ALL_REGISTRATIONS, DAILY_REGISTRATIONS, DAY, REGISTRATIONS, Throttle};
use super::{SignIn, redirect};
use crate::store::{Store, StoreError};
use crate::text::one_line;

/// A connector registers once and never again, so one that is in use is kept long after its sign-ins.
const USED_LIFETIME: Duration = Duration::from_secs(400 * 86_400);
const MAX_NAME_CHARS: usize = 80;
const MAX_REDIRECT_URIS: usize = 10;

/// What a client says of itself, in a registration or in its document.
#[derive(Deserialize)]
pub struct Description {
    pub client_id: Option<String>,
    client_name: Option<String>,
    #[serde(default)]
    redirect_uris: Vec<String>,
    token_endpoint_auth_method: Option<String>,
}

/// A client. Later releases must read this form: add only fields that have a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub name: Option<String>,
    pub redirect_uris: Vec<String>,
    pub secret_hash: Option<String>,
    /// The address that registered it, until someone signs in with it.
    registrant: Option<String>,
}

impl Client {
    /// Addresses that no code may go to are dropped, since clients list some for other servers too.
    pub fn described(description: &Description) -> Result<Self, Refusal> {
        let mut redirect_uris = description.redirect_uris.clone();
        redirect_uris.retain(|uri| redirect::parse(uri).is_some());
        if !(1..=MAX_REDIRECT_URIS).contains(&redirect_uris.len()) {
            return Err(Refusal::RedirectUri(
                "redirect_uris must have 1 to 10 addresses that are HTTPS, on loopback or of an app's own scheme, without a fragment.",
            ));
        }
        let name = description.client_name.as_deref().map(|name| {
            let shown: String = one_line(name).trim().chars().take(MAX_NAME_CHARS).collect();
            shown
        });
        Ok(Self {
            name: name.filter(|name| !name.is_empty()),
            redirect_uris,
            secret_hash: None,
            registrant: None,
        })
    }
}

fn key(id: &str) -> String {
    format!("client:{}", hash(id))
}

fn throttles(registrant: &str) -> [(Throttle, &str); 3] {
    [
        (REGISTRATIONS, registrant),
        (DAILY_REGISTRATIONS, registrant),
        (ALL_REGISTRATIONS, ""),
    ]
}

/// The client with this id: a registered one, or the one that its URL describes.
pub async fn find(server: &SignIn, id: &str, visitor: &Visitor) -> Result<Client, Refusal> {
    if let Some(documents) = server.documents.as_ref().filter(|_| id.contains("://")) {
        return documents.client(id, &server.store, visitor).await;
    }
    let found = server.store.get(&key(id)).await?;
    found.map(|found| found.value).ok_or(Refusal::Client(
        "The app is not registered here, or its registration has expired. Remove this server from the app, and add it again.",
    ))
}

/// Notes that the client is in use, so that it does not expire or count against the limits.
pub async fn keep(store: &Store, id: &str) -> Result<(), StoreError> {
    let Some(mut found) = store.get::<Client>(&key(id)).await? else {
        return Ok(());
    };
    let registrant = found.value.registrant.take();
    let is_kept = store
        .swap(&key(id), Some(&found.text), &found.value, USED_LIFETIME)
        .await?;
    if let Some(registrant) = registrant.filter(|_| is_kept) {
        for (throttle, subject) in throttles(&registrant) {
            throttle.give_back(store, subject).await?;
        }
    }
    Ok(())
}

pub async fn register(
    State(server): State<Arc<SignIn>>,
    Visitor(address): Visitor,
    body: Bytes,
) -> Result<(StatusCode, Response), Refusal> {
    let description: Description = serde_json::from_slice(&body)
        .map_err(|_| Refusal::Metadata("Send a JSON object with redirect_uris and client_name."))?;
    let mut client = Client::described(&description)?;
    for (throttle, subject) in throttles(&address) {
        throttle.take(&server.store, subject).await?;
    }
    let id = random::<16>()?;
    let mut registered = serde_json::Map::new();
    let mut add = |name: &str, value| registered.insert(name.to_owned(), value);
    add("client_id", json!(id));
    add("client_id_issued_at", json!(Timestamp::now().as_second()));
    add(
        "client_name",
        json!(client.name.as_deref().unwrap_or_default()),
    );
    add("redirect_uris", json!(client.redirect_uris));
    add(
        "grant_types",
        json!(["authorization_code", "refresh_token"]),
    );
    add("response_types", json!(["code"]));
    // PKCE protects every client. One that asks for a secret as well may not work without one.
    match description.token_endpoint_auth_method.as_deref() {
        Some(method @ ("client_secret_post" | "client_secret_basic")) => {
            let secret = random::<32>()?;
            client.secret_hash = Some(hash(&secret));
            add("client_secret", json!(secret));
            add("client_secret_expires_at", json!(0));
            add("token_endpoint_auth_method", json!(method))
        }
        _ => add("token_endpoint_auth_method", json!("none")),
    };
    client.registrant = Some(address);
    server.store.swap(&key(&id), None, &client, DAY).await?;
    Ok((StatusCode::CREATED, answer(&registered.into())))
}
