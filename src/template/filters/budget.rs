//! Filters that keep a reply within a size.

use minijinja::{Error, Value};
use serde_json::Value as Json;

use super::rows::rows;
use crate::text;
use crate::value::{Rows, record, to_json};

/// `{{ text | tokens }}` estimates what a text costs a model, erring high.
pub(super) fn tokens(value: &str) -> usize {
    text::tokens(value)
}

/// `{{ text | cut(1000) }}` gives the start of a text that fits in so many tokens.
pub(super) fn cut(value: &str, tokens: usize) -> String {
    text::cut(value, tokens).to_owned()
}

/// `{{ text | pieces(1000) }}` splits a text into parts of at most so many tokens, and at least one.
pub(super) fn pieces(value: &str, tokens: usize) -> Rows {
    let split = |text| str::split_at(text, text::cut(text, tokens).len());
    let pieces = std::iter::successors(Some(split(value)), |(_, rest)| {
        (!rest.is_empty()).then(|| split(rest))
    });
    Rows::new(pieces.map(|(piece, _)| piece.into()).collect())
}

/// `{{ lines | fit(1000) }}` gives as many lines as fit in so many tokens, and at least the first.
pub(super) fn fit(value: &Value, tokens: usize) -> Result<Rows, Error> {
    let mut spent = 0;
    let fitting = rows(value)?.iter().take_while(|line| {
        let first = spent == 0;
        spent += text::tokens(&line.to_string()) + 1;
        first || spent <= tokens
    });
    Ok(Rows::new(fitting.cloned().collect()))
}

/// JSON text in which every character that a reply may not carry is escaped, so none is lost.
fn encode(json: &Json) -> String {
    let mut encoded = String::new();
    for c in json.to_string().chars() {
        if text::is_unprintable(c) {
            encoded.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            encoded.push(c);
        }
    }
    encoded
}

/// `{{ row | json }}` gives compact JSON.
pub(super) fn json(value: &Value) -> String {
    encode(&to_json(value).unwrap_or_default())
}

/// The rows of a reply: the reply itself, or the longest list directly in it.
fn rows_of(json: &mut Json) -> Option<&mut Vec<Json>> {
    match json {
        Json::Object(fields) => fields
            .values_mut()
            .filter_map(Json::as_array_mut)
            .max_by_key(|rows| rows.len()),
        other => other.as_array_mut(),
    }
}

/// `{{ reply | json_within(60000) }}` gives `{text, length, rows, kept}`: JSON of at most so many
/// characters, and the length of the whole. If the cut is between rows, the text is still valid JSON
/// and holds `kept` of the `rows`. Otherwise `kept` is 0.
pub(super) fn json_within(value: &Value, limit: usize) -> Value {
    let size = |json: &Json| encode(json).chars().count();
    let mut json = to_json(value).unwrap_or_default();
    let length = size(&json);
    let (mut count, mut kept) = (0, 0);
    if let Some(rows) = rows_of(&mut json).filter(|_| length > limit) {
        (count, kept) = (rows.len(), rows.len());
        let mut left = length;
        for row in rows.iter().rev() {
            if left > limit {
                left = left.saturating_sub(size(row) + 1);
                kept -= 1;
            }
        }
        if kept > 0 {
            rows.truncate(kept);
        }
    }
    let text: String = encode(&json).chars().take(limit).collect();
    record([
        ("text", text.into()),
        ("length", length.into()),
        ("rows", count.into()),
        ("kept", kept.into()),
    ])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::template::program::tests::run;

    #[test]
    fn json_is_cut_between_rows_where_it_can_be() {
        let reply = json!({"data": [{"a": 1}, {"a": 2}, {"a": 3}], "next": 3});
        let cut = run("{{ x | json_within(36) }}", reply.clone())
            .unwrap()
            .unwrap();
        assert_eq!(
            cut,
            json!({"text": r#"{"data":[{"a":1},{"a":2}],"next":3}"#, "length": 43, "rows": 3, "kept": 2})
        );
        let cut = run("{{ x | json_within(5) }}", reply).unwrap().unwrap();
        assert_eq!(
            (&cut["text"], &cut["kept"]),
            (&json!(r#"{"dat"#), &json!(0))
        );
    }

    #[test]
    fn json_escapes_what_a_terminal_would_obey() {
        assert_eq!(
            run("{{ x | json }}", json!("\u{9b}\u{202e}")),
            Ok(Some(json!(r#""\u009b\u202e""#)))
        );
    }
}
