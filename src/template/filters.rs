//! Every filter, in one table, with one rule for absent and undefined arguments.

mod api;
mod budget;
mod comparison;
mod maps;
mod rich;
mod rows;
mod strings;
mod time;

use minijinja::value::{Kwargs, Rest, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters as jinja};
use once_cell::sync::Lazy;

use super::lint::Argument::{self, At, Named};
use super::lint::{self, Verdict};
use crate::value::{absent, is_absent, last_missing_field, settle};

/// What is known of one filter.
#[derive(Default)]
pub(super) struct Filter {
    pub name: &'static str,
    /// `None` for a filter that takes its arguments as they come, absent or not.
    function: Option<Value>,
    /// Whether it runs on an absent value too. Otherwise the result is absent.
    takes_absent: bool,
    /// The argument that names a field, which the rows must have.
    field: Option<Argument<'static>>,
    /// Its named arguments, if they are fixed.
    pub options: Option<&'static [&'static str]>,
    /// An argument that can be checked when the kit loads, if it is written out as text.
    pub literal: Option<(Argument<'static>, Check)>,
}

pub(super) type Check = fn(&str) -> Verdict;

/// Lists filters by their functions, each with the facts in which it differs from the default.
macro_rules! table {
    ($($module:ident::$function:ident $({ $($fact:ident: $value:expr),* })?),* $(,)?) => {
        [$(Filter {
            $($($fact: $value.into(),)*)?
            ..Filter::new(stringify!($function), Value::from_function($module::$function))
        }),*]
    };
}

static FILTERS: Lazy<Vec<Filter>> = Lazy::new(|| {
    let (a_filter, a_test): (Check, Check) = (lint::filter, lint::test);
    let an_operator: Check = |text| lint::among("operator", text, rows::OPERATORS);
    let a_format: Check = |text| lint::among("format", text, ["text", "markdown"]);
    let a_pattern: Check = |text| Ok(strings::pattern(text).map(drop)?);
    let a_zone: Check = |text| Ok(time::zone(text).map(drop)?);
    let only = |names: &'static [&'static str]| names;
    let attribute = Named("attribute");
    let own = table! {
        jinja::abs, jinja::capitalize, jinja::first, jinja::float, jinja::int, jinja::last,
        jinja::lines, jinja::list, jinja::lower, jinja::replace,
        jinja::reverse, jinja::round, jinja::split, jinja::string, jinja::title, jinja::trim,
        jinja::upper,
        jinja::map { field: attribute, literal: (At(0), a_filter) },
        jinja::select { literal: (At(0), a_test) },
        jinja::reject { literal: (At(0), a_test) },
        jinja::selectattr { field: At(0), literal: (At(1), a_test) },
        jinja::rejectattr { field: At(0), literal: (At(1), a_test) },
        jinja::sort { field: attribute, options: only(&["attribute", "reverse", "case_sensitive"]) },
        jinja::sum { field: attribute },
        jinja::unique { field: attribute, options: only(&["attribute", "case_sensitive"]) },

        budget::cut, budget::fit, budget::json, budget::json_within, budget::pieces, budget::tokens,

        comparison::max, comparison::min,

        maps::index, maps::named, maps::pick, maps::put, maps::relink, maps::unlike,
        maps::merge { takes_absent: true },

        rich::images, rich::lines_not_in, rich::markdown, rich::mentions, rich::with_assets,
        rich::edit { options: rich::EDIT_OPTIONS, literal: (Named("format"), a_format) },
        rich::html { options: only(&["format", "old", "people", "first"]), literal: (Named("format"), a_format) },

        rows::closest, rows::containing, rows::flatten, rows::group, rows::order, rows::with_fields,
        rows::pluck { options: only(&[]) },
        rows::r#where { options: only(&[]), literal: (At(1), an_operator) },

        strings::fold, strings::listed, strings::plural, strings::slug, strings::unquote,
        strings::join { options: only(&["attribute"]) },
        strings::matches { literal: (At(0), a_pattern) },

        time::days_until, time::time, time::zone_among,
        time::date { literal: (At(0), a_zone) },
        time::shift { options: only(&["days", "hours", "minutes"]) },
    };
    let as_they_come = "attr batch bool chain count d default dictsort e escape format groupby \
        indent items length safe slice zip";
    let as_they_come = as_they_come.split(' ').map(|name| Filter {
        name,
        ..Filter::default()
    });
    own.into_iter().chain(as_they_come).collect()
});

/// The name of every filter.
pub fn filter_names() -> impl Iterator<Item = &'static str> + Clone {
    FILTERS.iter().map(|filter| filter.name)
}

pub(super) fn register(environment: &mut Environment<'static>) {
    for filter in FILTERS.iter() {
        if let Some(function) = &filter.function {
            environment.add_filter(
                filter.name,
                |state: &mut State, args: Rest<ValueOrKwargs>| {
                    filter.apply(state, function, args.into_values())
                },
            );
        }
    }
    for name in ["default", "d"] {
        environment.add_filter(name, default);
    }
    comparison::register(environment);
    environment.add_function("describe", api::describe);
    environment.add_function("resources", api::resources);
    environment.add_function("find_method", api::find_method);
    environment.add_function("names_in", api::names_in);
}

impl Filter {
    fn new(name: &'static str, function: Value) -> Self {
        let (name, function) = (name.trim_start_matches("r#"), Some(function));
        Self {
            name,
            function,
            ..Self::default()
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FILTERS.iter().find(|filter| filter.name == name)
    }

    fn apply(&self, state: &mut State, function: &Value, args: Vec<Value>) -> Result<Value, Error> {
        let settled = |arg: Value| {
            if arg.is_kwargs() {
                Ok(arg)
            } else {
                settle(arg)
            }
        };
        let args = args
            .into_iter()
            .map(settled)
            .collect::<Result<Vec<_>, _>>()?;
        let subject = args.first().cloned().unwrap_or_else(absent);
        if !self.takes_absent && is_absent(&subject) {
            return Ok(subject);
        }
        if let Some(path) = self.field_in(&args).as_ref().and_then(Value::as_str) {
            rows::require_field(&subject, path)?;
        }
        // The first or least of no rows is absent, not a mistake.
        let result = function.call(state, &args)?;
        Ok(if result.is_undefined() {
            absent()
        } else {
            result
        })
    }

    /// The field that `args` name, unless they give a default for rows that lack it.
    fn field_in(&self, args: &[Value]) -> Option<Value> {
        match self.field? {
            At(position) => args.get(position + 1).cloned(),
            Named(name) => {
                let named = Kwargs::try_from(args.last()?.clone()).ok()?;
                named.peek(name).ok().filter(|_| !named.has("default"))
            }
        }
    }
}

/// `{{ row.note | default("none") }}` replaces what is absent, missing or null. With `true` as its
/// second argument it replaces everything false.
fn default(value: &Value, args: Rest<Value>) -> Value {
    last_missing_field();
    let empty = value.is_undefined() || value.is_none() || is_absent(value);
    if empty || (args.get(1).is_some_and(Value::is_true) && !value.is_true()) {
        let other = args.first().filter(|other| !other.is_undefined());
        other.cloned().unwrap_or_else(absent)
    } else {
        value.clone()
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

/// `value`, unless it is absent or null.
fn given(value: Option<&Value>) -> Option<&Value> {
    value.filter(|value| !is_absent(value) && !value.is_none())
}
