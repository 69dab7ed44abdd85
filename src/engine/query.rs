//! `query`: SQL over the kit's tables.

use crate::failure::Outcome;
use crate::kit::{Node, Step, keys};
use crate::plane::{Access, Context, Query, Tables};
use crate::template::Scope;
use crate::value::{Rows, Value, entries, is_absent, pairs, record};

/// The fact of a query's rows that says in sentences what they lack.
pub(super) const INCOMPLETE: &str = "incomplete";

/// Leaves out each list of `args` whose written entries are all absent. So `["{{ project.id }}"]` without a
/// project counts as not given, where an empty list would choose no project.
fn without_unfilled_lists(step: &Step, params: Value) -> Value {
    let Some(Node::Map(written)) = step.get(&keys::ARGS) else {
        return params;
    };
    let has_entries = |name: &str| {
        let mut lists = written.iter().filter(|(key, _)| key == name);
        lists.any(|(_, node)| matches!(node, Node::List(entries) if !entries.is_empty()))
    };
    record(pairs(&params).filter(|(name, value)| value.is_true() || !has_entries(name)))
}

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
        params: without_unfilled_lists(step, params),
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
