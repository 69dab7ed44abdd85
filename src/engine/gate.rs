//! The guards that every request passes, whichever tool or front end asked: `allow`, `confirm`,
//! read-only mode, live markup, and the project allow-list.

use std::collections::HashSet;
use std::time::Duration;

use minijinja::value::ValueKind;
use serde_json::{Map, Value as Json};

use super::pages::Selection;
use super::read::{Keep, Query};
use super::run::{Frame, Run};
use crate::catalog::{self, Api, Kind, Method, Request, Scope};
use crate::client::{Paging, set_query};
use crate::failure::{Failure, Fault};
use crate::kit::{Kit, Target, Tool};
use crate::text::{closest, fold, live_markup, quoted};
use crate::value::{Rows, Value, field, from_json, list, pairs, record};

/// The fields in which Plane's rows name their project.
const PROJECT_FIELDS: [&str; 2] = ["project", "project_id"];

const DIRECTORY_TIME: Duration = Duration::from_secs(300);

/// What a server lets its callers do.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// No write is listed or sent.
    pub read_only: bool,
    /// The identifiers of the only projects that can be reached. Empty means all.
    pub projects: Vec<String>,
    /// The only tools and toolsets that are served. Empty means all.
    pub tools: Vec<String>,
}

fn refused(message: String) -> Failure {
    Fault::Refused.saying(message)
}

fn names(tool: &Tool) -> [&str; 2] {
    [&tool.name, &tool.toolset]
}

impl Policy {
    pub(super) fn lists(&self, tool: &Tool) -> bool {
        let selected = |wanted: &String| {
            names(tool)
                .iter()
                .any(|name| name.eq_ignore_ascii_case(wanted))
        };
        (self.tools.is_empty() || self.tools.iter().any(selected))
            && !(self.read_only && tool.kind > Kind::Read)
    }

    pub(super) fn check(&self, kit: &Kit) -> Result<(), Failure> {
        let valid: indexmap::IndexSet<&str> = kit.tools().flat_map(names).collect();
        let Some(unknown) = self
            .tools
            .iter()
            .find(|wanted| !valid.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
        else {
            return Ok(());
        };
        let near: Vec<&str> = closest(unknown, valid).into_iter().take(3).collect();
        Err(refused(format!(
            "PLANE_TOOLS names {}, which is no tool or toolset. The closest are {}.",
            quoted(unknown),
            near.join(", ")
        )))
    }
}

/// The projects of the allow-list, and how to tell the project of a method's rows.
pub(super) struct Allowed {
    /// Folded ids and identifiers.
    projects: HashSet<String>,
    row_field: Option<&'static str>,
}

impl Allowed {
    fn has(&self, project: &Value) -> bool {
        let project = field(project, Paging::ID).unwrap_or(project);
        project
            .as_str()
            .is_some_and(|name| self.projects.contains(name) || self.projects.contains(&fold(name)))
    }

    fn is_foreign(&self, row: &Value) -> bool {
        let named = PROJECT_FIELDS.iter().filter_map(|name| field(row, name));
        named
            .filter(|project| project.is_true())
            .any(|project| !self.has(project))
    }

    /// A row of the method as a caller may see it, or `None` if it is not of an allowed project.
    pub fn row(&self, row: &Value) -> Option<Value> {
        let own = self
            .row_field
            .is_none_or(|name| field(row, name).is_some_and(|project| self.has(project)));
        (own && !self.is_foreign(row)).then(|| self.scrubbed(row).unwrap_or_else(|| row.clone()))
    }

    /// A whole reply without the rows of other projects.
    pub fn reply(&self, reply: &Value) -> Value {
        let rows = |value: &Value| {
            Rows::new(list(value).iter().filter_map(|row| self.row(row)).collect()).into()
        };
        match reply.kind() {
            ValueKind::Seq => rows(reply),
            ValueKind::Map if self.row_field.is_some() => {
                record(pairs(reply).map(|(key, value)| {
                    (
                        key,
                        if value.kind() == ValueKind::Seq {
                            rows(&value)
                        } else {
                            value
                        },
                    )
                }))
            }
            _ => self.row(reply).into(),
        }
    }

