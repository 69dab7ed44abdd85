//! Searching text by words: in any order, ignoring case, accents and English word endings.
//!
//! There is no index. Text that holds the query as it stands must match too, even within a word, so
//! each text is looked at anyway. A fast search for the start of each word rules out most of them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::{Captures, Regex};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::text::{ascii, fold, is_unprintable, words};

/// In stored text, a person's id stands between two of these where they were mentioned.
const MENTION: char = '\u{e000}';

/// The characters that a passage shows before its match, and in all.
const PASSAGE: (usize, usize) = (40, 140);

/// The visible text of HTML, as it is stored. Mentions keep their ids, because people get new names.
pub(super) fn of_html(html: &str) -> String {
    static TAG: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"<mention-component [^<>]*?entity_identifier="([0-9a-fA-F-]+)"[^<>]*>"#).ok()
    });
    let html = html.replace(MENTION, " ");
    let marked = |tag: &Captures<'_>| format!("{MENTION}{}{MENTION}", &tag[1]);
    match html.contains("<mention-").then(|| TAG.as_ref()).flatten() {
        Some(tag) => words(
            &tag.replace_all(&html, marked)
                .replace("</mention-component>", ""),
        ),
        None => words(&html),
    }
}

/// Stored text with `@name` for each mention. `names` are by id.
pub(super) fn with_names(text: &str, names: &HashMap<String, String>) -> String {
    let pieces = text
        .split(MENTION)
        .enumerate()
        .map(|(number, piece)| match number % 2 {
            0 => piece.to_owned(),
            _ => format!(
                "@{}",
                names.get(piece).map_or("(a former member)", String::as_str)
            ),
        });
    pieces.collect()
}

pub(super) fn without_mentions(text: &str) -> Cow<'_, str> {
    match text.contains(MENTION) {
        true => Vec::from_iter(text.split(MENTION).step_by(2))
            .join(" ")
            .into(),
        false => text.into(),
    }
}

/// Whether stored text has a folded phrase in it.
pub(super) fn holds(text: &str, phrase: &str) -> bool {
    fold(&without_mentions(text)).contains(phrase)
}

fn push_simple(c: char, simple: &mut String) {
    match c {
        _ if c.is_ascii_graphic() => simple.push(c.to_ascii_lowercase()),
        _ if c.is_whitespace() || is_unprintable(c) => {
            if !simple.ends_with(' ') {
                simple.push(' ');
            }
        }
        '‘' | '’' | 'ʼ' => simple.push('\''),
        '“' | '”' => simple.push('"'),
        // Voicing marks in kana, and the letters of a Korean syllable, are no accents.
        '\u{3040}'..='\u{d7ff}' => simple.push(c),
        _ => decompose_compatible(c, |part| {
            for lower in part.to_uppercase().flat_map(char::to_lowercase) {
                match lower {
                    '\u{300}'..='\u{36f}' => {}
                    // The vowel marks of Hebrew and Arabic, which are seldom written.
                    '\u{591}'..='\u{6ed}' if is_combining_mark(lower) => {}
                    'ł' => simple.push('l'),
                    'ø' => simple.push('o'),
                    'đ' => simple.push('d'),
                    _ => simple.push(lower),
                }
            }
        }),
    }
}

/// `text` in lower case, without accents or mentions, and with single spaces.
pub(super) fn simple(text: &str) -> String {
    if ascii::is_tidy(text) {
        return ascii::lower(text);
    }
    let mut simple = String::with_capacity(text.len());
    let text = without_mentions(text);
    match unicode_normalization::is_nfc(&text) {
        true => text.chars().for_each(|c| push_simple(c, &mut simple)),
        false => text.nfc().for_each(|c| push_simple(c, &mut simple)),
    }
    simple
}

/// Whether `c` is of a script that has no spaces between words: Chinese, Japanese, Korean, Thai, Lao, Khmer or Burmese.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30fa}'
        | '\u{30fc}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (!c.is_ascii() && !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c)))
}

/// `text` after the ASCII characters at its start for which `skips` holds.
fn skip_ascii(text: &str, skips: impl Fn(u8) -> bool) -> &str {
    let mut bytes = text.as_bytes();
    while let [first, rest @ ..] = bytes
        && first.is_ascii()
        && skips(*first)
    {
        bytes = rest;
    }
    text.get(text.len() - bytes.len()..).unwrap_or_default()
}

