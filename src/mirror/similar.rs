//! Ranking reports by how like one report they are, to find duplicates.
//!
//! A word counts for more the rarer it is among the reports that are compared, so no list of common
//! words is needed, in any language. Likeness is mostly the cosine of two reports' weighted words, and
//! partly how much of the wanted title a report has anywhere.

use foldhash::HashMap;

use super::words::{is_unspaced, simple, split, stem, without_mentions};

/// How many times a word of a title counts.
const TITLE_WEIGHT: u16 = 3;

/// The cosine's share of the likeness.
const COSINE_SHARE: f32 = 0.7;

/// The rest of a long text is mostly pasted logs.
const MAX_TERMS: usize = 400;

const MAX_ENTRIES: usize = 16_000_000;
const MAX_RESULTS: usize = 10;

/// A term's number, and how often a report has it.
type Counts = Vec<(u32, u16)>;

/// The reports so far, and the one that they are compared with.
#[derive(Default)]
pub(super) struct Likeness {
    terms: Terms,
    /// The terms of each word as it was written, since stemming is slow.
    known: HashMap<String, Vec<u32>>,
    tally: Tally,
    /// These two are counted first, so their terms have the lowest numbers. They are in that order.
    wanted: Counts,
    wanted_title: Counts,
    reports: Vec<(String, Counts)>,
    entries: usize,
}

/// The number of each term, which is a stem.
#[derive(Default)]
struct Terms(HashMap<String, u32>);

/// The terms of the report that is being read.
#[derive(Default)]
struct Tally {
    /// By a term's number, how often it has come.
    counts: Vec<u16>,
    /// The terms that have come, each once.
    seen: Vec<u32>,
}

impl Terms {
    fn number(&mut self, word: &str) -> u32 {
        let next = self.0.len() as u32;
        let term = stem(&simple(word)).into_owned();
        *self.0.entry(term).or_insert(next)
    }

    /// The term of a word, and those of its parts.
    fn of(&mut self, word: &str) -> Vec<u32> {
        let parts = Some(parts(word)).filter(|parts| parts.len() > 1);
        let all = [word].into_iter().chain(parts.into_iter().flatten());
        all.map(|part| self.number(part)).collect()
    }
}

impl Tally {
    /// Counts each of `terms` so many `times`, and gives how many they are.
    fn add(&mut self, terms: &[u32], times: u16) -> usize {
        for term in terms {
            if self.counts.len() <= *term as usize {
                self.counts.resize(*term as usize + 1, 0);
            }
            if let Some(count) = self.counts.get_mut(*term as usize) {
                if *count == 0 {
                    self.seen.push(*term);
                }
                *count = count.saturating_add(times);
            }
        }
        terms.len()
    }

    /// Gives the counts, and starts again.
    fn take(&mut self) -> Counts {
        let mut take = |term: u32| self.counts.get_mut(term as usize).map(std::mem::take);
        let seen = self.seen.drain(..);
        seen.map(|term| (term, take(term).unwrap_or(0))).collect()
    }
}

/// The parts of a name from code: `parseHTTPHeader2` has `parse`, `HTTP`, `Header` and `2`.
fn parts(word: &str) -> Vec<&str> {
    let letters: Vec<_> = word.char_indices().collect();
    let starts = letters.windows(2).enumerate().filter_map(|(number, pair)| {
        let &[(_, before), (at, letter)] = pair else {
            return None;
        };
        let then_lower = letters
            .get(number + 2)
            .is_some_and(|(_, c)| c.is_lowercase());
        let new_word = letter.is_uppercase() && (!before.is_uppercase() || then_lower);
        (new_word || before.is_numeric() != letter.is_numeric()).then_some(at)
    });
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([word.len()]).collect();
    cuts.iter()
        .zip(cuts.iter().skip(1))
        .filter_map(|(start, end)| word.get(*start..*end))
        .collect()
}

impl Likeness {
    pub fn to(title: &str, text: &str) -> Self {
        let mut likeness = Self::default();
        likeness.wanted = likeness.counts(title, text);
        likeness.wanted_title = likeness.counts(title, "");
        likeness
    }

    pub fn add(&mut self, id: &str, title: &str, text: &str) {
        let counts = self.counts(title, text);
        self.entries += counts.len() + id.len() + 1;
        self.reports.push((id.to_owned(), counts));
    }

    pub fn is_full(&self) -> bool {
        self.entries > MAX_ENTRIES
    }

