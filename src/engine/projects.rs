//! The project allow-list: which requests it refuses, and what it takes out of replies.

use std::collections::HashSet;
use std::time::Duration;

use minijinja::value::ValueKind;
use serde_json::{Map, Value as Json};

use super::lock;
use super::pages::Selection;
use super::read::{Keep, Query};
use super::run::{Frame, Outcome, Run};
use crate::catalog::{self, Kind, Method, Request, Scope};
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::text::{fold, quoted};
use crate::value::{Rows, Value, field, from_json, list, pairs, record};

/// The fields in which Plane's rows name their project.
const PROJECT_FIELDS: [&str; 2] = ["project", "project_id"];

/// The fields in which a row of history holds the key of another item.
const KEY_FIELDS: [&str; 2] = ["old_value", "new_value"];

/// The fields of a body that list items by id. Plane takes them from any project.
const ITEM_FIELDS: [&str; 2] = ["issues", "work_item_ids"];

const DIRECTORY_TIME: Duration = Duration::from_secs(300);

/// The projects of the allow-list, and how to tell the project of a method's rows.
pub(super) struct Allowed {
    /// Folded ids and identifiers.
    projects: HashSet<String>,
    /// The identifiers of the rest.
    others: HashSet<String>,
    row_field: Option<&'static str>,
}

/// The id of the project that a row names.
pub(super) fn project_of(row: &Value) -> Option<&Value> {
    let project = PROJECT_FIELDS.iter().find_map(|name| field(row, name))?;
    field(project, Paging::ID).or(Some(project))
}

/// The identifier that a key starts with.
fn identifier(key: &str) -> Option<&str> {
    let (identifier, number) = key.rsplit_once('-')?;
    number.parse::<u64>().ok().and(Some(identifier))
}

/// Whether `value` is, or holds, the row with this id.
fn holds(value: &Value, id: &str) -> bool {
    let has = |(key, inner): (String, Value)| {
        (key == Paging::ID && inner.as_str() == Some(id)) || holds(&inner, id)
    };
    match value.kind() {
        ValueKind::Map => pairs(value).any(has),
        _ => list(value).iter().any(|inner| holds(inner, id)),
    }
}

impl Allowed {
    fn has(&self, project: &Value) -> bool {
        let project = field(project, Paging::ID).unwrap_or(project);
        project
            .as_str()
            .is_some_and(|name| self.projects.contains(name) || self.projects.contains(&fold(name)))
    }

    fn is_foreign(&self, row: &Value) -> bool {
        let mut named = PROJECT_FIELDS.iter().filter_map(|name| field(row, name));
        let mut keyed = KEY_FIELDS
            .iter()
            .filter_map(|name| identifier(field(row, name)?.as_str()?));
        named.any(|project| project.is_true() && !self.has(project))
            || keyed.any(|identifier| self.others.contains(identifier))
    }

    /// A row of the method as a caller may see it, or `None` if it is not of an allowed project.
    pub fn row(&self, row: &Value) -> Option<Value> {
        let own = self
            .row_field
            .is_none_or(|name| field(row, name).is_some_and(|project| self.has(project)));
        (own && !self.is_foreign(row)).then(|| self.scrubbed(row).unwrap_or_else(|| row.clone()))
    }

    /// A whole reply without the rows of other projects, or any count of them.
    pub fn reply(&self, reply: &Value) -> Value {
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
        match reply.kind() {
            ValueKind::Seq => rows(reply.clone()),
            ValueKind::Map if self.row_field.is_some() => {
                let kept = pairs(reply).filter(|(key, _)| !Paging::COUNTS.contains(&key.as_str()));
                record(kept.map(|(key, value)| (key, rows(value))))
            }
            _ => self.row(reply).into(),
        }
    }

    /// `value` without what it embeds of other projects, or `None` if it has nothing of them.
    fn scrubbed(&self, value: &Value) -> Option<Value> {
        if self.is_foreign(value) {
            return Some(().into());
        }
        let mut changed = false;
        let mut mended = |inner: &Value| {
            let scrubbed = self.scrubbed(inner);
            changed |= scrubbed.is_some();
            scrubbed.unwrap_or_else(|| inner.clone())
        };
        match value.kind() {
            ValueKind::Seq => {
                let own = list(value).iter().filter(|item| !self.is_foreign(item));
                let own: Vec<_> = own.map(mended).collect();
                (changed || own.len() < list(value).len()).then(|| Rows::new(own).into())
            }
            ValueKind::Map => {
                let own: Vec<_> = pairs(value)
                    .map(|(key, inner)| (key, mended(&inner)))
                    .collect();
                changed.then(|| record(own))
            }
            _ => None,
        }
    }
}

