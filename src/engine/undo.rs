//! The `changes` and `undo` steps: the log of changes as values for a kit.

use serde_json::{Map, Value as Json, json};

use crate::failure::Outcome;
use crate::plane::{Access, CallLabel, Change, Context, LoggedCall};
use crate::text::cut;
use crate::value::from_json;

/// How much of a call's arguments the log keeps, in tokens.
const ARGUMENT_TOKENS: usize = 60;

/// How the log will know a call.
pub(super) fn label(tool: &str, arguments: &Map<String, Json>) -> CallLabel {
    let whole = serde_json::to_string(arguments).unwrap_or_default();
    let start = cut(&whole, ARGUMENT_TOKENS);
    CallLabel {
        tool: tool.to_owned(),
        arguments: format!(
            "{start}{}",
            if start.len() < whole.len() { "…" } else { "" }
        ),
    }
}

fn described(LoggedCall { id, entries }: &LoggedCall) -> Json {
    let first = entries.first();
    json!({
        "id": id,
        "at": first.map(|entry| &entry.at),
        "tool": first.map(|entry| &entry.tool),
        "arguments": first.map(|entry| &entry.arguments).filter(|text| !text.is_empty()),
        "writes": entries,
    })
}

pub(super) async fn changes(access: &Access<'_>, context: &Context) -> Outcome {
    Ok(from_json(
        &access
            .logged_calls(context)
            .await?
            .iter()
            .map(described)
            .collect(),
    ))
}

pub(super) async fn undo(
    access: &Access<'_>,
    id: &str,
    context: &Context,
    changes: &mut Vec<Change>,
) -> Outcome {
    let (call, outcomes) = access.undo(id, context, changes).await?;
    Ok(from_json(
        &json!({"call": described(&call), "outcomes": outcomes}),
    ))
}
