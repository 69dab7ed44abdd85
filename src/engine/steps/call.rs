//! `call`: one catalog method, bound, passed through the gate, and read or written.

use std::sync::atomic::Ordering;

use serde_json::Value as Json;

use super::routine::arguments;
use crate::catalog::{self, Kind, Method, Scope as Reach};
use crate::engine::lock;
use crate::engine::pages::Selection;
use crate::engine::projects::project_of;
use crate::engine::read::{Keep, Query};
use crate::engine::run::{Frame, Outcome, Run};
use crate::failure::{Failure, Fault};
use crate::kit::{Call, Step, Target};
use crate::template::Scope;
use crate::text::quoted;
use crate::value::{absent, is_absent, record, to_json};

impl Run<'_> {
    pub(super) async fn run_call(
        &self,
        step: &Step,
        call: &Call,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let method = match &call.target {
            Target::Named(method) => method,
            Target::Computed(name, _) => catalog::method(&name.run(scope)?.to_string())?,
        };
        let args = arguments(step, scope)?;
        let frame = &frame.within(&args);
        let mut args = match to_json(&args) {
            Some(Json::Object(args)) => args,
            _ => Default::default(),
        };
        if method.takes("slug") && args.get("slug").is_none_or(Json::is_null) {
            let unset = || {
                Fault::Refused.saying("No workspace is set. Send slug, or set PLANE_WORKSPACE: it is the first part of the path in Plane's URLs.")
            };
            args.insert(
                "slug".into(),
                frame.workspace.as_deref().ok_or_else(unset)?.into(),
            );
        }
        let mut bound = method.bind(&args)?;
        self.check_kind(method, &call.target, &bound.request)?;
        if !call.send {
            return Ok(absent());
        }
        let outcome = async {
            let allowed = self
                .check_projects(method, &args, &mut bound.request, frame)
                .await?;
            let query = Query {
                method,
                bound: &bound,
                allowed: allowed.as_ref(),
                frame,
            };
            if method.kind > Kind::Read {
                return self.write(&query, call.before.run(scope)?).await;
            }
            if method.redirects {
                let url = self
                    .session
                    .locate(&bound.request, self.patience(frame))
                    .await?;
                return match &call.save {
                    Some(save) => self.save(url, &save.run(scope)?).await,
                    None => Ok(record([("url", url.as_str().into())])),
                };
            }
            let limit =
                Some(call.limit.run(scope)?).filter(|limit| !is_absent(limit) && !limit.is_none());
            let limit = limit.map(|limit| {
                limit
                    .as_usize()
                    .ok_or_else(|| call.limit.blame("`limit` needs a whole number"))
            });
            let selection = Selection {
                filter: call.filter.as_ref(),
                until: call.until.as_ref(),
                limit: limit.transpose()?,
                scope,
            };
            let keep = match (&call.sync, call.cache) {
                (Some(field), _) => Keep::Synced(field),
                (_, Some(time)) => Keep::Cached {
                    time,
                    missing: step.catch.is_some(),
                },
                _ => Keep::Nothing,
            };
            self.read(&query, &selection, keep).await
        };
        let outcome = outcome.await;
        self.remember(&outcome);
        let project = match (&method.scope, &outcome) {
            (Reach::Argument(name), _) => args.get(name).and_then(Json::as_str).map(str::to_owned),
            (Reach::Key(_), Ok(row)) => project_of(row).map(ToString::to_string),
            _ => None,
        };
        let is_member = project.is_some_and(|project| match outcome {
            Ok(_) => !lock(&self.entered).insert(project),
            Err(_) => lock(&self.entered).contains(&project),
        });
        outcome.map_err(|failure| {
            if let Some(starved) = frame
                .starved
                .as_ref()
                .filter(|_| failure.kind == Fault::NotAttempted)
            {
                starved.store(true, Ordering::Relaxed);
            }
            with_causes(failure, method, frame, is_member)
        })
    }
}

/// Plane gives the same 403 for several causes, so the possible ones are added.
fn with_causes(failure: Failure, method: &Method, frame: &Frame, is_member: bool) -> Failure {
    let Some(workspace) = frame
        .workspace
        .as_deref()
        .filter(|_| failure.kind == Fault::Forbidden && method.takes("slug"))
    else {
        return failure;
    };
    let workspace = quoted(workspace);
    let causes = match method.scope {
        _ if is_member => "The key's user has too low a role in the project for this.".to_owned(),
        Reach::Argument(_) | Reach::Key(_) => {
            format!(
                "The key's user has too low a role for this or has not joined the project, or the workspace {workspace} has no such project."
            )
        }
        Reach::Rows(_) => format!(
            "There is no workspace {workspace}, or the key's user is not in it. Check PLANE_WORKSPACE, or send slug."
        ),
        _ => format!(
            "The key's user has too low a role for this, or is not in a workspace {workspace}."
        ),
    };
    Failure {
        message: format!("{failure} {causes}"),
        ..failure
    }
}
