//! Mistakes that show in a source alone: its depth, its syntax, and what it asks of filters.

use minijinja::machinery::{Span, Token, tokenize};

use super::TemplateError;
use super::filters::{Check, Filter, filter_names};

/// minijinja recurses once per operator and per `elif`, without a limit of its own.
const MAX_OPERATORS: usize = 250;
const MAX_BRANCHES: usize = 100;

const TESTS: &str = "defined undefined none true false boolean number integer int float string \
    sequence iterable mapping odd even divisibleby startingwith endingwith lower upper in sameas \
    eq ne lt le gt ge equalto lessthan greaterthan == != < <= > >= safe escaped filter test";

/// The tags that need an end tag. `set` does too, unless it has a `=`.
const BLOCK_TAGS: &str = "if for macro call filter with block autoescape set";

/// Where an argument stands in a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument<'a> {
    At(usize),
    Named(&'a str),
}

pub(super) type Verdict = Result<(), TemplateError>;

/// Refuses a source that could not be parsed or compiled without overflowing the stack.
pub(super) fn depth(source: &str, is_expression: bool) -> Verdict {
    let (mut operators, mut branches) = (0, 0);
    for (token, span) in tokenize(source, is_expression, Default::default()).map_while(Result::ok) {
        match token {
            Token::VariableStart | Token::BlockStart => operators = 0,
            Token::Ident("elif") => branches += 1,
            Token::Ident("not" | "and" | "or" | "if" | "is" | "in") => operators += 1,
            Token::Ident(_) | Token::Comma | Token::Colon | Token::Assign => {}
            Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Float(_) => {}
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {}
            _ => operators += 1,
        }
        let message = match (operators > MAX_OPERATORS, branches > MAX_BRANCHES) {
            (true, _) => format!("an expression may have at most {MAX_OPERATORS} operators"),
            (_, true) => format!("a template may have at most {MAX_BRANCHES} `elif`"),
            _ => continue,
        };
        let error = TemplateError::saying(message, "split it into several".to_owned());
        return Err(error.at(span.start_offset as usize..span.end_offset as usize));
    }
    Ok(())
}

/// A syntax error, with its usual cause.
pub(super) fn syntax(error: minijinja::Error, source: &str, is_expression: bool) -> TemplateError {
    let error = TemplateError::from(error);
    let about_an_end = error
        .message
        .ends_with("end of input, expected end of block")
        || error.message.starts_with("unknown statement end");
    if let Some(unclosed) = about_an_end.then(|| unclosed_tag(source)).flatten() {
        return unclosed;
    }
    let rest = error.range.as_ref().and_then(|at| source.get(at.start..));
    let help = match error.message.as_str() {
        _ if is_expression && source.contains("{{") => {
            "this is an expression already: leave the braces out"
        }
        _ if rest.is_some_and(|rest| rest.starts_with(['&', '!'])) => {
            "the logical operators are `and`, `or` and `not`"
        }
        _ if rest.is_some_and(|rest| rest.starts_with(['\u{a0}', '\u{202f}'])) => {
            "this is a no-break space: type a plain one"
        }
        _ if rest.is_some_and(|rest| rest.starts_with(['‘', '’', '“', '”'])) => {
            "this is a curly quote: type a straight one"
        }
        said if said.ends_with("end of input, expected end of block") => "a tag lacks its `%}`",
        said if said.starts_with("unknown statement e") => {
            "this does not belong to the tag that is open here"
        }
        _ => return error,
    };
    TemplateError {
        help: Some(help.to_owned()),
        ..error
    }
}

