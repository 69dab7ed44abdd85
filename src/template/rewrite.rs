//! What is changed in a source before minijinja compiles it, and how to find a position again.

use std::ops::Range;

use minijinja::machinery::{Token, tokenize};

/// The filter that every comparison becomes, since minijinja's operators cannot be redefined.
pub(super) const COMPARE: &str = "_compare";

/// A source as minijinja gets it.
pub(super) struct Rewritten {
    pub text: String,
    /// What was put in, by its offset in the source, in order.
    insertions: Vec<(usize, String)>,
}

impl Rewritten {
    pub fn new(source: &str, is_expression: bool) -> Self {
        let source = if is_expression {
            source.to_owned()
        } else {
            hide_tag_lines(source)
        };
        let insertions = comparisons_as_filters(&source, is_expression);
        let (mut text, mut from) = (String::new(), 0);
        for (at, insertion) in &insertions {
            text.extend([source.get(from..*at).unwrap_or_default(), insertion]);
            from = *at;
        }
        text.push_str(source.get(from..).unwrap_or_default());
        Self { text, insertions }
    }

    /// The bytes of the source that stand at `range` of the rewritten text.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let undo = |offset: usize, (at, text): &(usize, String)| {
            offset - offset.saturating_sub(*at).min(text.len())
        };
        let back = |offset| self.insertions.iter().fold(offset, undo);
        back(range.start)..back(range.end)
    }
}

/// What a token means for the comparison that it stands in or beside.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Operand,
    Operator,
    /// It binds more loosely than a comparison, and so ends one.
    Boundary,
    Open,
    Close,
}

/// Each token's role and bytes. `not in` is one operator.
fn roles(source: &str, is_expression: bool) -> Vec<(Role, Range<usize>)> {
    let mut roles: Vec<(Role, Range<usize>)> = Vec::new();
    let (mut previous, mut in_loop_target) = (Token::VariableStart, false);
    for (token, span) in tokenize(source, is_expression, Default::default()).map_while(Result::ok) {
        let mut bytes = span.start_offset as usize..span.end_offset as usize;
        let role = match (&previous, &token) {
            (Token::Ident("is"), Token::Ident("not")) => continue,
            // The name of a field, a filter or a test may be any word.
            (Token::Dot | Token::Pipe | Token::Ident("is"), _) => Role::Operand,
            (Token::BlockStart, keyword) => {
                in_loop_target = matches!(keyword, Token::Ident("for"));
                Role::Boundary
            }
            (_, Token::Ident("in")) if std::mem::take(&mut in_loop_target) => Role::Boundary,
            (Token::Ident("not"), Token::Ident("in")) => {
                bytes.start = roles.pop().map_or(bytes.start, |(_, not)| not.start);
                Role::Operator
            }
            (_, Token::Ident("in") | Token::Eq | Token::Ne) => Role::Operator,
            (_, Token::Lt | Token::Lte | Token::Gt | Token::Gte) => Role::Operator,
            (_, Token::Ident("and" | "or" | "not" | "if" | "else")) => Role::Boundary,
            (
                Token::Ident(_) | Token::Str(_) | Token::Int(_) | Token::ParenClose,
                Token::Ident("recursive"),
            ) => Role::Boundary,
            (_, Token::Comma | Token::Colon | Token::Assign) => Role::Boundary,
            (_, Token::VariableStart | Token::VariableEnd | Token::BlockEnd) => Role::Boundary,
            (_, Token::ParenOpen | Token::BracketOpen | Token::BraceOpen) => Role::Open,
            (_, Token::ParenClose | Token::BracketClose | Token::BraceClose) => Role::Close,
            _ => Role::Operand,
        };
        roles.push((role, bytes));
        previous = token;
    }
    roles
}

/// The insertions that turn `a < b <= c` into `(a )|_compare('<', b ,'<=', c)`.
fn comparisons_as_filters(source: &str, is_expression: bool) -> Vec<(usize, String)> {
    let mut insertions = Vec::new();
    // Where the current operand or comparison began, and whether it has had an operator.
    let (mut start, mut comparing) = (0, false);
    let mut outside_brackets = Vec::new();
    let end = (Role::Boundary, source.len()..source.len());
    for (role, bytes) in roles(source, is_expression).into_iter().chain([end]) {
        if matches!(role, Role::Boundary | Role::Close) && comparing {
            insertions.push((bytes.start, ")".to_owned()));
        }
        match role {
            Role::Operand => {}
            Role::Operator => {
                if std::mem::replace(&mut comparing, true) {
                    insertions.push((bytes.start, ",'".to_owned()));
                } else {
                    insertions.push((start, " (".to_owned()));
                    insertions.push((bytes.start, format!(")|{COMPARE}('")));
                }
                insertions.push((bytes.end, "',".to_owned()));
            }
            Role::Boundary => (start, comparing) = (bytes.end, false),
            Role::Open => {
                outside_brackets.push((start, comparing));
                (start, comparing) = (bytes.end, false);
            }
            Role::Close => (start, comparing) = outside_brackets.pop().unwrap_or_default(),
        }
    }
    insertions.sort_by_key(|(at, _)| *at);
    insertions
}

