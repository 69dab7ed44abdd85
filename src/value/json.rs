//! JSON to values and back.

use std::borrow::Cow;
use std::fmt;

use minijinja::Value;
use minijinja::value::ValueKind;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::absent::is_absent;
use super::record::{Keys, Record, pairs};
use super::rows::{Rows, list};

/// How many different sets of keys one document may share between its maps.
const SHARED_SHAPES: usize = 32;

/// Reads a document. Rows share their keys, so a long list takes about the memory of its text.
pub fn parse_json(bytes: &[u8]) -> Result<Value, serde_json::Error> {
    let mut document = serde_json::Deserializer::from_slice(bytes);
    let value = Reader(&mut Vec::new()).deserialize(&mut document)?;
    document.end().map(|()| value)
}

/// The value of a JSON tree.
pub fn from_json(json: &Json) -> Value {
    // The reader accepts every kind of JSON, so this cannot fail.
    Reader(&mut Vec::new())
        .deserialize(json)
        .unwrap_or_default()
}

/// A settled value as JSON, without what is absent. `None` if the whole of it is.
pub fn to_json(value: &Value) -> Option<Json> {
    Some(match value.kind() {
        _ if is_absent(value) => return None,
        ValueKind::Seq => list(value).iter().filter_map(to_json).collect(),
        ValueKind::Map => {
            let fields = pairs(value).filter_map(|(key, item)| Some((key, to_json(&item)?)));
            Json::Object(fields.collect())
        }
        _ => serde_json::to_value(value).ok()?,
    })
}

/// The fields of a settled map as JSON. Anything else has none.
pub fn to_object(value: &Value) -> serde_json::Map<String, Json> {
    match to_json(value) {
        Some(Json::Object(fields)) => fields,
        _ => serde_json::Map::new(),
    }
}

struct Reader<'a>(&'a mut Vec<Keys>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        })*
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(().into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(Reader(self.0))? {
            items.push(item);
        }
        Ok(Rows::new(items).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        while let Some(Key(key)) = map.next_key()? {
            keys.push(key);
            values.push(map.next_value_seed(Reader(self.0))?);
        }
        let same = |shape: &&Keys| {
            shape
                .iter()
                .map(|key| &**key)
                .eq(keys.iter().map(|key| &**key))
        };
        if let Some(shape) = self.0.iter().find(same) {
            return Ok(Value::from_object(Record::shaped(shape.clone(), values)));
        }
        let record = Record::new(keys.into_iter().zip(values));
        if self.0.len() < SHARED_SHAPES {
            self.0.push(record.keys.clone());
        }
        Ok(Value::from_object(record))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::value::{absent, record};

    #[test]
    fn a_document_comes_back_as_it_was() {
        let text = r#"[{"b":1,"a\n":null},{"b":-2.5,"a\n":[true,"x"]},{"a":18446744073709551615}]"#;
        let value = parse_json(text.as_bytes()).unwrap();
        assert_eq!(to_json(&value).unwrap().to_string(), text);
    }

    #[test]
    fn absent_is_left_out_and_null_is_kept() {
        let inner = record([("gone", absent()), ("cleared", ().into())]);
        let value = record([("data", inner)]);
        assert_eq!(to_json(&value), Some(json!({"data": {"cleared": null}})));
    }
}
