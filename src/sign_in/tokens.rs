//! The token and revocation endpoints.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::metadata::Site;
use super::protocol::{Parameters, Refusal, answer};
use super::record::{Binding, Record, UNKNOWN};
use super::secret::{Token, hash};
use super::{SignIn, clients};

/// Who a client says it is.
struct Credentials {
    id: Option<String>,
    secret: Option<String>,
}

impl Credentials {
    fn read(headers: &HeaderMap, form: &Parameters) -> Self {
        let basic = || {
            let (scheme, encoded) = headers
                .get(header::AUTHORIZATION)?
                .to_str()
                .ok()?
                .split_once(' ')?;
            let decoded = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
            let (id, secret) = decoded.split_once(':')?;
            let parts =
                [id, secret].map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
            scheme
                .eq_ignore_ascii_case("basic")
                .then_some(parts.map(Some))
        };
        let posted =
            || ["client_id", "client_secret"].map(|name| form.get(name).map(str::to_owned));
        let [id, secret] = basic().unwrap_or_else(posted);
        Self { id, secret }
    }

    fn check(&self, binding: &Binding) -> Result<(), Refusal> {
        if self.id.as_ref().is_some_and(|id| *id != binding.client_id) {
            return Err(Refusal::Grant(
                "The code or token belongs to another client.",
            ));
        }
        let expected = &binding.client_secret_hash;
        if expected.is_some() && self.secret.as_deref().map(hash) != *expected {
            return Err(Refusal::Client("The client's secret is missing or wrong."));
        }
        Ok(())
    }
}

fn token(form: &Parameters, name: &str, if_missing: &'static str) -> Result<Token, Refusal> {
    Token::read(form.get(name).ok_or(Refusal::Request(if_missing))?).ok_or(UNKNOWN)
}

pub async fn issue(
    State(server): State<Arc<SignIn>>,
    Extension(site): Extension<Site>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Refusal> {
    let form = Parameters::read(&body)?;
    let client = Credentials::read(&headers, &form);
    site.check_resource(form.get("resource"))?;
    let (grants, lifetime) = (&server.grants, server.grants.token_lifetime);
    let (issued, binding) = match form.get("grant_type") {
        Some("authorization_code") => {
            let code = token(&form, "code", "code is missing.")?;
            let verifier = form.get("code_verifier");
            let verifier = verifier.ok_or(Refusal::Request("code_verifier is missing."))?;
            let redeem = |record: &mut Record, now| {
                client.check(&record.binding)?;
                if form
                    .get("redirect_uri")
                    .is_some_and(|uri| uri != record.binding.redirect_uri)
                {
                    return Err(Refusal::Grant(
                        "redirect_uri is not the one that the code was sent to.",
                    ));
                }
                record.redeem(&code, verifier, now, lifetime)
            };
            grants.exchange(&code, &site, redeem).await?
        }
        Some("refresh_token") => {
            let token = token(&form, "refresh_token", "refresh_token is missing.")?;
            let refresh = |record: &mut Record, now| {
                client.check(&record.binding)?;
                record.refresh(&token, now, lifetime)
            };
            grants.exchange(&token, &site, refresh).await?
        }
        Some(_) => return Err(Refusal::GrantType),
        None => {
            return Err(Refusal::Request(
                "grant_type is missing. Send a form, not JSON.",
            ));
        }
    };
    // The old token is spent by now, so the client must get the new ones whatever happens here.
    if let Err(error) = clients::keep(&server.store, &binding.client_id).await {
        tracing::warn!("{error}");
    }
    Ok(answer(&json!({
        "access_token": issued.access,
        "token_type": "Bearer",
        "expires_in": issued.expires_in,
        "refresh_token": issued.refresh,
    })))
}

/// Either kind of token ends the whole sign-in. An unknown one is no error, as RFC 7009 has it.
pub async fn revoke(
    State(server): State<Arc<SignIn>>,
    Extension(site): Extension<Site>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Refusal> {
    let form = Parameters::read(&body)?;
    let text = form
        .get("token")
        .ok_or(Refusal::Request("token is missing."))?;
    if let Some(token) = Token::read(text)
        && let Some(found) = server.grants.find(&token, &site).await?
        && found.value.knows(&token)
    {
        Credentials::read(&headers, &form).check(&found.value.binding)?;
        server.grants.end(token.grant_id()).await?;
    }
    Ok(answer(&json!({})))
}
