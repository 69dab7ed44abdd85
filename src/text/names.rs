//! Comparing names as people type them, and suggesting the one that was meant.

use unicode_normalization::UnicodeNormalization;

use super::ascii;
use super::plain::{is_unprintable, listed};

/// How alike two names must be for one to pass as a typo of the other.
const TYPO_SIMILARITY: f64 = 0.5;

/// Edit distance is quadratic, and a name's start is enough to rank it.
const COMPARED_CHARS: usize = 100;

/// The most valid names that a hint lists.
const HINTED_NAMES: usize = 12;

/// The form in which names are compared: case, spacing and Unicode form make no difference.
pub fn fold(name: &str) -> String {
    // Searches fold every description, and most are ASCII words between single spaces.
    if ascii::is_tidy(name) {
        return ascii::lower(name.trim_ascii());
    }
    let mut folded = String::with_capacity(name.len());
    let words = name.split(|c: char| c.is_whitespace() || is_unprintable(c));
    for word in words.filter(|word| !word.is_empty()) {
        if !folded.is_empty() {
            folded.push(' ');
        }
        if word.is_ascii() {
            folded.push_str(word);
        } else {
            // Upper case first, so that ß matches SS. A sigma's form depends on where a query ends.
            let lower = word
                .chars()
                .flat_map(char::to_uppercase)
                .flat_map(char::to_lowercase);
            folded.extend(lower.nfc());
        }
    }
    folded.make_ascii_lowercase();
    folded
}

/// Like [`fold`], but accents and the style of an apostrophe make no difference either.
///
/// Different names can have one loose form, so try it only after [`fold`] has found nothing.
pub fn fold_loosely(name: &str) -> String {
    if name.is_ascii() {
        return fold(name).replace('`', "'");
    }
    let mut loose = String::with_capacity(name.len());
    for c in fold(name).nfd() {
        match c {
            // Only these marks are accents. Those of Indian scripts and of kana make other letters.
            '\u{300}'..='\u{36f}' => {}
            '‘' | '’' | 'ʼ' | 'ʻ' | '´' | '`' => loose.push('\''),
            // Unicode does not take these apart into a letter and an accent.
            'ł' => loose.push('l'),
            'ø' => loose.push('o'),
            'đ' | 'ð' => loose.push('d'),
            'ħ' => loose.push('h'),
            'æ' => loose.push_str("ae"),
            'œ' => loose.push_str("oe"),
            c => loose.push(c),
        }
    }
    loose
}

/// The start of a name, in the form in which it is compared.
fn compared_part(name: &str) -> String {
    fold(name).chars().take(COMPARED_CHARS).collect()
}

/// How alike two names are, from 0 to 1. One that contains the other counts as a typo at least.
fn similarity(wanted: &str, name: &str) -> f64 {
    let (wanted, name) = (compared_part(wanted), compared_part(name));
    let score = strsim::normalized_damerau_levenshtein(&wanted, &name);
    let long_enough = wanted.len().min(name.len()) >= 3;
    if long_enough && (name.contains(&wanted) || wanted.contains(&name)) {
        TYPO_SIMILARITY + score / 2.0
    } else {
        score
    }
}

/// All of `names`, the most like `wanted` first. Ties keep their order.
pub fn closest<T: AsRef<str>>(wanted: &str, names: impl IntoIterator<Item = T>) -> Vec<T> {
    let scored = |name: T| (similarity(wanted, name.as_ref()), name);
    let mut names: Vec<_> = names.into_iter().map(scored).collect();
    names.sort_by(|a, b| b.0.total_cmp(&a.0));
    names.into_iter().map(|(_, name)| name).collect()
}

/// The name that `wanted` is probably a typo of, if there is one.
pub fn nearest<T: AsRef<str>>(wanted: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let best = closest(wanted, names).into_iter().next();
    best.filter(|name| similarity(wanted, name.as_ref()) > TYPO_SIMILARITY)
}

/// Whether `wrong` is the argument `name` mistyped or cut short.
///
/// This is stricter than [`nearest`], because one other word, as in `due_after` for `due_before`, asks for other rows.
pub fn is_slip(wrong: &str, name: &str) -> bool {
    let (wrong, name) = (compared_part(wrong), compared_part(name));
    name.contains(&wrong) || strsim::damerau_levenshtein(&wrong, &name) <= 2
}

/// What an error can offer in place of a wrong name.
#[derive(Debug)]
pub struct Suggestions {
    /// The valid name that the wrong one is probably a typo of.
    pub likely: Option<String>,
    /// All the valid names, closest first.
    pub valid: Vec<String>,
}

impl Suggestions {
    /// Ranks the `valid` names by how like `wrong` they are.
    pub fn new<T: AsRef<str>>(wrong: &str, valid: impl IntoIterator<Item = T>) -> Self {
        let valid = closest(
            wrong,
            valid.into_iter().map(|name| name.as_ref().to_owned()),
        );
        let likely = nearest(wrong, valid.first()).cloned();
        Self { likely, valid }
    }

    /// The `count` closest names: `a, b, c`.
    pub fn closest(&self, count: usize) -> String {
        listed(self.valid.iter().take(count))
    }

    /// The `count` closest names, and how many are left out: `a, b, c and 4 more`.
    pub fn list(&self, count: usize) -> String {
        match self.valid.len().saturating_sub(count) {
            0 => self.closest(count),
            more => format!("{} and {more} more", self.closest(count)),
        }
    }

    /// The help under a mistake in a file: the likely name, or else the valid ones.
    pub fn hint(&self) -> String {
        let more = if self.valid.len() > HINTED_NAMES {
            ", …"
        } else {
            ""
        };
        match &self.likely {
            Some(name) => did_you_mean(name),
            None if self.valid.is_empty() => "there are none here".to_owned(),
            None => format!("expected one of: {}{more}", self.closest(HINTED_NAMES)),
        }
    }
}

/// The help under a mistake in a file, when the name that was meant is known.
pub fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fold_ignores_case_spacing_and_unicode_form() {
        assert_eq!(fold("  Cafe\u{301}\n Menu "), "caf\u{e9} menu");
    }

    #[test]
    fn the_loose_fold_ignores_accents_and_apostrophes_only() {
        assert_eq!(fold_loosely("Michał WRÓBEL"), "michal wrobel");
        assert_eq!(fold_loosely("Søren O’Neil İnce"), "soren o'neil ince");
        assert_ne!(fold_loosely("バグ"), fold_loosely("ハク"));
    }

    #[test]
    fn suggestions_give_the_likely_name_or_a_list() {
        let suggest = |wrong| Suggestions::new(wrong, ["states", "cycles", "labels"]);
        assert_eq!(suggest("cylces").hint(), "did you mean `cycles`?");
        assert_eq!(
            suggest("x").hint(),
            "expected one of: states, cycles, labels"
        );
        assert_eq!(suggest("lables").list(1), "labels and 2 more");
    }

    #[test]
    fn closest_ranks_a_part_of_a_name_first() {
        assert_eq!(
            closest("progress", ["Done", "In Progress"]),
            ["In Progress", "Done"]
        );
    }

    #[test]
    fn nearest_suggests_only_what_is_near() {
        assert_eq!(nearest("cylces", ["states", "cycles"]), Some("cycles"));
        assert_eq!(nearest("webhook", ["states", "cycles"]), None);
    }
}
