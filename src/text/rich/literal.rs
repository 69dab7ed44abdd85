//! Keeping the characters that Markdown would take for markup, though their writer hardly means that:
//! those of `3~5`, `logs/*.gz`, `2*3*4`, `pkg/__init__.py` and `C:\kim\.cache`.
//!
//! Each is swapped for a noncharacter before the text is parsed, and swapped back afterwards.

use once_cell::sync::Lazy;
use regex::{Captures, Regex};

const SPACE_MASK: char = '\u{fdd4}';

/// Each character, and the noncharacter that stands for it.
const MASKS: [(char, char); 5] = [
    ('~', '\u{fdd0}'),
    ('*', '\u{fdd1}'),
    ('_', '\u{fdd2}'),
    ('\\', '\u{fdd3}'),
    (' ', SPACE_MASK),
];

/// Names that programs put between double underscores.
const SPECIAL_NAMES: &str = "all call class dict doc enter eq exit file hash init iter len main \
    mocks name new proto pycache repr slots str tests version";

pub(super) fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for word in text.split_inclusive(|c: char| c.is_whitespace() || c == '`') {
        mask_word(word, &mut masked);
    }
    if !masked.contains("![") {
        return masked;
    }
    // Markdown ends an address at a space, but the names of screenshots have some.
    static IMAGE_PATH: Lazy<Option<Regex>> =
        Lazy::new(|| Regex::new(r#"\]\((?:/|[A-Z]:)[^()<>"|`\n]*\.[A-Za-z]{3,4}\)"#).ok());
    let without_spaces = |path: &Captures| {
        path.get_match()
            .as_str()
            .replace(' ', &SPACE_MASK.to_string())
    };
    IMAGE_PATH.as_ref().map_or(masked.clone(), |path| {
        path.replace_all(&masked, without_spaces).into()
    })
}

pub(super) fn unmask(text: &str) -> String {
    let original = |c| {
        MASKS
            .iter()
            .find(|(_, mask)| *mask == c)
            .map_or(c, |(own, _)| *own)
    };
    text.chars().map(original).collect()
}

fn mask_word(word: &str, out: &mut String) {
    let keeps_backslashes = has_bare_backslash(word);
    let mut rest = word;
    while let Some(c) = rest.chars().next() {
        let before = word.split_at(word.len() - rest.len()).0;
        // A table needs `\|` whatever stands around it.
        let is_escape = c == '\\' && (!keeps_backslashes || rest.starts_with("\\|"));
        let length = match c {
            _ if is_escape => rest.ceil_char_boundary(2),
            '~' | '*' | '_' => rest.len() - rest.trim_start_matches(c).len(),
            _ => c.len_utf8(),
        };
        let (run, after) = rest.split_at(length);
        let is_literal = match run {
            "~" => true,
            "\\" => keeps_backslashes,
            "*" => star_is_literal(before, after),
            "**" => stars_are_literal(before, after),
            "_" => before.ends_with('/'),
            "__" => is_part_of_special_name(before, after),
            _ => false,
        };
        match MASKS.iter().find(|(own, _)| is_literal && *own == c) {
            Some((_, mask)) => out.extend(std::iter::repeat_n(mask, length)),
            None => out.push_str(run),
        }
        rest = after;
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

fn starts_extension(text: &str) -> bool {
    text.strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(is_word))
}

/// Whether `word` has a backslash that is not meant as an escape. Then none of them is.
fn has_bare_backslash(word: &str) -> bool {
    let mut backslashes = word.match_indices('\\').map(|(at, _)| word.split_at(at));
    while let Some((before, after)) = backslashes.next() {
        let after = after.split_at(1).1;
        let drive = before
            .strip_suffix(':')
            .and_then(|rest| rest.strip_suffix(char::is_uppercase));
        if after.starts_with('\\') {
            backslashes.next();
        } else if after.starts_with(char::is_alphanumeric)
            || drive.is_some_and(|rest| !rest.ends_with(is_word))
            || before.ends_with(char::is_alphabetic) && starts_extension(after)
        {
            return true;
        }
    }
    false
}

/// A product, a wildcard or a pattern: `2*3`, `*.gz`, `logs/*`, `app-*,`, `a.*b` or `count(*)`.
fn star_is_literal(before: &str, after: &str) -> bool {
    let between = |(open, close): (char, char)| before.ends_with(open) && after.starts_with(close);
    let ends_prefix = before
        .strip_suffix(['-', '_'])
        .is_some_and(|rest| rest.ends_with(is_word));
    (before.ends_with(is_word) || before.ends_with('.')) && after.starts_with(is_word)
        || starts_extension(after)
        || before.ends_with('/')
        || ends_prefix && !after.starts_with(char::is_alphanumeric)
        || [('(', ')'), ('[', ']'), ('"', '"'), ('\'', '\'')]
            .into_iter()
            .any(between)
}

/// A power or a wildcard: `x**2`, `src/**/` or `**/*`.
fn stars_are_literal(before: &str, after: &str) -> bool {
    before.ends_with(is_word) && after.starts_with(|c: char| c.is_ascii_digit())
        || before.ends_with('/') && after.starts_with('/')
        || after.starts_with("/*") && !before.ends_with(is_word)
}

/// Whether these underscores begin or end a name such as `__init__`, `pkg/__x__` or `__x__.py`.
fn is_part_of_special_name(before: &str, after: &str) -> bool {
    let is_special = |name: Option<&str>| SPECIAL_NAMES.split(' ').any(|own| Some(own) == name);
    let is_other = |c: char| !is_word(c);
    is_special(after.split(is_other).next())
        || is_special(before.rsplit(is_other).next())
        || before.ends_with(['/', '.', '\\']) && after.starts_with(is_word)
        || starts_extension(after)
        || before.ends_with(is_word) && after.starts_with(['(', '/'])
}
