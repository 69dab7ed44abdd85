//! The names of a lookup's rows: finding a row by one, and choosing the one to print.

use std::sync::{Arc, OnceLock};

use crate::client::Paging;
use crate::failure::{Failure, Fault};
use crate::kit::{Code, Lookup};
use crate::template::Scope;
use crate::text::{Suggestions, fold, fold_loosely, listed, one_line, quoted};
use crate::value::{Rows, Value, field, list, record};

/// The most names that an error lists.
const LISTED: usize = 30;

/// Names in sorted order, each with the rank of the expression that gave it, and its row.
#[derive(Default)]
struct Table(Vec<(Box<str>, usize, usize)>);

impl Table {
    fn new(names: impl Iterator<Item = (String, usize, usize)>) -> Self {
        let mut names = Vec::from_iter(names.map(|(name, rank, row)| (name.into(), rank, row)));
        names.sort_unstable();
        Self(names)
    }

    /// The same rows, by another form of their names.
    fn in_form(&self, form: fn(&str) -> String) -> Self {
        Self::new(
            self.0
                .iter()
                .map(|(name, rank, row)| (form(name), *rank, *row)),
        )
    }

    /// The rows that have this name by the first expression that gives it.
    fn get(&self, name: &str) -> Option<Vec<usize>> {
        let from = self.0.get(self.0.partition_point(|own| *own.0 < *name)..)?;
        let (_, first, _) = from.first().filter(|own| *own.0 == *name)?;
        let same = from
            .iter()
            .take_while(|own| *own.0 == *name && own.1 == *first);
        Some(same.map(|(.., row)| *row).collect())
    }
}

#[derive(Default)]
pub(super) struct Index {
    serial: u64,
    noun: String,
    exact: Table,
    /// These two are made once a name has no exact match.
    folded: OnceLock<Table>,
    loose: OnceLock<Table>,
    /// For each row, how an error shows it. Sending that back finds the row.
    shown: Vec<String>,
    /// Printed names by id.
    names: Value,
}

fn text(code: &Code, row: &Value) -> Result<String, Failure> {
    let value = code.run(&Scope::default().with([("row", row.clone())]))?;
    Ok(if value.is_none() {
        String::new()
    } else {
        value.to_string()
    })
}

impl Index {
    /// The index of `rows`, which is kept with them.
    pub fn of(lookup: &Lookup, rows: &Value) -> Result<Arc<Self>, Failure> {
        let kept = Rows::of(rows).map(Rows::derived);
        let known = kept.and_then(|kept| kept.get()?.clone().downcast::<Self>().ok());
        if let Some(index) = known.filter(|index| index.serial == lookup.serial) {
            return Ok(index);
        }
        let index = Arc::new(Self::build(lookup, list(rows))?);
        kept.map(|kept| kept.set(index.clone()));
        Ok(index)
    }

