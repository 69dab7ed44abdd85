//! `call`: one catalog method, handed to `plane` to read or write.

use std::sync::atomic::Ordering;

use super::routine::arguments;
use crate::catalog::{self, Kind};
use crate::engine::run::{Frame, Outcome, Run};
use crate::failure::{Failure, Fault};
use crate::files;
use crate::kit::{Call, Code, Step, Target};
use crate::lock;
use crate::plane::{Keep, Permit, Read, RowTest, Selection};
use crate::template::Scope;
use crate::value::{absent, is_absent, to_object};

impl Run<'_> {
    pub(super) async fn run_call(
        &self,
        step: &Step,
        call: &Call,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let (method, permit) = match &call.target {
            Target::Named(method) => (*method, Permit::Named),
            Target::Computed(name, allowed) => (
                catalog::method(&name.run(scope)?.to_string())?,
                (*allowed).into(),
            ),
        };
        let args = arguments(step, scope)?;
        let (context, args) = (frame.within(&args).context(), to_object(&args));
        if !call.send {
            return self
                .plane
                .check(method, args, permit, &context)
                .map(|()| absent());
        }
        let outcome = if method.kind > Kind::Read {
            let written = self
                .plane
                .write(method, args, &call.before.run(scope)?, permit, &context)
                .await;
            written
                .changes
                .iter()
                .for_each(|change| lock(&self.journal).record(change));
            written.outcome
        } else {
            match (
                self.plane
                    .read(method, args, &how_to_read(step, call, scope)?, &context)
                    .await,
                &call.save,
            ) {
                (Ok(link), Some(save)) => {
                    files::save(
                        &self.plane,
                        self.caller,
                        &self.saved,
                        &link,
                        &save.run(scope)?,
                    )
                    .await
                }
                (outcome, _) => outcome,
            }
        };
        if let (
            Some(starved),
            Err(Failure {
                kind: Fault::NotAttempted,
                ..
            }),
        ) = (&frame.starved, &outcome)
        {
            starved.store(true, Ordering::Relaxed);
        }
        outcome
    }
}

fn how_to_read<'a>(step: &Step, call: &'a Call, scope: &'a Scope) -> Result<Read<'a>, Failure> {
    let test = |code: &'a Code| -> RowTest<'a> {
        Box::new(move |row, position| {
            Ok(code
                .run(&scope.with([("row", row.clone()), ("position", position.into())]))?
                .is_true())
        })
    };
    let limit = Some(call.limit.run(scope)?).filter(|limit| !is_absent(limit) && !limit.is_none());
    let limit = limit.map(|limit| {
        limit
            .as_usize()
            .ok_or_else(|| call.limit.blame("`limit` needs a whole number"))
    });
    Ok(Read {
        selection: Selection {
            keep: call.filter.as_ref().map(test),
            until: call.until.as_ref().map(test),
            limit: limit.transpose()?,
        },
        keep: match (&call.sync, call.cache) {
            (Some(field), _) => Keep::Synced(field),
            (_, Some(time)) => Keep::Cached {
                time,
                missing: step.catch.is_some(),
            },
            _ => Keep::Nothing,
        },
    })
}