impl Run<'_> {
    /// Gives what the reply must be filtered by, and makes the request ask for that.
    pub(super) async fn check_projects(
        &self,
        method: &'static Method,
        args: &Map<String, Json>,
        request: &mut Request,
        frame: &Frame,
    ) -> Result<Option<Allowed>, Failure> {
        let listed = &self.engine.policy.projects;
        if listed.is_empty() {
            return Ok(None);
        }
        let outside = |what: &str| {
            Fault::Refused.saying(format!(
                "{what}, and this server is limited to the projects {}.",
                listed.join(", ")
            ))
        };
        let text = |name: &str| args.get(name).and_then(Json::as_str);
        if text("slug").is_some_and(|slug| Some(slug) != self.caller.workspace.as_deref()) {
            return Err(outside(
                "That is not the workspace that PLANE_WORKSPACE names",
            ));
        }
        let (named, row_field) = match &method.scope {
            Scope::NoProject => return Ok(None),
            Scope::Argument(name) => (Some(text(name)), None),
            Scope::Key(name) => (Some(text(name).and_then(identifier)), None),
            Scope::Rows(name) if method.kind == Kind::Read => (None, Some(name.as_str())),
            _ => {
                return Err(outside(&format!(
                    "{} can reach any project",
                    method.full_name()
                )));
            }
        };
        let allowed = self.allowed(row_field, frame).await?;
        let body = request.body.as_ref().map(from_json).unwrap_or_default();
        if allowed.scrubbed(&body).is_some()
            || named.is_some_and(|project| !allowed.has(&project.into()))
        {
            return Err(outside("That is in another project"));
        }
        let items = ITEM_FIELDS.iter().filter_map(|name| field(&body, name));
        let is_seen = |id: &String| lock(&self.seen).iter().any(|value| holds(value, id));
        if let Some(id) = items
            .flat_map(list)
            .map(Value::to_string)
            .find(|id| !is_seen(id))
        {
            let mut failure = outside(&format!("The item {} could be in any project", quoted(&id)));
            failure.message += " Use a tool that takes keys.";
            return Err(failure);
        }
        let fields = request
            .query
            .iter_mut()
            .find(|(key, _)| key == Paging::FIELDS);
        if let Some(((_, fields), needed)) = fields.zip(row_field)
            && !fields.split(',').any(|own| own == needed || own == "all")
        {
            *fields += &format!(",{needed}");
        }
        Ok(Some(allowed))
    }

    /// Notes a result that has passed the allow-list, so that a write may name its rows.
    pub(super) fn remember(&self, outcome: &Outcome) {
        if !self.engine.policy.projects.is_empty() {
            let value = outcome
                .as_ref()
                .map_or_else(|failure| failure.partial.as_ref(), Some);
            lock(&self.seen).extend(value.cloned());
        }
    }

    async fn allowed(
        &self,
        row_field: Option<&'static str>,
        frame: &Frame,
    ) -> Result<Allowed, Failure> {
        let directory = catalog::project_directory();
        let method = catalog::method(&directory.method)?;
        let slug = ("slug".to_owned(), self.caller.workspace.clone().into());
        let mut bound = method.bind(&Map::from_iter([slug]))?;
        let fields = [directory.id_field.as_str(), &directory.identifier_field];
        set_query(&mut bound.request, Paging::FIELDS, fields.join(","));
        let query = Query {
            method,
            bound: &bound,
            allowed: None,
            frame,
        };
        let keep = Keep::Cached {
            time: DIRECTORY_TIME,
            missing: false,
        };
        let rows = self
            .read(&query, &Selection::all(&Default::default()), keep)
            .await;
        // What was read of this list before a failure is unfiltered, and not the step's rows.
        let rows = rows.map_err(|failure| Failure {
            partial: None,
            ..failure
        })?;
        let listed = &self.engine.policy.projects;
        let mut allowed = Allowed {
            projects: listed.iter().map(|identifier| fold(identifier)).collect(),
            others: HashSet::new(),
            row_field,
        };
        let mut unmatched: Vec<_> = listed.iter().collect();
        for row in list(&rows) {
            let [id, identifier] =
                fields.map(|name| field(row, name).map(Value::to_string).unwrap_or_default());
            let folded = fold(&identifier);
            if allowed.projects.contains(&folded) {
                allowed.projects.insert(fold(&id));
                unmatched.retain(|name| fold(name) != folded);
            } else {
                allowed.others.insert(identifier);
            }
        }
        if !unmatched.is_empty() {
            self.report_unmatched(&unmatched, row_field.is_some())?;
        }
        Ok(allowed)
    }

    /// A misspelt identifier would leave its project out of every answer. One that only this key
    /// cannot see is no reason to refuse the others.
    fn report_unmatched(&self, unmatched: &[&String], listing: bool) -> Result<(), Failure> {
        let unmatched: Vec<_> = unmatched.iter().map(|name| quoted(name)).collect();
        let message = format!(
            "PLANE_PROJECTS names {}, but the key's user sees no project with that identifier.",
            unmatched.join(", ")
        );
        if unmatched.len() == self.engine.policy.projects.len() {
            return Err(Fault::Refused.saying(message));
        }
        let remarks = &mut lock(&self.journal).remarks;
        if listing && !remarks.contains(&message) {
            remarks.push(message);
        }
        Ok(())
    }
}