/// The words of `text`. In a script without spaces, each character is one.
pub(super) fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // Most text is ASCII, which needs no decoding.
        text = skip_ascii(text, |byte| !byte.is_ascii_alphanumeric());
        let mut rest = skip_ascii(text, |byte| byte.is_ascii_alphanumeric());
        if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
            text = text.trim_start_matches(|c| !is_in_word(c) && !is_unspaced(c));
            rest = (text.strip_prefix(is_unspaced))
                .unwrap_or_else(|| text.trim_start_matches(is_in_word));
        }
        let word = text.get(..text.len() - rest.len())?;
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// Words that must follow each other: a phrase in quotes, or what stands between two spaces, such as `v1.2`.
struct Term {
    /// Each word, and its stem unless the word must be exact.
    words: Vec<(String, Option<String>)>,
    /// What every form of the first word starts with. A term without `words` is this text, to the letter.
    start: Finder<'static>,
}

impl Term {
    fn new(text: &str, exact: bool) -> Option<Self> {
        // In quotes, the punctuation of `C++` or `.NET` counts.
        if exact && text.contains(|c| !is_in_word(c) && !is_unspaced(c) && c != ' ') {
            let (words, start) = (Vec::new(), Finder::new(text.trim()).into_owned());
            return Some(Self { words, start });
        }
        let word = |word: &str| (word.to_owned(), (!exact).then(|| stem(word).into_owned()));
        let words: Vec<_> = split(text).map(word).collect();
        let start = match words.first()? {
            (word, None) => word.as_str(),
            // A stem's last letter may differ from its word's: "studi" of "study", "hope" of "hoping".
            (_, Some(stem)) if stem.len() > 2 => {
                stem.strip_suffix(['e', 'i', 'l', 'y']).unwrap_or(stem)
            }
            (_, Some(stem)) => stem,
        };
        let start = words
            .first()
            .filter(|(word, _)| !word.starts_with(start))
            .map_or(start, |(word, _)| {
                word.get(..word.ceil_char_boundary(1)).unwrap_or(word)
            });
        let start = Finder::new(start).into_owned();
        Some(Self { words, start })
    }

    /// Where the term first is in simple text.
    fn find(&self, text: &str) -> Option<usize> {
        let is_within_word = |at| {
            let (before, rest) = text.split_at(at);
            before.ends_with(is_in_word) && rest.starts_with(is_in_word)
        };
        self.start.find_iter(text.as_bytes()).find(|at| {
            let mut found = split(text.split_at(*at).1);
            !is_within_word(*at)
                && !(self.words.is_empty() && is_within_word(at + self.start.needle().len()))
                && self.words.iter().all(|(word, wanted)| {
                    let same = |found: &str| {
                        found == word || wanted.as_ref().is_some_and(|own| *own == stem(found))
                    };
                    found.next().is_some_and(same)
                })
        })
    }
}

/// What someone is looking for.
pub(super) struct Search {
    whole: Finder<'static>,
    terms: Vec<Term>,
}

impl Search {
    pub fn new(query: &str) -> Self {
        let query = simple(query);
        let (mut terms, quotes) = (Vec::new(), query.matches('"').count());
        for (number, piece) in query.split('"').enumerate() {
            match number % 2 == 1 && number < quotes {
                true => terms.extend(Term::new(piece, true)),
                false => terms.extend(piece.split(' ').filter_map(|word| Term::new(word, false))),
            }
        }
        let whole = Finder::new(query.trim()).into_owned();
        Self { whole, terms }
    }

    /// How well a title and a text match, or 0. From 5 down: the title has all words, together or apart;
    /// title and text have them, together or apart; the query is only a part of other words.
    pub fn rank(&self, title: &str, text: &str) -> u8 {
        let together = |text: &str| u8::from(self.whole.find(text.as_bytes()).is_some());
        let has_words = |texts: &[&str]| {
            let has = |term: &Term| texts.iter().any(|text| term.find(text).is_some());
            !self.terms.is_empty() && self.terms.iter().all(has)
        };
        let title = simple(title);
        if has_words(&[&title]) {
            return 4 + together(&title);
        }
        let text = simple(text);
        together(&title).max(together(&text)) + 2 * u8::from(has_words(&[&title, &text]))
    }

