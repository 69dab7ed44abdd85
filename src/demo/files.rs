//! Attachments and inline images: their rows, their signed URLs, and the storage behind those.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::call::Call;
use super::database::{Database, Row, hash, id};
use super::wire::{Answer, Received, Served};
use super::{Variant, WORKSPACE, crud, history, storage, validate};

pub(super) fn serve(call: &mut Call) -> Served {
    let has_asset_route = call.db.imitates(Variant::AssetRoute);
    if has_asset_route && call.method.resource == "v1.workspaces.assets" && call.request.is_read() {
        let asset = call.find("attachments", call.target())?;
        let reply = json!({"asset_id": asset.id(), "asset_url": signed_url(call, &asset)});
        return Ok(Answer::json(200, reply));
    }
    if call.path("project").is_empty() {
        return Err(
            match (call.method.resource.as_str(), call.method.name.as_str()) {
                // The generic asset route is broken in every release from 0.28.0 on.
                ("v1.workspaces.assets", "retrieve") if !call.db.knows(call.target()) => {
                    Answer::error(404, "Asset not found")
                }
                ("v1.workspaces.assets", "retrieve" | "create") => {
                    Answer::error(500, "Internal server error")
                }
                _ => Answer::unsupported(),
            },
        );
    }
    // Any asset of the project is found, whichever work item the path names.
    let asset = call.db.find("attachments", call.target()).cloned();
    let asset = asset.filter(|asset| asset.text("project") == call.path("project"));
    let asset =
        asset.filter(|asset| !has_asset_route || asset.text("entity_type") == "ISSUE_ATTACHMENT");
    match (call.method.name.as_str(), asset) {
        ("list", _) => {
            let is_listed =
                |row: &Row| row.has("is_uploaded") && row.text("entity_type") == "ISSUE_ATTACHMENT";
            let rows = call.owned("attachments").filter(|row| is_listed(row));
            let mut rows: Vec<_> = rows.map(|row| row.public()).collect();
            rows.reverse();
            Ok(Answer::json(200, rows))
        }
        ("create", _) => begin_upload(call),
        (_, None) => Err(Answer::no_row()),
        ("retrieve", Some(asset)) if !asset.has("is_uploaded") => {
            Err(refusal("The asset is not uploaded."))
        }
        ("retrieve", Some(asset)) => {
            Ok(Answer::html(302, "").with("location", signed_url(call, &asset)))
        }
        ("update", Some(asset)) => {
            call.update(&asset, json!({"is_uploaded": true}));
            history::created(call, &asset);
            Ok(Answer::empty(204))
        }
        (_, Some(asset)) => crud::delete(call, &asset),
    }
}

fn refusal(message: &str) -> Answer {
    Answer::json(400, json!({"error": message, "status": false}))
}

pub(super) fn signature(key: &str) -> String {
    format!("{:016x}", hash(key)).repeat(4)
}

fn signed_url(call: &Call, asset: &Row) -> String {
    let key = asset.text("asset");
    let segments = key
        .split('/')
        .map(|segment| utf8_percent_encode(segment, NON_ALPHANUMERIC));
    let path: String = segments.map(|segment| format!("/{segment}")).collect();
    format!(
        "{}/uploads{path}?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Date={}&X-Amz-Expires=3600\
         &X-Amz-SignedHeaders=host&X-Amz-Signature={}",
        call.request.origin,
        call.db.now().strftime("%Y%m%dT%H%M%SZ"),
        signature(key),
    )
}

fn begin_upload(call: &mut Call) -> Served {
    let item = call.find("workItems", call.path("workItem"))?;
    let mut fields = validate::body(call).map_err(|_| refusal("Invalid request."))?;
    crud::refuse_duplicates(call, None, &fields)?;
    let [name, kind, size] =
        ["name", "type", "size"].map(|f| fields.shift_remove(f).unwrap_or_default());
    if !storage::TYPES.split(' ').any(|known| kind == known) {
        return Err(refusal("Invalid file type."));
    }
    let size = Value::from(size.as_u64().map(|size| size.min(storage::LARGEST_FILE)));
    let asset = call.insert("attachments", fields);
    let key = format!(
        "{}/{}-{}",
        id(WORKSPACE),
        asset.id(),
        super::wire::plain(&name)
    );
    let stored = json!({"asset": key, "size": size.as_f64(), "is_uploaded": false,
        "attributes": {"name": name, "type": kind, "size": size}});
    let asset = call.db.put("attachments", asset.id(), stored);
    let form = json!({"Content-Type": kind, "key": key, "x-amz-algorithm": "AWS4-HMAC-SHA256",
        "x-amz-credential": "demo", "policy": "demo", "x-amz-signature": signature(&key),
        "x-amz-date": call.db.now().strftime("%Y%m%dT%H%M%SZ").to_string()});
    let asset_url = format!(
        "/api/assets/v2/workspaces/{WORKSPACE}/projects/{}/issues/{}/attachments/{}/",
        item.text("project"),
        item.id(),
        asset.id(),
    );
    let reply = json!({
        "upload_data": {"url": format!("{}/uploads", call.request.origin), "fields": form},
        "asset_id": asset.id(),
        "attachment": asset.public(),
        "asset_url": asset_url,
    });
    Ok(Answer::json(200, reply))
}

pub(super) fn storage_error(status: u16, code: &str) -> Answer {
    let body = format!("<Error><Code>{code}</Code></Error>");
    Answer::bytes(status, "application/xml", body)
}

/// Answers as the object store does, for the path after `/uploads`. It takes no API key.
pub(super) fn download(db: &Database, request: &Received, path: &str) -> Served {
    let key = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
    if !request.is_read() || request.param("X-Amz-Signature") != Some(&signature(&key)) {
        return Err(storage_error(403, "SignatureDoesNotMatch"));
    }
    let asset = db.rows_with("attachments", "asset", &key).next();
    let file =
        asset.and_then(|asset| Some((asset.get("attributes").get("type")?, content(asset)?)));
    match file {
        Some((Value::String(kind), bytes)) => Ok(Answer::bytes(200, kind, bytes)),
        _ => Err(storage_error(404, "NoSuchKey")),
    }
}

fn content(asset: &Row) -> Option<Vec<u8>> {
    match asset.get("base64").as_str() {
        Some(encoded) => BASE64_STANDARD.decode(encoded.replace('\n', "")).ok(),
        None => asset.get("text").as_str().map(Vec::from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_has_the_size_that_its_row_gives() {
        let db = crate::demo::data::open(None).unwrap();
        assert!(db.rows("attachments").count() > 3);
        for asset in db.rows("attachments") {
            let size = content(asset).unwrap().len();
            assert_eq!(asset.get("attributes")["size"], size);
            assert_eq!(asset.get("size"), size as f64);
        }
    }
}
