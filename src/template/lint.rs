//! Mistakes that show in a source alone: its depth, its syntax, and what it asks of filters.

use minijinja::machinery::{Token, tokenize};

use super::TemplateError;
use super::filters::{self, OPERATORS, filter_names};

/// minijinja recurses once per operator and per `elif`, without a limit of its own.
const MAX_OPERATORS: usize = 250;
const MAX_BRANCHES: usize = 100;

const TESTS: &str = "defined undefined none true false boolean number integer int float string \
    sequence iterable mapping odd even divisibleby startingwith endingwith lower upper in sameas \
    eq ne lt le gt ge equalto lessthan greaterthan == != < <= > >= safe escaped filter test";

/// The filters whose named arguments are fixed.
const KEYWORDS: [(&str, &[&str]); 8] = [
    ("shift", &["days", "hours"]),
    ("html", &["format", "old", "people"]),
    ("edit", &["append", "find", "replace", "people"]),
    ("join", &["attribute"]),
    ("sort", &["attribute", "reverse", "case_sensitive"]),
    ("unique", &["attribute", "case_sensitive"]),
    ("where", &[]),
    ("pluck", &[]),
];

/// Where an argument stands in a call.
pub(super) enum Argument<'a> {
    At(usize),
    Named(&'a str),
}

type Verdict = Result<(), TemplateError>;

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
    let rest = error.range.as_ref().and_then(|at| source.get(at.start..));
    let help = match error.message.as_str() {
        _ if is_expression && source.contains("{{") => {
            "this is an expression already: leave the braces out"
        }
        _ if rest.is_some_and(|rest| rest.starts_with(['&', '!'])) => {
            "the logical operators are `and`, `or` and `not`"
        }
        said if said.ends_with("end of input, expected end of block") => {
            "a tag lacks its `%}`, or its end tag such as `{% endif %}`"
        }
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

fn among<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str> + Clone) -> Verdict {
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
    let fixed = KEYWORDS.iter().find(|(own, _)| *own == filter);
    fixed.map_or(Ok(()), |(_, valid)| {
        among("option", name, valid.iter().copied())
    })
}

/// Judges an argument of a filter that is written out as text.
pub(super) fn literal(name: &str, place: Argument<'_>, text: &str) -> Verdict {
    use Argument::{At, Named};
    match (name, place) {
        ("map", At(0)) => filter(text),
        ("select" | "reject", At(0)) | ("selectattr" | "rejectattr", At(1)) => test(text),
        ("where", At(1)) => among("operator", text, OPERATORS),
        ("html", Named("format")) => among("format", text, ["text", "markdown"]),
        ("matches", At(0)) => Ok(filters::pattern(text).map(drop)?),
        ("date", At(0)) => Ok(filters::zone(text).map(drop)?),
        _ => Ok(()),
    }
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

    #[test]
    fn every_listed_filter_and_test_exists() {
        let tests = TESTS.split(' ').map(|name| (name, "test"));
        for (name, kind) in tests.chain(filter_names().map(|name| (name, "filter"))) {
            let found = run(&format!("{{{{ x is {kind} }}}}"), json!(name));
            assert_eq!(found, Ok(Some(json!(true))), "{name}");
        }
    }
}
