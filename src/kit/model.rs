//! A kit as the engine runs it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use once_cell::sync::OnceCell;
use serde_json::{Map, Value as Json};

use super::arguments::Signature;
use super::code::{Code, Node};
use super::effect::Effect;
use super::form::Catch;
use super::parameters::Parameters;
use super::source::Place;
use crate::catalog::{Kind, Method};
use crate::failure::{Failure, Fault};
use crate::value::Value;

/// The names that each round of an `each` step can see.
pub(super) const ROUND: [&str; 3] = ["item", "position", "previous"];

/// The input and argument that is filled in from the workspace.
pub(super) const SLUG: &str = "slug";

/// Tools, and the lookups and routines that they use.
#[derive(Debug, Default)]
pub struct Kit {
    pub(super) tools: IndexMap<String, Tool>,
    pub(super) lookups: IndexMap<String, Lookup>,
    pub(super) routines: IndexMap<String, Routine>,
    pub(super) effects: HashMap<(&'static str, String), Effect>,
    pub(super) watched: Vec<PathBuf>,
}

/// Something that an agent can call.
#[derive(Debug, Clone)]
pub struct Tool {
    /// Its name.
    pub name: String,
    /// What the agent reads to choose it.
    pub description: String,
    /// The group that it is selected by.
    pub toolset: String,
    /// The most that it can do to data.
    pub kind: Kind,
    /// Whether it names a destructive method, and so never runs without `confirm`.
    pub needs_confirm: bool,
    /// Whether it can change or remove what exists, and not only add to it.
    pub overwrites: bool,
    /// Whether it saves files.
    pub saves: bool,
    /// What it does.
    pub steps: Arc<[Step]>,
    /// Its reply.
    pub output: Arc<Code>,
    /// Whether the reply is an error.
    pub error: Option<Arc<Code>>,
    /// The size at which the reply is cut.
    pub max_tokens: usize,
    pub(super) signature: Arc<Signature>,
    pub(super) place: Place,
}

/// Reusable steps.
#[derive(Debug)]
pub struct Routine {
    /// Its inputs.
    pub input: Parameters,
    /// What it does.
    pub steps: Vec<Step>,
    /// Its value.
    pub result: Node,
    pub(super) place: Place,
}

/// A list of rows, and how people name them.
#[derive(Debug)]
pub struct Lookup {
    /// Tells this lookup from any other, in any kit.
    pub serial: u64,
    /// What a row is called in an error.
    pub noun: String,
    /// Its inputs.
    pub input: Parameters,
    /// The `call` or `use` that gives the rows.
    pub source: Step,
    /// The names of a row, in order of precedence.
    pub matches: Vec<Code>,
    /// Words with a meaning of their own.
    pub aliases: Vec<(String, Alias)>,
    /// How an error shows a row. It is a name too.
    pub show: Option<Code>,
    /// The names to print, in order of preference.
    pub print: Vec<Code>,
}

/// What a word such as `me` stands for.
#[derive(Debug)]
pub enum Alias {
    /// No row.
    Nothing,
    /// The name that this `use` step gives.
    Name(Box<Step>),
    /// The row for which this holds.
    Row(Box<Code>),
}

/// One step, with its modifiers.
#[derive(Debug)]
pub struct Step {
    /// The name of its value.
    pub name: String,
    /// What it does.
    pub action: Action,
    /// The arguments of the method, lookup or routine.
    pub args: Node,
    /// Whether it runs.
    pub when: Option<Node>,
    /// The items that it runs for.
    pub each: Option<Node>,
    /// What ends `each` early.
    pub until: Option<Code>,
    /// The failures that become a value.
    pub catch: Option<Catch>,
    /// What the writes since the last note did.
    pub note: Option<Code>,
    pub(super) place: Place,
    pub(super) reads: OnceCell<Reads>,
}

/// The variables that a step reads.
#[derive(Debug)]
pub(super) struct Reads {
    names: Vec<String>,
    when_per_item: bool,
}

/// The kinds of step.
#[derive(Debug)]
pub enum Action {
    /// A catalog method.
    Call(Box<Call>),
    /// A lookup's name, and the name or names to find in it.
    Resolve(String, Node),
    /// A lookup's name, and ids that its rows should have.
    Rows(String, Node),
    /// A routine's name.
    Use(String),
    /// A value.
    Let(Node),
    /// A message.
    Fail(Box<Code>),
}

/// A `call` step.
#[derive(Debug)]
pub struct Call {
    /// The method.
    pub target: Target,
    /// Whether to send it, or only check it.
    pub send: bool,
    /// Which rows to keep.
    pub filter: Option<Code>,
    /// How many rows to keep.
    pub limit: Node,
    /// The last row to read.
    pub until: Option<Code>,
    /// The field that orders kept rows by change.
    pub sync: Option<String>,
    /// How long the result is kept.
    pub cache: Option<Duration>,
    /// The row before an update.
    pub before: Node,
    /// Where the file goes: a map with `name` or `stem`, `dir`, `folder` and `inline`.
    pub save: Option<Node>,
}

/// The method of a `call`.
#[derive(Debug)]
pub enum Target {
    /// Named in the kit.
    Named(&'static Method),
    /// Computed, with the most that it may do.
    Computed(Node, Kind),
}

impl Kit {
    /// Every tool, in order.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.values()
    }

