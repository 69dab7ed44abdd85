//! Estimating what text costs a model, and cutting it to a budget.

/// Costs are counted in twelfths of a token.
const TOKEN: usize = 12;

/// Longer runs of letters are identifiers or noise, which tokenizers split finely.
const WORD_LETTERS: usize = 12;

/// Prices each character by what it follows: a token tends to end where the kind of character changes.
#[derive(Default)]
struct Meter {
    previous: char,
    run: usize,
    consonants: usize,
}

impl Meter {
    fn cost(&mut self, c: char) -> usize {
        let previous = std::mem::replace(&mut self.previous, c);
        let letter = c.is_ascii_alphabetic();
        let consonant = letter && !matches!(c.to_ascii_lowercase(), 'a' | 'e' | 'i' | 'o' | 'u');
        self.run = if letter { self.run + 1 } else { 0 };
        self.consonants = if consonant { self.consonants + 1 } else { 0 };
        match c {
            'a'..='z' | 'A'..='Z' if self.run == 1 => TOKEN,
            'A'..='Z' if previous.is_ascii_lowercase() => 16,
            'a'..='z' | 'A'..='Z' if self.run > WORD_LETTERS || self.consonants > 2 => 9,
            'A'..='Z' => 7,
            'a'..='z' if self.run <= 3 => 1,
            'a'..='z' => 3,
            '0'..='9' if previous.is_ascii_digit() => 6,
            '0'..='9' if previous == ' ' => 2 * TOKEN,
            ' ' if previous == ' ' => 3,
            ' ' => 1,
            '\0'..='\x7f' => TOKEN,
            // Cyrillic, then the other alphabets of two bytes.
            '\u{400}'..='\u{45f}' => 8,
            '\u{80}'..='\u{7ff}' => 16,
            // Common punctuation, kana, and the ideographs and syllables of daily use.
            '\u{2010}'..='\u{2027}' | '\u{3000}'..='\u{30ff}' => 14,
            '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ff5e}' => 18,
            '\u{800}'..='\u{ffff}' => 30,
            _ => 40,
        }
    }
}

/// About how many tokens `text` is, erring high.
pub fn tokens(text: &str) -> usize {
    let mut meter = Meter::default();
    let cost: usize = text.chars().map(|c| meter.cost(c)).sum();
    cost.div_ceil(TOKEN)
}

/// The longest start of `text` within `max_tokens`, or up to a fifth less if that ends a line.
///
/// It is never empty unless `text` is, so reading on from its end always advances.
pub fn cut(text: &str, max_tokens: usize) -> &str {
    let mut meter = Meter::default();
    let mut spent = 0;
    let over = text.char_indices().find(|&(at, c)| {
        spent += meter.cost(c);
        at > 0 && spent > max_tokens.saturating_mul(TOKEN)
    });
    let Some((end, _)) = over else { return text };
    let (start, _) = text.split_at(end);
    match start.rfind('\n') {
        Some(line_end) if line_end >= end - end / 5 => start.split_at(line_end + 1).0,
        _ => start,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_text_costs_more_than_prose() {
        let prose = "The export fails when a project has no members at all.";
        assert!((12..=20).contains(&tokens(prose)), "{}", tokens(prose));
        assert!(tokens("緊急対応が必要です") >= 9);
        assert!(tokens("🧑‍🚀") >= 6);
        assert!(tokens("3f9a1c7e5b2d4086af13c9e7") >= 18);
    }

    #[test]
    fn cut_prefers_a_near_line_end() {
        let text = "one two three four five six\n".repeat(50);
        let start = cut(&text, 100);
        assert!(start.ends_with('\n'));
        assert!((80..=100).contains(&tokens(start)));
        assert_eq!(cut(&text, usize::MAX), text);
    }

    #[test]
    fn cut_always_advances() {
        assert_eq!(cut("緊急", 0), "緊");
        assert_eq!(cut("", 0), "");
    }
}
