//! `query`: SQL over the kit's tables.

use crate::failure::Outcome;
use crate::kit::{Step, keys};
use crate::plane::{Access, Context, Query, Tables};
use crate::template::Scope;
use crate::value::{Rows, Value, entries, is_absent};

/// The fact of a query's rows that says in sentences what they lack.
pub(super) const INCOMPLETE: &str = "incomplete";

pub(super) async fn run(
    access: &Access<'_>,
    tables: &Tables,
    (step, scope): (&Step, &Scope),
    params: Value,
    context: &Context,
    untrusted: bool,
) -> Outcome {
    let names = |value: &Value| {
        Vec::from_iter(
            entries(value)
                .iter()
                .filter(|name| !is_absent(name))
                .map(Value::to_string),
        )
    };
    let held = step.value(&keys::HELD, scope)?;
    let (all_held, held) = (held == Value::from(true), names(&held));
    let query = Query {
        sql: &step.value(&keys::QUERY, scope)?.to_string(),
        constants: step.value(&keys::FUNCTIONS, scope)?,
        held: &|table| all_held || held.iter().any(|name| name == table),
        json: &names(&step.value(&keys::JSON, scope)?),
        limit: step.count(&keys::ROW_LIMIT, scope)?,
        tables,
        untrusted,
        params,
    };
    let answer = access.query(&query, context).await?;
    let texts = |texts: Vec<String>| Rows::new(texts.into_iter().map(Value::from).collect());
    let more = answer.found.total > answer.found.rows.len();
    Ok(Rows::new(answer.found.rows)
        .with("columns", texts(answer.found.columns))
        .with("total", answer.found.total)
        .with("more", more)
        .with("ages", answer.ages)
        .with("recalled", Rows::new(answer.recalled))
        .with("gaps", Rows::new(answer.gaps))
        .with(INCOMPLETE, texts(answer.incomplete))
        .into())
}