    /// The lookup of this name.
    pub fn lookup(&self, name: &str) -> Result<&Lookup, Failure> {
        self.lookups
            .get(name)
            .ok_or_else(|| Fault::Kit.saying(format!("There is no lookup `{name}`.")))
    }

    /// The routine of this name.
    pub fn routine(&self, name: &str) -> Result<&Routine, Failure> {
        self.routines
            .get(name)
            .ok_or_else(|| Fault::Kit.saying(format!("There is no routine `{name}`.")))
    }

    /// The kit's file and its templates folder, which may not exist. The built-in kit has none.
    pub fn watched(&self) -> &[PathBuf] {
        &self.watched
    }
}

impl Tool {
    /// The JSON Schema of its input, as clients see it.
    pub fn schema(&self) -> Map<String, Json> {
        self.signature.advertised()
    }

    /// Repairs and validates arguments. In the result, every input that was not given is absent.
    pub fn accept(&self, arguments: Map<String, Json>) -> Result<Value, Failure> {
        self.signature.accept(arguments)
    }
}

impl Step {
    /// The code of the action, each with the extra names that it can see.
    pub(super) fn action_codes(&self) -> Vec<(&Code, &'static [&'static str])> {
        let mut plain = self.args.codes();
        let mut per_row = Vec::new();
        match &self.action {
            Action::Call(call) => {
                if let Target::Computed(name, _) = &call.target {
                    plain.extend(name.codes());
                }
                plain.extend(
                    [&call.limit, &call.before]
                        .into_iter()
                        .chain(&call.save)
                        .flat_map(Node::codes),
                );
                per_row.extend(call.filter.iter().chain(&call.until));
            }
            Action::Resolve(_, node) | Action::Rows(_, node) | Action::Let(node) => {
                plain.extend(node.codes())
            }
            Action::Fail(message) => plain.push(message),
            Action::Use(_) => {}
        }
        let seeing = |names: &'static [&'static str]| move |code| (code, names);
        let after = self.until.iter().chain(&self.note).map(seeing(&["result"]));
        let when = self.when.iter().flat_map(Node::codes);
        (plain.into_iter().chain(when).map(seeing(&[])))
            .chain(per_row.into_iter().map(seeing(&["row", "position"])))
            .chain(after)
            .collect()
    }

    fn analysed(&self) -> &Reads {
        self.reads.get_or_init(|| {
            let mut names = Vec::new();
            self.when
                .iter()
                .flat_map(Node::codes)
                .for_each(|code| code.variables(&mut names));
            let when_per_item =
                self.each.is_some() && names.iter().any(|name| ROUND.contains(&&**name));
            let codes = self.action_codes().into_iter().map(|(code, _)| code);
            codes
                .chain(self.each.iter().flat_map(Node::codes))
                .for_each(|code| code.variables(&mut names));
            names.sort();
            names.dedup();
            Reads {
                names,
                when_per_item,
            }
        })
    }

    /// Whether the step reads a variable of this name.
    pub fn reads(&self, name: &str) -> bool {
        self.variables().iter().any(|own| own == name)
    }

    /// The variables that the step reads.
    pub fn variables(&self) -> &[String] {
        &self.analysed().names
    }

    /// Whether `when` chooses among the items of `each`, and not whether the step runs.
    pub fn when_is_per_item(&self) -> bool {
        self.analysed().when_per_item
    }

    /// A mistake in this step that shows only when it runs.
    pub fn blame(&self, message: &str) -> Failure {
        Fault::Kit.saying(self.place.key().mistake(message).to_string())
    }

    /// Whether the step is part of the kit in the binary.
    pub fn is_built_in(&self) -> bool {
        self.place.is_built_in()
    }

    /// Tells this step from the others, across calls and reloads.
    pub fn id(&self) -> &str {
        &self.place.pointer
    }
}