    fn build(lookup: &Lookup, rows: &[Value]) -> Result<Self, Failure> {
        let column = |code| {
            rows.iter()
                .map(|row| text(code, row))
                .collect::<Result<Vec<_>, _>>()
        };
        let ids: Vec<String> = rows
            .iter()
            .map(|row| {
                field(row, Paging::ID)
                    .map(Value::to_string)
                    .unwrap_or_default()
            })
            .collect();
        let matches = lookup
            .matches
            .iter()
            .map(column)
            .collect::<Result<Vec<_>, _>>()?;
        let show = lookup.show.as_ref().map(column).transpose()?;
        let print = lookup
            .print
            .iter()
            .map(column)
            .collect::<Result<Vec<_>, _>>()?;

        let columns = matches.iter().chain(&show).chain([&ids]).enumerate();
        let names = columns.flat_map(|(rank, names)| {
            let names = names.iter().enumerate();
            names.map(move |(row, name)| (name.clone(), rank, row))
        });
        let index = Self {
            serial: lookup.serial,
            noun: lookup.noun.clone(),
            exact: Table::new(names.filter(|(name, ..)| !name.trim().is_empty())),
            ..Self::default()
        };
        let keywords = Vec::from_iter(lookup.aliases.iter().map(|(word, _)| fold(word)));
        // The first of a row's names that leads back to it alone, or else its id.
        let handle = |columns: &mut dyn Iterator<Item = &Vec<String>>, row: usize, id: &String| {
            let names =
                columns.filter_map(|names| Some(one_line(names.get(row)?).trim().to_owned()));
            let mut names = names.filter(|name| name != id && !keywords.contains(&fold(name)));
            names
                .find(|name| index.find(name) == [row])
                .unwrap_or_else(|| id.clone())
        };
        let rows = || ids.iter().enumerate();
        let shown = rows()
            .map(|(row, id)| handle(&mut show.iter().chain(&print).chain(&matches), row, id))
            .collect();
        let names = rows().map(|(row, id)| {
            (
                id.as_str(),
                handle(&mut print.iter().chain(&show).chain(&matches), row, id).into(),
            )
        });
        let names = record(names);
        Ok(Self {
            shown,
            names,
            ..index
        })
    }

    pub fn names(&self) -> Value {
        self.names.clone()
    }

    pub fn has_id(&self, id: &Value) -> bool {
        field(&self.names, &id.to_string()).is_some()
    }

    pub fn exactly(&self, name: &str) -> Vec<usize> {
        let rows = self.exact.get(name).or_else(|| self.exact.get(name.trim()));
        rows.unwrap_or_default()
    }

    /// The rows with this name. An exact match wins, then one that ignores case, then one that ignores
    /// accents too. The quotes of a printed list do not count.
    pub fn find(&self, name: &str) -> Vec<usize> {
        let unquoted = name
            .trim()
            .strip_prefix('"')
            .and_then(|name| name.strip_suffix('"'));
        let named = |name: &str| {
            let in_form = |table: &OnceLock<Table>, form| {
                let table = table.get_or_init(|| self.exact.in_form(form));
                table.get(&form(name))
            };
            (Some(self.exactly(name)).filter(|rows| !rows.is_empty()))
                .or_else(|| in_form(&self.folded, fold))
                .or_else(|| in_form(&self.loose, fold_loosely))
        };
        named(name).or_else(|| named(unquoted?)).unwrap_or_default()
    }

    fn show(&self, rows: &[usize]) -> String {
        listed(
            rows.iter()
                .take(LISTED)
                .filter_map(|row| self.shown.get(*row)),
        )
    }

    /// The one row of `found`, or the error for `name`.
    pub fn only(&self, name: &str, found: &[usize]) -> Result<usize, Failure> {
        let (noun, wanted) = (&self.noun, quoted(name));
        Err(match found {
            [row] => return Ok(*row),
            [] if self.shown.is_empty() => {
                Fault::NoMatch.saying(format!("There is no {noun} {wanted}, nor any other."))
            }
            [] => {
                let valid = Suggestions::new(name, &self.shown).list(LISTED);
                Fault::NoMatch.saying(format!(
                    "There is no {noun} {wanted}. Valid, closest first: {valid}."
                ))
            }
            several => Fault::Ambiguous.saying(format!(
                "More than one {noun} matches {wanted}. Send one of: {}.",
                self.show(several)
            )),
        })
    }

    /// The error for a word that is an alias and also a row's own name.
    pub fn clash(&self, name: &str, found: &[usize]) -> Failure {
        let (noun, wanted) = (&self.noun, quoted(name));
        let other_case = if name.chars().any(char::is_lowercase) {
            name.to_uppercase()
        } else {
            name.to_lowercase()
        };
        Fault::Ambiguous.saying(format!(
            "{wanted} is both a keyword and the name of a {noun}. Send {} for the keyword, or one of: {}.",
            quoted(&other_case),
            self.show(found)
        ))
    }
}
