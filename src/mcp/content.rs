//! The engine's tools and replies in MCP's terms.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{
    self, CallToolResult, ContentBlock, PromptArgument, ResourceContents, ToolAnnotations,
};
use serde_json::Value as Json;

use crate::catalog::Kind;
use crate::engine::{File, Files, Reply};
use crate::kit::{SLUG, Tool};
use crate::text::printable;

/// What models accept as an image. Given another type, some clients fail the whole turn.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub fn tool(tool: &Tool, files: Files) -> model::Tool {
    let changes_disk = tool.saves && files == Files::Disk;
    // To MCP, whatever does more than add is destructive, though it may delete nothing.
    let hints = if tool.kind > Kind::Read || changes_disk {
        ToolAnnotations::new()
            .read_only(false)
            .destructive(tool.overwrites)
    } else {
        ToolAnnotations::new().read_only(true)
    };
    model::Tool::new(
        tool.name.clone(),
        tool.description.clone(),
        tool.listed_schema(),
    )
    .with_annotations(hints)
}

pub fn prompt(prompt: &Tool) -> model::Prompt {
    let schema = Json::from(prompt.schema());
    let required = schema.get("required").and_then(Json::as_array);
    let inputs = schema.get("properties").and_then(Json::as_object);
    // Some clients ask a person for every argument, and `slug` is rarely wanted.
    let inputs = inputs
        .into_iter()
        .flatten()
        .filter(|(name, _)| *name != SLUG);
    let arguments = inputs.map(|(name, input)| {
        let is_required = required.is_some_and(|all| all.iter().any(|own| own == name));
        let mut argument = PromptArgument::new(name).with_required(is_required);
        argument.description = input
            .get("description")
            .and_then(Json::as_str)
            .map(Into::into);
        argument
    });
    model::Prompt::new(
        &prompt.name,
        Some(&prompt.description),
        Some(arguments.collect()),
    )
}

pub fn result(reply: Reply) -> CallToolResult {
    let mut blocks = vec![ContentBlock::text(reply.text)];
    blocks.extend(reply.files.iter().map(block));
    if reply.is_error {
        CallToolResult::error(blocks)
    } else {
        CallToolResult::success(blocks)
    }
}

pub fn is_image(file: &File) -> bool {
    IMAGE_TYPES.contains(&&*file.mime)
}

pub fn block(file: &File) -> ContentBlock {
    if is_image(file) {
        return ContentBlock::image(BASE64_STANDARD.encode(&file.bytes), &*file.mime);
    }
    let uri = format!(
        "plane-mcp:///{}",
        utf8_percent_encode(&file.name, ESCAPED_IN_NAMES)
    );
    ContentBlock::resource(match str::from_utf8(&file.bytes) {
        Ok(text) if !text.contains('\0') => ResourceContents::text(printable(text), uri),
        _ => ResourceContents::blob(BASE64_STANDARD.encode(&file.bytes), uri)
            .with_mime_type(&*file.mime),
    })
}
