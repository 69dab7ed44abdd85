//! A list of settled values, with facts about it such as whether more rows exist.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use once_cell::sync::OnceCell;

use super::absent::is_absent;

/// A list. Templates read its facts as attributes: `rows.more`.
#[derive(Debug, Clone, Default)]
pub struct Rows {
    items: Arc<[Value]>,
    facts: Vec<(Cow<'static, str>, Value)>,
    derived: Arc<OnceCell<Arc<dyn Any + Send + Sync>>>,
}

impl Rows {
    /// A list of `items`, which must be settled.
    pub fn new(items: Vec<Value>) -> Self {
        Self {
            items: items.into(),
            ..Self::default()
        }
    }

    /// The list behind `value`, if it is a settled one.
    pub fn of(value: &Value) -> Option<&Self> {
        value.downcast_object_ref()
    }

    /// The same items, with one more fact.
    pub fn with(mut self, fact: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.facts.insert(0, (fact.into(), value.into()));
        self
    }

    /// Other items, with the same facts.
    pub fn replaced(&self, items: Vec<Value>) -> Self {
        Self {
            facts: self.facts.clone(),
            ..Self::new(items)
        }
    }

    /// A place for something computed from the items, which lives as long as they are cached.
    pub fn derived(&self) -> &OnceCell<Arc<dyn Any + Send + Sync>> {
        &self.derived
    }
}

impl From<Rows> for Value {
    fn from(rows: Rows) -> Self {
        Self::from_object(rows)
    }
}

impl Object for Rows {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str() {
            Some(name) => self
                .facts
                .iter()
                .find(|fact| fact.0 == name)
                .map(|fact| &fact.1),
            None => self.items.get(key.as_usize()?),
        }
        .cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.items.len())
    }
}

/// The items of a settled list. Anything else has none.
pub fn list(value: &Value) -> &[Value] {
    Rows::of(value).map_or(&[], |rows| &rows.items)
}

/// The items of a settled list, or any other value as the only one. What is absent has none.
pub fn entries(value: &Value) -> &[Value] {
    if value.kind() == ValueKind::Seq {
        list(value)
    } else {
        std::slice::from_ref(value)
    }
}

/// Whether `value` is a list, settled or not.
pub fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) && !is_absent(value)
}
