//! Tokens, their hashes, and values that only one token opens.
//!
//! Sign-ins are stored data, so nothing here may change how an existing token is read, hashed or used.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::protocol::Refusal;
use crate::store::{seal, unseal};

/// Starts every token, so that one is never taken for a key and sent to Plane.
const PREFIX: &str = "pmcp_";

/// SHA-256 in base64url, which is also PKCE's `S256`.
pub fn hash(text: &str) -> String {
    BASE64.encode(Sha256::digest(text))
}

/// `N` random bytes as text, without the `.` that separates a token's parts.
pub(super) fn random<const N: usize>() -> Result<String, Refusal> {
    let mut bytes = [0; N];
    aws_lc_rs::rand::fill(&mut bytes).map_err(|_| Refusal::Unavailable)?;
    Ok(BASE64.encode(bytes))
}

/// A code or token: `pmcp_GRANT.SECRET`, or for a refresh token `pmcp_GRANT.FAMILY.SECRET`.
///
/// All refresh tokens of a grant share the family, and nothing else has it. So any old one is
/// recognised without being kept, and someone who has seen only a code or an access token cannot fake one.
pub struct Token(SecretString);

impl Token {
    /// `None` if the text is not ours, and so may be a key.
    pub fn read(text: &str) -> Option<Self> {
        text.starts_with(PREFIX).then(|| Self(text.into()))
    }

    pub(super) fn new(grant: &str, family: Option<&str>) -> Result<Self, Refusal> {
        let family = family
            .map(|family| format!("{family}."))
            .unwrap_or_default();
        let secret = random::<32>()?;
        Ok(Self(format!("{PREFIX}{grant}.{family}{secret}").into()))
    }

    pub(super) fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    fn parts(&self) -> impl Iterator<Item = &str> {
        self.expose()
            .strip_prefix(PREFIX)
            .unwrap_or_default()
            .split('.')
    }

    pub fn grant_id(&self) -> &str {
        self.parts().next().unwrap_or_default()
    }

    pub(super) fn family(&self) -> Option<&str> {
        self.parts().nth(1).filter(|_| self.parts().count() == 3)
    }

    pub(super) fn hash(&self) -> String {
        hash(self.expose())
    }

    /// Encrypts `value` so that only this token opens it.
    pub(super) fn seal(&self, value: &impl Serialize) -> Result<String, Refusal> {
        Ok(seal(&self.0, serde_json::json!(value).to_string())?)
    }

    pub(super) fn open<T: DeserializeOwned>(&self, sealed: &str) -> Option<T> {
        serde_json::from_str(&unseal(&self.0, sealed)?).ok()
    }
}
