//! Uploads to the object store, which takes a signed form and no API key.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::database::Database;
use super::files::{signature, storage_error};
use super::wire::{Answer, Received, Served};

/// Plane's default limit on a file. It signs no form for more.
pub(super) const LARGEST_FILE: u64 = 5 * 1024 * 1024;

/// The more common of the types that Plane takes. It has none for HTML or YAML.
pub(super) const TYPES: &str = "image/jpeg image/png image/gif image/svg+xml image/webp image/tiff image/bmp \
    text/plain text/markdown text/csv text/css text/javascript text/xml audio/mpeg audio/wav audio/ogg \
    video/mp4 video/mpeg video/webm video/quicktime application/pdf application/json application/xml \
    application/zip application/gzip application/x-tar application/x-7z-compressed application/octet-stream \
    application/msword application/vnd.ms-excel application/vnd.ms-powerpoint \
    application/vnd.openxmlformats-officedocument.wordprocessingml.document \
    application/vnd.openxmlformats-officedocument.spreadsheetml.sheet \
    application/vnd.openxmlformats-officedocument.presentationml.presentation";

/// The text fields of a multipart form, and its part `file`. The store ignores what follows that part.
pub(super) fn read_form(content_type: &str, body: &[u8]) -> Option<(Value, Vec<u8>)> {
    let boundary = content_type.strip_prefix("multipart/form-data; boundary=")?;
    let boundary = regex::escape(boundary);
    let parts = regex::bytes::Regex::new(&format!(r"(^|\r\n)--{boundary}")).ok()?;
    let mut fields = Map::new();
    for part in parts.split(body).skip(1) {
        let (head, content) =
            part.split_at(part.windows(4).position(|four| four == b"\r\n\r\n")? + 4);
        match String::from_utf8_lossy(head).split('"').nth(1)? {
            "file" => return Some((fields.into(), content.to_vec())),
            name => fields.insert(name.to_owned(), String::from_utf8_lossy(content).into()),
        };
    }
    None
}

pub(super) fn upload(db: &mut Database, request: &Received) -> Served {
    let sent = |name| {
        request
            .sent(name)
            .and_then(Value::as_str)
            .unwrap_or_default()
    };
    let file = request
        .file
        .as_ref()
        .ok_or_else(|| storage_error(400, "MalformedPOSTRequest"))?;
    let asset = db
        .rows_with("attachments", "asset", sent("key"))
        .next()
        .cloned();
    let asset = asset.filter(|asset| {
        sent("x-amz-signature") == signature(sent("key"))
            && asset.get("attributes").get("type") == request.sent("Content-Type")
    });
    let asset = asset.ok_or_else(|| storage_error(403, "SignatureDoesNotMatch"))?;
    if file.is_empty() {
        return Err(storage_error(400, "EntityTooSmall"));
    } else if asset.get("size").as_f64() < Some(file.len() as f64) {
        return Err(storage_error(400, "EntityTooLarge"));
    }
    db.put(
        "attachments",
        asset.id(),
        json!({"base64": BASE64_STANDARD.encode(file)}),
    );
    Ok(Answer::empty(204))
}
