//! Rows as CSV that is safe to open in a spreadsheet.

use anyhow::Result;
use indexmap::IndexSet;
use serde_json::Value;

use crate::text::{listed, printable};

/// The name of the only column of rows that are not objects.
const VALUE: &str = "value";

/// A header with every field of `rows`, and a record for each. Without rows, the header is `fallback`.
pub fn render(rows: &[Value], fallback: &[String]) -> Result<Vec<u8>> {
    let mut columns = IndexSet::new();
    for row in rows {
        match row.as_object() {
            Some(fields) => columns.extend(fields.keys().map(String::as_str)),
            None => columns.extend([VALUE]),
        }
    }
    if columns.is_empty() {
        columns.extend(fallback.iter().map(String::as_str));
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    if !columns.is_empty() {
        writer.write_record(columns.iter().map(|name| inert(name)))?;
        for row in rows {
            writer.write_record(columns.iter().map(|name| cell(row, name)))?;
        }
    }
    Ok(writer.into_inner()?)
}

fn cell(row: &Value, column: &str) -> String {
    let bare = Some(row).filter(|row| !row.is_object() && column == VALUE);
    match row.get(column).or(bare) {
        Some(Value::Number(number)) => number.to_string(),
        value => inert(&value.map(plain).unwrap_or_default()),
    }
}

/// A value as the text of one cell: nothing for null, names between commas, and JSON for the rest.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(values) if values.iter().all(Value::is_string) => {
            listed(values.iter().filter_map(Value::as_str))
        }
        other => other.to_string(),
    }
}

/// `text` without control characters, and behind an apostrophe if a spreadsheet would run it as a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    let starts_formula = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if text.trim_start().starts_with(starts_formula) {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let rows = [
            json!({"=a": "=1+1", "n": -3, "list": ["@x", "b"]}),
            json!({"=a": "\t-2+3", "n": null, "late": "say \"hi\",\nbye\u{1b}"}),
        ];
        assert_eq!(
            String::from_utf8(render(&rows, &[]).unwrap()).unwrap(),
            "'=a,n,list,late\n'=1+1,-3,\"'@x, b\",\n'\t-2+3,,,\"say \"\"hi\"\",\nbye \"\n"
        );
    }
}
