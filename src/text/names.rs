//! Comparing names as people type them, and suggesting the one that was meant.

use unicode_normalization::UnicodeNormalization;

use super::plain::is_unprintable;

/// How alike two names must be for one to pass as a typo of the other.
const TYPO_SIMILARITY: f64 = 0.5;

/// Edit distance is quadratic, and a name's start is enough to rank it.
const COMPARED_CHARS: usize = 100;

/// The form in which names are compared: case, spacing and Unicode form make no difference.
pub fn fold(name: &str) -> String {
    // Searches fold every description, and most are ASCII words between single spaces.
    let tidy = name
        .bytes()
        .fold(true, |tidy, byte| tidy & matches!(byte, b' '..=b'~'));
    if tidy && !name.contains("  ") {
        return name.trim_ascii().to_ascii_lowercase();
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

/// How alike two names are, from 0 to 1. One that contains the other counts as a typo at least.
fn similarity(wanted: &str, name: &str) -> f64 {
    let start = |text| fold(text).chars().take(COMPARED_CHARS).collect::<String>();
    let (wanted, name) = (start(wanted), start(name));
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
    best.filter(|name| similarity(wanted, name.as_ref()) >= TYPO_SIMILARITY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fold_ignores_case_spacing_and_unicode_form() {
        assert_eq!(fold("  Cafe\u{301}\n Menu "), "caf\u{e9} menu");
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
