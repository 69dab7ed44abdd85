//! From the form of a step to the step: one kind, and only the options that go with it.

use std::time::Duration;

use indexmap::IndexMap;
use jiff::SignedDuration;
use once_cell::sync::OnceCell;
use serde_json::Value as Json;

use super::build::Builder;
use super::code::{Code, Node};
use super::form::{Catch, SaveForm, StepForm};
use super::model::{Action, Call, Step, Target};
use super::source::Place;
use crate::catalog::{self, Api, Kind, Method, Shape, Verb};
use crate::template::MAX_MISTAKES;
use crate::value::absent;

impl Builder {
    pub(super) fn steps(&mut self, forms: IndexMap<String, StepForm>, place: &Place) -> Vec<Step> {
        let step = |(name, form): (String, _)| self.step(name.clone(), form, place.at(name));
        forms.into_iter().map(step).collect()
    }

    pub(super) fn step(&mut self, name: String, form: StepForm, place: Place) -> Step {
        self.check_options(&form, &place);
        let node = |json: &Option<Json>, key| self.node(json.as_ref(), place.at(key));
        let text = |source: &String, key| Code::text(source, place.at(key), &self.library);
        let when = form.when.as_ref().map(|when| match when {
            Json::String(source) => {
                Code::expression(source, place.at("when"), &self.library).into()
            }
            _ => node(&form.when, "when"),
        });
        let each = form.each.is_some().then(|| node(&form.each, "each"));
        let until = self.expression(
            form.until.as_ref().filter(|_| each.is_some()),
            place.at("until"),
        );
        let (mut args, note) = (
            node(&form.args, "args"),
            form.note.as_ref().map(|note| text(note, "note")),
        );
        let action = match &form {
            StepForm {
                resolve: Some(lookup),
                ..
            } => Action::Resolve(lookup.clone(), node(&form.name, "name")),
            StepForm {
                rows: Some(lookup), ..
            } => Action::Rows(lookup.clone(), node(&form.ids, "ids")),
            StepForm {
                r#use: Some(routine),
                ..
            } => Action::Use(routine.clone()),
            StepForm {
                fail: Some(message),
                ..
            } => Action::Fail(Box::new(text(message, "fail"))),
            StepForm {
                call: Some(method), ..
            } => match self.call(method, &form, &place) {
                Some(call) => Action::Call(Box::new(call)),
                None => Action::Let(std::mem::replace(&mut args, Node::Constant(absent()))),
            },
            _ => Action::Let(node(&form.r#let, "let")),
        };
        if let Some(Node::Constant(_) | Node::Map(_)) = each {
            let mistake = place.at("each").value().mistake("`each` needs a list");
            self.mistakes
                .push(mistake.help("an expression here needs braces: \"{{ … }}\"".to_owned()));
        }
        let catch = form
            .catch
            .filter(|catch| !matches!(catch, Catch::All(false)));
        Step {
            name,
            action,
            args,
            when,
            each,
            until,
            catch,
            note,
            place,
            reads: OnceCell::new(),
        }
    }

    fn check_options(&mut self, form: &StepForm, place: &Place) {
        let kinds = [
            ("call", form.call.is_some()),
            ("resolve", form.resolve.is_some()),
            ("rows", form.rows.is_some()),
            ("use", form.r#use.is_some()),
            ("let", form.r#let.is_some()),
            ("fail", form.fail.is_some()),
        ];
        let mut given = kinds
            .into_iter()
            .filter(|(_, given)| *given)
            .map(|(kind, _)| kind);
        let Some(kind) = given.next() else {
            return self.lacks(
                place,
                &kinds.map(|(kind, _)| kind),
                "a step needs one of `call`, `resolve`, `rows`, `use`, `let` and `fail`",
            );
        };
        if let Some(second) = given.next() {
            let mistake = place
                .at(second)
                .key()
                .mistake(format!("a step cannot be both `{kind}` and `{second}`"));
            return self
                .mistakes
                .push(mistake.help("make it two steps".to_owned()));
        }
        if kind == "resolve" && form.name.is_none() {
            self.lacks(place, &["name"], "`resolve` needs the `name` to look up");
        }
        let options: [(&str, bool, &[&str]); 12] = [
            (
                "args",
                form.args.is_some(),
                &["call", "resolve", "rows", "use"],
            ),
            ("name", form.name.is_some(), &["resolve"]),
            ("ids", form.ids.is_some(), &["rows"]),
            (
                "until",
                form.until.is_some() && form.each.is_none(),
                &["call", "each"],
            ),
            ("allow", form.allow.is_some(), &["call"]),
            ("send", form.send.is_some(), &["call"]),
            ("where", form.r#where.is_some(), &["call"]),
            ("limit", form.limit.is_some(), &["call"]),
            ("sync", form.sync.is_some(), &["call"]),
            ("cache", form.cache.is_some(), &["call"]),
            ("before", form.before.is_some(), &["call"]),
            ("save", form.save.is_some(), &["call"]),
        ];
        for (option, _, homes) in options
            .iter()
            .filter(|(_, given, homes)| *given && !homes.contains(&kind))
        {
            let mistake = place
                .at(option)
                .key()
                .mistake(format!("`{option}` does not go with `{kind}`"));
            self.mistakes.push(
                mistake
                    .help(format!("it goes with `{}`", homes.join("`, `")))
                    .given(place.at("each").pointer),
            );
        }
    }

    fn call(&mut self, name: &str, form: &StepForm, place: &Place) -> Option<Call> {
        let target = match (self.node(Some(&name.into()), place.at("call")), form.allow) {
            (Node::Constant(_), _) => Target::Named(self.method(name, form, place)?),
            (computed, Some(allowed)) => Target::Computed(computed, allowed),
            (computed, None) => {
                self.lacks(
                    place,
                    &["allow"],
                    "a computed method needs `allow`: read, write or destructive",
                );
                Target::Computed(computed, Kind::Read)
            }
        };
        let cache = form.cache.as_ref().and_then(|text| {
            let duration = text
                .parse::<SignedDuration>()
                .ok()
                .and_then(|time| Duration::try_from(time).ok());
            if duration.is_none() {
                self.mistakes.push(
                    place
                        .at("cache")
                        .value()
                        .mistake("expected a time such as 30s, 5m or 1h"),
                );
            }
            duration
        });
        let limit = self.node(form.limit.as_ref(), place.at("limit"));
        if form.limit.as_ref().is_some_and(|json| !json.is_u64()) && !matches!(limit, Node::Code(_))
        {
            self.mistakes.push(
                place
                    .at("limit")
                    .value()
                    .mistake("expected a whole number, or \"{{ … }}\""),
            );
        }
        Some(Call {
            target,
            send: form.send != Some(false),
            filter: self.expression(form.r#where.as_ref(), place.at("where")),
            limit,
            until: self.expression(
                form.until.as_ref().filter(|_| form.each.is_none()),
                place.at("until"),
            ),
            sync: form.sync.clone(),
            cache,
            before: self.node(form.before.as_ref(), place.at("before")),
            save: form
                .save
                .as_ref()
                .map(|save| self.save(save, &place.at("save"))),
        })
    }

    /// The method that a step names, with the step's options checked against it.
    fn method(&mut self, name: &str, form: &StepForm, place: &Place) -> Option<&'static Method> {
        if self.mistakes.len() >= MAX_MISTAKES {
            return None;
        }
        let method = match catalog::method(name) {
            Ok(method) => method,
            Err(error) => {
                let mistake = place
                    .at("call")
                    .value()
                    .mistake(format!("unknown method `{name}`"));
                let help = error.suggestion().map_or_else(
                    || error.to_string(),
                    |near| format!("did you mean `{near}`?"),
                );
                self.mistakes.push(mistake.help(help));
                return None;
            }
        };
        let (iterates, reads) = (method.shape == Shape::Iterate, method.kind == Kind::Read);
        let syncs = iterates
            && method.api == Api::V1
            && method
                .names_at(&["params"])
                .into_iter()
                .flatten()
                .any(|key| key.name == "order_by");
        let rules = [
            (
                "where",
                form.r#where.is_some() && !iterates,
                "an `iterate` method",
            ),
            (
                "limit",
                form.limit.is_some() && !iterates,
                "an `iterate` method",
            ),
            (
                "until",
                form.until.is_some() && form.each.is_none() && !iterates,
                "`each` or an `iterate` method",
            ),
            (
                "sync",
                form.sync.is_some() && !syncs,
                "a v1 `iterate` method that takes `order_by`",
            ),
            (
                "sync",
                form.sync.is_some() && form.cache.is_some(),
                "a step without `cache`",
            ),
            (
                "cache",
                form.cache.is_some() && (!reads || method.redirects),
                "a method that reads data",
            ),
            (
                "before",
                form.before.is_some() && method.verb != Verb::Patch,
                "an update",
            ),
            (
                "save",
                form.save.is_some() && !method.redirects,
                "a method that leads to a file",
            ),
            ("allow", form.allow.is_some(), "a computed method"),
        ];
        for (option, _, needed) in rules.iter().filter(|(_, broken, _)| *broken) {
            self.mistakes.push(
                place
                    .at(option)
                    .key()
                    .mistake(format!("`{option}` needs {needed}")),
            );
        }
        Some(method)
    }

    fn save(&mut self, form: &SaveForm, place: &Place) -> Node {
        if form.name.is_some() == form.stem.is_some() {
            self.lacks(
                place,
                &["name", "stem"],
                "`save` needs either `name` or `stem`",
            );
        }
        let SaveForm {
            name,
            stem,
            dir,
            folder,
            inline,
        } = form;
        let keys = [
            ("name", name),
            ("stem", stem),
            ("dir", dir),
            ("folder", folder),
            ("inline", inline),
        ];
        Node::Map(
            keys.map(|(key, json)| (key.to_owned(), self.node(json.as_ref(), place.at(key))))
                .into(),
        )
    }
}
