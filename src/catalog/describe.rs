//! What a method takes: for an agent about to call it, and for the kit's checker.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::file::section;
use super::method::{Argument, Destination, FILTERS, Method, PARAMS};
use super::parameter::Parameter;
use super::references::{list_for_field, list_for_id, references};
use super::schema::{Schema, Type, marked};

/// The options whose allowed values get a key of their own in a description.
const VALUE_LISTS: [&str; 3] = ["fields", "expand", "order_by"];

/// A valid key somewhere in a method's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The key.
    pub name: String,
    /// Whether a call without it is refused.
    pub required: bool,
}

/// What a description says of an argument that refers to a row.
const NAME_OR_ID: &str = "name or id";

/// What examples do about path ids.
#[derive(Debug, Deserialize)]
struct ExampleIds {
    /// Those that are left out.
    implied: Vec<String>,
    /// The value of one that takes no name.
    id: String,
}

fn names<'a>(keys: impl Iterator<Item = (&'a str, bool)>) -> Vec<Name> {
    let name = |(name, required): (&str, bool)| Name {
        name: name.to_owned(),
        required,
    };
    keys.map(name).collect()
}

fn entry(name: &str, required: bool, summary: &str) -> Value {
    json!({"name": name, "required": required, "type": summary})
}

impl Method {
    /// The valid keys of the object at `path` in the arguments, or `None` if it has no fixed keys.
    /// The keys of a batch are those of each of its entries.
    pub fn names_at(&self, path: &[&str]) -> Option<Vec<Name>> {
        // A required filter may stand in either of two places, so neither place requires it.
        let filters = || self.filters().map(|(name, _)| (name, false));
        match path {
            [] => Some(names(self.parameters())),
            [PARAMS] if self.takes(PARAMS) => {
                let options = self.options().map(|(name, _)| (name, false));
                let nested = filters().next().map(|_| (FILTERS, false));
                Some(names(options.chain(filters()).chain(nested)))
            }
            [PARAMS, FILTERS] if self.takes(PARAMS) => Some(names(filters())),
            [argument, inner @ ..] => {
                let (_, mut schema) = self.record().filter(|(name, _)| name == argument)?;
                for key in inner {
                    schema = schema.properties.as_ref()?.get(*key)?;
                }
                let fields = schema.fields().map(|(name, _, required)| (name, required));
                schema.properties.is_some().then(|| names(fields))
            }
        }
    }

    /// The name and the parameters in call order: `list(slug, project, params?)`.
    pub(super) fn signature(&self) -> String {
        let parameters = self.parameters().map(|(name, must)| marked(name, must));
        let parameters: Vec<_> = parameters.collect();
        format!("{}({})", self.name, parameters.join(", "))
    }

    /// The signature, with the fields that its body requires: `create(slug, data: {name, …})`.
    pub(super) fn usage(&self) -> String {
        let Some((argument, body)) = self.record() else {
            return self.signature();
        };
        let required = body.fields().filter(|(_, _, required)| *required);
        let mut fields: Vec<_> = required.map(|(name, ..)| name).collect();
        if fields.len() < body.fields().count() {
            fields.push("…");
        }
        let spelled = format!(" {argument}: {{{}}}", fields.join(", "));
        self.signature().replace(&format!(" {argument}"), &spelled)
    }

    /// The type of a body's field or of a batch, which says so if it takes names.
    fn type_of(&self, name: &str, schema: &Schema, summary: String) -> String {
        match list_for_field(self, name, schema) {
            Some(_) => summary
                .replace("uuid", NAME_OR_ID)
                .replace(Type::String.name(), NAME_OR_ID),
            None => summary,
        }
    }

