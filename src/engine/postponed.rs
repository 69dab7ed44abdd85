//! The items that a batch of reads could not attempt, for want of time or requests. The next call
//! starts with them, so that repeating a call covers everything.

use std::collections::HashMap;
use std::sync::Mutex;

use indexmap::IndexSet;

use crate::kit::Step;
use crate::lock;

/// The most items that are kept for one step, and the most steps.
const MAX_KEPT: usize = 1000;

/// The postponed items of every caller, by principal and step.
pub(super) type AllPostponed = Mutex<HashMap<String, IndexSet<String>>>;

/// One caller's view of them.
pub(super) struct Postponed<'a> {
    pub all: &'a AllPostponed,
    pub principal: &'a str,
}

impl Postponed<'_> {
    fn key(&self, step: &Step) -> String {
        format!("{} {}", self.principal, step.id())
    }

    pub fn get(&self, step: &Step) -> IndexSet<String> {
        let all = lock(self.all);
        all.get(&self.key(step)).cloned().unwrap_or_default()
    }

    pub fn set(&self, step: &Step, items: impl Iterator<Item = String>) {
        let mut all = lock(self.all);
        if all.len() >= MAX_KEPT {
            all.clear();
        }
        all.insert(self.key(step), items.take(MAX_KEPT).collect());
    }
}
