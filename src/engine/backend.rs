//! The steps that reach Plane: `call`, with the options that say how to read, write or save.

use std::sync::Mutex;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::query;
use super::run::Backend;
use super::undo;
use super::upload::Waiting;
use crate::caller::Caller;
use crate::catalog::{self, Kind};
use crate::failure::{Failure, Outcome};
use crate::files::{self, Opened, Saved};
use crate::kit::keys::{self, Key};
use crate::kit::{Action, Node, SLUG, Step, Target};
use crate::lock;
use crate::plane::remember;
use crate::plane::{
    Access, Change, Context, Keep, Permit, Read, RowTest, Selection, Tables, Written,
};
use crate::template::Scope;
use crate::value::{Value, absent, field, record, to_object};

/// Plane, for one tool call.
pub(super) struct PlaneBackend<'a> {
    pub access: Access<'a>,
    pub caller: &'a Caller,
    pub tables: &'a Tables,
    pub saved: Mutex<Saved>,
    pub opened: Mutex<Opened>,
}

impl Backend for PlaneBackend<'_> {
    fn perform<'a>(
        &'a self,
        step: &'a Step,
        args: Value,
        scope: &'a Scope,
        context: Context,
    ) -> BoxFuture<'a, Written> {
        async move {
            let mut changes = Vec::new();
            let outcome = match step.action {
                Action::Call(target) => {
                    self.call(step, target, &args, scope, context, &mut changes)
                        .await
                }
                Action::Changes => undo::changes(&self.access, &context).await,
                Action::Undo => match step.value(&keys::UNDO, scope) {
                    Ok(id) => {
                        undo::undo(&self.access, &id.to_string(), &context, &mut changes).await
                    }
                    failed => failed,
                },
                Action::Remember => self.remember(step, scope).await,
                Action::File => step
                    .value(&keys::FILE, scope)
                    .and_then(|source| lock(&self.opened).open(self.caller, &source.to_string())),
                Action::Query { computed } => {
                    query::run(
                        &self.access,
                        self.tables,
                        (step, scope),
                        args,
                        &context,
                        computed,
                    )
                    .await
                }
                _ => Err(step.blame("this kind of step does not reach Plane")),
            };
            Written { outcome, changes }
        }
        .boxed()
    }
}

impl PlaneBackend<'_> {
    async fn remember(&self, step: &Step, scope: &Scope) -> Outcome {
        let name = step.value(&keys::NAME, scope)?.to_string();
        remember(&self.access, &name, &step.value(&keys::REMEMBER, scope)?).await
    }

    async fn call(
        &self,
        step: &Step,
        target: Target,
        args: &Value,
        scope: &Scope,
        mut context: Context,
        changes: &mut Vec<Change>,
    ) -> Outcome {
        let (method, permit) = match target {
            Target::Named(method) => (method, Permit::Named),
            Target::Computed(allowed) => {
                let name = step.value(&keys::CALL, scope)?.to_string();
                (catalog::method(&name)?, allowed.into())
            }
        };
        let mut sent = to_object(args);
        // The `args` of a computed method are an agent's own, so their `slug` counts.
        if !step.names_workspace() && matches!(target, Target::Named(_)) {
            sent.shift_remove(SLUG);
        }
        if let Some(slug) = sent.get(SLUG).and_then(|slug| slug.as_str()) {
            context.workspace = Some(slug.trim().into());
        }
        // A row stands for its id. Computed `args` may be an agent's, and are left for the catalog to judge.
        if !matches!(step.get(&keys::ARGS), Some(Node::Code(_))) {
            for name in method.path_ids() {
                let id = sent.get(name).and_then(|row| row.get("id")).cloned();
                sent.extend(id.map(|id| (name.to_owned(), id)));
            }
        }
        if step.flag(&keys::SEND) == Some(false) {
            if let Keep::Cached { time, .. } = how_to_read(step, scope)?.keep {
                return self.access.recall(method, sent, time, &context).await;
            }
            let checked = self.access.check(method, sent, permit, &context);
            return checked.map(|()| absent());
        }
        if method.kind > Kind::Read {
            let before = step.value(&keys::BEFORE, scope)?;
            let file = step.get(&keys::UPLOAD).map(|node| {
                let given = node.run(scope)?;
                let file = lock(&self.opened).get(&given);
                file.ok_or_else(|| node.blame("`upload` needs the value of a `file` step"))
            });
            let file = file.transpose()?;
            let written = self
                .access
                .write(method, sent.clone(), &before, permit, &context);
            let written = written.await;
            *changes = written.changes;
            let answer = written.outcome?;
            if let Some(file) = file {
                let waiting = Waiting {
                    method,
                    args: sent,
                    answer: &answer,
                };
                waiting
                    .complete(&file, &self.access, &context, changes)
                    .await?;
            }
            return Ok(answer);
        }
        let how = how_to_read(step, scope)?;
        let value = self.access.read(method, sent, &how, &context).await?;
        let Some(save) = step.get(&keys::SAVE) else {
            return Ok(value);
        };
        let url = method
            .file_field
            .as_ref()
            .and_then(|name| field(&value, name));
        let value = url.map_or(value.clone(), |url| record([("url", url.clone())]));
        files::save(
            &self.access,
            self.caller,
            &self.saved,
            &self.opened,
            &value,
            &save.run(scope)?,
            is_written_out(save, "name"),
        )
        .await
    }
}

/// Whether the kit spells out this field of a map, so that nothing from Plane is in it.
fn is_written_out(map: &Node, name: &str) -> bool {
    match map {
        Node::Map(fields) => fields
            .iter()
            .any(|(key, node)| key == name && node.constant().is_some()),
        other => other.constant().is_some(),
    }
}

fn how_to_read<'a>(step: &'a Step, scope: &'a Scope) -> Result<Read<'a>, Failure> {
    let test = |key: &'static Key| -> Option<RowTest<'a>> {
        let test = step.get(key)?;
        Some(Box::new(move |row, position| {
            let scope = scope.with([("row", row.clone()), ("position", position.into())]);
            Ok(test.run(&scope)?.is_true())
        }))
    };
    let limit = step.count(&keys::LIMIT, scope)?;
    let constant = |key| step.get(key).and_then(Node::constant);
    let seconds = constant(&keys::CACHE).and_then(|time| f64::try_from(time.clone()).ok());
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(Read {
        selection: Selection {
            keep: test(&keys::WHERE),
            until: test(&keys::UNTIL_ROW),
            limit,
        },
        keep: match (constant(&keys::SYNC).and_then(Value::as_str), time) {
            (Some(field), _) => Keep::Synced(field),
            (_, Some(time)) => Keep::Cached {
                time,
                missing: step.catch.is_some(),
            },
            _ => Keep::Nothing,
        },
    })
}
