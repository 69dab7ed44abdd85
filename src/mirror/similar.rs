//! Ranking reports by how like one report they are, to find duplicates.
//!
//! A word counts for more the rarer it is among the reports that are compared, so no list of common
//! words is needed, in any language. Likeness is mostly the cosine of two reports' weighted words, and
//! partly how much of the wanted title a report has anywhere.

use std::collections::HashMap;

use super::words::{is_unspaced, simple, split, stem, with_names};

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
    /// The number of each term, which is a stem.
    terms: HashMap<String, u32>,
    /// The terms of each word as it was written, since stemming is slow.
    known: HashMap<String, Vec<u32>>,
    wanted: Counts,
    wanted_title: Counts,
    reports: Vec<(String, Counts)>,
    entries: usize,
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

    fn number(&mut self, word: &str) -> u32 {
        let next = self.terms.len() as u32;
        *self
            .terms
            .entry(stem(&simple(word)).into_owned())
            .or_insert(next)
    }

    fn terms_of(&mut self, text: &str) -> Vec<u32> {
        let (mut terms, mut before) = (Vec::new(), "");
        for word in split(text) {
            // In a script without spaces, each pair of characters stands in for a word.
            if word.starts_with(is_unspaced) && before.starts_with(is_unspaced) {
                terms.push(self.number(&format!("{before}{word}")));
            }
            before = word;
            if let Some(known) = self.known.get(word) {
                terms.extend(known);
            } else {
                let parts = Some(parts(word)).filter(|parts| parts.len() > 1);
                let all = [word].into_iter().chain(parts.into_iter().flatten());
                let own: Vec<_> = all.map(|part| self.number(part)).collect();
                terms.extend(&own);
                self.known.insert(word.to_owned(), own);
            }
            if terms.len() >= MAX_TERMS {
                break;
            }
        }
        terms
    }

    fn counts(&mut self, title: &str, text: &str) -> Counts {
        let mut terms = self.terms_of(title).repeat(TITLE_WEIGHT.into());
        terms.extend(self.terms_of(&with_names(text, &HashMap::new())));
        terms.sort_unstable();
        let runs = terms.chunk_by(u32::eq);
        runs.filter_map(|run| Some((*run.first()?, u16::try_from(run.len()).ok()?)))
            .collect()
    }

    /// The ids of the reports that are most like the wanted one, best first, with their likeness from 0 to 1.
    pub fn best(self) -> Vec<(String, f64)> {
        let mut reports_with = vec![0_f32; self.terms.len()];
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
            let own =
                |term: &u32| counts.get(counts.binary_search_by_key(term, |entry| entry.0).ok()?);
            let shared = self
                .wanted
                .iter()
                .filter_map(|entry| Some(weight(entry) * weight(own(&entry.0)?)));
            let covered = self
                .wanted_title
                .iter()
                .filter(|entry| own(&entry.0).is_some());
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
        scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        scored
            .into_iter()
            .take(MAX_RESULTS)
            .map(|(id, score)| (id.clone(), score))
            .collect()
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
