//! One expression or template, compiled when it is first run.

use std::sync::Arc;

use minijinja::{AutoEscape, Environment, Error, ErrorKind, Expression, Value};
use once_cell::sync::OnceCell;

use super::environment::ENVIRONMENT;
use super::rewrite::Rewritten;
use super::{Library, Outline, Scope, TemplateError};
use crate::value::{last_missing_field, settle};

pub(super) const INLINE: &str = "<inline>";

/// What a template does to the values that it prints, unless they are marked `safe`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    /// Nothing.
    None,
    /// Keeps each on one line.
    Line,
    /// Escapes HTML.
    Html,
}

/// Source code that gives a value.
#[derive(Debug)]
pub struct Program {
    source: String,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Expression(OnceCell<Box<Expression<'static, 'static>>>),
    Template {
        escape: Escape,
        library: Arc<Library>,
        compiled: OnceCell<Box<Environment<'static>>>,
    },
}

impl Program {
    /// A bare expression, as after `when`.
    pub fn expression(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            form: Form::Expression(OnceCell::new()),
        }
    }

    /// A template, which gives text.
    pub fn template(source: &str, escape: Escape, library: &Arc<Library>) -> Self {
        Self {
            source: source.to_owned(),
            form: Form::Template {
                escape,
                library: library.clone(),
                compiled: OnceCell::new(),
            },
        }
    }

    /// A string of a kit: an expression if it is exactly one `{{ … }}`, a template if it has other
    /// tags, and `None` if it is plain text.
    pub fn string(source: &str, escape: Escape, library: &Arc<Library>) -> Option<Self> {
        let inner = source.trim_end_matches('\n').strip_prefix("{{");
        match inner.and_then(|rest| rest.strip_suffix("}}")) {
            // The padding keeps byte offsets the same as in the whole string.
            Some(inner) if !inner.contains("{{") => {
                let start = inner
                    .strip_prefix(['-', '+'])
                    .map(|rest| format!("   {rest}"));
                let padded = start.unwrap_or_else(|| format!("  {inner}"));
                Some(Self::expression(padded.trim_end_matches(['-', '+'])))
            }
            _ if source.contains("{{") || source.contains("{%") => {
                Some(Self::template(source, escape, library))
            }
            _ => None,
        }
    }

    /// Whether this gives a value of any type, and not text.
    pub fn is_expression(&self) -> bool {
        matches!(self.form, Form::Expression(_))
    }

    /// The source code.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The names that the source refers to, and its mistakes.
    pub fn outline(&self) -> Outline {
        Outline::of(&self.source, self.is_expression())
    }

    /// Runs the program. The result is settled.
    pub fn run(&self, scope: &Scope) -> Result<Value, TemplateError> {
        last_missing_field();
        scope.timed(|| {
            self.evaluate(scope)
                .map_err(|error| self.located(error.into()))
        })
    }

    /// The error with its position in the text as it was written.
    fn located(&self, mut error: TemplateError) -> TemplateError {
        let file = match (&self.form, &error.file) {
            (Form::Template { library, .. }, Some(name)) => library.get(name).ok().flatten(),
            _ => None,
        };
        let source = file.as_ref().map_or(&*self.source, |file| &file.text);
        let rewritten = Rewritten::new(source, self.is_expression());
        error.range = error.range.map(|range| rewritten.original(range));
        error
    }

    fn evaluate(&self, scope: &Scope) -> Result<Value, Error> {
        match &self.form {
            Form::Expression(compiled) => {
                let compile = || {
                    ENVIRONMENT
                        .compile_expression_owned(Rewritten::new(&self.source, true).text)
                        .map(Box::new)
                };
                settle(compiled.get_or_try_init(compile)?.eval(scope.context())?)
            }
            Form::Template {
                escape,
                library,
                compiled,
            } => {
                let compiled =
                    compiled.get_or_try_init(|| self.compile(*escape, library.clone()))?;
                Ok(compiled
                    .get_template(INLINE)?
                    .render(scope.context())?
                    .into())
            }
        }
    }

    fn compile(
        &self,
        escape: Escape,
        library: Arc<Library>,
    ) -> Result<Box<Environment<'static>>, Error> {
        let mut environment = ENVIRONMENT.clone();
        environment.set_auto_escape_callback(move |_| match escape {
            Escape::None => AutoEscape::None,
            Escape::Line => AutoEscape::Custom("line".into()),
            Escape::Html => AutoEscape::Html,
        });
        environment.set_loader(move |name| match library.get(name) {
            // minijinja drops a source's last line break, and an included file needs its own.
            Ok(file) => Ok(file.map(|file| Rewritten::new(&file.text, false).text + "\n")),
            Err(why) => Err(Error::new(ErrorKind::TemplateNotFound, why)),
        });
        environment.add_template_owned(INLINE, Rewritten::new(&self.source, false).text)?;
        Ok(Box::new(environment))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::value::{absent, from_json, record, to_json};

    /// Runs a string of a kit, in which `x` is the given value and `input.gone` is absent.
    pub(in crate::template) fn run(source: &str, x: Json) -> Result<Option<Json>, String> {
        let scope = Scope::default().with([
            ("x", from_json(&x)),
            ("input", record([("gone", absent())])),
        ]);
        let program = Program::string(source, Escape::Line, &Arc::default()).unwrap();
        program
            .run(&scope)
            .map(|value| to_json(&value))
            .map_err(|error| error.message)
    }

    #[test]
    fn absent_passes_through_fields_and_filters() {
        let source =
            "{{ {'a': input.gone.id, 'b': input.gone | pluck('id') | join, 'c': [1 if x, 2]} }}";
        assert_eq!(run(source, json!(false)), Ok(Some(json!({"c": [2]}))));
    }

    #[test]
    fn absent_is_in_no_map_and_may_default_to_null() {
        let source = "{{ ['gone' in input, input.gone | default(none), input.gone | default] }}";
        assert_eq!(run(source, json!(0)), Ok(Some(json!([false, null]))));
    }

    #[test]
    fn a_misspelt_field_is_an_error_wherever_it_stands() {
        for source in [
            "{{ x[0].nmae }}",
            "{{ {'a': [x[0].nmae]} }}",
            "a {{ x[0].nmae }}",
            "{{ x[0].nmae or 5 }}",
            "{{ x | pluck('nmae') }}",
            "{{ x | selectattr('nmae') }}",
            "{{ x | map(attribute='nmae') | join }}",
            "{{ x | where('name', '==', x[0].nmae) }}",
            "{{ x[0] | merge(a=x[0].nmae) }}",
        ] {
            let error = run(source, json!([{"name": "a"}])).unwrap_err();
            assert_eq!(error, "there is no field `nmae`", "{source}");
        }
    }

    #[test]
    fn printed_data_stays_on_its_line() {
        let printed = run(
            "- {{ x[0] }}\n{{ x | join('\n') }}",
            json!(["a\nb", "{{ 7*7 }}"]),
        );
        assert_eq!(printed, Ok(Some(json!("- a b\na b\n{{ 7*7 }}"))));
    }

    #[test]
    fn only_lines_that_hold_just_a_tag_vanish() {
        let source = "{# note #} \n\t{% for n in x %}\u{a0}\n{{ n }}{% if n %}!{%- endif %} \n  {% endfor %}\t \nend";
        assert_eq!(run(source, json!([0, 1])), Ok(Some(json!("0\n1!\nend"))));
    }

    #[test]
    fn an_endless_loop_runs_out_of_fuel() {
        let source =
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
        assert!(run(source, json!(0)).unwrap_err().contains("operations"));
    }
}