/// Makes a line that holds only a `{% … %}` tag or a comment print nothing, by moving the blanks
/// around it and its line break into the tag, so that byte offsets stay true.
///
/// minijinja's `trim_blocks` would also swallow the line break after `text {% endif %}`.
fn hide_tag_lines(source: &str) -> String {
    let hide = |line: &str| {
        let line = line.strip_suffix('\n')?;
        let text = line.trim_end();
        let (rest, close) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let open = match close {
            "%}" => "{%",
            "#}" => "{#",
            _ => return None,
        };
        let after = " ".repeat(line.len() - text.len());
        let inner = rest.trim_start().strip_prefix(open);
        let controls = ['-', '+'];
        match inner.filter(|inner| !inner.contains(close) && inner.trim_matches(controls) == *inner)
        {
            Some(inner) => {
                let before = " ".repeat(rest.len() - rest.trim_start().len());
                Some(format!("{open}{before}{inner}{after}\n{close}"))
            }
            // Nobody means the blanks after a tag to be printed.
            None => {
                let (rest, control) = rest.split_at(rest.trim_end_matches(controls).len());
                rest.contains(open)
                    .then(|| format!("{rest}{after}{control}{close}\n"))
            }
        }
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
    use serde_json::json;

    use super::*;
    use crate::template::program::tests::run;

    #[test]
    fn positions_survive() {
        let source = "{% if one < f(two > 1) -%}\n  {% set b = c == three %} \n{{ four }}";
        let rewritten = Rewritten::new(source, false);
        assert_eq!(rewritten.text.matches(COMPARE).count(), 3);
        for word in ["one", "two", "three", "four"] {
            let at = rewritten.text.find(word).unwrap();
            assert_eq!(&source[rewritten.original(at..at + word.len())], word);
        }
    }

    #[test]
    fn comparisons_bind_as_in_jinja() {
        for source in [
            "{{ [1 + 1 == 2, not 1 > 2, 1 < 2 < 3, 1 < 3 < 2, (1<2)==true, -1 < 0 and 'a' ~ 'b' != 'ab'] }}",
            "{{ [1 not in x, 2 not  in x, 2 is in x, 2 is not in x, x is not none and 'a' in 'cab'] }}",
            "{{ {'a': x | length >= 2, 'in': {'in': 1}.in == 1, 'c': x[1 if 1<2 else 0] <= 2} }}",
            "{% for a in x if a>1 %}{{a}}{% endfor %}{% for a in x if a in x recursive %}{{a}}{% endfor %}",
            "{% set a = 1 < 2 %}{%if a==1-%} b {%elif a!=1%}c{%endif%}{{-'y' if 'a' in {'a': 1}-}} <",
        ] {
            let render = |source: &str| {
                let mut jinja = minijinja::Environment::new();
                crate::template::filters::register(&mut jinja);
                jinja
                    .render_str(source, minijinja::context!(x => vec![1, 2]))
                    .unwrap()
            };
            assert_eq!(render(&Rewritten::new(source, false).text), render(source));
        }
    }

    #[test]
    fn null_is_neither_before_nor_after() {
        let source =
            "{{ [x < 'a', x >= 'a', 1 > x, input.gone > 1, x is lt('a'), x == none, x != 'a'] }}";
        let expected = json!([false, false, false, false, false, true, true]);
        assert_eq!(run(source, json!(null)), Ok(Some(expected)));
    }

    #[test]
    fn a_time_counts_as_its_day_beside_a_date() {
        let source = "{{ [x <= '2027-01-07', x > '2027-01-07', '2027-01-07' == x, x < '2027-01-06T20:00:00Z'] }}";
        let found = run(source, json!("2027-01-07T01:00:00+05:30"));
        assert_eq!(found, Ok(Some(json!([true, false, true, true]))));
    }

    #[test]
    fn unlike_types_are_an_error() {
        for source in [
            "{{ x[0].state == 'Todo' }}",
            "{{ x[0].state not in ['Todo'] }}",
            "{{ x[0].number < '10' }}",
            "{{ x | where('state', '==', 'Todo') }}",
            "{{ x | where('state', 'in', ['Todo']) }}",
            "{{ x | where('labels', 'has', 'bug') }}",
            "{{ x | selectattr('state', 'eq', 'Todo') }}",
        ] {
            let rows =
                json!([{"state": {"name": "Todo"}, "labels": [{"name": "bug"}], "number": 9}]);
            let error = run(source, rows).unwrap_err();
            assert!(
                error.contains("cannot be compared with"),
                "{source}: {error}"
            );
        }
    }
}
