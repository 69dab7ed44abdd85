//! How Plane's API authenticates, pages and reports errors, in both versions.

use std::time::Duration;

use reqwest::header::{HeaderMap, RETRY_AFTER};

use crate::catalog::Request;
use crate::failure::{Failure, Fault, Remedy};
use crate::text::{cut, one_line};
use crate::value::{Value, field, is_list, list, pairs};

pub(super) const KEY_HEADER: &str = "x-api-key";
pub(super) const REMAINING_HEADER: &str = "x-ratelimit-remaining";

/// The most of an error's own words that is passed on.
const DETAIL_TOKENS: usize = 300;

/// Plane counts requests by the day at most.
const LONGEST_WAIT: u64 = 24 * 3600;

/// The wait after a 429 that names none, as a gateway's may not.
const DEFAULT_WAIT: u64 = 5;

/// Beyond this many pages, a count is not believed and pages are followed one by one.
const MAX_COMPUTED_PAGES: usize = 1000;

fn number(headers: &HeaderMap, name: &str) -> Option<u64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

pub(super) fn remaining(headers: &HeaderMap) -> Option<u64> {
    number(headers, REMAINING_HEADER)
}

pub(super) fn retry_after(headers: &HeaderMap) -> Duration {
    Duration::from_secs(
        number(headers, RETRY_AFTER.as_str())
            .unwrap_or(DEFAULT_WAIT)
            .min(LONGEST_WAIT),
    )
}

/// Sets one query parameter.
pub fn set_query(request: &mut Request, key: &str, value: impl ToString) {
    request.query.retain(|(own, _)| own != key);
    request.query.push((key.to_owned(), value.to_string()));
}

/// What can be asked of a v1 list.
pub struct Paging;

impl Paging {
    /// The parameter for the page size.
    pub const SIZE: &str = "per_page";
    /// The parameter for the order, with `-` for descending.
    pub const ORDER: &str = "order_by";
    /// The parameter for the fields of each row, separated by commas.
    pub const FIELDS: &str = "fields";
    /// The parameter for the fields to give as rows and not as ids, separated by commas.
    pub const EXPAND: &str = "expand";
    /// The field of a page that holds its rows.
    pub const ROWS: &str = "results";
    /// The page size that every Plane serves.
    pub const SAFE_SIZE: usize = 100;
    /// The field that identifies a row.
    pub const ID: &str = "id";
    /// The field that says when a row was made.
    pub const CREATED: &str = "created_at";
    /// The fields of a page that count rows.
    pub const COUNTS: [&str; 4] = ["count", "total_count", "total_results", "total_pages"];

    /// If `request` asks for only some fields, makes `name` one of them.
    pub fn ask_for(request: &mut Request, name: &str) {
        let fields = request
            .query
            .iter_mut()
            .find(|(key, _)| key == Self::FIELDS);
        if let Some((_, fields)) =
            fields.filter(|(_, fields)| !fields.split(',').any(|own| own == name || own == "all"))
        {
            *fields += &format!(",{name}");
        }
    }
}

/// One page of a list.
#[derive(Debug)]
pub struct Page {
    /// The rows, as a list.
    pub rows: Value,
    /// How many rows the whole list has, if Plane said.
    pub total: Option<usize>,
    /// The pages that follow, as far as they are known: all of them in v1, the next in v2.
    pub following: Vec<Request>,
}

impl Page {
    /// Reads the reply to `request`.
    pub fn read(request: &Request, reply: &Value) -> Result<Self, Failure> {
        let get = |name| field(reply, name).filter(|value| !value.is_none());
        let holds = |name| get(name).is_some_and(Value::is_true);
        let with = |changes: &[(&str, String)]| {
            let mut next = request.clone();
            changes
                .iter()
                .for_each(|(key, value)| set_query(&mut next, key, value));
            next
        };
        let rows = [Some(reply), get("results"), get("data")]
            .into_iter()
            .flatten()
            .find(|rows| is_list(rows));
        let rows = rows.ok_or_else(|| {
            Fault::NotPlane
                .saying("The answer is not a list as Plane's API gives them.")
                .mended_by(Remedy::CheckBaseUrl)
        })?;
        let total = get("total_count").and_then(Value::as_usize);
        let style = get("pagination").and_then(|paging| field(paging, "style")?.as_str());
        let following = match (style, get("next_cursor").map(Value::to_string)) {
            (Some("cursor"), Some(cursor)) if holds("has_more") => {
                vec![with(&[("cursor", cursor)])]
            }
            (Some("offset"), _) => get("next")
                .map(|next| with(&[("offset", next.to_string())]))
                .into_iter()
                .collect(),
            (None, Some(cursor)) if holds("next_page_results") => match offset_cursor(&cursor) {
                // The size in a cursor is ignored, so it is repeated beside it.
                Some((size, next)) => {
                    let pages = total
                        .map(|total| total.div_ceil(size))
                        .filter(|pages| *pages <= MAX_COMPUTED_PAGES);
                    let page = |number| {
                        with(&[
                            (Paging::SIZE, size.to_string()),
                            ("cursor", format!("{size}:{number}:0")),
                        ])
                    };
                    (next..pages.unwrap_or(0).max(next.saturating_add(1)))
                        .map(page)
                        .collect()
                }
                None => vec![with(&[("cursor", cursor)])],
            },
            _ => Vec::new(),
        };
        Ok(Self {
            rows: rows.clone(),
            total,
            following,
        })
    }
}

