//! What a call has done and left undone, so that its reply can say so.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::failure::{Audience, Failure, Fault};
use crate::plane::{Change, Ending};

#[derive(Default)]
pub(super) struct Journal {
    /// The writes that notes have put into words.
    done: Vec<String>,
    /// The writes since the last note.
    sent: Vec<String>,
    /// The labels of the steps that a failure kept from running, until that failure is put into words.
    pub not_attempted: Vec<String>,
    /// Whether a write may have been stored without an answer.
    uncertain: bool,
    /// How many writes a dry run has held back.
    pub held: usize,
    /// Why items of a batch failed. A dry run has no reply of the kit's to say so.
    pub failed_items: IndexSet<String>,
    /// What routines' results lack, where the kit did not look.
    pub gaps: BTreeSet<String>,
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

    /// Adds the journal of one item of a batch.
    pub fn append(&mut self, item: Self) {
        self.done.extend(item.done);
        self.sent.extend(item.sent);
        self.not_attempted.extend(item.not_attempted);
        self.uncertain |= item.uncertain;
        self.held += item.held;
        self.failed_items.extend(item.failed_items);
        self.gaps.extend(item.gaps);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.done.len(), self.sent.len())
    }

    pub fn since(&self, Mark(done, sent): Mark) -> impl Iterator<Item = &String> {
        let done = self.done.iter().skip(done);
        done.chain(self.sent.iter().skip(sent))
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

    /// A failure in words, with the steps that it kept from running.
    pub fn describe(&mut self, failure: &Failure, audience: Audience) -> String {
        let text = failure.text(audience);
        match std::mem::take(&mut self.not_attempted).join(", ") {
            none if none.is_empty() => text,
            labels => format!("{text} Not attempted: {labels}."),
        }
    }

    /// Sentences that list the writes, for a reply that ended in `fault`, if any.
    pub fn writes(&self, fault: Option<Fault>) -> Vec<String> {
        let lists = [("done", &self.done), ("sent", &self.sent)].into_iter();
        let lists = lists.filter(|(_, writes)| !writes.is_empty());
        let mut sentences: Vec<_> = lists
            .map(|(verb, writes)| format!("Already {verb}: {}.", writes.join("; ")))
            .collect();
        // That kind of failure says so itself.
        if self.uncertain && fault != Some(Fault::UnknownOutcome) {
            sentences.push("A write got no answer, and may have been stored.".into());
        }
        sentences
    }

    pub fn changed_nothing(&self) -> bool {
        self.done.is_empty() && self.sent.is_empty() && !self.uncertain
    }
}
