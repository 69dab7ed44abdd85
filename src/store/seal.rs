//! Encryption for what goes into the store, under a secret that the store never holds.
//!
//! Sealed values are stored data, so nothing here may change how an existing one opens.

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::hkdf::{HKDF_SHA256, Salt};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use secrecy::{ExposeSecret, SecretString};

use super::StoreError;

/// The secret is a token or an API key, and so too random to need a slow derivation.
fn key(secret: &SecretString) -> Option<LessSafeKey> {
    let extracted = Salt::new(HKDF_SHA256, b"plane-mcp").extract(secret.expose_secret().as_bytes());
    let key = extracted.expand(&[b"seal"], &AES_256_GCM).ok()?;
    Some(LessSafeKey::new(UnboundKey::from(key)))
}

/// Encrypts `text` so that only `secret` opens it.
pub fn seal(secret: &SecretString, text: String) -> Result<String, StoreError> {
    let sealed = || {
        let (mut nonce, mut bytes) = ([0; NONCE_LEN], text.into_bytes());
        aws_lc_rs::rand::fill(&mut nonce).ok()?;
        let unique = Nonce::assume_unique_for_key(nonce);
        key(secret)?
            .seal_in_place_append_tag(unique, Aad::empty(), &mut bytes)
            .ok()?;
        Some(BASE64.encode([&nonce[..], &bytes].concat()))
    };
    sealed().ok_or_else(|| StoreError::new("a value could not be encrypted"))
}

/// `None` if `secret` did not seal it, or it has been changed.
pub fn unseal(secret: &SecretString, sealed: &str) -> Option<String> {
    let mut bytes = BASE64.decode(sealed).ok()?;
    let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
    let nonce = Nonce::assume_unique_for_key(*nonce);
    let plain = key(secret)?.open_in_place(nonce, Aad::empty(), rest).ok()?;
    String::from_utf8(plain.to_vec()).ok()
}
