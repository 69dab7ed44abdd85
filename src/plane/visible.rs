//! Taking the rows of other projects out of Plane's answers, under an allow-list.

use std::collections::HashSet;

use minijinja::value::ValueKind;

use crate::catalog::directory;
use crate::client::Paging;
use crate::text::fold;
use crate::value::{Rows, Value, field, list, pairs, record};

/// The projects whose rows may be shown.
pub(super) struct Visible {
    /// The folded ids and identifiers of the allowed projects.
    pub allowed: HashSet<String>,
    /// The identifiers of the rest.
    pub hidden: HashSet<String>,
    /// For a list that spans projects, the field that tells each row's project.
    pub row_field: Option<&'static str>,
}

/// The id of the project that a row names.
pub(super) fn project_of(row: &Value) -> Option<&Value> {
    let project = directory()
        .projects
        .references
        .iter()
        .find_map(|name| field(row, name))?;
    field(project, Paging::ID).or(Some(project))
}

/// The project identifier that an item's key starts with.
pub(super) fn identifier_in(key: &str) -> Option<&str> {
    let (identifier, number) = key.rsplit_once('-')?;
    number.parse::<u64>().ok().and(Some(identifier))
}

impl Visible {
    /// Whether a project is allowed. It may be an id, an identifier or a row.
    pub fn allows(&self, project: &Value) -> bool {
        let project = field(project, Paging::ID).unwrap_or(project);
        project
            .as_str()
            .is_some_and(|name| self.allowed.contains(name) || self.allowed.contains(&fold(name)))
    }

    fn is_hidden(&self, row: &Value) -> bool {
        let mut projects = directory()
            .projects
            .references
            .iter()
            .filter_map(|name| field(row, name));
        let mut keys = directory()
            .items
            .key_references
            .iter()
            .filter_map(|name| field(row, name)?.as_str());
        projects.any(|project| project.is_true() && !self.allows(project))
            || keys.any(|key| {
                identifier_in(key).is_some_and(|identifier| self.hidden.contains(identifier))
            })
    }

    /// A row as the caller may see it, or `None` if it is not of an allowed project.
    pub fn row(&self, row: &Value) -> Option<Value> {
        let allowed = self
            .row_field
            .is_none_or(|name| field(row, name).is_some_and(|project| self.allows(project)));
        (allowed && !self.is_hidden(row)).then(|| self.scrubbed(row).unwrap_or_else(|| row.clone()))
    }

    /// A whole answer without the rows of other projects, or any count of them.
    pub fn answer(&self, answer: &Value) -> Value {
        let rows = |value: Value| match value.kind() {
            ValueKind::Seq => Rows::new(
                list(&value)
                    .iter()
                    .filter_map(|row| self.row(row))
                    .collect(),
            )
            .into(),
            _ => value,
        };
        match answer.kind() {
            ValueKind::Seq => rows(answer.clone()),
            ValueKind::Map if self.row_field.is_some() => {
                let kept = pairs(answer).filter(|(key, _)| !Paging::COUNTS.contains(&key.as_str()));
                record(kept.map(|(key, value)| (key, rows(value))))
            }
            _ => self.row(answer).into(),
        }
    }

    /// `value` without what it embeds of other projects, or `None` if it has nothing of them.
    pub fn scrubbed(&self, value: &Value) -> Option<Value> {
        if self.is_hidden(value) {
            return Some(().into());
        }
        let mut changed = false;
        let mut scrub = |inner: &Value| {
            let scrubbed = self.scrubbed(inner);
            changed |= scrubbed.is_some();
            scrubbed.unwrap_or_else(|| inner.clone())
        };
        match value.kind() {
            ValueKind::Seq => {
                let kept: Vec<_> = list(value)
                    .iter()
                    .filter(|item| !self.is_hidden(item))
                    .map(scrub)
                    .collect();
                (changed || kept.len() < list(value).len()).then(|| Rows::new(kept).into())
            }
            ValueKind::Map => {
                let kept: Vec<_> = pairs(value)
                    .map(|(key, inner)| (key, scrub(&inner)))
                    .collect();
                changed.then(|| record(kept))
            }
            _ => None,
        }
    }
}
