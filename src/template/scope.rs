//! The names that an expression can see, and the time that the expressions of one call may take.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use minijinja::Value;
use minijinja::value::Object;

use super::TemplateError;

/// Fuel bounds one expression, and this bounds the sum of all that a call runs.
const MAX_SECONDS: u64 = 60;

/// Named values, over those of an outer scope. Cloning one is cheap.
#[derive(Debug, Clone, Default)]
pub struct Scope(Arc<Layer>);

#[derive(Debug, Default)]
struct Layer {
    /// Sorted by name.
    names: Vec<(Value, Value)>,
    outer: Option<Scope>,
    /// The time that expressions have run so far. It is shared with the outer scopes.
    nanoseconds: Arc<AtomicU64>,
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
            nanoseconds: self.0.nanoseconds.clone(),
        }))
    }

    pub(super) fn context(&self) -> Value {
        Value::from_dyn_object(self.0.clone())
    }

    /// What `work` gives, unless the call's expressions have now run for too long.
    pub(super) fn timed(
        &self,
        work: impl FnOnce() -> Result<Value, TemplateError>,
    ) -> Result<Value, TemplateError> {
        let began = Instant::now();
        let value = work()?;
        let took = began.elapsed().as_nanos() as u64;
        let total = self.0.nanoseconds.fetch_add(took, Ordering::Relaxed) + took;
        if total > MAX_SECONDS * 1_000_000_000 {
            let message =
                format!("the expressions of this call ran for more than {MAX_SECONDS} seconds");
            return Err(TemplateError::saying(message, None));
        }
        Ok(value)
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
