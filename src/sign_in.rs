//! The OAuth 2.1 authorization server of `plane-mcp http`. A person gives their Plane key to its
//! consent page, and their client gets tokens that stand for that key, within limits that they chose.
//!
//! The HTTP front end mounts [`routes`], says which [`Site`] each request came to, and asks
//! [`Grants`] what a token stands for. `docs/hosting.md` describes the behaviour.

mod address;
mod authorize;
mod check;
mod clients;
mod consent;
mod documents;
mod grants;
mod metadata;
mod page;
mod protocol;
mod record;
mod redirect;
mod secret;
mod throttle;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

pub use self::check::KeyCheck;
pub(crate) use self::check::MAX_KEY_BYTES;
use self::documents::Documents;
pub(crate) use self::grants::Grants;
pub(crate) use self::metadata::Site;
pub(crate) use self::secret::{Token, hash};
use crate::store::Store;

/// The largest form or registration.
const MAX_BODY_BYTES: usize = 16 << 10;

/// What the operator of a server chooses about signing in.
pub struct Options {
    /// Names the Plane behind the server. A sign-in made for another is never accepted.
    pub plane: String,
    /// How long an access token lasts.
    pub token_lifetime: Duration,
    /// Whether clients may name themselves by the URL of a document, which the server then fetches.
    pub fetches_documents: bool,
}

/// The authorization server.
pub struct SignIn {
    store: Store,
    pub(crate) grants: Grants,
    documents: Option<Documents>,
    check: KeyCheck,
}

impl SignIn {
    /// A server that keeps its sign-ins in `store`, and tries keys with `check`.
    pub fn new(store: Store, check: KeyCheck, options: Options) -> Self {
        Self {
            grants: Grants::new(store.clone(), options.plane, options.token_lifetime),
            documents: options.fetches_documents.then(Documents::new),
            store,
            check,
        }
    }
}

/// Each request must carry its [`Site`] and its peer's address as extensions.
pub(crate) fn routes(sign_in: Arc<SignIn>) -> Router {
    Router::new()
        .route("/.well-known/{*name}", get(metadata::document))
        .route("/oauth/authorize", get(consent::show).post(consent::submit))
        .route("/oauth/register", post(clients::register))
        .route("/oauth/token", post(tokens::issue))
        .route("/oauth/revoke", post(tokens::revoke))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(sign_in)
}
