//! What differs between two sequences.

use std::hash::Hash;
use std::time::Instant;

use indexmap::IndexSet;
use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// The steps that turn `old` into `new`. After `deadline`, they may be more than are needed.
pub fn changes<T: Hash + Eq>(old: &[T], new: &[T], deadline: Option<Instant>) -> Vec<DiffOp> {
    let mut distinct = IndexSet::new();
    let mut number = |entry| distinct.insert_full(entry).0;
    let old = Vec::from_iter(old.iter().map(&mut number));
    let new = Vec::from_iter(new.iter().map(&mut number));
    changes_of_numbers(&old, &new, deadline)
}

/// The library's shorter calls compile all of its algorithms for each type, which is over a megabyte of code.
fn changes_of_numbers(old: &[usize], new: &[usize], deadline: Option<Instant>) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
    steps.into_inner().into_inner().into_ops()
}
