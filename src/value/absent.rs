//! The absent value: what an input that was not given, or a skipped step, evaluates to.
//!
//! minijinja's own undefined value stays an error, so that a misspelt field is never taken for it.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use once_cell::sync::Lazy;

use super::record::{Record, pairs, record};
use super::rows::Rows;

/// A namespace can hold itself, so settling must stop somewhere.
const MAX_DEPTH: usize = 200;

#[derive(Debug)]
struct Absent;

impl Object for Absent {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(absent())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Empty
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// The absent value. It is false, empty, prints nothing, and so are all its fields.
pub fn absent() -> Value {
    static ABSENT: Lazy<Value> = Lazy::new(|| Value::from_object(Absent));
    ABSENT.clone()
}

/// Whether `value` is absent, which an `if` without `else` also gives.
pub fn is_absent(value: &Value) -> bool {
    // minijinja shows the difference between its two undefined values only by printing one.
    static STRICT: Lazy<Environment<'static>> = Lazy::new(|| {
        let mut strict = Environment::empty();
        strict.set_undefined_behavior(UndefinedBehavior::Strict);
        strict
    });
    if value.is_undefined() {
        return STRICT.empty_state().format(value.clone()).is_ok();
    }
    value.downcast_object_ref::<Absent>().is_some()
}

/// Makes the result of an expression plain data: lists lose their absent entries, lazy sequences are
/// run, and an undefined value at any depth is an error.
pub fn settle(value: Value) -> Result<Value, Error> {
    settle_at(value, 0)
}

fn settle_at(value: Value, depth: usize) -> Result<Value, Error> {
    if depth > MAX_DEPTH {
        let message = format!("this value is over the limit of {MAX_DEPTH} levels");
        return Err(Error::new(ErrorKind::InvalidOperation, message));
    }
    let settled = value.downcast_object_ref::<Record>().is_some()
        || value.downcast_object_ref::<Rows>().is_some();
    let entry = |item| settle_at(item, depth + 1);
    match value.kind() {
        _ if settled => Ok(value),
        _ if is_absent(&value) => Ok(absent()),
        ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
        ValueKind::Seq | ValueKind::Iterable => {
            let items = value.try_iter()?.checked().map(|item| entry(item?));
            let kept = items.filter(|item| !item.as_ref().is_ok_and(is_absent));
            Ok(Rows::new(kept.collect::<Result<_, _>>()?).into())
        }
        ValueKind::Map => {
            let fields = pairs(&value).map(|(key, item)| Ok((key, entry(item)?)));
            Ok(record(fields.collect::<Result<Vec<_>, Error>>()?))
        }
        _ => Ok(value),
    }
}
