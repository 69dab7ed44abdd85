//! The gate: the only way to make a request, whichever tool or front end wants it.
//!
//! It binds the arguments, then applies read-only mode, what the step may do, `confirm`, the check for
//! live markup, and the project allow-list. The rest of `plane` works only on what it has admitted.

use serde_json::{Map, Value as Json};

use super::access::{Access, Context};
use super::allow_list;
use super::references;
use super::visible::Visible;
use crate::catalog::{self, Bound, Kind, Method, Request};
use crate::client::{Patience, Response};
use crate::failure::{Failure, Fault, Remedy};
use crate::text::{fold, live_markup, quoted};
use crate::value::Value;

/// The path id that names the workspace.
pub(super) const WORKSPACE: &str = "slug";

/// The most that the asking step may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permit {
    /// Only read.
    Read,
    /// Write, but nothing destructive.
    Write,
    /// Anything. A destructive method needs `confirm`.
    Destructive,
    /// The method that the step names. A destructive one needs `confirm`, unless it is reversible.
    Named,
    /// Anything, without `confirm`, to a row that the same step has just made.
    OwnRow,
}

impl From<Kind> for Permit {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Read => Self::Read,
            Kind::Write => Self::Write,
            Kind::Destructive => Self::Destructive,
        }
    }
}

/// A call of one method that has passed the gate.
pub(super) struct Admitted<'a> {
    pub access: &'a Access<'a>,
    pub context: &'a Context,
    pub method: &'static Method,
    /// The ids in the path, by name.
    pub ids: Map<String, Json>,
    pub bound: Bound,
    /// Under an allow-list, what may be shown of the answer.
    pub visible: Option<Visible>,
}

impl Admitted<'_> {
    pub fn id(&self, name: &str) -> Option<&str> {
        self.ids.get(name)?.as_str()
    }

    /// Sends the call's request, or one that serves it, such as its next page.
    pub async fn send(&self, request: &Request) -> Result<Response, Failure> {
        let response = self.access.session.send(request, self.patience()).await?;
        self.access.note_entered(self);
        let value = references::as_asked(self.method, request, response.value)?;
        Ok(Response { value, ..response })
    }

    /// The same call with another request, for rows that are kept whole and filtered on the way out.
    pub fn unfiltered(&self, request: Request) -> Self {
        Self {
            ids: self.ids.clone(),
            bound: Bound {
                request,
                reading: self.bound.reading.clone(),
            },
            visible: None,
            ..*self
        }
    }

    pub fn patience(&self) -> Patience {
        self.access.patience(self.context)
    }

    /// What the caller may see of an answer.
    pub fn shown(&self, answer: Value) -> Value {
        self.visible
            .as_ref()
            .map_or_else(|| answer.clone(), |visible| visible.answer(&answer))
    }
}

/// The identifiers of the only projects that a call may reach, or `None` if it may reach all.
pub(super) fn allowed_projects<'a>(access: &'a Access<'_>) -> Option<Vec<&'a str>> {
    let lists = [
        &access.plane.limits.projects,
        &access.caller.limits.projects,
    ];
    let lists: Vec<_> = lists.into_iter().filter(|list| !list.is_empty()).collect();
    let in_all = |name: &&String| {
        lists
            .iter()
            .all(|list| list.iter().any(|own| fold(own) == fold(name)))
    };
    Some(
        lists
            .first()?
            .iter()
            .filter(in_all)
            .map(String::as_str)
            .collect(),
    )
}

/// Applies every guard.
pub(super) async fn admit<'a>(
    access: &'a Access<'a>,
    method: &'static Method,
    args: Map<String, Json>,
    permit: Permit,
    context: &'a Context,
) -> Result<Admitted<'a>, Failure> {
    let mut call = check(access, method, args, permit, context)?;
    if let Some(projects) = allowed_projects(access) {
        Box::pin(allow_list::apply(&mut call, &projects)).await?;
    }
    Ok(call)
}

/// Applies the guards that need nothing from Plane, which is all but the allow-list.
pub(super) fn check<'a>(
    access: &'a Access<'a>,
    method: &'static Method,
    mut args: Map<String, Json>,
    permit: Permit,
    context: &'a Context,
) -> Result<Admitted<'a>, Failure> {
    if method.takes(WORKSPACE) && args.get(WORKSPACE).is_none_or(Json::is_null) {
        let unset = || {
            Fault::Refused
                .saying("No workspace is set.")
                .mended_by(Remedy::AddWorkspace)
        };
        args.insert(
            WORKSPACE.into(),
            context.workspace.as_deref().ok_or_else(unset)?.into(),
        );
    }
    if let Some(link) = args
        .get(WORKSPACE)
        .and_then(Json::as_str)
        .filter(|slug| slug.contains('/'))
    {
        let problem = format!(
            "{} is not a workspace's slug, which is only the first part of the path in Plane's links, with no /.",
            quoted(link)
        );
        return Err(Fault::Refused
            .saying(problem)
            .mended_by(Remedy::CheckWorkspace));
    }
    // Whoever chose the method by name may not have read its description.
    let bound = method.bind(&args).map_err(|error| match permit {
        Permit::Named => error,
        _ => error.with_signature(method),
    })?;
    if method.kind > Kind::Read {
        check_write(access, method, permit, &bound.request)?;
    }
    let ids = method.path_ids().filter_map(|name| args.remove_entry(name));
    Ok(Admitted {
        ids: ids.collect(),
        visible: None,
        access,
        context,
        method,
        bound,
    })
}

fn check_write(
    access: &Access<'_>,
    method: &Method,
    permit: Permit,
    request: &Request,
) -> Result<(), Failure> {
    let name = method.full_name();
    let destroys =
        method.kind == Kind::Destructive && !(permit == Permit::Named && method.reversible);
    let live = request
        .body
        .as_ref()
        .filter(|_| method.trusts_input)
        .and_then(live_field);
    let refusal = match (permit, live) {
        _ if access.plane.limits.read_only => {
            format!("{name} writes, and this server is read-only.")
        }
        _ if access.caller.limits.read_only => {
            format!("{name} writes, and this connection is read-only.")
        }
        (Permit::Read, _) => format!("{name} writes, and this tool only reads."),
        (Permit::Write, _) if destroys => {
            format!("{name} is destructive, which this tool may not be.")
        }
        _ if destroys && !access.confirmed && permit != Permit::OwnRow => {
            return Err(Failure::unconfirmed(&name));
        }
        (_, Some((field, what))) => {
            format!("{field} holds live markup ({what}). Escape it, or leave it out.")
        }
        _ => return Ok(()),
    };
    Err(Fault::Refused.saying(refusal))
}

/// The first HTML field that holds something a browser would run. Community Edition 1.3 stores comments
/// and intake descriptions unsanitised.
fn live_field(body: &Json) -> Option<(&str, String)> {
    body.as_object()?
        .iter()
        .find_map(|(name, value)| match value.as_str() {
            Some(html) if catalog::is_html(name) => Some((name.as_str(), live_markup(html)?)),
            _ => live_field(value),
        })
}
