//! The writes of one call, so that a failure can say what was changed before it.

use indexmap::IndexSet;

use crate::failure::{Audience, Failure, Fault};
use crate::plane::{Change, Ending};

#[derive(Default)]
pub(super) struct Journal {
    /// What notes have put into words.
    done: Vec<String>,
    /// The writes since the last note.
    sent: Vec<String>,
    /// Whether a write may have been stored without an answer.
    pub uncertain: bool,
    /// How many writes a dry run has held back.
    pub held: usize,
    /// Why items of a batch failed, which a dry run has no reply to say.
    pub failed_items: IndexSet<String>,
    /// The messages of caught failures whose outcome is unknown, which the kit may have passed on.
    pub caught_unknown: Vec<String>,
}

/// A point in the journal.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl Journal {
    pub fn record(&mut self, change: &Change) {
        match change.ending {
            Ending::Stored => self.sent.push(change.to_string()),
            Ending::Unknown => self.uncertain = true,
            Ending::Held => self.held += 1,
            Ending::Rejected => {}
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.done.len(), self.sent.len())
    }

    pub fn needs_note(&self) -> bool {
        !self.sent.is_empty()
    }

    /// Puts the writes since the last note into words. An empty note says that they changed nothing.
    pub fn note(&mut self, note: &str) {
        self.sent.clear();
        self.done
            .extend(Some(note.trim().to_owned()).filter(|note| !note.is_empty()));
    }

    pub fn since(&self, Mark(done, sent): Mark) -> impl Iterator<Item = &String> {
        self.done
            .iter()
            .skip(done)
            .chain(self.sent.iter().skip(sent))
    }

    /// The text of the reply, and whether it is an error. `writer` is whether the tool can write.
    pub fn conclude(
        &self,
        outcome: Result<(String, bool), Failure>,
        writer: bool,
        audience: Audience,
    ) -> (String, bool) {
        match outcome {
            _ if self.held > 0 => (self.dry_run(outcome.err()), false),
            Ok(reply) => reply,
            Err(failure) => {
                // After a list or a snippet, the words would read as part of its last line.
                let gap = if failure.message.contains('\n') {
                    "\n"
                } else {
                    " "
                };
                let text = format!(
                    "{}{gap}{}",
                    failure.text(audience),
                    self.changes(writer, &failure)
                );
                (text.trim_end().to_owned(), true)
            }
        }
    }

    fn changes(&self, writer: bool, failure: &Failure) -> String {
        let lists = [("done", &self.done), ("sent", &self.sent)]
            .into_iter()
            .filter(|(_, writes)| !writes.is_empty());
        let mut lists: Vec<_> = lists
            .map(|(verb, writes)| format!("Already {verb}: {}.", writes.join("; ")))
            .collect();
        let said = failure.kind == Fault::UnknownOutcome
            || self
                .caught_unknown
                .iter()
                .any(|caught| failure.message.contains(caught));
        if self.uncertain && !said {
            lists.push("A write got no answer, and may have been stored.".into());
        }
        if lists.is_empty() && writer && !self.uncertain {
            "Nothing was changed.".into()
        } else {
            lists.join(" ")
        }
    }

    fn dry_run(&self, failure: Option<Failure>) -> String {
        let held = format!(
            "Dry run: {} {} not sent.",
            self.held,
            if self.held == 1 {
                "write was"
            } else {
                "writes were"
            }
        );
        let items = self
            .failed_items
            .iter()
            .map(|why| format!("\nAn item would fail: {why}"));
        let stop = failure.map(|failure| {
            format!("\nThe later steps need Plane's answer, and stopped at:\n{failure}")
        });
        [held].into_iter().chain(items).chain(stop).collect()
    }
}