/// The page size and page number in a v1 cursor.
fn offset_cursor(cursor: &str) -> Option<(usize, usize)> {
    let (size, page) = cursor.strip_suffix(":0")?.split_once(':')?;
    Some((
        size.parse().ok().filter(|size| *size > 0)?,
        page.parse().ok()?,
    ))
}

/// Every message in an error body, each after the field that it is about.
fn messages(body: &Value, about: &str, all: &mut Vec<String>) {
    if let Some(text) = body.as_str() {
        let text = text.trim().trim_end_matches('.');
        return all.push(if about.is_empty() {
            text.to_owned()
        } else {
            format!("{about}: {text}")
        });
    }
    list(body)
        .iter()
        .for_each(|entry| messages(entry, about, all));
    let about = field(body, "field")
        .and_then(Value::as_str)
        .unwrap_or(about);
    for (key, inner) in pairs(body) {
        match key.as_str() {
            "type" | "code" | "field" | "id" | "result" | "error_code" => {}
            "detail" | "error" | "errors" | "message" | "error_message" | "non_field_errors" => {
                messages(&inner, about, all)
            }
            _ if about.is_empty() => messages(&inner, &key, all),
            _ => messages(&inner, &format!("{about}.{key}"), all),
        }
    }
}

fn detail(body: &Value) -> String {
    let mut all = Vec::new();
    messages(body, "", &mut all);
    one_line(cut(&all.join("; "), DETAIL_TOKENS)).into_owned()
}

/// The failure for an error status. `body` is `None` if it was not JSON.
pub(super) fn failure(status: u16, body: Option<&Value>, base_url: &str) -> Failure {
    let detail = body.map(detail).unwrap_or_default();
    let code = body
        .and_then(|body| field(body, "code")?.as_str())
        .map(|code| format!(" {}", one_line(cut(code, 30))));
    let said = format!(
        "{status}{}{}{detail}",
        code.unwrap_or_default(),
        if detail.is_empty() { "" } else { ": " }
    );
    let failure = match status {
        500.. => Fault::Unavailable.saying(format!("Plane failed ({said}).")),
        413 => Fault::Invalid.saying("The request is larger than Plane accepts (413)."),
        402 => Fault::Invalid.saying(format!(
            "The workspace's plan lacks this feature, or it is switched off ({said})."
        )),
        _ if body.is_none() => not_plane(&format!("{status} without JSON"), base_url),
        // Plane 1.x answers 403, not 401, to a wrong key.
        401 | 403 if status == 401 || detail.contains("API token is not valid") => {
            Fault::Unauthorized
                .saying(format!("Plane rejected the API key ({status})."))
                .mended_by(Remedy::ReplaceKey(base_url.into()))
        }
        403 => Fault::Forbidden.saying(format!("Plane refused ({said}).")),
        404 if detail == "Page not found" => Fault::NotPlane
            .saying(format!("{base_url} has no such route (404)."))
            .mended_by(Remedy::CheckRoute),
        404 if detail.contains("does not exist") => Fault::NotFound.saying(
            "Plane has no such thing (404). It may also be archived, or in another project.",
        ),
        404 => Fault::NotFound.saying(format!("Plane has no such thing ({said}).")),
        _ => Fault::Invalid.saying(format!("Plane rejected the request ({said}).")),
    };
    Failure {
        status: Some(status),
        details: body.cloned(),
        ..failure
    }
}

pub(super) fn not_plane(answer: &str, base_url: &str) -> Failure {
    Fault::NotPlane
        .saying(format!(
            "{base_url} answered {answer}, not as Plane's API does."
        ))
        .mended_by(Remedy::CheckGateway)
}

/// A bulk write answers 200 even when rows fail.
pub fn bulk_failures(reply: &Value) -> Option<Failure> {
    let results = list(field(reply, "results")?);
    let text = |row, name| field(row, name).map(Value::to_string).unwrap_or_default();
    let (failed, stored): (Vec<_>, Vec<_>) = results
        .iter()
        .partition(|row| text(row, "result") == "failed");
    let why: Vec<_> = failed
        .iter()
        .map(|row| format!("Row {}: {}.", text(row, "index"), detail(row)))
        .collect();
    let stored: Vec<_> = stored
        .iter()
        .map(|row| {
            format!(
                "row {} {} {}",
                text(row, "index"),
                text(row, "result"),
                text(row, "id")
            )
        })
        .collect();
    let rest = if stored.is_empty() {
        String::new()
    } else {
        format!(" The others succeeded: {}.", stored.join(", "))
    };
    let message = format!(
        "{} of {} rows failed, counting from 0. {}{rest}",
        failed.len(),
        results.len(),
        why.join(" ")
    );
    (!failed.is_empty()).then(|| {
        Fault::Unstored
            .saying(one_line(&message))
            .leaving(reply.clone())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::value::from_json;

    #[test]
    fn every_error_shape_becomes_a_sentence() {
        for (body, expected) in [
            (
                json!({"labels": {"0": ["Invalid pk."]}, "name": ["Too long."]}),
                "400: labels.0: Invalid pk; name: Too long",
            ),
            (json!({"error": "Taken", "id": "1"}), "400: Taken"),
            (
                json!({"type": "t", "code": "invalid_request", "detail": "Bad.", "errors": [{"field": "name", "code": "c", "message": "Blank."}]}),
                "400 invalid_request: Bad; name: Blank",
            ),
        ] {
            let message = failure(400, Some(&from_json(&body)), "").message;
            assert_eq!(message, format!("Plane rejected the request ({expected})."));
        }
    }
}
