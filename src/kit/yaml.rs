//! YAML as people write it: within limits, and with errors that name the usual causes.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::report::{KitError, Mistake};
use super::source::Source;

const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 1000;
const MAX_NODES: usize = 100_000;

/// Reads `text`, which errors call `name`.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, KitError> {
    Ok(parse(&Source::new(name, text))?)
}

pub(super) fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Mistake> {
    let options = serde_saphyr::options! {
        // Otherwise a state named No is false.
        strict_booleans: true,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_aliases: MAX_ALIASES, max_nodes: MAX_NODES },
    };
    serde_saphyr::from_str_with_options(&source.text, options)
        .map_err(|error| explain(source, error.without_snippet()))
}

fn explain(source: &Arc<Source>, error: &serde_saphyr::Error) -> Mistake {
    let (line, column) = error
        .location()
        .map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
    let mut lines = source.text.split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum();
    let text = lines.next().unwrap_or_default();
    let at = |offset: usize, length: usize| source.spot(start + offset..start + offset + length);
    let here = at(
        text.chars()
            .take(column.saturating_sub(1))
            .map(char::len_utf8)
            .sum(),
        1,
    );

    let indent = text
        .split(|c: char| !c.is_whitespace())
        .next()
        .unwrap_or_default();
    let unquoted = [": {{", "- {{", ": {%", ": [{{"]
        .iter()
        .find_map(|opening| text.find(opening));
    let unquoted = unquoted.filter(|offset| !text.split_at(*offset).0.contains(['"', '\'']));
    let said = error.to_string();
    let said = said
        .rsplit_once(" at line ")
        .map_or(&*said, |(message, _)| message);
    match (error, indent.find('\t'), unquoted) {
        (serde_saphyr::Error::DuplicateMappingKey { key, .. }, ..) => {
            let key = key.as_deref().unwrap_or_default();
            here.mistake(format!("duplicate key `{key}`")).help("each key may appear once in a map".to_owned())
        }
        (serde_saphyr::Error::Budget { .. }, ..) => here.mistake("this file is too large or too deeply nested").help(format!(
            "the limits are {MAX_DEPTH} levels, {MAX_ALIASES} aliases, and {MAX_NODES} values with the aliases expanded"
        )),
        (_, Some(tab), _) => at(tab, 1).mistake("a tab in the indentation").help("YAML is indented with spaces".to_owned()),
        (_, _, Some(offset)) => at(offset + 2, 2)
            .mistake("a value that starts with `{{` or `{%` must be quoted")
            .help("YAML reads a bare `{` as the start of a map: write \"{{ … }}\"".to_owned()),
        _ => here.mistake(format!("invalid YAML: {said}")),
    }
}
