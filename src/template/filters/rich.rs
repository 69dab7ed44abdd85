//! Filters between the HTML of Plane's editor and text. `people` maps user ids to names, for mentions.
//!
//! A document past the parser's limits has no mentions or images, and `markdown` says why.

use minijinja::value::{Kwargs, Serde};
use minijinja::{Error, Value};

use super::{given, invalid};
use crate::text::{self, Edit, Format, People, Setting, TextError, Version};
use crate::value::{Rows, entries, list, pairs, record, settle, to_json};

/// The named arguments of `edit`.
pub(super) const EDIT_OPTIONS: &[&str] = &[
    "text", "format", "append", "find", "replace", "people", "first", "members", "files",
];

fn refused(error: TextError) -> Error {
    invalid("this text was refused").with_source(error)
}

fn people(map: Option<&Value>) -> People {
    map.into_iter()
        .flat_map(pairs)
        .map(|(id, name)| (id, name.to_string()))
        .collect()
}

/// The HTML of one document, or of each in a list. Null is an empty document.
fn documents(value: &Value) -> impl Iterator<Item = &str> {
    let all = entries(value);
    all.iter().filter_map(Value::as_str)
}

fn named(options: &Kwargs, name: &str) -> Result<Option<Value>, Error> {
    let value = options
        .has(name)
        .then(|| options.get::<&Value>(name))
        .transpose()?;
    let value = value.cloned().map(settle).transpose()?;
    Ok(given(value.as_ref()).cloned())
}

/// `{{ item.description_html | markdown(people) }}` gives Markdown. A second argument numbers the
/// first `[image n]`.
pub(super) fn markdown(
    html: Option<&str>,
    names: Option<&Value>,
    first: Option<usize>,
) -> Result<Value, Error> {
    let markdown = text::to_markdown(html.unwrap_or_default(), &people(names), first.unwrap_or(1));
    Ok(Value::from_safe_string(markdown.map_err(refused)?))
}

/// `{{ old | lines_not_in(new, people) }}` gives the lines of Markdown that the first HTML has and the second lacks.
pub(super) fn lines_not_in(
    html: Option<&str>,
    other: Option<&str>,
    names: Option<&Value>,
) -> Result<Rows, Error> {
    let read = |html: Option<&str>| {
        Version::read(html.unwrap_or_default(), &people(names), 1).map_err(refused)
    };
    let (own, other) = (read(html)?, read(other)?);
    Ok(Rows::new(
        own.lines_not_in(&other)
            .into_iter()
            .map(Value::from)
            .collect(),
    ))
}

/// `{{ html | mentions }}` gives the ids of the people mentioned, in one document or a list of them.
pub(super) fn mentions(value: &Value) -> Rows {
    let ids = documents(value).flat_map(text::mentions).flatten();
    Rows::new(ids.map(Value::from).collect())
}

/// `{{ html | images }}` gives `{asset, url}` for each image: `asset` if uploaded, `url` if external.
pub(super) fn images(value: &Value) -> Result<Value, Error> {
    let images: Vec<_> = documents(value).flat_map(text::images).flatten().collect();
    settle(Serde(images).into())
}

fn format(options: &Kwargs) -> Result<Option<Format>, Error> {
    match named(options, "format")?.as_ref().and_then(Value::as_str) {
        None => Ok(None),
        Some("text") => Ok(Some(Format::Text)),
        Some("markdown") => Ok(Some(Format::Markdown)),
        Some(other) => Err(invalid(format!(
            "the format `{other}` is neither text nor markdown"
        ))),
    }
}

/// The last options to be read: any others are refused.
fn setting(options: &Kwargs) -> Result<Setting, Error> {
    let members = named(options, "members")?.as_ref().and_then(to_json);
    let members = members.map(serde_json::from_value).transpose();
    let setting = Setting {
        people: people(named(options, "people")?.as_ref()),
        first_image: named(options, "first")?.and_then(|first| first.as_usize()),
        members: members
            .map_err(|_| invalid("each of `members` needs an `id` and a list of `names`"))?
            .unwrap_or_default(),
        files: texts(&named(options, "files")?.unwrap_or_default()),
    };
    options.assert_all_used().map(|()| setting)
}

fn texts(value: &Value) -> Vec<String> {
    list(value).iter().map(Value::to_string).collect()
}

/// `{{ input.text | html(format="markdown", old=item.description_html, people=people) }}` gives editor
/// HTML, in which the unchanged blocks of `old` stay as they were. Every option may be left out.
pub(super) fn html(source: &str, options: Kwargs) -> Result<Value, Error> {
    let (edit, old) = (
        Edit::Whole(source, format(&options)?),
        named(&options, "old")?,
    );
    let old = old.as_ref().and_then(Value::as_str).unwrap_or_default();
    let edited = text::edit(old, edit, &setting(&options)?).map_err(refused)?;
    Ok(Value::from_safe_string(edited.html))
}

/// `{{ html | edit(find="- [ ] Ship", replace="- [x] Ship") }}`, `edit(append="…")` or `edit(text="…")`
/// gives the fields of [`text::Edited`].
pub(super) fn edit(html: Option<&str>, options: Kwargs) -> Result<Value, Error> {
    let [whole, append, find, replace] =
        ["text", "append", "find", "replace"].map(|name| named(&options, name));
    let (given, format) = ([whole?, append?, find?, replace?], format(&options)?);
    let edit = match given
        .each_ref()
        .map(|text| text.as_ref().and_then(Value::as_str))
    {
        [Some(text), None, None, None] => Edit::Whole(text, format),
        [None, Some(text), None, _] => Edit::Append(text),
        [None, None, Some(find), Some(replace)] => Edit::Replace { find, replace },
        _ => {
            return Err(invalid(
                "`edit` takes `text`, `append`, or `find` with `replace`",
            ));
        }
    };
    let edited =
        text::edit(html.unwrap_or_default(), edit, &setting(&options)?).map_err(refused)?;
    let rows = |texts: Vec<String>| Rows::new(texts.into_iter().map(Value::from).collect()).into();
    Ok(record([
        ("html", Value::from_safe_string(edited.html)),
        ("before", Value::from_safe_string(edited.before)),
        ("after", Value::from_safe_string(edited.after)),
        ("is_changed", edited.is_changed.into()),
        ("notes", rows(edited.notes)),
        ("unknown_names", rows(edited.unknown_names)),
        ("files", rows(edited.files)),
    ]))
}

/// `{{ edited.html | with_assets(ids) }}` completes the images of the `files` that `edit` was given, with
/// their ids in the same order. An image without one is left out.
pub(super) fn with_assets(html: &str, ids: &Value) -> Result<Value, Error> {
    let html = text::with_assets(html, &texts(ids)).map_err(refused)?;
    Ok(Value::from_safe_string(html))
}
