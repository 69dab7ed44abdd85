//! The names that an expression can see, and what the expressions of one call may still spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use minijinja::Value;
use minijinja::value::Object;

use super::TemplateError;
use crate::value::metered;

/// Fuel bounds one expression, and these bound the sum of all that a call runs.
const MAX_SECONDS: u64 = 60;
const MAX_MIB: u64 = 1024;

/// Named values, over those of an outer scope. Cloning one is cheap.
#[derive(Debug, Clone, Default)]
pub struct Scope(Arc<Layer>);

#[derive(Debug, Default)]
struct Layer {
    /// Sorted by name.
    names: Vec<(Value, Value)>,
    outer: Option<Scope>,
    /// Shared with the outer scopes.
    spent: Arc<Spent>,
}

#[derive(Debug, Default)]
struct Spent {
    nanoseconds: AtomicU64,
    bytes: AtomicU64,
}

impl Scope {
    /// This scope with more names, which hide equal ones.
    pub fn with<'a>(&self, names: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let names = names.into_iter().map(|(name, value)| (name.into(), value));
        let mut names: Vec<(Value, Value)> = names.collect();
        names.sort_by(|a, b| a.0.as_bytes().cmp(&b.0.as_bytes()));
        Self(Arc::new(Layer {
            names,
            outer: Some(self.clone()),
            spent: self.0.spent.clone(),
        }))
    }

    pub(super) fn context(&self) -> Value {
        Value::from_dyn_object(self.0.clone())
    }

    /// What `work` gives, unless the call has now spent too much.
    pub(super) fn spending(
        &self,
        work: impl FnOnce() -> Result<Value, TemplateError>,
    ) -> Result<Value, TemplateError> {
        let add = |total: &AtomicU64, more: u64| total.fetch_add(more, Ordering::Relaxed) + more;
        let (spent, began) = (&self.0.spent, Instant::now());
        let (value, made) = metered(work);
        let value = value?;
        let made = made + value.as_bytes().map_or(0, <[u8]>::len);
        let limit = if add(&spent.bytes, made as u64) > MAX_MIB << 20 {
            format!("made more than {MAX_MIB} MiB of values")
        } else if add(&spent.nanoseconds, began.elapsed().as_nanos() as u64)
            > MAX_SECONDS * 1_000_000_000
        {
            format!("ran for more than {MAX_SECONDS} seconds")
        } else {
            return Ok(value);
        };
        Err(TemplateError::saying(
            format!("the expressions of this call {limit}"),
            None,
        ))
    }
}

impl Object for Layer {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let order = |(name, _): &(Value, Value)| name.as_bytes().cmp(&Some(key.as_bytes()));
        match self.names.binary_search_by(order) {
            Ok(at) => self.names.get(at).map(|(_, value)| value.clone()),
            Err(_) => self.outer.as_ref()?.0.get_value_by_str(key),
        }
    }
}
