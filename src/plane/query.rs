//! Answering SQL: finding the tables that a statement reads, bringing them up to date, and running it.
//!
//! A table's lists are chosen by SQL over other tables, so the tables are refreshed in stages. The
//! statement then sees those lists and no others, and each of them has passed the gate.

mod budget;
mod gaps;
mod names;
mod source;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use self::gaps::Gap;
use self::source::Source;
use super::access::{Access, Context};
use super::cache;
use super::tables::{Feed, Freshness, Tables};
use crate::failure::{Failure, Fault};
use crate::lock;
use crate::mirror::{self, Needs, Planner, Select, Shown, Visit};
use crate::value::{Value, pairs, record};

/// The function that gives the time of the call, as `datetime()` writes it.
const NOW: &str = "now";

const MAX_KNOWN_STATEMENTS: usize = 500;

/// A question.
pub struct Query<'a> {
    /// The tables.
    pub tables: &'a Tables,
    /// One `SELECT`.
    pub sql: &'a str,
    /// Whether it came from outside the kit. Then it can name only the public tables.
    pub untrusted: bool,
    /// A map of the values of `:name`, in the statement and in the tables' `each`.
    pub params: Value,
    /// A map of the values of `name()`.
    pub constants: Value,
    /// Whether a table is taken as the mirror holds it, with no request.
    pub held: &'a (dyn Fn(&str) -> bool + Sync),
    /// The columns whose text is read as JSON.
    pub json: &'a [String],
    /// The most rows to give.
    pub limit: Option<usize>,
}

/// Its answer.
pub struct Answer {
    /// What the statement gave.
    pub found: mirror::Selected,
    /// A record for each list that is unread or old: `table`, `item` (its parent), `error`, `kind` and `age`.
    pub gaps: Vec<Value>,
    /// By table, the seconds since its oldest list was read.
    pub ages: Value,
    /// The tables with a list that an earlier call read.
    pub recalled: Vec<Value>,
    /// The gaps in sentences.
    pub incomplete: Vec<String>,
}

/// One try at answering.
struct Asking<'a> {
    access: &'a Access<'a>,
    query: &'a Query<'a>,
    visit: Visit,
    needs: &'a Needs,
    context: &'a Context,
}

impl Query<'_> {
    /// The functions that stand for a value: those that `named` has, and those that every query has.
    pub fn constants(named: impl IntoIterator<Item = String>) -> Vec<String> {
        named.into_iter().chain([NOW.to_owned()]).collect()
    }

    /// The mistake in a kit's own SQL, if it has one. It may call each of `constants`.
    pub fn check(
        tables: &Tables,
        sql: &str,
        constants: impl IntoIterator<Item = String>,
    ) -> Result<(), String> {
        let query = Query {
            constants: record(constants.into_iter().map(|name| (name, Value::default()))),
            untrusted: false,
            params: Value::default(),
            held: &|_| false,
            json: &[],
            limit: None,
            tables,
            sql,
        };
        plan(&query).map(drop)
    }
}

fn refused(message: String) -> Failure {
    Fault::Refused.saying(message)
}

/// All that the query reads, and the tables in stages, each after those that choose its lists.
fn plan(query: &Query<'_>) -> Result<(Needs, Vec<Vec<String>>), String> {
    let constants = pairs(&query.constants).map(|(name, _)| name);
    let constants = Query::constants(constants);
    let mut planner = LazyCell::new(|| Planner::new(&query.tables.schema, constants.clone()));
    let mut needs_of = |sql: &str, untrusted: bool| -> Result<Needs, String> {
        let (known, key) = (&query.tables.known_needs, format!("{constants:?} {sql}"));
        if let Some(needs) = lock(known).get(&key).filter(|_| !untrusted) {
            return Ok(needs.clone());
        }
        let planner = planner.as_mut().map_err(|mistake| mistake.clone())?;
        if untrusted {
            planner.admit(sql)?;
        }
        let needs = planner.needs(sql)?;
        if !untrusted && lock(known).len() < MAX_KNOWN_STATEMENTS {
            lock(known).insert(key, needs.clone());
        }
        Ok(needs)
    };
    let mut needs = needs_of(query.sql, query.untrusted)?;
    let mut waiting = BTreeMap::<String, Vec<String>>::new();
    while let Some(name) = needs
        .keys()
        .find(|name| !waiting.contains_key(*name))
        .cloned()
    {
        let feed = query.tables.feeds.get(&name);
        let each = feed
            .filter(|feed| !shows_all_held(query, &name, feed))
            .and_then(|feed| feed.each.as_deref());
        let first = each
            .map(|sql| needs_of(sql, false))
            .transpose()?
            .unwrap_or_default();
        waiting.insert(name, first.keys().cloned().collect());
        for (table, columns) in first {
            needs.entry(table).or_default().extend(columns);
        }
    }
    let mut stages = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |first: &Vec<String>| first.iter().all(|table| !waiting.contains_key(table));
        let ready = Vec::from_iter(
            waiting
                .iter()
                .filter(|(_, first)| is_ready(first))
                .map(|(name, _)| name.clone()),
        );
        if ready.is_empty() {
            let names = Vec::from_iter(waiting.into_keys()).join(", ");
            return Err(format!(
                "The `each` of these tables depend on each other: {names}."
            ));
        }
        waiting.retain(|name, _| !ready.contains(name));
        stages.push(ready);
    }
    Ok((needs, stages))
}

