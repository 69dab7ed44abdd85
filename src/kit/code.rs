//! The expressions and templates of a kit, each with its place, and the values made of them.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::report::Mistake;
use super::source::{Place, Source, Spot};
use crate::failure::{Failure, Fault};
use crate::template::{
    Escape, File, Library, MAX_MISTAKES, Mention, Outline, Program, Scope, TemplateError,
    suggestion,
};
use crate::value::{Rows, Value, from_json, is_absent, record};

/// An expression or a template.
#[derive(Debug)]
pub struct Code {
    program: Program,
    place: Place,
    library: Arc<Library>,
    /// Whether this only stands for a template file.
    file: bool,
}

/// What a piece of code, or a file that it includes, refers to.
pub(super) struct UsedNames<'a> {
    pub text: &'a str,
    pub outline: &'a Outline,
    /// Whether this is a template file that the user wrote.
    pub is_own_file: bool,
    /// Names that the including template has set.
    pub locals: &'a IndexSet<String>,
    pub spot: &'a dyn Fn(&Mention) -> Spot,
}

/// A value of a kit: JSON in which a string may be code.
#[derive(Debug, Clone)]
pub enum Node {
    /// A value with no code in it.
    Constant(Value),
    /// Code.
    Code(Arc<Code>),
    /// A list.
    List(Vec<Node>),
    /// A map.
    Map(Vec<(String, Node)>),
}

fn source_of(file: &File) -> Arc<Source> {
    Source::new(&file.path, file.text.clone())
}

impl Code {
    fn new(program: Program, place: Place, library: &Arc<Library>) -> Self {
        Self {
            program,
            place,
            library: library.clone(),
            file: false,
        }
    }

    /// A bare expression. Braces around it change nothing.
    pub(super) fn expression(source: &str, place: Place, library: &Arc<Library>) -> Self {
        let braced = Program::string(source, Escape::None, library).filter(Program::is_expression);
        Self::new(
            braced.unwrap_or_else(|| Program::expression(source)),
            place,
            library,
        )
    }

    /// A template for a reply or a message.
    pub(super) fn text(source: &str, place: Place, library: &Arc<Library>) -> Self {
        Self::new(
            Program::template(source, Escape::Line, library),
            place,
            library,
        )
    }

    /// A template file for a reply.
    pub(super) fn file(name: &str, place: Place, library: &Arc<Library>) -> Self {
        let include = format!("{{% include {} %}}", Json::from(name));
        Self {
            file: true,
            ..Self::text(&include, place, library)
        }
    }

    /// Gives the value.
    pub fn run(&self, scope: &Scope) -> Result<Value, Failure> {
        self.program
            .run(scope)
            .map_err(|error| match error.about_data {
                true => Fault::Failed.saying(error.message),
                false => self.mistake(error).into(),
            })
    }

    /// A mistake in the kit that shows only in the value that this code gave.
    pub fn blame(&self, message: &str) -> Failure {
        self.place.value().mistake(message).into()
    }

    fn mistake(&self, error: TemplateError) -> Mistake {
        let file = error
            .file
            .as_ref()
            .and_then(|name| self.library.get(name).ok()?);
        let spot = match (file, error.range) {
            (Some(file), range) => source_of(&file).spot(range.unwrap_or_default()),
            (None, Some(range)) => self.spot(&range),
            (None, None) => self.place.value(),
        };
        spot.mistake(error.message).help(error.help)
    }

    fn spot(&self, range: &Range<usize>) -> Spot {
        if self.file {
            self.place.value()
        } else {
            self.place.inside(range)
        }
    }

    /// Whether the user wrote this code, or a file that it includes.
    pub(super) fn is_own(&self) -> bool {
        let mut is_own = !self.file && !self.place.is_built_in();
        // Starting with the built-in kit must not parse any template.
        if self.library.has_folder() {
            self.references(&mut |found| is_own |= found.is_own_file);
        }
        is_own
    }

