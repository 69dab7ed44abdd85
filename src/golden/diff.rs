//! The difference between a case's output and its `.out` file, as shown to a person.

use std::collections::{HashMap, HashSet};

use similar::group_diff_ops;
use similar::udiff::UnifiedHunkHeader;

use crate::text::changes;

/// The unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 3;

fn unified(expected: &str, actual: &str) -> String {
    let [old, new] = [expected, actual].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut diff = String::new();
    for hunk in group_diff_ops(changes(&old, &new, None), CONTEXT) {
        diff += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            diff += &format!("{}{}", change.tag(), change.value());
            if !diff.ends_with('\n') {
                diff += "\n\\ No newline at end of file\n";
            }
        }
    }
    diff
}

/// A unified diff. A line that changed only in its white space has that made visible.
pub fn diff(expected: &str, actual: &str) -> String {
    let diff = unified(expected, actual);
    // An empty line is marked only where nothing else would show why the texts differ.
    let marks_empty = visible_part(expected) == visible_part(actual);
    let mut spellings = HashMap::<_, HashSet<_>>::new();
    for text in diff
        .lines()
        .filter_map(|line| line.strip_prefix(['-', '+']))
    {
        spellings
            .entry(visible_part(text))
            .or_default()
            .insert(text);
    }
    let needs_marks = |text: &str| {
        let visible = visible_part(text);
        (marks_empty && visible.is_empty())
            || spellings.get(&visible).is_some_and(|all| all.len() > 1)
    };
    let mut shown = "--- expected\n+++ actual\n".to_owned();
    for line in diff.lines() {
        match line.split_at_checked(1) {
            Some((sign @ ("-" | "+"), text)) if needs_marks(text) => {
                shown.push_str(sign);
                shown.extend(text.chars().map(with_mark));
                shown.push('¶');
            }
            _ => shown.push_str(line),
        }
        shown.push('\n');
    }
    shown
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn visible_part(line: &str) -> String {
    line.chars().filter(|c| !is_invisible(*c)).collect()
}

fn with_mark(c: char) -> String {
    match c {
        ' ' => "·".to_owned(),
        '\t' => "→".to_owned(),
        c if is_invisible(c) => format!("<U+{:04X}>", u32::from(c)),
        c => c.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::diff;

    #[test]
    fn only_changes_in_white_space_are_marked() {
        let shown = diff(
            "a b\nc d\nsame\nold x\n",
            "a\u{a0}b\nc\td \nsame\n\nnew x\n",
        );
        let lines: Vec<_> = shown.lines().skip(3).collect();
        let expected = "-a·b¶|-c·d¶|+a<U+00A0>b¶|+c→d·¶| same|-old x|+|+new x";
        assert_eq!(lines.join("|"), expected);
        assert!(diff("a\nb\n", "a\n\nb\n").contains("\n+¶\n"));
    }
}
