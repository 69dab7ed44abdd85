//! Replacing one passage of a description's Markdown.

use super::TextError;

/// The plain character that a reader takes `c` for.
fn lookalike(c: char) -> char {
    match c {
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' => '"',
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => ' ',
        c => c,
    }
}

/// The offset of the only `find` in `text`.
fn only_match(text: &str, find: &str) -> Result<usize, TextError> {
    let at = text.find(find).ok_or(TextError::NotFound)?;
    if text.rfind(find) != Some(at) {
        // Matches that overlap are counted as two.
        return Err(TextError::Ambiguous(text.matches(find).count().max(2)));
    }
    Ok(at)
}

/// What `text` has before its one `find`, the replacement, and what it has after.
///
/// If `find` is not there exactly, lookalikes match, and stay where the replacement repeats them.
pub(super) fn split(text: &str, find: &str, replace: &str) -> Result<[String; 3], TextError> {
    if find.is_empty() {
        return Err(TextError::Empty("find"));
    }
    if text.contains(find) {
        let (head, rest) = text.split_at(only_match(text, find)?);
        return Ok([head, replace, rest.split_at(find.len()).1].map(String::from));
    }
    let [plain_text, plain_find] =
        [text, find].map(|text| text.chars().map(lookalike).collect::<String>());
    let start = plain_text
        .split_at(only_match(&plain_text, &plain_find)?)
        .0
        .chars()
        .count();
    let end = start + find.chars().count();
    let (same_start, same_end) = shared_ends(
        &Vec::from_iter(find.chars()),
        &Vec::from_iter(replace.chars()),
    );
    let changed = replace.chars().count() - same_start - same_end;
    Ok([
        text.chars().take(start + same_start).collect(),
        replace.chars().skip(same_start).take(changed).collect(),
        text.chars().skip(end - same_end).collect(),
    ])
}

/// How many entries the two share at their start, and then how many of the rest at their end.
pub(super) fn shared_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|entries| entries.iter().skip(start).rev());
    (start, old.zip(new).take_while(|(a, b)| a == b).count())
}

/// [`shared_ends`], but if the change can be entries that go at the place `at`, it is taken for that.
/// Otherwise, of two like entries, the one outside an edited passage could be taken for the one that went.
pub(super) fn shared_ends_at<T: PartialEq>(old: &[T], new: &[T], at: usize) -> (usize, usize) {
    let (start, end) = shared_ends(old, new);
    let rest = new.len().saturating_sub(at);
    let ends = old.iter().rev().zip(new.iter().rev());
    match start > at && old.len() > new.len() && ends.take(rest).all(|(a, b)| a == b) {
        true => (at, rest),
        false => (start, end),
    }
}