    /// Everything needed to call the method. Every key is always present; `docs/catalog.md` lists them.
    pub fn describe(&self) -> Value {
        let parameters = self.parameters().map(|(name, required)| {
            let path_id = self.path_ids().any(|id| id == name);
            let summary = match self.arguments.iter().find(|a| a.name == name) {
                Some(argument) => match &argument.destination {
                    Destination::Body(body) => {
                        self.type_of(name, body.schema.get(), argument.summary())
                    }
                    Destination::Query(_) => argument.summary(),
                },
                None if path_id && list_for_id(self, name).is_some() => NAME_OR_ID.to_owned(),
                None if path_id => Type::String.name().to_owned(),
                None => self.params_summary(),
            };
            json!({"name": name, "required": required, "path_id": path_id, "type": summary})
        });
        let body = self
            .record()
            .into_iter()
            .flat_map(|(_, body)| body.fields());
        let body = body.map(|(name, field, required)| {
            entry(name, required, &self.type_of(name, field, field.summary()))
        });
        let filters = self
            .filters()
            .map(|(n, p)| entry(n, p.required, &p.summary()));
        let [fields, expand, order_by] = VALUE_LISTS.map(|wanted| {
            let option = self.options().find(|(name, _)| *name == wanted);
            option.map_or(&[][..], |(_, option)| &option.values)
        });
        json!({
            "resource": self.resource,
            "method": self.name,
            "name": self.full_name(),
            "api": self.api,
            "edition": self.edition,
            "kind": self.kind,
            "verb": self.verb,
            "path": self.path,
            "signature": self.signature(),
            "paged": self.is_paged(),
            "parameters": parameters.collect::<Value>(),
            "body": body.collect::<Value>(),
            "fields": fields,
            "expand": expand,
            "order_by": order_by,
            "filters": filters.collect::<Value>(),
            "counterpart": self.counterpart().map(Self::full_name),
            "counterpart_edition": self.counterpart().map(|twin| twin.edition),
            "note": self.note,
            "example": {"resource": self.resource, "method": self.name, "args": self.example()},
        })
    }

    fn params_summary(&self) -> String {
        let options = self.options().map(|(name, option)| {
            if VALUE_LISTS.contains(&name) {
                marked(name, false)
            } else {
                format!("{}: {}", marked(name, false), option.summary())
            }
        });
        let filters = self.filters().next().map(|_| marked(FILTERS, false));
        let keys: Vec<_> = options.chain(filters).collect();
        format!("{{{}}}", keys.join(", "))
    }

    /// The least arguments that make a valid call.
    fn example(&self) -> Value {
        static IDS: LazyLock<ExampleIds> = LazyLock::new(|| section("example_ids"));
        let ids = &*IDS;
        let mut args: Map<_, _> = (self.path_ids())
            .filter(|name| !ids.implied.iter().any(|implied| implied == name))
            .map(|name| (name.to_owned(), json!(ids.id)))
            .collect();
        for argument in self.arguments.iter().filter(|argument| !argument.optional) {
            let value = match &argument.destination {
                Destination::Query(parameter) => example_of(parameter),
                Destination::Body(body) if body.batch.is_some() => {
                    json!([body.schema.get().example])
                }
                Destination::Body(body) => body.schema.get().example.clone(),
            };
            args.insert(argument.name.clone(), value);
        }
        let params: Map<_, _> = (self.filters())
            .filter(|(_, filter)| filter.required)
            .map(|(name, filter)| (name.to_owned(), example_of(filter)))
            .collect();
        if !params.is_empty() {
            args.insert(PARAMS.to_owned(), params.into());
        }
        let mut named = Value::from(args.clone());
        for reference in references(self, &args) {
            if let Some(place) = named.pointer_mut(&reference.at) {
                *place = json!(reference.example());
            }
        }
        named
    }
}

fn example_of(parameter: &Parameter) -> Value {
    match parameter.r#type {
        Type::Integer => json!(1),
        _ => json!("Example"),
    }
}

impl Argument {
    /// A record's fields are described apart, as the body.
    fn summary(&self) -> String {
        let body = match &self.destination {
            Destination::Query(parameter) => return parameter.summary(),
            Destination::Body(body) => body,
        };
        let one = match body.schema.get() {
            schema if schema.properties.is_some() => Type::Object.name().to_owned(),
            schema => schema.summary(),
        };
        match body.batch.as_ref().map(|batch| batch.max) {
            Some(Some(max)) => format!("list of {one}, at most {max}"),
            Some(None) => format!("list of {one}"),
            None => one,
        }
    }
}