    fn count(&mut self, text: &str, times: u16) {
        let (mut counted, mut unspaced_before) = (0, None);
        for word in split(text) {
            // In a script without spaces, each pair of characters stands in for a word.
            let unspaced = (!word.is_ascii() && word.starts_with(is_unspaced)).then_some(word);
            if let Some((before, word)) = unspaced_before.zip(unspaced) {
                let pair = self.terms.number(&format!("{before}{word}"));
                counted += self.tally.add(&[pair], times);
            }
            unspaced_before = unspaced;
            let terms = match self.known.get(word) {
                Some(terms) => terms,
                None => (self.known.entry(word.to_owned())).or_insert(self.terms.of(word)),
            };
            counted += self.tally.add(terms, times);
            if counted >= MAX_TERMS {
                break;
            }
        }
    }

    fn counts(&mut self, title: &str, text: &str) -> Counts {
        self.count(title, TITLE_WEIGHT);
        self.count(&without_mentions(text), 1);
        self.tally.take()
    }

    /// The ids of the reports that are most like the wanted one, best first, with their likeness from 0 to 1.
    pub fn best(self) -> Vec<(String, f64)> {
        let mut reports_with = vec![0_f32; self.terms.0.len()];
        for (term, _) in self.reports.iter().flat_map(|(_, counts)| counts) {
            if let Some(count) = reports_with.get_mut(*term as usize) {
                *count += 1.0;
            }
        }
        let all = self.reports.len() as f32;
        let rarity: Vec<_> = reports_with
            .iter()
            .map(|count| ((all + 1.0) / (count + 0.5)).ln())
            .collect();
        let weight = |(term, count): &(u32, u16)| {
            (1.0 + f32::from(*count).ln()) * rarity.get(*term as usize).copied().unwrap_or_default()
        };
        let squares = |counts: &Counts| {
            counts
                .iter()
                .map(|entry| weight(entry).powi(2))
                .sum::<f32>()
        };
        let (wanted, title) = (squares(&self.wanted), squares(&self.wanted_title));
        let likeness = |counts: &Counts| {
            let own = counts
                .iter()
                .filter(|entry| (entry.0 as usize) < self.wanted.len());
            let shared = (own.clone()).filter_map(|entry| {
                Some(weight(entry) * weight(self.wanted.get(entry.0 as usize)?))
            });
            let covered = own.filter_map(|entry| self.wanted_title.get(entry.0 as usize));
            let cosine = shared.sum::<f32>() / (wanted * squares(counts)).sqrt();
            let coverage =
                covered.map(|entry| weight(entry).powi(2)).sum::<f32>() / title.max(f32::EPSILON);
            // Rounded, so that the order in which the reports came makes no difference.
            (f64::from(COSINE_SHARE * cosine + (1.0 - COSINE_SHARE) * coverage) * 1e3).round() / 1e3
        };
        let scored = self
            .reports
            .iter()
            .map(|(id, counts)| (id, likeness(counts)));
        let mut scored: Vec<_> = scored.filter(|(_, score)| *score > 0.0).collect();
        let order = |a: &(&String, f64), b: &(&String, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(b.0));
        if scored.len() > MAX_RESULTS {
            scored.select_nth_unstable_by(MAX_RESULTS, order);
            scored.truncate(MAX_RESULTS);
        }
        scored.sort_by(order);
        Vec::from_iter(scored.into_iter().map(|(id, score)| (id.clone(), score)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(wanted: &str, titles: &[&str]) -> Vec<String> {
        let mut likeness = Likeness::to(wanted, "");
        titles
            .iter()
            .for_each(|title| likeness.add(title, title, ""));
        likeness.best().into_iter().map(|(id, _)| id).collect()
    }

    #[test]
    fn rare_words_decide() {
        let titles = [
            "The page is slow",
            "The menu is empty",
            "Coupons give negative totals",
            "Logo",
        ];
        let found = ranked("The total is negative with a coupon", &titles);
        assert_eq!((found[0].as_str(), found.len()), (titles[2], 3));
    }

    #[test]
    fn names_from_code_match_their_words() {
        assert_eq!(parts("parseHTTPHeader2"), ["parse", "HTTP", "Header", "2"]);
        assert_eq!(
            ranked("null pointer", &["Slow", "NullPointerException"]),
            ["NullPointerException"]
        );
    }

    #[test]
    fn chinese_matches_by_pairs_of_characters() {
        assert_eq!(
            ranked("登录失败", &["录音失真", "用户登录时失败", "导出"])[0],
            "用户登录时失败"
        );
    }
}