    /// `value` without what it embeds of other projects, or `None` if it has nothing of them.
    fn scrubbed(&self, value: &Value) -> Option<Value> {
        if self.is_foreign(value) {
            return Some(().into());
        }
        let clean = |inner: &Value| self.scrubbed(inner).is_none();
        let mended = |inner: Value| self.scrubbed(&inner).unwrap_or(inner);
        match value.kind() {
            ValueKind::Seq if !list(value).iter().all(clean) => {
                let own = list(value).iter().filter(|item| !self.is_foreign(item));
                Some(Rows::new(own.cloned().map(mended).collect()).into())
            }
            ValueKind::Map if !pairs(value).all(|(_, inner)| clean(&inner)) => Some(record(
                pairs(value).map(|(key, inner)| (key, mended(inner))),
            )),
            _ => None,
        }
    }
}

/// The first field named `…_html` that holds something a browser would run.
fn live_field(body: &Json) -> Option<(&str, String)> {
    body.as_object()?
        .iter()
        .find_map(|(name, value)| match value.as_str() {
            Some(html) if name.ends_with("_html") => Some((name.as_str(), live_markup(html)?)),
            _ => live_field(value),
        })
}

impl Run<'_> {
    pub(super) fn require_confirm(&self, name: &str) -> Result<(), Failure> {
        if self.confirmed {
            return Ok(());
        }
        Err(refused(format!(
            "{name} is destructive. Ask the user, and if they agree, send it again with confirm: true."
        )))
    }

    /// The guards that need nothing from Plane.
    pub(super) fn check_kind(
        &self,
        method: &Method,
        target: &Target,
        request: &Request,
    ) -> Result<(), Failure> {
        if method.kind == Kind::Read {
            return Ok(());
        }
        let name = method.full_name();
        match target {
            _ if self.engine.policy.read_only => {
                return Err(refused(format!(
                    "{name} writes, and this server is read-only."
                )));
            }
            Target::Computed(_, Kind::Read) => {
                return Err(refused(format!("{name} writes, and this tool only reads.")));
            }
            Target::Computed(_, allowed) if method.kind > *allowed => {
                return Err(refused(format!(
                    "{name} is destructive, which this tool may not be."
                )));
            }
            Target::Named(_) if method.reversible => {}
            _ if method.kind == Kind::Destructive => self.require_confirm(&name)?,
            _ => {}
        }
        // Community Edition 1.3 stores comments and intake descriptions unsanitised.
        match request
            .body
            .as_ref()
            .filter(|_| method.api == Api::V1)
            .and_then(live_field)
        {
            Some((field, what)) => Err(refused(format!(
                "{field} holds live markup ({what}). Escape it, or leave it out."
            ))),
            None => Ok(()),
        }
    }

    /// The allow-list. Gives what the reply must be filtered by, and makes the request ask for that.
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
            refused(format!(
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
        let mut projects: HashSet<String> =
            listed.iter().map(|identifier| fold(identifier)).collect();
        let (named, row_field) = match &method.scope {
            Scope::NoProject => return Ok(None),
            Scope::Argument(name) => (Some(text(name).unwrap_or_default()), None),
            Scope::Key(name) => (
                Some(
                    text(name)
                        .and_then(|key| key.rsplit_once('-'))
                        .unwrap_or_default()
                        .0,
                ),
                None,
            ),
            Scope::Rows(name) if method.kind == Kind::Read => (None, Some(name.as_str())),
            _ => {
                return Err(outside(&format!(
                    "{} can reach any project",
                    method.full_name()
                )));
            }
        };
        let ids = self.project_ids(&projects, frame).await?;
        projects.extend(ids);
        let allowed = Allowed {
            projects,
            row_field,
        };
        let sends_foreign = request
            .body
            .as_ref()
            .is_some_and(|body| allowed.scrubbed(&from_json(body)).is_some());
        if sends_foreign || named.is_some_and(|project| !allowed.has(&project.into())) {
            return Err(outside("That is in another project"));
        }
        let fields = request
            .query
            .iter()
            .find(|(key, _)| key == Paging::FIELDS)
            .map(|(_, fields)| fields.clone());
        if let Some((fields, needed)) = fields
            .zip(row_field)
            .filter(|(fields, needed)| !fields.split(',').any(|own| own == *needed || own == "all"))
        {
            set_query(request, Paging::FIELDS, format!("{fields},{needed}"));
        }
        Ok(Some(allowed))
    }

    async fn project_ids(
        &self,
        identifiers: &HashSet<String>,
        frame: &Frame,
    ) -> Result<Vec<String>, Failure> {
        let directory = catalog::project_directory();
        let method = catalog::method(&directory.method)?;
        let mut bound = method.bind(&Map::from_iter([(
            "slug".to_owned(),
            self.caller.workspace.clone().into(),
        )]))?;
        set_query(
            &mut bound.request,
            Paging::FIELDS,
            format!("{},{}", directory.id_field, directory.identifier_field),
        );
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
            .await?;
        let text = |row, name: &str| field(row, name).map(|value| fold(&value.to_string()));
        let own = list(&rows).iter().filter(|row| {
            text(row, &directory.identifier_field).is_some_and(|own| identifiers.contains(&own))
        });
        Ok(own
            .filter_map(|row| text(row, &directory.id_field))
            .collect())
    }
}
