//! Carries `notifications/cancelled`, which comes in a request of its own, to the call that it names.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};

use rmcp::model::RequestId;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::lock;
use crate::sign_in::hash;
use crate::store::Store;

/// How many cancellations are remembered that found no call.
const MAX_EARLY: usize = 256;

/// Tells one call from every other. All clients count their requests from the same number, and
/// several may share a key, so the name covers the credential and the session too.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct CallName {
    hash: String,
    /// Only within a session is a request's id never used again.
    is_unique: bool,
}

impl CallName {
    pub fn new(credential: &str, session: Option<&str>, id: &RequestId) -> Self {
        Self {
            hash: hash(&json!([credential, session, id]).to_string()),
            is_unique: session.is_some(),
        }
    }
}

/// The calls that can be cancelled. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Cancellations {
    table: Arc<Mutex<Table>>,
    /// Reaches the other replicas, one of which may have the call.
    store: Option<Store>,
}

#[derive(Default)]
struct Table {
    running: HashMap<CallName, Weak<CancellationToken>>,
    /// A cancellation travels on another connection, and can overtake its call.
    early: VecDeque<CallName>,
}

impl Cancellations {
    pub fn shared_through(store: Option<Store>) -> Self {
        let table = Arc::default();
        let calls = Self { table, store };
        if let Some(store) = calls.store.clone() {
            let calls = calls.clone();
            tokio::spawn(store.listen(move |message| {
                if let Ok(name) = serde_json::from_str(message) {
                    calls.cancel_here(name);
                }
            }));
        }
        calls
    }

    pub async fn cancel(&self, name: CallName) {
        let message = json!(name).to_string();
        self.cancel_here(name);
        if let Some(store) = &self.store
            && let Err(error) = store.broadcast(message).await
        {
            tracing::warn!("A cancellation did not reach the other replicas: {error}");
        }
    }

    /// A token that `name` cancels, for as long as someone holds it.
    pub fn register(&self, name: CallName) -> Arc<CancellationToken> {
        let mut table = lock(&self.table);
        if let Some(token) = table.running.get(&name).and_then(Weak::upgrade)
            && !token.is_cancelled()
        {
            return token;
        }
        let token = Arc::new(CancellationToken::new());
        if let Some(index) = table.early.iter().position(|early| *early == name) {
            table.early.remove(index);
            token.cancel();
        }
        // Ended calls are swept out whenever the table would otherwise grow.
        if table.running.len() == table.running.capacity() {
            table.running.retain(|_, token| token.strong_count() > 0);
        }
        table.running.insert(name, Arc::downgrade(&token));
        token
    }

    fn cancel_here(&self, name: CallName) {
        let mut table = lock(&self.table);
        if let Some(token) = table.running.get(&name).and_then(Weak::upgrade) {
            token.cancel();
        } else if name.is_unique {
            table.early.truncate(MAX_EARLY - 1);
            table.early.push_front(name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancellation_that_overtakes_its_call_counts_only_within_a_session() {
        let calls = Cancellations::default();
        for (session, counts) in [(Some("one"), true), (None, false)] {
            let name = CallName::new("key", session, &RequestId::Number(1));
            calls.cancel_here(name.clone());
            assert_eq!(calls.register(name).is_cancelled(), counts);
        }
    }
}
