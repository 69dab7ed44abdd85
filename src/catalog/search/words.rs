//! Everyday words, and what the catalog calls them. The data is in `generator/words.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog::file::section;

pub static WORDS: LazyLock<Words> = LazyLock::new(|| section("words"));

/// More of a query than this is not read.
const QUERY_CHARS: usize = 300;

// How surely a word of the query means a word of the catalog.
const EXACT: u32 = 10;
const SYNONYM: u32 = 8;
const GUESS: u32 = 7;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    ignored: BTreeSet<String>,
    compounds: Vec<String>,
    pub(super) synonyms: BTreeMap<String, Vec<String>>,
    /// Names of methods, in the order in which equal matches are offered.
    pub(super) usual: Vec<String>,
    pub(super) jobs: Vec<Job>,
}

/// Something that people ask for in words that its method's name does not have.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    /// What a query must say, in these words or their synonyms.
    pub words: String,
    pub method: String,
    pub advice: Option<String>,
    /// The body of an example that does it.
    pub data: Option<serde_json::Value>,
    /// Whether the paid editions have a method of their own for it.
    #[serde(default)]
    pub community: bool,
}

impl Words {
    /// The words of a query or of a camelCase name: lower case, singular, each compound as one.
    pub(super) fn split(&self, text: &str) -> Vec<String> {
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
        // The "s" of "customer's" has no singular.
        words
            .map(singular)
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// What `word` may stand for. Only a word that is not `known` is taken for a typo or a start.
    pub(super) fn meanings(&self, word: &str, known: &BTreeSet<&str>) -> Vec<Meaning> {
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

/// Words that a method must all have.
pub struct Meaning {
    pub words: Vec<String>,
    /// How surely the query means them, in tenths.
    pub weight: u32,
}
