//! The names that an expression can see.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::Object;

/// Named values, over those of an outer scope. Cloning one is cheap.
#[derive(Debug, Clone, Default)]
pub struct Scope(Arc<Layer>);

#[derive(Debug, Default)]
struct Layer {
    names: Vec<(Value, Value)>,
    outer: Option<Scope>,
}

impl Scope {
    /// This scope with more names, which hide equal ones.
    pub fn with<'a>(&self, names: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let names = names.into_iter().map(|(name, value)| (name.into(), value));
        Self(Arc::new(Layer {
            names: names.collect(),
            outer: Some(self.clone()),
        }))
    }

    pub(super) fn context(&self) -> Value {
        Value::from_dyn_object(self.0.clone())
    }
}

impl Object for Layer {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        match self
            .names
            .iter()
            .find(|(name, _)| name.as_str() == Some(key))
        {
            Some((_, value)) => Some(value.clone()),
            None => self.outer.as_ref()?.0.get_value_by_str(key),
        }
    }
}
