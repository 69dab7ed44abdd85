//! Who sent a request: someone with a key, or with the token of a sign-in.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use secrecy::SecretString;

use super::hosting::{Hosting, text};
use crate::caller::{Caller, Limits};
use crate::sign_in::{Grants, MAX_KEY_BYTES, Site, Token, hash};
use crate::store::{SealedChanges, Store};

/// How much of a key's hash names it in the log.
const NAME_CHARS: usize = 12;

pub(super) struct Identity {
    pub key: SecretString,
    workspace: Option<String>,
    limits: Limits,
    /// For the log: the person who signed in, or the start of a hash of the key.
    pub who: String,
    /// Tells callers apart, and stays the same when a token is refreshed.
    pub credential: String,
    /// Where the sign-in is kept, and its id.
    pub sign_in: Option<(Grants, String)>,
}

impl Identity {
    /// `base` with this key and these limits, and with its writes logged in `changes`.
    pub fn caller(&self, base: Caller, changes: Option<Store>) -> Caller {
        let key = self.key.clone();
        Caller {
            key: Some(key.clone()),
            workspace: self.workspace.clone().or(base.workspace),
            limits: self.limits.clone(),
            change_store: changes.map(|store| Arc::new(SealedChanges { store, key }) as _),
            session: self.sign_in.is_some().then(|| self.credential.clone()),
            ..base
        }
    }
}

/// Why a request is not let in.
pub(super) enum Denial {
    NoCredential,
    InvalidToken,
    RejectedKey,
    TooLong,
    OtherWorkspace,
    StoreDown,
}

pub(super) async fn identify(
    hosting: &Hosting,
    site: &Site,
    headers: &HeaderMap,
) -> Result<Identity, Denial> {
    let bearer = text(headers, header::AUTHORIZATION.as_str())
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, key)| key.trim());
    // A gateway in front may use `Authorization` for a token of its own.
    let secret = text(headers, "x-api-key")
        .or(bearer)
        .ok_or(Denial::NoCredential)?;
    let named = text(headers, "x-workspace-slug");
    if secret.len().max(named.map_or(0, str::len)) > MAX_KEY_BYTES {
        return Err(Denial::TooLong);
    }
    let identity = match Token::read(secret) {
        Some(token) => signed_in(hosting, site, &token).await?,
        None => with_key(secret, named),
    };
    let pinned = hosting.pinned_workspace.as_deref();
    let differs = |wanted: Option<&str>| match (wanted, &identity.workspace) {
        (Some(wanted), Some(workspace)) => wanted != workspace,
        _ => false,
    };
    if differs(named) || differs(pinned) {
        return Err(Denial::OtherWorkspace);
    }
    Ok(identity)
}

fn with_key(key: &str, workspace: Option<&str>) -> Identity {
    let credential = hash(key);
    Identity {
        key: key.into(),
        workspace: workspace.map(str::to_owned),
        limits: Limits::default(),
        who: "key:"
            .chars()
            .chain(credential.chars().take(NAME_CHARS))
            .collect(),
        credential,
        sign_in: None,
    }
}

async fn signed_in(hosting: &Hosting, site: &Site, token: &Token) -> Result<Identity, Denial> {
    let grants = &hosting.sign_in.as_ref().ok_or(Denial::InvalidToken)?.grants;
    let grant = grants.open(token, site).await.map_err(|error| {
        tracing::error!("{error}");
        Denial::StoreDown
    })?;
    let grant = grant.ok_or(Denial::InvalidToken)?;
    Ok(Identity {
        key: grant.key.into(),
        workspace: Some(grant.workspace),
        limits: Limits {
            read_only: grant.read_only,
            projects: grant.projects,
        },
        who: grant.person,
        credential: format!("sign-in:{}", hash(token.grant_id())),
        sign_in: Some((grants.clone(), token.grant_id().to_owned())),
    })
}

impl Denial {
    pub fn response(&self, hosting: &Hosting, site: &Site) -> Response {
        let (status, advice) = match self {
            Self::NoCredential => (
                StatusCode::UNAUTHORIZED,
                "Sign in, or send your Plane API key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.\n",
            ),
            Self::InvalidToken => (
                StatusCode::UNAUTHORIZED,
                "The token is unknown, expired or revoked. Refresh it, or sign in again.\n",
            ),
            Self::RejectedKey => (
                StatusCode::UNAUTHORIZED,
                "Plane rejected the API key. Connect again with a valid one.\n",
            ),
            Self::TooLong => (
                StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
                "The key or the workspace's slug is longer than any of Plane's.\n",
            ),
            Self::OtherWorkspace => (
                StatusCode::FORBIDDEN,
                "This server or sign-in is for another workspace. Leave X-Workspace-slug out, or sign in again.\n",
            ),
            Self::StoreDown => {
                let advice = "The server cannot reach its store of sign-ins. Try again shortly.\n";
                let retry = [(header::RETRY_AFTER, "5")];
                return (StatusCode::SERVICE_UNAVAILABLE, retry, advice).into_response();
            }
        };
        if status != StatusCode::UNAUTHORIZED {
            return (status, advice).into_response();
        }
        let metadata = || format!("resource_metadata=\"{}\"", site.resource_metadata());
        let details = [
            hosting.sign_in.is_some().then(metadata),
            (!matches!(self, Self::NoCredential)).then(|| "error=\"invalid_token\"".to_owned()),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();
        let challenge = format!("Bearer {}", details.join(", "));
        (
            status,
            [(header::WWW_AUTHENTICATE, challenge.trim_end())],
            advice,
        )
            .into_response()
    }
}