    /// The words around the first match in `text`.
    pub fn passage(&self, text: &str) -> Option<String> {
        let letters: Vec<char> = text.nfc().collect();
        let (mut simple, mut starts) = (String::new(), Vec::new());
        for letter in &letters {
            starts.push(simple.len());
            push_simple(*letter, &mut simple);
        }
        let terms = || {
            self.terms
                .iter()
                .filter_map(|term| term.find(&simple))
                .min()
        };
        let found = self.whole.find(simple.as_bytes()).or_else(terms)?;
        let found = starts.partition_point(|start| *start < found);
        let is_break = |at: &usize| {
            *at == 0
                || letters
                    .get(at - 1..=*at)
                    .is_none_or(|pair| !pair.iter().all(|c| is_in_word(*c)))
        };
        let start = (found.saturating_sub(PASSAGE.0)..found)
            .find(is_break)
            .unwrap_or(found);
        let limit = letters.len().min(start + PASSAGE.1);
        let end = (found + 1..=limit).rfind(is_break).unwrap_or(limit);
        let dots = |cut: bool| if cut { "…" } else { "" };
        let passage = String::from_iter(letters.get(start..end)?);
        Some(format!(
            "{}{}{}",
            dots(start > 0),
            passage.trim(),
            dots(end < letters.len())
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_by_where_the_words_are() {
        for (query, title, text, rank) in [
            ("total is", "Checkout total is negative", "", 5),
            ("negative total", "Checkout total is negative", "", 4),
            ("crashes exporting", "Export crashed", "", 4),
            ("studies hoping dying", "Hope to study, or die", "", 4),
            ("studies hoping", "Hope to study", "", 4),
            ("dying", "It is dying", "", 5),
            ("cafe resume", "Résumé of the CAFE\u{301}", "", 4),
            ("wrobel strasse", "Straße for Wróbel", "", 4),
            ("negative total", "Checkout", "A negative  total", 3),
            ("checkout negative", "Checkout", "It is negative", 2),
            ("log", "Catalog", "", 1),
            ("->", "a -> b", "", 1),
            ("->", "a to b", "", 0),
            ("log cat", "Catalog", "", 0),
            ("\"total is\" checkout", "Checkout total is negative", "", 4),
            ("\"is total\"", "Checkout total is negative", "", 0),
            ("\"exports\"", "Export", "", 0),
            ("5\" screen", "Screens of 5 inches", "", 4),
            ("\"C++\"", "Port it to C++", "", 4),
            ("\"C++\"", "Plan C, or C#", "", 0),
            ("\".NET\"", "Net income", "", 0),
            ("\"$100\"", "It costs $100.", "", 4),
            ("\"$100\"", "100 users pay $1000", "", 0),
            ("محمد שלום", "שָׁלוֹם مُحَمَّد", "", 4),
            ("v1.2 fails", "v1 fails 2 times", "", 0),
            ("失败 登录", "用户登录页面失败了", "", 4),
            ("录登", "用户登录页面失败了", "", 0),
            ("エラー ログイン", "ログインするとエラーになる", "", 4),
            ("かき", "かぎ", "", 0),
            ("api 错误", "调用API时错误", "", 4),
        ] {
            assert_eq!(
                Search::new(query).rank(title, text),
                rank,
                "{query} in {title}"
            );
        }
    }

    #[test]
    fn splits_at_what_is_no_letter_or_digit_in_any_script() {
        let words = Vec::from_iter(split(" v1.2 — café, “naïve”x API时错 — "));
        assert_eq!(words, ["v1", "2", "café", "naïve", "x", "API", "时", "错"]);
    }

    #[test]
    fn whatever_holds_the_query_matches() {
        let letters: Vec<char> = "aAeé\u{301}ßİıΣς \u{a0}\"-1か\u{3099}한ﬁ".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut some = |most| {
                String::from_iter(
                    (0..random.usize(1..most)).map(|_| letters[random.usize(..letters.len())]),
                )
            };
            let (text, query) = (some(12), some(3));
            let starts_with_mark = query.trim_start().starts_with(is_combining_mark);
            if holds(&text, &fold(&query)) && !starts_with_mark {
                assert!(
                    Search::new(&query).rank("", &text) > 0,
                    "{query:?} in {text:?}"
                );
            }
        }
    }

    #[test]
    fn a_passage_has_whole_words_around_the_match() {
        let text = format!(
            "{}the Café crashed {}",
            "before ".repeat(20),
            "afterwards ".repeat(20)
        );
        let passage = Search::new("crash cafe").passage(&text).unwrap();
        assert!(
            passage.starts_with("…before") && passage.ends_with("afterwards…"),
            "{passage}"
        );
        assert!(passage.contains("Café crashed") && passage.chars().count() <= PASSAGE.1 + 2);
        assert_eq!(Search::new("other").passage(&text), None);
    }

    #[test]
    fn a_mention_is_named_when_it_is_read_and_its_id_is_not_searched() {
        let text = of_html(
            r#"<p>Ask <mention-component id="1" entity_identifier="abc-1"></mention-component>, please</p>"#,
        );
        let names = HashMap::from([("abc-1".to_owned(), "maya".to_owned())]);
        assert_eq!(with_names(&text, &names), "Ask @maya, please");
        assert_eq!(Search::new("abc").rank("", &text), 0);
        assert!(!holds(&text, "abc"));
    }
}
