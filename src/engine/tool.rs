//! One call of one tool, from its input to its reply.

use serde_json::{Map, Value as Json};

use super::block::run_block;
use super::reply::Reply;
use super::run::{Frame, Run};
use super::steps::routine;
use crate::failure::{Failure, Fault, Outcome};
use crate::kit::{SLUG, Tool};
use crate::lock;
use crate::value::{Value, absent, field, to_json};

/// The routine that says what day it is for the key's user.
const LOCAL_DATE: &str = "local_date";

pub(super) async fn run_tool(run: &Run<'_>, tool: &Tool, input: Result<Value, Failure>) -> Reply {
    let mut frame = Frame {
        reads_gaps: tool.block.reads_gaps(),
        ..Frame::default()
    };
    frame.context.workspace = run.caller.workspace.as_deref().map(Into::into);
    let outcome = match input {
        Ok(_) if tool.needs_confirm && !run.confirmed => Err(Failure::unconfirmed(&tool.name)),
        Ok(input) => {
            frame.enter_workspace(field(&input, SLUG));
            answer(run, tool, input, &frame).await
        }
        Err(failure) => Err(failure),
    };
    let journal = std::mem::take(&mut *lock(&frame.journal));
    Reply::conclude(outcome, journal, tool, run.caller.audience)
}

/// The input again, with relative dates counted from the day that the kit gives. `in_utc` stands if it gives none.
pub(super) async fn with_local_dates(
    run: &Run<'_>,
    tool: &Tool,
    arguments: Map<String, Json>,
    in_utc: Value,
) -> Outcome {
    let Ok(local_date) = run.kit.routine(LOCAL_DATE) else {
        return Ok(in_utc);
    };
    let mut frame = Frame::default();
    frame.context.workspace = run.caller.workspace.as_deref().map(Into::into);
    frame.enter_workspace(field(&in_utc, SLUG));
    let today = routine::result(run, local_date, &run.scope(&frame, absent()), &frame).await?;
    let today = today
        .to_string()
        .parse()
        .map_err(|_| Fault::Kit.saying(format!("The routine {LOCAL_DATE} must give a date.")))?;
    tool.accept(tool.with_dates(&arguments, today).unwrap_or(arguments))
}

async fn answer(run: &Run<'_>, tool: &Tool, input: Value, frame: &Frame) -> Result<Reply, Failure> {
    let scope = run.scope(frame, input);
    let scope = run_block(run, &tool.block, &scope, frame).await.scope()?;
    // The kit's own words would say that the writes were made.
    if lock(&frame.journal).held > 0 {
        return Ok(Reply::default());
    }
    let is_error = tool.error.as_ref().map(|test| test.run(&scope));
    let is_error = is_error.transpose()?.is_some_and(|failed| failed.is_true());
    let text = tool.output.run(&scope)?.to_string();
    let result = tool.result.as_ref().filter(|_| run.caller.wants_result);
    let result = result.map(|result| result.run(&scope)).transpose()?;
    Ok(Reply {
        text: text.trim_end().trim_start_matches('\n').to_owned(),
        result: result.as_ref().and_then(to_json),
        is_error,
        ..Reply::default()
    })
}
