//! `resolve` and `rows`: a lookup's rows, read again once if they lack what is wanted.

use futures_util::future::try_join;

use crate::engine::names::Index;
use crate::engine::run::{Frame, Outcome, Run};
use crate::failure::{Failure, Fault};
use crate::kit::{Alias, Lookup, Node, Step};
use crate::template::Scope;
use crate::text::fold;
use crate::value::{Rows, Value, entries, is_list, list};

/// What a name stands for besides itself.
enum Meaning<'a> {
    Itself,
    Alias(&'a Alias, Value),
}

impl Run<'_> {
    /// The rows. With `again`, they are no older than this call.
    async fn load(&self, lookup: &Lookup, scope: &Scope, frame: &Frame, again: bool) -> Outcome {
        let frame = Frame {
            fresh: again || frame.fresh || self.writes,
            ..frame.clone()
        };
        let rows = self.act(&lookup.source, scope, &frame).await?;
        if !is_list(&rows) {
            return Err(lookup.source.blame(&format!(
                "a lookup needs a list of rows, and got {}",
                rows.kind()
            )));
        }
        Ok(rows)
    }

    pub(super) async fn run_rows(
        &self,
        step: &Step,
        lookup: &str,
        ids: &Node,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let (lookup, ids) = (self.kit.lookup(lookup)?, ids.run(scope)?);
        let (scope, frame) = self.enter(step, &lookup.input, scope, frame)?;
        let mut rows = self.load(lookup, &scope, &frame, false).await?;
        let mut index = Index::of(lookup, &rows)?;
        if entries(&ids)
            .iter()
            .any(|id| !id.is_none() && !index.has_id(id))
        {
            rows = self.load(lookup, &scope, &frame, true).await?;
            index = Index::of(lookup, &rows)?;
        }
        Ok(Rows::of(&rows)
            .cloned()
            .unwrap_or_default()
            .with("names", index.names())
            .into())
    }

    pub(super) async fn run_resolve(
        &self,
        step: &Step,
        lookup: &str,
        name: &Node,
        scope: &Scope,
        frame: &Frame,
    ) -> Outcome {
        let (lookup, wanted) = (self.kit.lookup(lookup)?, name.run(scope)?);
        if wanted.is_none() || entries(&wanted).is_empty() {
            return Ok(wanted);
        }
        let (scope, frame) = self.enter(step, &lookup.input, scope, frame)?;
        let names: Vec<String> = entries(&wanted).iter().map(ToString::to_string).collect();
        let (rows, meanings) = try_join(
            self.load(lookup, &scope, &frame, false),
            self.meanings(lookup, &names, &scope, &frame),
        )
        .await?;
        let pick_all = |rows: &Value| {
            let index = Index::of(lookup, rows)?;
            let picked = names
                .iter()
                .zip(&meanings)
                .map(|(name, meaning)| pick(&index, list(rows), name, meaning, &scope));
            picked
                .collect::<Result<indexmap::IndexSet<_>, Failure>>()
                .map(|picked| {
                    picked
                        .into_iter()
                        .filter_map(|at| list(rows).get(at?).cloned())
                        .collect::<Vec<_>>()
                })
        };
        let found = match pick_all(&rows) {
            Err(failure) if failure.kind != Fault::Kit => {
                pick_all(&self.load(lookup, &scope, &frame, true).await?)?
            }
            found => found?,
        };
        Ok(if is_list(&wanted) {
            Rows::new(found).into()
        } else {
            found.into_iter().next().into()
        })
    }

    async fn meanings<'a>(
        &self,
        lookup: &'a Lookup,
        names: &[String],
        scope: &Scope,
        frame: &Frame,
    ) -> Result<Vec<Meaning<'a>>, Failure> {
        let mut meanings = Vec::new();
        for name in names {
            meanings.push(
                match lookup
                    .aliases
                    .iter()
                    .find(|(word, _)| fold(word) == fold(name))
                {
                    Some((_, alias @ Alias::Name(step))) => {
                        Meaning::Alias(alias, self.act(step, scope, frame).await?)
                    }
                    Some((_, alias)) => Meaning::Alias(alias, ().into()),
                    None => Meaning::Itself,
                },
            );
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
