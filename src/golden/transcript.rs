//! The text of an `.out` file.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::Value;

use super::case::{Call, Requests};
use crate::demo::Logged;
use crate::engine::Reply;
use crate::text::one_line;

/// What stands for a case's temporary folder.
pub const TEMP: &str = "<tmp>";
/// A heading only has to tell the calls apart: the case has the arguments in full.
const HEADING_CHARS: usize = 160;

#[derive(Default)]
pub struct Transcript {
    text: String,
    /// Text that differs between runs, and what stands for it.
    placeholders: Vec<(String, &'static str)>,
}

/// A request on one line.
pub fn request_line(verb: &str, path: &str, body: Option<&Value>) -> String {
    let body = body.map(|body| format!(" {body}")).unwrap_or_default();
    one_line(&format!("{verb} {path}{body}")).into_owned()
}

/// An output without the lines of its GET requests.
pub fn without_reads(output: &str) -> String {
    let lines = output.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("> GET /")).collect()
}

impl Transcript {
    pub fn replace(&mut self, varying: impl Into<String>, placeholder: &'static str) {
        self.placeholders.push((varying.into(), placeholder));
    }

    /// Shows paths under `folder` as relative to it.
    pub fn hide_folder(&mut self, folder: &Path) {
        if folder.parent().is_some() {
            self.replace(format!("{}{MAIN_SEPARATOR}", folder.display()), "");
        }
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.text
            .extend([text.as_ref().trim_end_matches('\n'), "\n"]);
    }

    pub fn heading(&mut self, title: &str) {
        if !self.text.is_empty() {
            self.line("");
        }
        let mut shown: String = one_line(title).chars().take(HEADING_CHARS).collect();
        if title.chars().count() > HEADING_CHARS {
            shown.push('…');
        }
        self.line(format!("=== {shown}"));
    }

    pub fn call(&mut self, call: &Call) {
        let who = if call.outside { "outside: " } else { "" };
        self.heading(&format!(
            "{who}{} {}",
            call.tool,
            Value::Object(call.args.clone())
        ));
    }

    /// Reads overlap, so those between two writes are sorted.
    pub fn requests(&mut self, log: &[Logged], shown: Requests) {
        let is_read = |request: &Logged| request.method == "GET";
        for run in log.chunk_by(|a, b| is_read(a) && is_read(b)) {
            let run = run
                .iter()
                .filter(|request| shown == Requests::All || !is_read(request));
            let mut lines: Vec<_> = run.map(logged_line).collect();
            lines.sort();
            lines.iter().for_each(|line| self.line(format!("> {line}")));
        }
    }

    pub fn reply(&mut self, reply: &Reply) {
        self.line(if reply.is_error {
            "--- error"
        } else {
            "--- reply"
        });
        self.line(&reply.text);
        if let Some(mut result) = reply.result.clone() {
            // It only serves `--csv`, and would repeat the names of the rows' fields.
            if let Some(fields) = result.as_object_mut() {
                fields.shift_remove("csv_columns");
            }
            self.line(format!("--- result\n{result}"));
        }
        for file in &reply.files {
            self.line(format!(
                "--- inline {} ({}, {} bytes)",
                file.name,
                file.mime,
                file.bytes.len()
            ));
        }
    }

    pub fn finish(mut self) -> String {
        // The longest first, since one folder may be inside another.
        self.placeholders
            .sort_by_key(|(varying, _)| std::cmp::Reverse(varying.len()));
        let placeholders = self.placeholders.iter();
        let text = placeholders.fold(self.text, |text, (varying, placeholder)| {
            text.replace(varying, placeholder)
        });
        with_slashes(&text, MAIN_SEPARATOR)
    }
}

/// Writes the paths under the temporary folder with `/`, so that one `.out` file suits Windows too.
fn with_slashes(text: &str, separator: char) -> String {
    let mut parts = text.split(TEMP);
    let mut shown = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (path, rest) = part.split_at(part.find(['\n', '"']).unwrap_or(part.len()));
        shown.extend([TEMP, &path.replace(separator, "/"), rest]);
    }
    shown
}

fn logged_line(request: &Logged) -> String {
    let pairs: Vec<_> = request
        .query
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let mark = if pairs.is_empty() { "" } else { "?" };
    let path = format!("{}{mark}{}", request.path, pairs.join("&"));
    request_line(&request.method, &path, request.body.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_saved_paths_lose_their_backslashes() {
        assert_eq!(
            with_slashes("a\\*b <tmp>\\new\\my log.txt (7 bytes)\nc\\*d", '\\'),
            "a\\*b <tmp>/new/my log.txt (7 bytes)\nc\\*d"
        );
    }
}
