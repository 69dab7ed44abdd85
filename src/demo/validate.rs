//! Reads a body as Plane does, by the catalog's schema: unknown fields are dropped, text is
//! trimmed, and each bad field gets Plane's message.

use jiff::{Timestamp, civil::Date, civil::DateTime, tz::TimeZone};
use serde_json::{Value, json};

use super::call::Call;
use super::database::{Fields, stamp};
use super::wire::{Answer, Served, plain};
use crate::catalog::{Method, Schema, Type};

/// The schema of a method's body.
pub(super) fn schema_of(method: &Method) -> Served<&'static Schema> {
    let (_, schema) = method.record().ok_or_else(Answer::unsupported)?;
    Ok(schema)
}

/// The request's body, unchecked but for being an object.
pub(super) fn sent(call: &Call) -> Served<Fields> {
    match &call.request.seen.body {
        None => Ok(Fields::new()),
        Some(_) if !call.request.sent_json => {
            Err(Answer::detail(415, "Unsupported media type in request."))
        }
        Some(Value::Object(fields)) => Ok(fields.clone()),
        Some(Value::String(_)) => Err(Answer::detail(400, "JSON parse error")),
        Some(other) => Err(Answer::invalid(&format!(
            "Invalid data. Expected a dictionary, but got {}.",
            python_type(other)
        ))),
    }
}

/// The known fields of the request's body, cleaned.
pub(super) fn body(call: &Call) -> Served<Fields> {
    fields(call, schema_of(call.method)?, &sent(call)?)
}

pub(super) fn fields(call: &Call, schema: &Schema, sent: &Fields) -> Served<Fields> {
    clean_object(call, schema, sent).map_err(|errors| Answer::json(400, errors))
}

/// A cleaned value, or the errors to show in its place.
type Cleaned<T = Value> = Result<T, Value>;

fn clean_object(call: &Call, schema: &Schema, sent: &Fields) -> Cleaned<Fields> {
    let (mut cleaned, mut errors) = (Fields::new(), Fields::new());
    for (name, field, required) in schema.fields() {
        let outcome = match sent.get(name) {
            Some(value) => clean(call, name, field, value),
            // The catalog asks for it, since Plane would store an empty comment.
            None if name == "comment_html" => continue,
            None if required => Err(json!(["This field is required."])),
            None => continue,
        };
        match outcome {
            Ok(value) => cleaned.insert(name.to_owned(), value),
            Err(error) => errors.insert(name.to_owned(), error),
        };
    }
    errors.is_empty().then_some(cleaned).ok_or(errors.into())
}

fn clean(call: &Call, name: &str, schema: &Schema, value: &Value) -> Cleaned {
    let is_null = value.is_null() || (schema.format.as_deref() == Some("uuid") && value == "");
    let text = plain(value);
    let cleaned = match (schema.r#type, value) {
        (None, _) => Ok(value.clone()),
        _ if is_null && schema.nullable => Ok(Value::Null),
        _ if is_null => Err("This field may not be null.".to_owned()),
        _ if !schema.r#enum.is_empty() => {
            let choice = schema.r#enum.iter().find(|choice| plain(choice) == text);
            choice
                .cloned()
                .ok_or(format!("\"{text}\" is not a valid choice."))
        }
        (Some(Type::Object), Value::Object(sent)) => {
            return clean_object(call, schema, sent).map(Value::from);
        }
        (Some(Type::Array), Value::Array(entries)) => {
            return clean_list(call, name, schema, entries);
        }
        (Some(Type::Object), _) => Err("Invalid data. Expected a dictionary.".to_owned()),
        (Some(Type::Array), _) => Err(format!(
            "Expected a list of items but got type \"{}\".",
            python_type(value)
        )),
        (Some(Type::Integer), _) => parsed::<i64>(&text, "A valid integer is required."),
        (Some(Type::Number), _) => parsed::<f64>(&text, "A valid number is required."),
        (Some(Type::Boolean), _) => {
            parsed::<bool>(&text.to_lowercase(), "Must be a valid boolean.")
        }
        (_, Value::String(_) | Value::Number(_)) => clean_text(call, name, schema, &text),
        _ => Err("Not a valid string.".to_owned()),
    };
    cleaned.map_err(|message| json!([message]))
}

fn parsed<T: std::str::FromStr + Into<Value>>(text: &str, message: &str) -> Result<Value, String> {
    let value = text.trim().parse::<T>();
    value.map(Into::into).map_err(|_| message.to_owned())
}

fn clean_list(call: &Call, name: &str, schema: &Schema, entries: &[Value]) -> Cleaned {
    let Some(items) = &schema.items else {
        return Ok(entries.into());
    };
    let (mut cleaned, mut errors) = (Vec::new(), Fields::new());
    for (index, entry) in entries.iter().enumerate() {
        match clean(call, name, items, entry) {
            Ok(value) => cleaned.push(value),
            Err(error) => errors.extend([(index.to_string(), error)]),
        }
    }
    errors
        .is_empty()
        .then_some(cleaned.into())
        .ok_or(errors.into())
}

fn clean_text(call: &Call, name: &str, schema: &Schema, sent: &str) -> Result<Value, String> {
    let wrong =
        |kind, form| format!("{kind} has wrong format. Use one of these formats instead: {form}.");
    let text = sent.trim();
    match schema.format.as_deref().unwrap_or_default() {
        "uuid" => {
            let id =
                uuid::Uuid::try_parse(sent).map_err(|_| format!("“{sent}” is not a valid UUID."));
            let id = id?.to_string();
            let target = call.db.data.target(call.table, name);
            if target.is_some_and(|table| call.db.find(table, &id).is_none()) {
                return Err(format!("Invalid pk \"{sent}\" - object does not exist."));
            }
            Ok(id.into())
        }
        "date" => {
            let date = Date::strptime("%Y-%m-%d", sent).map_err(|_| wrong("Date", "YYYY-MM-DD"));
            Ok(date?.to_string().into())
        }
        "date-time" => {
            let form = "YYYY-MM-DDThh:mm[:ss[.uuuuuu]][+HH:MM|-HH:MM|Z]";
            let time = moment(sent).ok_or_else(|| wrong("Datetime", form));
            Ok(stamp(time?).into())
        }
        _ if text.is_empty() && !schema.nullable && NEVER_BLANK.contains(&name) => {
            Err("This field may not be blank.".to_owned())
        }
        _ if text.contains('\0') => Err("Null characters are not allowed.".to_owned()),
        _ => match schema.max_length.filter(|max| text.chars().count() > *max) {
            Some(max) => Err(format!(
                "Ensure this field has no more than {max} characters."
            )),
            None => Ok(text.into()),
        },
    }
}

const NEVER_BLANK: [&str; 4] = ["name", "identifier", "url", "email"];

/// A time, in UTC unless it has an offset. A date alone is its midnight.
pub(super) fn moment(text: &str) -> Option<Timestamp> {
    let in_utc = || {
        TimeZone::UTC
            .to_timestamp(text.parse::<DateTime>().ok()?)
            .ok()
    };
    text.parse().ok().or_else(in_utc)
}

fn python_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Number(_) => "int",
        Value::String(_) => "str",
        Value::Array(_) => "list",
        Value::Object(_) => "dict",
    }
}
