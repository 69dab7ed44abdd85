//! The sign-ins in the store. Each change is one swap of one record, so replicas need no lock.

use std::time::Duration;

use jiff::Timestamp;

use super::metadata::Site;
use super::protocol::Refusal;
use super::record::{Binding, Exchange, Grant, Issued, Record, UNKNOWN};
use super::secret::{Token, hash, random};
use crate::store::{Found, Store, StoreError};

#[derive(Clone)]
pub struct Grants {
    store: Store,
    pub(super) plane: String,
    pub(super) token_lifetime: Duration,
}

/// The id is hashed too, so that no part of a token is in the store.
fn key(id: &str) -> String {
    format!("grant:{}", hash(id))
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

impl Grants {
    pub(super) fn new(store: Store, plane: String, token_lifetime: Duration) -> Self {
        Self {
            store,
            plane,
            token_lifetime,
        }
    }

    /// The record that `token` names, if it was made for this site and this Plane.
    pub(super) async fn find(
        &self,
        token: &Token,
        site: &Site,
    ) -> Result<Option<Found<Record>>, StoreError> {
        let found = self.store.get::<Record>(&key(token.grant_id())).await?;
        Ok(found.filter(|found| {
            let binding = &found.value.binding;
            binding.resource == site.resource() && binding.plane == self.plane
        }))
    }

    /// What an access token stands for.
    pub async fn open(&self, token: &Token, site: &Site) -> Result<Option<Grant>, StoreError> {
        let found = self.find(token, site).await?;
        Ok(found.and_then(|found| found.value.open(token, now())))
    }

    pub async fn end(&self, id: &str) -> Result<(), StoreError> {
        self.store.remove(&key(id)).await
    }

    /// Stores a new sign-in, and gives its code.
    pub(super) async fn begin(&self, binding: Binding, grant: &Grant) -> Result<Token, Refusal> {
        let (id, now) = (random::<16>()?, now());
        let code = Token::new(&id, None)?;
        let record = Record::new(binding, grant, &code, now)?;
        self.store
            .swap(&key(&id), None, &record, record.lifetime(now))
            .await?;
        Ok(code)
    }

    /// Applies `rule` to the token's record, and again if another request changed that meanwhile.
    pub(super) async fn exchange(
        &self,
        token: &Token,
        site: &Site,
        rule: impl Fn(&mut Record, i64) -> Result<Exchange, Refusal>,
    ) -> Result<(Issued, Binding), Refusal> {
        loop {
            let Found {
                value: mut record,
                text,
            } = self.find(token, site).await?.ok_or(UNKNOWN)?;
            let (key, now) = (key(token.grant_id()), now());
            match rule(&mut record, now)? {
                Exchange::Issued(issued) => {
                    if self
                        .store
                        .swap(&key, Some(&text), &record, record.lifetime(now))
                        .await?
                    {
                        return Ok((issued, record.binding));
                    }
                }
                Exchange::Repeated(issued) => return Ok((issued, record.binding)),
                Exchange::Reused => {
                    self.end(token.grant_id()).await?;
                    tracing::warn!("Ended a sign-in whose code or refresh token was used twice");
                    return Err(Refusal::Grant(
                        "The code or token was already used, so the sign-in has ended.",
                    ));
                }
            }
        }
    }
}
