//! `resolve` and `rows`: a lookup's rows, read again once if they lack what is wanted.

use futures_util::future::try_join;
use indexmap::IndexSet;

use super::routine;
use crate::engine::names::Index;
use crate::engine::run::{Frame, Run};
use crate::failure::{Failure, Fault, Outcome};
use crate::kit::{Alias, Lookup, Step, id_of, keys};
use crate::template::Scope;
use crate::text::fold;
use crate::value::{Rows, Value, entries, is_list, list};

/// A lookup with its arguments.
struct Source<'a> {
    run: &'a Run<'a>,
    lookup: &'a Lookup,
    scope: Scope,
    frame: Frame,
}

/// What a name stands for.
enum Meaning<'a> {
    Itself,
    /// An alias, with the name that its routine gave if it has one.
    Alias(&'a Alias, Value),
}

pub(super) async fn rows(
    run: &Run<'_>,
    step: &Step,
    name: &str,
    scope: &Scope,
    frame: &Frame,
) -> Outcome {
    let ids = step.value(&keys::IDS, scope)?;
    let source = Source::new(run, step, name, scope, frame)?;
    let mut rows = source.load(false).await?;
    let mut index = Index::of(source.lookup, &rows)?;
    if entries(&ids)
        .iter()
        .any(|id| !id.is_none() && !index.has_id(id))
    {
        rows = source.load(true).await?;
        index = Index::of(source.lookup, &rows)?;
    }
    let rows = Rows::of(&rows).cloned().unwrap_or_default();
    Ok(rows.with("names", index.names()).into())
}

pub(super) async fn resolve(
    run: &Run<'_>,
    step: &Step,
    name: &str,
    scope: &Scope,
    frame: &Frame,
) -> Outcome {
    let wanted = step.value(&keys::NAME, scope)?;
    if wanted.is_none() || entries(&wanted).is_empty() {
        return Ok(wanted);
    }
    let source = Source::new(run, step, name, scope, frame)?;
    let names = entries(&wanted).iter().map(|name| id_of(name).to_string());
    let names: Vec<String> = names.collect();
    let (rows, meanings) = try_join(source.load(false), source.meanings(&names)).await?;
    let pick_all = |rows: &Value| {
        let (index, rows) = (Index::of(source.lookup, rows)?, list(rows));
        let named = names.iter().zip(&meanings);
        let picked = named.map(|(name, meaning)| pick(&index, rows, name, meaning, &source.scope));
        let picked = picked.collect::<Result<IndexSet<_>, Failure>>()?;
        let picked = picked.into_iter().filter_map(|at| rows.get(at?).cloned());
        Ok::<Vec<Value>, Failure>(picked.collect())
    };
    let found = match pick_all(&rows) {
        Err(failure) if failure.kind != Fault::Kit => pick_all(&source.load(true).await?)?,
        found => found?,
    };
    Ok(match is_list(&wanted) {
        true => Rows::new(found).into(),
        false => found.into_iter().next().into(),
    })
}

impl<'a> Source<'a> {
    fn new(
        run: &'a Run<'a>,
        step: &Step,
        name: &str,
        scope: &Scope,
        frame: &Frame,
    ) -> Result<Self, Failure> {
        let lookup = run.kit.lookup(name)?;
        let (scope, frame) = routine::enter(run, step, &lookup.source, scope, frame)?;
        Ok(Self {
            run,
            lookup,
            scope,
            frame,
        })
    }

    /// The rows. With `again`, they are no older than this call.
    async fn load(&self, again: bool) -> Outcome {
        let (source, mut frame) = (&self.lookup.source, self.frame.clone());
        frame.context.fresh |= again || self.run.fresh_lookups;
        let rows = routine::result(self.run, source, &self.scope, &frame).await?;
        if !is_list(&rows) {
            let kind = rows.kind();
            return Err(source.blame(&format!("a lookup needs a list of rows, and got {kind}")));
        }
        Ok(rows)
    }

    async fn meanings(&self, names: &[String]) -> Result<Vec<Meaning<'a>>, Failure> {
        let mut meanings = Vec::new();
        for name in names {
            let mut aliases = self.lookup.aliases.iter();
            meanings.push(match aliases.find(|(word, _)| fold(word) == fold(name)) {
                Some((_, alias @ Alias::Name(step))) => {
                    Meaning::Alias(alias, self.run.act(step, &self.scope, &self.frame).await?)
                }
                Some((_, alias)) => Meaning::Alias(alias, ().into()),
                None => Meaning::Itself,
            });
        }
        Ok(meanings)
    }
}

/// The position of the row that `name` means, or `None` if it means no row.
fn pick(
    index: &Index,
    rows: &[Value],
    name: &str,
    meaning: &Meaning<'_>,
    scope: &Scope,
) -> Result<Option<usize>, Failure> {
    let Meaning::Alias(alias, value) = meaning else {
        return index.only(name, &index.find(name)).map(Some);
    };
    let mut found = match alias {
        Alias::Nothing => Vec::new(),
        Alias::Name(_) => index.find(&value.to_string()),
        Alias::Row(test) => {
            let scope = scope.with([("rows", Rows::new(rows.to_vec()).into())]);
            let holds = |row: &Value| Ok(test.run(&scope.with([("row", row.clone())]))?.is_true());
            let holding = rows
                .iter()
                .enumerate()
                .filter_map(|(at, row)| holds(row).map(|holds| holds.then_some(at)).transpose());
            holding.collect::<Result<_, Failure>>()?
        }
    };
    let namesakes = index.exactly(name);
    match alias {
        Alias::Nothing if namesakes.is_empty() => Ok(None),
        _ if namesakes.iter().any(|at| !found.contains(at)) => {
            found.extend(namesakes);
            Err(index.clash(name, &found))
        }
        _ => index.only(name, &found).map(Some),
    }
}
