//! Finding resources from a few words. The everyday words are data, in `generator/words.toml`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use super::file::section;
use super::method::{Api, Method};
use super::resources::{methods_of, resources};

const MOST_RESULTS: usize = 8;

/// A result needs this share of the best score, in percent.
const KEPT_PERCENT: u32 = 50;

/// More of a query than this is not read.
const QUERY_CHARS: usize = 300;

// What a word is worth, by where the resource has it.
const IN_OWN_NAME: u32 = 10;
const IN_PARENT: u32 = 7;
const IN_ANCESTOR: u32 = 6;
const IN_METHOD: u32 = 6;

// How surely a word of the query means a word of the catalog.
const EXACT: u32 = 10;
const SYNONYM: u32 = 8;
const GUESS: u32 = 7;

/// What each word of a resource's own name costs when the query does not ask for it.
const UNASKED: u32 = 12;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    ignored: BTreeSet<String>,
    compounds: Vec<String>,
    synonyms: BTreeMap<String, Vec<String>>,
}

impl Words {
    /// The words of a query or of a camelCase name: lower case, singular, each compound as one.
    fn split(&self, text: &str) -> Vec<String> {
        let mut spaced = String::new();
        let mut after_lower = false;
        for c in text.chars().take(QUERY_CHARS) {
            if after_lower && c.is_uppercase() {
                spaced.push(' ');
            }
            after_lower = c.is_lowercase();
            spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        }
        let spaced = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        let joined = self
            .compounds
            .iter()
            .fold(spaced.to_lowercase(), |text, pair| {
                text.replace(pair, &pair.replace(' ', ""))
            });
        let words = joined.split_whitespace();
        let words = words.filter(|word| !self.ignored.contains(*word));
        words.map(singular).collect()
    }

    /// What `word` may stand for. Only a word that is not `known` is taken for a typo or a start.
    fn meanings(&self, word: &str, known: &BTreeSet<&str>) -> Vec<Meaning> {
        let spellings = if known.contains(word) {
            vec![(word, EXACT)]
        } else {
            let alike = known.iter().filter(|known| resembles(word, known));
            alike.map(|known| (*known, GUESS)).collect()
        };
        let mut meanings = Vec::new();
        for (word, weight) in spellings {
            meanings.push(Meaning {
                words: vec![word.to_owned()],
                weight,
            });
            let synonyms = self.synonyms.get(word).into_iter().flatten();
            meanings.extend(synonyms.map(|phrase| Meaning {
                words: self.split(phrase),
                weight: weight * SYNONYM / EXACT,
            }));
        }
        meanings
    }
}

fn singular(word: &str) -> String {
    let plurals = [
        ("ies", "y"),
        ("uses", "us"),
        ("us", "us"),
        ("ss", "ss"),
        ("s", ""),
    ];
    let stem = |(plural, one)| Some(format!("{}{one}", word.strip_suffix(plural)?));
    plurals.into_iter().find_map(stem).unwrap_or(word.into())
}

fn resembles(word: &str, known: &str) -> bool {
    let edits = match word.chars().count() {
        0..3 => return false,
        3 => 0,
        4..8 => 1,
        _ => 2,
    };
    known.starts_with(word) || strsim::osa_distance(word, known) <= edits
}

/// Words that a resource must all have.
struct Meaning {
    words: Vec<String>,
    weight: u32,
}

/// A resource as search sees it.
struct Entry {
    resource: &'static str,
    /// Each of its words, with what it is worth.
    words: Vec<(String, u32)>,
}

impl Entry {
    fn new(resource: &'static str, words: &Words) -> Self {
        let worths = [IN_OWN_NAME, IN_PARENT].into_iter();
        let path = (resource.rsplit('.')).zip(worths.chain(std::iter::repeat(IN_ANCESTOR)));
        let methods = methods_of(resource).iter();
        let names = path.chain(methods.map(|method| (&*method.name, IN_METHOD)));
        let split = |(name, worth)| words.split(name).into_iter().map(move |word| (word, worth));
        Self {
            resource,
            words: names.flat_map(split).collect(),
        }
    }

    fn worth(&self, meaning: &Meaning) -> u32 {
        let each = meaning.words.iter().map(|wanted| {
            let found = self.words.iter().filter(|(word, _)| word == wanted);
            found.map(|(_, worth)| *worth).max().unwrap_or(0)
        });
        each.min().unwrap_or(0) * meaning.weight
    }

    fn score(&self, terms: &[Vec<Meaning>]) -> u32 {
        let best = |term: &Vec<Meaning>| term.iter().map(|meaning| self.worth(meaning)).max();
        let asked = |word| terms.iter().flatten().any(|m| m.words.contains(word));
        let own = self.words.iter().filter(|(_, worth)| *worth == IN_OWN_NAME);
        let cost: u32 = own.filter(|(word, _)| !asked(word)).map(|_| UNASKED).sum();
        terms
            .iter()
            .filter_map(best)
            .sum::<u32>()
            .saturating_sub(cost)
    }
}

/// The resources that match `query`, best first.
pub(super) fn rank(api: Api, query: &str) -> Vec<&'static str> {
    static WORDS: LazyLock<Words> = LazyLock::new(|| section("words"));
    let words = &*WORDS;
    let entries: Vec<_> = resources(api).map(|r| Entry::new(r, words)).collect();
    let known = entries.iter().flat_map(|entry| &entry.words);
    let known = known.map(|(word, _)| word).chain(words.synonyms.keys());
    let known = known.map(String::as_str).collect();
    let asked: BTreeSet<_> = words.split(query).into_iter().collect();
    let terms: Vec<_> = asked.iter().map(|w| words.meanings(w, &known)).collect();

    let mut scored: Vec<_> = entries
        .iter()
        .map(|e| (e.score(&terms), e.resource))
        .collect();
    // Of two equal matches, the one with more methods is the thing itself and the other a view of it.
    scored.sort_by_key(|(score, resource)| {
        let named = resource.eq_ignore_ascii_case(query.trim());
        Reverse((named, *score, methods_of(resource).len()))
    });
    let best = scored.first().map_or(0, |(score, _)| *score);
    let kept = (scored.into_iter().take(MOST_RESULTS))
        .filter(|(score, _)| *score > 0 && score * 100 >= best * KEPT_PERCENT);
    kept.map(|(_, resource)| resource).collect()
}

/// A list of `{resource, methods, signatures}`: the best few matches, or all for a blank query.
pub fn search(api: Api, query: &str) -> Value {
    let resources = if query.trim().is_empty() {
        resources(api).collect()
    } else {
        rank(api, query)
    };
    let result = |resource| {
        let methods = methods_of(resource).iter();
        json!({
            "resource": resource,
            "methods": methods.clone().map(|method| &*method.name).collect::<Value>(),
            "signatures": methods.map(Method::signature).collect::<Value>(),
        })
    };
    resources.into_iter().map(result).collect()
}
