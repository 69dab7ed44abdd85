//! Tokens, their hashes, and values that only one token opens.
//!
//! Sign-ins are stored data, so nothing here may change how an existing token is read, hashed or used.

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::hkdf::{HKDF_SHA256, Salt};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::protocol::Refusal;

/// Starts every token, so that one is never taken for a key and sent to Plane.
const PREFIX: &str = "pmcp_";

/// SHA-256 in base64url, which is also PKCE's `S256`.
pub fn hash(text: &str) -> String {
    BASE64.encode(Sha256::digest(text))
}

/// `N` random bytes as text, without the `.` that separates a token's parts.
pub(super) fn random<const N: usize>() -> Result<String, Refusal> {
    Ok(BASE64.encode(random_bytes::<N>()?))
}

fn random_bytes<const N: usize>() -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    aws_lc_rs::rand::fill(&mut bytes).map_err(|_| Refusal::Unavailable)?;
    Ok(bytes)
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

    fn key(&self) -> Option<LessSafeKey> {
        let secret = Salt::new(HKDF_SHA256, b"plane-mcp").extract(self.expose().as_bytes());
        let key = secret.expand(&[b"seal"], &AES_256_GCM).ok()?;
        Some(LessSafeKey::new(UnboundKey::from(key)))
    }

    /// Encrypts `value` so that only this token opens it.
    pub(super) fn seal(&self, value: &impl Serialize) -> Result<String, Refusal> {
        let nonce = random_bytes::<NONCE_LEN>()?;
        let sealed = || {
            let mut bytes = serde_json::to_vec(value).ok()?;
            let unique = Nonce::assume_unique_for_key(nonce);
            self.key()?
                .seal_in_place_append_tag(unique, Aad::empty(), &mut bytes)
                .ok()?;
            Some(BASE64.encode([&nonce[..], &bytes].concat()))
        };
        sealed().ok_or(Refusal::Unavailable)
    }

    pub(super) fn open<T: DeserializeOwned>(&self, sealed: &str) -> Option<T> {
        let mut bytes = BASE64.decode(sealed).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        let plain = self.key()?.open_in_place(nonce, Aad::empty(), rest).ok()?;
        serde_json::from_slice(plain).ok()
    }
}
