//! A client's request for a sign-in: what makes it valid, and how it is answered.

use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use url::Url;

use super::address::Visitor;
use super::clients::{self, Client};
use super::metadata::Site;
use super::protocol::{Parameters, Refusal};
use super::record::Binding;
use super::{SignIn, redirect};

/// The parameters that the consent form sends back. They are checked again then, so nothing is stored before.
pub const CARRIED: [&str; 7] = [
    "response_type",
    "client_id",
    "redirect_uri",
    "state",
    "code_challenge",
    "code_challenge_method",
    "resource",
];

/// The length of SHA-256 in base64url.
const CHALLENGE_CHARS: usize = 43;

/// A request from a known client, with an address that the client has registered.
pub struct Authorization {
    pub parameters: Parameters,
    pub client_id: String,
    pub client: Client,
    pub destination: Url,
    /// `destination` as the client wrote it.
    redirect_uri: String,
    site: Site,
}

impl Authorization {
    /// A failure here must be shown to the person, since there is no address that can be trusted with it.
    pub async fn read(
        server: &SignIn,
        site: Site,
        visitor: &Visitor,
        encoded: &[u8],
    ) -> Result<Self, Refusal> {
        let parameters = Parameters::read(encoded)?;
        let client_id = parameters.get("client_id").map(str::to_owned);
        let client_id = client_id.ok_or(Refusal::Request(
            "client_id is missing. Start from the app that you want to connect.",
        ))?;
        let client = clients::find(server, &client_id, visitor).await?;
        let unregistered = Refusal::RedirectUri(
            "The app asked to send you to an address that it has not registered.",
        );
        let redirect_uri = match (parameters.get("redirect_uri"), &client.redirect_uris[..]) {
            (Some(uri), known) if known.iter().any(|known| redirect::matches(known, uri)) => {
                uri.to_owned()
            }
            (None, [only]) => only.clone(),
            _ => return Err(unregistered),
        };
        Ok(Self {
            destination: redirect::parse(&redirect_uri).ok_or(unregistered)?,
            parameters,
            client_id,
            client,
            redirect_uri,
            site,
        })
    }

    /// What a sign-in to `plane` would be bound to. A failure here goes back to the client.
    pub fn binding(&self, plane: &str) -> Result<Binding, Refusal> {
        let get = |name| self.parameters.get(name);
        if get("response_type") != Some("code") {
            return Err(Refusal::ResponseType);
        }
        let challenge = get("code_challenge")
            .filter(|text| {
                text.len() == CHALLENGE_CHARS && get("code_challenge_method") == Some("S256")
            })
            .ok_or(Refusal::Request(
                "PKCE is required, with code_challenge_method S256.",
            ))?;
        self.site.check_resource(get("resource"))?;
        Ok(Binding {
            client_id: self.client_id.clone(),
            client_secret_hash: self.client.secret_hash.clone(),
            redirect_uri: self.redirect_uri.clone(),
            challenge: challenge.to_owned(),
            resource: self.site.resource(),
            plane: plane.to_owned(),
        })
    }

    /// Sends the browser back to the client. 303 keeps it from posting the form, and so the key, there.
    pub fn send_back(&self, result: Result<&str, Refusal>) -> Response {
        let mut url = self.destination.clone();
        let mut query = url.query_pairs_mut();
        match result {
            Ok(code) => query.append_pair("code", code),
            Err(refusal) => query
                .append_pair("error", refusal.code())
                .append_pair("error_description", refusal.description()),
        };
        query.extend_pairs(self.parameters.get("state").map(|state| ("state", state)));
        query.append_pair("iss", &self.site.issuer);
        drop(query);
        (
            [(header::CACHE_CONTROL, "no-store")],
            Redirect::to(url.as_str()),
        )
            .into_response()
    }
}
