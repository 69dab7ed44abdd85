//! What is changed in a template's text before minijinja compiles it.

use std::ops::Range;

use minijinja::machinery::{Token, tokenize};

/// The name of `settle` as a filter.
pub(super) const SETTLE: &str = "_settle";

/// The text to compile.
pub(super) fn compiled(source: &str) -> String {
    let hidden = hide_tag_lines(source);
    let (mut text, mut from) = (String::new(), 0);
    for (at, insertion) in insertions(&hidden) {
        text.extend([hidden.get(from..at).unwrap_or_default(), &insertion]);
        from = at;
    }
    text + hidden.get(from..).unwrap_or_default()
}

/// The bytes of `source` that stand at `range` of its compiled text.
pub(super) fn original(source: &str, range: Range<usize>) -> Range<usize> {
    let insertions = insertions(&hide_tag_lines(source));
    let back = |offset: usize| {
        let undo = |offset: usize, (at, text): &(usize, String)| {
            offset - offset.saturating_sub(*at).min(text.len())
        };
        insertions.iter().fold(offset, undo)
    };
    back(range.start)..back(range.end)
}

/// What settles the value of each `{% set ns.field = … %}`.
///
/// That is the one way for a loop to nest a value in itself, which takes almost no fuel and ends in
/// a stack overflow.
fn insertions(source: &str) -> Vec<(usize, String)> {
    #[derive(Clone, Copy)]
    enum After {
        Other,
        Tag,
        Set,
        Field,
        Assign,
    }
    let (mut insertions, mut after) = (Vec::new(), After::Other);
    for (token, span) in tokenize(source, false, Default::default()).map_while(Result::ok) {
        after = match (after, token) {
            (_, Token::BlockStart) => After::Tag,
            (After::Tag, Token::Ident("set")) => After::Set,
            (After::Set, Token::Dot) => After::Field,
            (After::Field, Token::Assign) => {
                insertions.push((span.end_offset as usize, "(".to_owned()));
                After::Assign
            }
            (After::Assign, Token::BlockEnd) => {
                insertions.push((span.start_offset as usize, format!(")|{SETTLE} ")));
                After::Other
            }
            (After::Tag, _)
            | (After::Set | After::Field, Token::Assign | Token::Pipe | Token::BlockEnd) => {
                After::Other
            }
            (same, _) => same,
        };
    }
    insertions
}

/// Makes a line that holds only a `{% … %}` tag or a comment print nothing, by moving its indent and
/// line break into the tag, so that byte offsets stay true.
///
/// minijinja's `trim_blocks` would also swallow the line break after `text {% endif %}`.
fn hide_tag_lines(source: &str) -> String {
    let hide = |line: &str| {
        let tag = line.strip_suffix('\n')?.trim_start_matches(' ');
        let (open, rest) = tag.split_at_checked(2)?;
        let (inner, close) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
        let alone = matches!((open, close), ("{%", "%}") | ("{#", "#}")) && !inner.contains(close);
        let controlled = inner.starts_with(['-', '+']) || inner.ends_with(['-', '+']);
        let indent = " ".repeat(line.len() - tag.len() - 1);
        (alone && !controlled).then(|| format!("{open}{indent}{inner}\n{close}"))
    };
    let mut raw = false;
    let lines = source.split_inclusive('\n').map(|line| {
        raw = (raw || line.contains("{% raw")) && !line.contains("endraw");
        hide(line)
            .filter(|_| !raw)
            .unwrap_or_else(|| line.to_owned())
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_survive() {
        let source = "{% set n.a = one -%}\n  {% set b = c.d %}\n{% set n.a = two %}{{ three }}";
        let text = compiled(source);
        assert_eq!(text.matches(SETTLE).count(), 2);
        for word in ["one", "two", "three"] {
            let at = text.find(word).unwrap();
            assert_eq!(&source[original(source, at..at + word.len())], word);
        }
    }
}