    /// Shows `visit` what this code and every file that it includes refer to. Gives the mistakes
    /// that keep any of them from being read.
    pub(super) fn references(&self, visit: &mut dyn FnMut(UsedNames<'_>)) -> Vec<Mistake> {
        let own = self.program.outline();
        let (mut mistakes, mut seen) = (Vec::new(), IndexSet::new());
        let mut pending = vec![(None::<Arc<File>>, IndexSet::new())];
        while let Some((file, locals)) = pending.pop() {
            let outline = file.as_deref().map_or(&own, File::outline);
            let at = |range: &Range<usize>| match &file {
                Some(file) => source_of(file).spot(range.clone()),
                None => self.spot(range),
            };
            let spot = |mention: &Mention| at(&mention.range);
            visit(UsedNames {
                text: file
                    .as_ref()
                    .map_or(self.program.source(), |file| &file.text),
                outline,
                is_own_file: file.as_ref().is_some_and(|file| file.is_own),
                locals: &locals,
                spot: &spot,
            });
            mistakes.extend(outline.mistakes.iter().map(|error| {
                let spot = at(&error.range.clone().unwrap_or_default());
                spot.mistake(&error.message).help(error.help.clone())
            }));
            for (included, set) in &outline.templates {
                match self.library.get(&included.name) {
                    _ if mistakes.len() >= MAX_MISTAKES || !seen.insert(included.name.clone()) => {}
                    Ok(Some(inner)) => pending.push((Some(inner), &locals | set)),
                    Ok(None) => {
                        let mistake =
                            spot(included).mistake(format!("unknown template `{}`", included.name));
                        mistakes.push(mistake.help(self.library.advice(&included.name)));
                    }
                    Err(why) => mistakes.push(spot(included).mistake(why)),
                }
            }
            for (wanted, from) in &outline.macros {
                if let Ok(Some(from)) = self.library.get(from)
                    && let Outline {
                        locals,
                        unreadable: false,
                        ..
                    } = from.outline()
                    && !locals.contains(&wanted.name)
                    && mistakes.len() < MAX_MISTAKES
                {
                    let mistake = spot(wanted)
                        .mistake(format!("{} has no macro `{}`", from.path, wanted.name));
                    mistakes.push(mistake.help(suggestion(&wanted.name, locals)));
                }
            }
        }
        mistakes
    }
}

impl Node {
    pub(super) fn new(json: &Json, place: Place, library: &Arc<Library>) -> Self {
        Self::escaping(json, place, library, Escape::None)
    }

    fn escaping(json: &Json, place: Place, library: &Arc<Library>, escape: Escape) -> Self {
        match json {
            Json::String(source) => match Program::string(source, escape, library) {
                Some(program) => Code::new(program, place, library).into(),
                None => Self::Constant(source.into()),
            },
            Json::Array(items) => {
                let items = items.iter().enumerate();
                Self::List(
                    items
                        .map(|(at, item)| Self::escaping(item, place.at(at), library, escape))
                        .collect(),
                )
            }
            Json::Object(fields) => {
                let field = |(key, item): (&String, _)| {
                    let escape = if key.ends_with("_html") {
                        Escape::Html
                    } else {
                        escape
                    };
                    (
                        key.clone(),
                        Self::escaping(item, place.at(key), library, escape),
                    )
                };
                Self::Map(fields.iter().map(field).collect())
            }
            scalar => Self::Constant(from_json(scalar)),
        }
    }

    /// Gives the value. A list loses its absent entries.
    pub fn run(&self, scope: &Scope) -> Result<Value, Failure> {
        let value = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Code(code) => return code.run(scope),
            Self::List(items) => {
                let items = items.iter().map(|item| item.run(scope));
                let items = items.filter(|item| !item.as_ref().is_ok_and(is_absent));
                Rows::new(items.collect::<Result<_, _>>()?).into()
            }
            Self::Map(fields) => {
                let fields = fields
                    .iter()
                    .map(|(key, item)| Ok((key.as_str(), item.run(scope)?)));
                record(fields.collect::<Result<Vec<_>, Failure>>()?)
            }
        };
        Ok(value)
    }

    /// A mistake in the kit that shows only in the value that this gave.
    pub fn blame(&self, message: &str) -> Failure {
        self.codes()
            .first()
            .map_or_else(|| Fault::Kit.saying(message), |code| code.blame(message))
    }

    /// The value, if there is no code in it and it is no list or map.
    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Whether this is a map that is written out, and has `key`.
    pub fn has_key(&self, key: &str) -> bool {
        matches!(self, Self::Map(fields) if fields.iter().any(|own| own.0 == key))
    }

    /// The variables that the code in it reads.
    pub(super) fn variables(&self) -> Vec<String> {
        let mut names = Vec::new();
        for code in self.codes() {
            code.references(&mut |found| {
                let read = found.outline.variables.iter().map(|own| &own.0.name);
                names.extend(read.filter(|name| !found.locals.contains(*name)).cloned());
            });
        }
        names
    }

    /// Whether the code in it names this field, after a dot or in quotes.
    pub(super) fn reads_field(&self, field: &str) -> bool {
        let names_it = |text: &str| {
            let mut before = text.match_indices(field).map(|(at, _)| text.split_at(at).0);
            before.any(|text| text.ends_with(['.', '\'', '"']))
        };
        self.codes().into_iter().any(|code| {
            let mut named = names_it(code.program.source());
            // Only a template can include other files, and finding them means parsing it.
            if !code.program.is_expression() {
                code.references(&mut |found| named |= names_it(found.text));
            }
            named
        })
    }

    pub(super) fn is_absent(&self) -> bool {
        matches!(self, Self::Constant(value) if is_absent(value))
    }

    pub(super) fn codes(&self) -> Vec<&Code> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Code(code) => vec![code],
            Self::List(items) => items.iter().flat_map(Self::codes).collect(),
            Self::Map(fields) => fields.iter().flat_map(|(_, item)| item.codes()).collect(),
        }
    }
}

impl From<Code> for Node {
    fn from(code: Code) -> Self {
        Self::Code(Arc::new(code))
    }
}
