//! The consent page's two requests: showing the form, and taking it.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::address::Visitor;
use super::authorize::Authorization;
use super::check::{Answers, Mistake};
use super::metadata::Site;
use super::protocol::Refusal;
use super::record::Grant;
use super::throttle::{SIGN_INS, WRONG_KEYS};
use super::{SignIn, page};

/// A refusal that is shown as a page.
pub struct Shown(Refusal);

impl From<Refusal> for Shown {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Shown {
    fn into_response(self) -> Response {
        self.0.with_body(page::notice(self.0.description()))
    }
}

pub async fn show(
    State(server): State<Arc<SignIn>>,
    Extension(site): Extension<Site>,
    visitor: Visitor,
    RawQuery(query): RawQuery,
) -> Result<Response, Shown> {
    let query = query.unwrap_or_default();
    let request = Authorization::read(&server, site, &visitor, query.as_bytes()).await?;
    Ok(match request.binding(&server.grants.plane) {
        Ok(_) => page::form(&request, &server.check, &Answers::default(), None),
        Err(refusal) => request.send_back(Err(refusal)),
    })
}

pub async fn submit(
    State(server): State<Arc<SignIn>>,
    Extension(site): Extension<Site>,
    visitor: Visitor,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Shown> {
    if is_from_another_site(&headers, &site) {
        let notice = page::notice("This form was sent from another site, so it was ignored.");
        return Ok((StatusCode::FORBIDDEN, notice).into_response());
    }
    let request = Authorization::read(&server, site, &visitor, &body).await?;
    let binding = match request.binding(&server.grants.plane) {
        Ok(_) if request.parameters.get("deny").is_some() => Err(Refusal::Denied),
        binding => binding,
    };
    let binding = match binding {
        Ok(binding) => binding,
        Err(refusal) => return Ok(request.send_back(Err(refusal))),
    };
    let answers = Answers::read(&request.parameters);
    Ok(match try_answers(&server, &visitor, &answers).await? {
        Ok(grant) => {
            let code = server.grants.begin(binding, &grant).await?;
            let client = request.client.name.as_deref().unwrap_or_default();
            tracing::info!(
                who = grant.person,
                client,
                read_only = grant.read_only,
                "Signed in"
            );
            request.send_back(Ok(code.expose()))
        }
        Err(mistake) => {
            let form = page::form(&request, &server.check, &answers, Some(&mistake));
            (StatusCode::BAD_REQUEST, form).into_response()
        }
    })
}

/// Browsers say where a form was, in headers that no page can set.
fn is_from_another_site(headers: &HeaderMap, site: &Site) -> bool {
    let differs = |name, own: &str| headers.get(name).is_some_and(|value| value != own);
    differs("sec-fetch-site", "same-origin") || differs(header::ORIGIN.as_str(), &site.origin)
}

async fn try_answers(
    server: &SignIn,
    Visitor(address): &Visitor,
    answers: &Answers<'_>,
) -> Result<Result<Grant, Mistake>, Refusal> {
    // Without turns, any number of wrong keys could be on their way before the first is counted.
    let _turn = server.check.turns.acquire().await;
    WRONG_KEYS.check(&server.store, address).await?;
    let outcome = server.check.run(answers).await;
    match &outcome {
        Ok(grant) => SIGN_INS.take(&server.store, &grant.person).await?,
        Err(mistake) if mistake.field == "key" => WRONG_KEYS.take(&server.store, address).await?,
        Err(_) => {}
    }
    Ok(outcome)
}
