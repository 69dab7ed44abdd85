//! What a front end gets back from a call, and how it is put together.

use serde_json::Value as Json;

use super::journal::Journal;
use crate::catalog::Kind;
use crate::failure::{Audience, Failure, Fault};
use crate::files::File;
use crate::kit::Tool;
use crate::text::{cut, tokens};

/// Room for the line that says a reply was cut.
const CUT_NOTE_TOKENS: usize = 60;

/// A tool's answer.
#[derive(Debug, Default)]
pub struct Reply {
    /// The text, without control characters but line breaks and tabs.
    pub text: String,
    /// The tool's `result`, if it has one, the caller wants it and no step failed. It is never cut.
    pub result: Option<Json>,
    /// Files that come back inline.
    pub files: Vec<File>,
    /// Whether the call failed.
    pub is_error: bool,
    /// The kind of failure, if one ended the call.
    pub fault: Option<Fault>,
    /// What the answer lacks, where the engine says so and not the kit.
    pub incomplete: Vec<String>,
    /// Whether Plane refused the key itself before anything was written, so the call can be sent again with another.
    pub key_rejected: bool,
}

impl Reply {
    /// The reply to a call that ended in `outcome`, with what its journal has to add.
    pub(super) fn conclude(
        outcome: Result<Self, Failure>,
        mut journal: Journal,
        tool: &Tool,
        audience: Audience,
    ) -> Self {
        if journal.held > 0 {
            return Self::dry_run(outcome.err(), journal, audience);
        }
        let mut reply = outcome.unwrap_or_else(|failure| Self {
            text: journal.describe(&failure, audience),
            is_error: true,
            fault: Some(failure.kind),
            ..Self::default()
        });
        let was_cut = reply.cut(tool.max_tokens);
        // These come after the cut, so that no write goes untold.
        if reply.fault.is_some() || was_cut {
            let mut writes = journal.writes(reply.fault);
            if reply.fault.is_some() && tool.kind > Kind::Read && journal.changed_nothing() {
                writes.push("Nothing was changed.".into());
            }
            // After a list or a snippet, the words would read as part of its last line.
            let gap = if reply.text.contains('\n') { "\n" } else { " " };
            let text = format!("{}{gap}{}", reply.text, writes.join(" "));
            reply.text = text.trim_end().to_owned();
        }
        if reply.fault.is_none() && !journal.gaps.is_empty() {
            reply.incomplete.extend(journal.gaps);
            reply.text += &format!("\nIncomplete: {}", reply.incomplete.join(" "));
        }
        reply
    }

    fn dry_run(failure: Option<Failure>, journal: Journal, audience: Audience) -> Self {
        let mut reply = Self {
            text: match journal.held {
                1 => "Dry run: 1 write was not sent.".to_owned(),
                held => format!("Dry run: {held} writes were not sent."),
            },
            ..Self::default()
        };
        for line in journal.failed_items {
            reply.text += &format!("\n{line}");
            reply.incomplete.push(line);
        }
        let Some(failure) = failure else { return reply };
        // These come from the kit's own checks and from the gate, which judge no made-up answer.
        reply.is_error = matches!(failure.kind, Fault::Failed | Fault::Refused);
        reply.fault = reply.is_error.then_some(failure.kind);
        reply.text += match reply.is_error {
            true => "\nThen the call would fail:\n",
            false => "\nThe later steps need Plane's answer, and stopped at:\n",
        };
        reply.text += &failure.text(audience);
        reply
    }

    /// Cuts the text to `max_tokens` with a line that says so. False if it was short enough.
    fn cut(&mut self, max_tokens: usize) -> bool {
        if tokens(&self.text) <= max_tokens {
            return false;
        }
        let start = cut(&self.text, max_tokens.saturating_sub(CUT_NOTE_TOKENS));
        let (shown, all) = (start.chars().count(), self.text.chars().count());
        self.text = format!(
            "{}\nIncomplete: this reply was cut after {shown} of its {all} characters. Ask for less at a time.",
            start.trim_end()
        );
        true
    }
}
