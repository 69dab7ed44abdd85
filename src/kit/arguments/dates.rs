//! Dates that count from today: `today`, `yesterday`, `tomorrow`, `-7d` and `+2w`.

use jiff::Span;
use jiff::civil::Date;
use serde_json::Value as Json;

use super::properties;
use super::repair::{decoded, is_blank};
use crate::text::fold;

/// The date that `text` names, if it is a relative one.
pub(super) fn resolve(text: &str, today: Date) -> Option<Date> {
    let days = match fold(text).as_str() {
        "today" => 0,
        "yesterday" => -1,
        "tomorrow" => 1,
        // Without a sign, `7d` could lie either way.
        signed if signed.starts_with(['+', '-']) => match signed.strip_suffix('w') {
            Some(weeks) => weeks.parse::<i32>().ok()?.checked_mul(7)?,
            None => signed.strip_suffix('d')?.parse().ok()?,
        },
        _ => return None,
    };
    today.checked_add(Span::new().try_days(days).ok()?).ok()
}

/// Writes out each relative date in `value` or in a default that it takes, wherever `schema` wants a date.
/// Gives whether there was one.
pub(super) fn write_out(value: &mut Json, schema: &Json, today: Date) -> bool {
    let (items, fields) = (schema.get("items"), schema.get("properties"));
    let holds_others = |json: &Json| json.is_array() || json.is_object();
    if let Some(mut json) = items
        .or(fields)
        .and_then(|_| decoded(value))
        .filter(holds_others)
    {
        return write_out(&mut json, schema, today)
            .then(|| *value = json)
            .is_some();
    }
    let mut found = false;
    match (value, items) {
        (Json::Array(values), Some(inner)) => {
            for value in values {
                found |= write_out(value, inner, today);
            }
        }
        (only, Some(inner)) => found = write_out(only, inner, today),
        (Json::Object(values), None) => {
            for (name, inner) in properties(schema) {
                if let Some(mut default) = inner.get("default").cloned()
                    && values.get(name).is_none_or(|given| is_blank(given, inner))
                    && write_out(&mut default, inner, today)
                {
                    values.insert(name.clone(), default);
                    found = true;
                }
            }
            for (name, value) in values {
                let inner = fields.and_then(|fields| fields.get(name));
                found |= inner.is_some_and(|inner| write_out(value, inner, today));
            }
        }
        (Json::String(text), None) if schema.get("format").is_some_and(|name| name == "date") => {
            found = resolve(text, today)
                .map(|date| *text = date.to_string())
                .is_some();
        }
        _ => {}
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_date_inputs_are_written_out_at_any_depth() {
        let date = json!({"format": "date"});
        let row = json!({"properties": {"due": date, "title": {}}});
        let schema = json!({"properties": {"days": {"items": date}, "rows": {"items": row}}});
        let mut sent = json!({
            "days": [" Today", "yesterday", "tomorrow", "-7d", "+2W", "7d", "+99999999d"],
            "rows": r#"[{"due": "+0d", "title": "today"}]"#,
        });
        assert!(write_out(&mut sent, &schema, jiff::civil::date(2027, 1, 6)));
        let expected = json!({
            "days": ["2027-01-06", "2027-01-05", "2027-01-07", "2026-12-30", "2027-01-20", "7d", "+99999999d"],
            "rows": [{"due": "2027-01-06", "title": "today"}],
        });
        assert_eq!(sent, expected);
    }
}
