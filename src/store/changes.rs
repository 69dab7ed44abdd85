//! The log of changes, as a hosted server keeps it.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use secrecy::SecretString;

use super::{Store, seal, unseal};
use crate::change_store::{CHANGES_KEPT, ChangeStore};

/// One caller's log. Entries hold what people wrote in Plane, so each is sealed with the caller's key.
pub struct SealedChanges {
    pub store: Store,
    pub key: SecretString,
}

fn log_of(principal: &str) -> String {
    format!("changes:{principal}")
}

impl ChangeStore for SealedChanges {
    fn append<'a>(
        &'a self,
        principal: &'a str,
        at: Timestamp,
        entry: String,
    ) -> BoxFuture<'a, Result<u64, String>> {
        Box::pin(async move {
            let sealed = seal(&self.key, entry).map_err(in_words)?;
            let log = log_of(principal);
            self.store
                .append(&log, at, sealed, CHANGES_KEPT)
                .await
                .map_err(in_words)
        })
    }

    fn since<'a>(
        &'a self,
        principal: &'a str,
        time: Timestamp,
    ) -> BoxFuture<'a, Result<Vec<(u64, String)>, String>> {
        Box::pin(async move {
            let entries = self
                .store
                .since(&log_of(principal), time)
                .await
                .map_err(in_words)?;
            let open = |(number, sealed): (u64, String)| {
                let entry = unseal(&self.key, &sealed).ok_or("an entry is damaged")?;
                Ok((number, entry))
            };
            entries.into_iter().map(open).collect()
        })
    }
}

/// The cause names the server's files or hosts, so it goes to the log and not to the caller.
fn in_words(error: super::StoreError) -> String {
    tracing::error!("{error}");
    "the server cannot reach its store".to_owned()
}