/// Whether a table shows every list that is held. Finding the parents of thousands of lists would be most of a search's time.
fn shows_all_held(query: &Query<'_>, name: &str, feed: &Feed) -> bool {
    (query.held)(name) && matches!(feed.freshness, Freshness::Versioned(..))
}

pub(super) async fn answer(
    access: &Access<'_>,
    query: &Query<'_>,
    context: &Context,
) -> Result<Answer, Failure> {
    let (needs, stages) = &plan(query).map_err(refused)?;
    let ask = |visit| async move {
        let asking = Asking {
            access,
            query,
            visit,
            needs,
            context,
        };
        asking.answer(stages).await
    };
    cache::visiting(access, ask).await
}

impl Asking<'_> {
    async fn answer(&self, stages: &[Vec<String>]) -> Result<Answer, Failure> {
        let (mut sources, mut shown) = (Vec::<Source<'_>>::new(), HashMap::new());
        for stage in stages {
            let (first, mut parents) = (sources.len(), HashMap::new());
            for name in stage {
                let (Some(table), Some(feed)) = (
                    self.query.tables.schema.0.get(name),
                    self.query.tables.feeds.get(name),
                ) else {
                    continue;
                };
                if shows_all_held(self.query, name, feed) {
                    shown.insert(name.clone(), source::all_held(self, table).await?);
                    continue;
                }
                if !parents.contains_key(&feed.each) {
                    parents.insert(&feed.each, self.parents(feed, &shown).await?);
                }
                let parents = parents.get(&feed.each).map_or(&[][..], Vec::as_slice);
                sources.extend(Source::all(self, table, feed, parents).await?);
            }
            let stage = sources.get_mut(first..).unwrap_or_default();
            budget::refresh(self, stage).await;
            gaps::check(stage)?;
            shown.extend(source::shown(stage));
        }
        // Rows that have just come may refer to names that are newer than the lists of names.
        if names::doubt(self, &mut sources).await? {
            budget::refresh(self, &mut sources).await;
            gaps::check(&sources)?;
            shown.extend(source::shown(&sources));
            // The SQL that chose an empty list may refuse it, now that it has the news.
            if let Some(empty) = sources.iter().find(|source| source.is_synced_and_empty()) {
                self.parents(empty.feed, &shown).await?;
            }
        }
        let Query {
            sql,
            untrusted,
            limit,
            ..
        } = *self.query;
        let found = self
            .select(sql, shown, |select| Select {
                untrusted,
                limit,
                json: self.query.json.to_vec(),
                ..select
            })
            .await?;
        let gaps = Vec::from_iter(sources.iter().filter_map(|source| Gap::of(self, source)));
        let ages = sources
            .chunk_by(|one, other| one.table.name == other.table.name)
            .filter_map(|lists| {
                let oldest = lists.iter().filter_map(|list| list.checked_at).min()?;
                Some((
                    lists.first()?.table.name.as_str(),
                    self.access.caller.clock.age(oldest).as_secs().into(),
                ))
            });
        let is_earlier =
            |list: &&Source<'_>| list.checked_at.is_some_and(|time| time < self.access.began);
        let mut recalled = Vec::from_iter(
            sources
                .iter()
                .filter(is_earlier)
                .map(|list| list.table.name.as_str().into()),
        );
        recalled.dedup();
        Ok(Answer {
            recalled,
            ages: record(ages),
            incomplete: gaps::sentences(&gaps, &sources),
            gaps: gaps.iter().map(Gap::record).collect(),
            found,
        })
    }

    /// The rows that a table has a list for.
    async fn parents(
        &self,
        feed: &Feed,
        shown: &HashMap<String, Shown>,
    ) -> Result<Vec<Value>, Failure> {
        let Some(each) = &feed.each else {
            return Ok(vec![Value::default()]);
        };
        Ok(self
            .select(each, shown.clone(), |select| select)
            .await?
            .rows)
    }

    async fn select(
        &self,
        sql: &str,
        shown: HashMap<String, Shown>,
        adjust: impl FnOnce(Select) -> Select,
    ) -> Result<mirror::Selected, Failure> {
        let now = self.access.began.strftime("%F %T").to_string();
        let select = adjust(Select {
            schema: self.query.tables.schema.clone(),
            sql: sql.to_owned(),
            params: self.query.params.clone(),
            stopped_time: self.access.caller.clock.is_stopped().then(|| now.clone()),
            constants: record(
                [(NOW.to_owned(), now.into())]
                    .into_iter()
                    .chain(pairs(&self.query.constants)),
            ),
            shown,
            ..Select::default()
        });
        let answer = self
            .visit
            .with(move |database| database.select(&select))
            .await?;
        answer.map_err(refused)
    }
}
