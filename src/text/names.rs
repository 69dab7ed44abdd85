//! Comparing names as people type them, and suggesting the one that was meant.

use unicode_normalization::UnicodeNormalization;

/// How alike two names must be for one to pass as a typo of the other.
const TYPO_SIMILARITY: f64 = 0.5;

/// Edit distance is quadratic, and a name's start is enough to rank it.
const COMPARED_CHARS: usize = 100;

/// The form in which names are compared: case, spacing and Unicode form make no difference.
pub fn fold(name: &str) -> String {
    let lower = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfc().collect()
    };
    let words = lower.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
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
