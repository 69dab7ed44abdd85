//! A map with text keys, which rows of the same shape share. Absent fields can be read but not listed.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use minijinja::Value;
use minijinja::value::{Enumerator, Object, ValueKind};

use super::absent::is_absent;

/// Up to this many keys, comparing each is faster than hashing one.
const SCANNED_KEYS: usize = 24;

pub(super) type Keys = Arc<IndexSet<Box<str>, RandomState>>;

#[derive(Debug)]
pub(super) struct Record {
    pub(super) keys: Keys,
    values: Box<[Value]>,
}

thread_local! {
    static MISSING: RefCell<Option<(Value, Keys)>> = const { RefCell::new(None) };
}

impl Record {
    pub(super) fn new(fields: impl IntoIterator<Item = (impl Into<Box<str>>, Value)>) -> Self {
        let fields = fields.into_iter();
        let (count, _) = fields.size_hint();
        let mut keys = IndexSet::with_capacity_and_hasher(count, RandomState::default());
        let mut values = Vec::with_capacity(count);
        for (key, value) in fields {
            let (position, _) = keys.insert_full(key.into());
            match values.get_mut(position) {
                Some(earlier) => *earlier = value,
                None => values.push(value),
            }
        }
        Self::shaped(Arc::new(keys), values)
    }

    pub(super) fn shaped(keys: Keys, values: Vec<Value>) -> Self {
        Self {
            keys,
            values: values.into(),
        }
    }

    fn get(&self, key: &str) -> Option<&Value> {
        let position = if self.keys.len() <= SCANNED_KEYS {
            self.keys.iter().position(|own| **own == *key)
        } else {
            self.keys.get_index_of(key)
        };
        self.values.get(position?)
    }

    fn present(&self) -> impl Iterator<Item = (&str, &Value)> {
        let fields = self.keys.iter().map(|key| &**key).zip(&self.values);
        fields.filter(|(_, value)| !is_absent(value))
    }
}

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str() {
            Some(key) => self.get_value_by_str(key),
            None => self.get_value_by_str(&key.to_string()),
        }
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let value = self.get(key).cloned();
        if value.is_none() {
            MISSING.set(Some((key.into(), self.keys.clone())));
        }
        value
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.present().map(|(key, _)| key.into()).collect())
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.present().count())
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.present().next().is_some()
    }
}

/// A map of settled values. Of two equal keys, the later value counts.
pub fn record(fields: impl IntoIterator<Item = (impl Into<Box<str>>, Value)>) -> Value {
    Value::from_object(Record::new(fields))
}

/// The keys of many maps, which then share them.
pub struct SharedKeys(Keys);

impl SharedKeys {
    /// No two `keys` may be the same.
    pub fn new(keys: &[String]) -> Self {
        Self(Arc::new(
            keys.iter().map(|key| key.as_str().into()).collect(),
        ))
    }

    /// A map with one settled value for each key.
    pub fn record(&self, values: Vec<Value>) -> Value {
        Value::from_object(Record::shaped(self.0.clone(), values))
    }
}

/// One field of a map made by [`record`] or read from JSON.
pub fn field<'a>(map: &'a Value, key: &str) -> Option<&'a Value> {
    map.downcast_object_ref::<Record>()?.get(key)
}

/// Whether two such maps have equal values in the fields that both have.
pub fn agree(one: &Value, other: &Value) -> bool {
    let mut fields = one
        .downcast_object_ref::<Record>()
        .into_iter()
        .flat_map(Record::present);
    fields.all(|(key, own)| field(other, key).is_none_or(|theirs| theirs == own))
}

/// Every field of a map, the absent ones too. Anything else has none.
pub fn pairs(map: &Value) -> impl Iterator<Item = (String, Value)> + use<> {
    let fields: Vec<_> = match (map.downcast_object_ref::<Record>(), map.as_object()) {
        (Some(record), _) => {
            let keys = record.keys.iter().map(ToString::to_string);
            keys.zip(record.values.iter().cloned()).collect()
        }
        (None, Some(object)) if map.kind() == ValueKind::Map => {
            let fields = object.try_iter_pairs().into_iter().flatten();
            fields
                .map(|(key, value)| (key.to_string(), value))
                .collect()
        }
        _ => Vec::new(),
    };
    fields.into_iter()
}

/// Takes the field that a template on this thread last asked for in vain, with the fields there were.
///
/// An undefined value does not remember where it came from, and the error for it should.
pub fn last_missing_field() -> Option<(Value, Keys)> {
    MISSING.take()
}