/// The mistake of a block that is still open when the block around it, or the source, ends.
fn unclosed_tag(source: &str) -> Option<TemplateError> {
    let mut open: Vec<(&str, Span)> = Vec::new();
    let (mut tag, mut at_keyword) = (None, false);
    for (token, span) in tokenize(source, false, Default::default()).map_while(Result::ok) {
        match (&token, tag) {
            (Token::Ident(keyword), _) if at_keyword => tag = Some((*keyword, span)),
            (Token::Assign, Some(("set", _))) => tag = None,
            (Token::BlockEnd, Some((keyword, span))) => {
                tag = None;
                if let Some(ended) = keyword.strip_prefix("end") {
                    let depth = open.iter().rposition(|(keyword, _)| *keyword == ended)?;
                    if depth + 1 < open.len() {
                        break;
                    }
                    open.pop();
                } else if BLOCK_TAGS.split(' ').any(|block| block == keyword) {
                    open.push((keyword, span));
                }
            }
            _ => {}
        }
        at_keyword = matches!(token, Token::BlockStart);
    }
    let (keyword, span) = open.pop().filter(|_| tag.is_none())?;
    let help = format!("end it with `{{% end{keyword} %}}`");
    let error = TemplateError::saying(format!("this `{keyword}` is never closed"), help);
    Some(error.at(span.start_offset as usize..span.end_offset as usize))
}

pub(super) fn among<'a>(
    what: &str,
    name: &str,
    valid: impl IntoIterator<Item = &'a str> + Clone,
) -> Verdict {
    if valid.clone().into_iter().any(|own| own == name) {
        return Ok(());
    }
    Err(TemplateError::unknown(what, name, valid))
}

pub(super) fn filter(name: &str) -> Verdict {
    among("filter", name, filter_names())
}

pub(super) fn test(name: &str) -> Verdict {
    among("test", name, TESTS.split(' '))
}

/// Judges the name of a filter's named argument.
pub(super) fn keyword(filter: &str, name: &str) -> Verdict {
    let fixed = Filter::named(filter).and_then(|filter| filter.options);
    fixed.map_or(Ok(()), |valid| among("option", name, valid.iter().copied()))
}

/// The check for this argument of a filter, when it is written out as text.
pub(super) fn literal(filter: &str, place: Argument<'_>) -> Option<Check> {
    let (checked, check) = Filter::named(filter)?.literal?;
    (checked == place).then_some(check)
}

/// The mistake of calling `value.name(…)`.
pub(super) fn method(name: &str) -> TemplateError {
    let help = match filter(name) {
        Ok(()) => format!("use the filter: `| {name}`"),
        Err(_) => {
            "use a filter or a test, as in `x | upper` or `x is startingwith('a')`".to_owned()
        }
    };
    TemplateError::saying(format!("values have no methods such as `{name}`"), help)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::template::program::tests::run;

    fn mistake(source: &str) -> (usize, String, String) {
        let error = crate::template::Outline::of(source, false)
            .mistakes
            .remove(0);
        (
            error.range.unwrap().start,
            error.message,
            error.help.unwrap(),
        )
    }

    #[test]
    fn an_unclosed_block_is_blamed_on_its_opening_tag() {
        for source in [
            "{% if a %}{% set b = 1 %}{% for c in d %}{% endfor %}\nend",
            "{% for c in d %}{% if a %}\n{% endfor %}",
        ] {
            let (at, message, _) = mistake(source);
            assert_eq!(
                (Some(at), &*message),
                (source.find("if"), "this `if` is never closed")
            );
        }
    }

    #[test]
    fn a_pasted_character_is_named() {
        assert!(mistake("{{\u{a0}a }}").2.contains("no-break space"));
        assert!(mistake("{{ a | join(“,”) }}").2.contains("curly quote"));
    }

    #[test]
    fn every_listed_filter_and_test_exists() {
        let tests = TESTS.split(' ').map(|name| (name, "test"));
        for (name, kind) in tests.chain(filter_names().map(|name| (name, "filter"))) {
            let found = run(&format!("{{{{ x is {kind} }}}}"), json!(name));
            assert_eq!(found, Ok(Some(json!(true))), "{name}");
        }
    }
}
