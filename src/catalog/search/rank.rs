//! Scores every method of the catalog against a query.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::words::{Job, Meaning, WORDS, Words};
use crate::catalog::resources::methods_of;
use crate::catalog::{self, Api, Method, Verb};

// What a word is worth, by where the method has it.
const IN_JOB: u32 = 12;
const IN_OWN_NAME: u32 = 10;
const IN_PARENT: u32 = 7;
const IN_ANCESTOR: u32 = 6;
const IN_METHOD: u32 = 6;
const IN_FIELD: u32 = 4;

// What a word costs when the query does not ask for it.
const UNASKED_IN_OWN_NAME: u32 = 12;
const UNASKED_IN_METHOD: u32 = 1;

/// Each method, and each job once more.
static ENTRIES: LazyLock<Vec<Searchable>> = LazyLock::new(|| {
    let words = &*WORDS;
    let methods = catalog::methods(Api::V1).chain(catalog::methods(Api::V2));
    let jobs = words.jobs.iter();
    let jobs = jobs.filter_map(|job| Some((catalog::method(&job.method).ok()?, Some(job))));
    let entries = methods.map(|method| (method, None)).chain(jobs);
    entries
        .map(|(method, job)| Searchable::new(method, job, words))
        .collect()
});

/// Words, and what each is worth.
type Worths = Vec<(String, u32)>;

/// A method as search sees it.
pub struct Searchable {
    pub method: &'static Method,
    pub job: Option<&'static Job>,
    /// The words of its resource's path, and of its job.
    nouns: Worths,
    /// The words of its own name.
    verbs: Worths,
    /// The words of its body's fields.
    fields: Worths,
}

/// A word of the query.
pub struct Term {
    pub word: String,
    meanings: Vec<Meaning>,
    /// A plural names things, and no action: "invites" does not ask to invite anyone.
    is_plural: bool,
}

/// How well an entry answers a query.
pub struct Match {
    pub entry: &'static Searchable,
    pub score: u32,
    /// How many terms its names have. Fields do not count: a project's `page_view` is no page.
    pub covered: usize,
    /// Whether the query asks for this method, and not only for its resource.
    pub is_asked_for: bool,
}

impl Term {
    /// Whether it means nothing that the catalog has.
    pub fn is_unknown(&self) -> bool {
        self.meanings.is_empty()
    }

    /// Whether it names the resource of `entry`, or one above that.
    pub fn names(&self, entry: &Searchable) -> bool {
        self.worth(&entry.nouns) > 0
    }

    fn worth(&self, words: &Worths) -> u32 {
        let of_word = |wanted: &String| {
            let found = words.iter().filter(|(word, _)| word == wanted);
            found.map(|(_, worth)| *worth).max().unwrap_or(0)
        };
        let of_meaning = |m: &Meaning| m.words.iter().map(of_word).min().unwrap_or(0) * m.weight;
        self.meanings.iter().map(of_meaning).max().unwrap_or(0)
    }

    fn asks_for(&self, word: &String) -> bool {
        let mut meanings = self.meanings.iter();
        meanings.any(|meaning| meaning.words.contains(word))
    }
}

impl Searchable {
    fn new(method: &'static Method, job: Option<&'static Job>, words: &Words) -> Self {
        let split = |(name, worth)| words.split(name).into_iter().map(move |word| (word, worth));
        let worths = [IN_OWN_NAME, IN_PARENT].into_iter();
        let path = (method.resource.rsplit('.')).zip(worths.chain(std::iter::repeat(IN_ANCESTOR)));
        let job_words = job.map(|job| (job.words.as_str(), IN_JOB));
        let fields = method
            .record()
            .into_iter()
            .flat_map(|(_, body)| body.fields());
        Self {
            method,
            job,
            nouns: path.chain(job_words).flat_map(split).collect(),
            verbs: split((&method.name, IN_METHOD)).collect(),
            fields: fields
                .flat_map(|(name, ..)| split((name, IN_FIELD)))
                .collect(),
        }
    }

    fn matching(&'static self, terms: &[Term]) -> Option<Match> {
        let unasked = |words: &Worths, place| {
            let words = words.iter().filter(|(_, worth)| *worth == place);
            let terms = terms
                .iter()
                .filter(|term| place != IN_METHOD || !term.is_plural);
            let words = words.filter(|(word, _)| !terms.clone().any(|term| term.asks_for(word)));
            words.map(|_| 1).sum::<u32>()
        };
        if unasked(&self.nouns, IN_JOB) > 0 {
            return None;
        }
        let (mut score, mut covered, mut names_field) = (0, 0, false);
        let mut is_asked_for = self.job.is_some();
        for term in terms {
            // A word may be both, as "invite" means `invitations` and `create`.
            let as_verb = term.worth(&self.verbs) * u32::from(!term.is_plural);
            let in_names = term.worth(&self.nouns) + as_verb;
            let in_fields = term.worth(&self.fields);
            is_asked_for |= as_verb > 0;
            covered += usize::from(in_names > 0);
            names_field |= in_names == 0 && in_fields > 0;
            score += in_names.max(in_fields);
        }
        // With nothing else to go by, "module status" is about a module that exists.
        score += u32::from(names_field && self.method.verb == Verb::Patch);
        let cost = unasked(&self.nouns, IN_OWN_NAME) * UNASKED_IN_OWN_NAME
            + unasked(&self.verbs, IN_METHOD) * UNASKED_IN_METHOD;
        (score > cost).then(|| Match {
            entry: self,
            score: score - cost,
            covered,
            is_asked_for,
        })
    }
}

/// The words of a query, each once.
pub fn terms(query: &str) -> Vec<Term> {
    let words = &*WORDS;
    let known = ENTRIES.iter().flat_map(|e| [&e.nouns, &e.verbs, &e.fields]);
    let known = known.flatten().map(|(word, _)| word);
    let known: BTreeSet<_> = known.chain(words.synonyms.keys()).map(|w| &**w).collect();
    let asked: indexmap::IndexSet<_> = words.split(query).into_iter().collect();
    let term = |word: String| Term {
        meanings: words.meanings(&word, &known),
        is_plural: query.to_lowercase().contains(&format!("{word}s")),
        word,
    };
    asked.into_iter().map(term).collect()
}

/// The entries that have any of `terms`, best first. One whose path is `query` comes before all.
pub fn rank(query: &str, terms: &[Term]) -> Vec<Match> {
    let usual = &WORDS.usual;
    let mut matches: Vec<_> = ENTRIES.iter().filter_map(|e| e.matching(terms)).collect();
    matches.sort_by_cached_key(|found| {
        let method = found.entry.method;
        let is_named = [&method.resource, &method.full_name()]
            .map(|name| name.eq_ignore_ascii_case(query.trim()));
        // Of two equal matches, the one with more methods is the thing itself and the other a view of it.
        let size = methods_of(&method.resource).len();
        let place = usual.iter().position(|name| *name == method.name);
        (
            Reverse((is_named, found.score, size)),
            place.unwrap_or(usual.len()),
        )
    });
    matches
}
