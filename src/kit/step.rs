//! A step as the engine runs it, and a block of steps with the order in which they run.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use minijinja::value::ValueKind;
use once_cell::sync::OnceCell;

use super::code::{Code, Node};
use super::form::Catch;
use super::inputs::SLUG;
use super::keys::{self, Key};
use super::source::Place;
use crate::catalog::{Kind, Method};
use crate::failure::Failure;
use crate::template::Scope;
use crate::value::{Value, absent, is_absent, pairs, record};

/// What every expression can see, besides the steps above it.
pub(super) const GLOBALS: [&str; 8] = [
    "_own_template",
    "as_data",
    "web_url",
    "base_url",
    "workspace",
    "today",
    "now",
    "input",
];

/// The variables of one round of `each`.
pub(super) const ROUND: [&str; 3] = ["item", "position", "previous"];

/// One step.
#[derive(Debug)]
pub struct Step {
    /// The name of its value.
    pub name: String,
    /// What it does.
    pub action: Action,
    /// What runs in its place if `when` is false.
    pub otherwise: Option<Box<Step>>,
    /// The failures that become a value.
    pub catch: Option<Catch>,
    /// The required arguments that `args` leaves out. Each reads the variable of its name.
    pub(super) inherited: Vec<(String, Code)>,
    pub(super) options: Vec<(&'static Key, Node)>,
    pub(super) place: Place,
    pub(super) variables: OnceCell<Variables>,
}

/// What a step's code reads. Finding out means parsing it, so that waits until the step is used.
#[derive(Debug)]
pub(super) struct Variables {
    names: IndexSet<String>,
    when_is_per_item: bool,
}

/// The kinds of step.
#[derive(Debug)]
pub enum Action {
    /// Runs a catalog method.
    Call(Target),
    /// Runs SQL. If that is computed, it can name only the public tables.
    Query {
        /// Whether the SQL is the value of an expression.
        computed: bool,
    },
    /// Finds a name in this lookup.
    Resolve(String),
    /// Gives the rows of this lookup.
    Rows(String),
    /// Runs this routine.
    Use(String),
    /// Runs steps of its own.
    Steps(Block),
    /// Gives the log of changes.
    Changes,
    /// Takes a logged call back.
    Undo,
    /// Keeps a value for later calls.
    Remember,
    /// Reads a file.
    File,
    /// Gives a value.
    Let,
    /// Stops with a message.
    Fail,
    /// Stops with a message, unless the caller has confirmed.
    Confirm,
}

/// The method of a `call`.
#[derive(Debug, Clone, Copy)]
pub enum Target {
    /// It is written out in the kit.
    Named(&'static Method),
    /// It is computed, and may do this much at most.
    Computed(Kind),
}

/// The steps of a tool, a routine, a lookup or a step with `steps`.
#[derive(Debug)]
pub struct Block {
    /// The steps as they are written.
    pub steps: Vec<Arc<Step>>,
    /// The steps that nobody wrote: one for each input that is a variable, then one for each name of
    /// the kit's `context`. They run only if something reads them.
    pub(super) implied: Vec<Arc<Step>>,
    /// The code that runs after the steps, such as `output` and `result`.
    pub(super) ending: Vec<Node>,
    pub(super) order: OnceCell<Vec<Task>>,
    pub(super) reads_gaps: OnceCell<bool>,
}

/// A step at its place in [`Block::order`].
#[derive(Debug)]
pub struct Task {
    /// The step.
    pub step: Arc<Step>,
    /// The positions of the tasks whose values it reads.
    pub reads: Vec<usize>,
}

impl Step {
    /// What the step has under `key`.
    pub fn get(&self, key: &'static Key) -> Option<&Node> {
        let found = self.options.iter().find(|own| std::ptr::eq(own.0, key));
        found.map(|(_, node)| node)
    }

    /// The value of `key`, which is absent if the step does not have it.
    pub fn value(&self, key: &'static Key, scope: &Scope) -> Result<Value, Failure> {
        self.get(key)
            .map_or_else(|| Ok(absent()), |node| node.run(scope))
    }

    /// The value of a key that holds a whole number.
    pub fn count(&self, key: &'static Key, scope: &Scope) -> Result<Option<usize>, Failure> {
        let value = self.value(key, scope)?;
        let given = self
            .get(key)
            .filter(|_| !is_absent(&value) && !value.is_none());
        let count = |node: &Node| {
            value
                .as_usize()
                .ok_or_else(|| node.blame(&format!("`{}` needs a whole number", key.name)))
        };
        given.map(count).transpose()
    }

    /// The value of a key that holds `true` or `false`.
    pub fn flag(&self, key: &'static Key) -> Option<bool> {
        self.get(key)?.constant().map(Value::is_true)
    }

    /// Whether `when` lets the step run.
    pub fn passes(&self, scope: &Scope) -> Result<bool, Failure> {
        self.get(&keys::WHEN)
            .map_or(Ok(true), |when| Ok(when.run(scope)?.is_true()))
    }

    /// Its `args` with those that it inherits: a map, or absent.
    pub fn arguments(&self, scope: &Scope) -> Result<Value, Failure> {
        let args = self.value(&keys::ARGS, scope)?;
        if let Some(node) = self.get(&keys::ARGS)
            && args.kind() != ValueKind::Map
            && !is_absent(&args)
        {
            return Err(node.blame(&format!("`args` needs a map, and this is {}", args.kind())));
        }
        if self.inherited.is_empty() {
            return Ok(args);
        }
        let mut all = Vec::new();
        for (name, code) in &self.inherited {
            all.push((name.clone(), code.run(scope)?));
        }
        Ok(record(all.into_iter().chain(pairs(&args))))
    }

    /// Whether a `slug` is written out in its `args`. Computed `args` may be a row that happens to have that field.
    pub fn names_workspace(&self) -> bool {
        self.get(&keys::ARGS).is_some_and(|args| args.has_key(SLUG))
    }

    /// The list that the step runs for, from `each` or `continue`.
    pub fn items(&self) -> Option<&Node> {
        self.get(&keys::EACH).or_else(|| self.get(&keys::CONTINUE))
    }

    /// The steps that are written inside this one.
    pub(super) fn inner(&self) -> impl Iterator<Item = &Step> {
        let nested = match &self.action {
            Action::Steps(block) => block.steps.as_slice(),
            _ => &[],
        };
        let nested = nested.iter().map(|step| &**step);
        nested.chain(self.otherwise.as_deref())
    }

    fn analysed(&self) -> &Variables {
        self.variables.get_or_init(|| {
            let mut names = IndexSet::new();
            if let Action::Steps(block) = &self.action {
                let steps = block.order().iter().map(|task| &task.step);
                names.extend(steps.flat_map(|step| step.variables()).cloned());
                names.extend(block.ending.iter().flat_map(Node::variables));
                names.retain(|name| !block.hides(name));
            }
            let nodes = self.options.iter().map(|(_, node)| node);
            names.extend(nodes.flat_map(Node::variables));
            names.extend(self.inherited.iter().map(|(name, _)| name.clone()));
            let otherwise = self.otherwise.iter().flat_map(|step| step.variables());
            names.extend(otherwise.cloned());
            let mut tested = self.get(&keys::WHEN).into_iter().flat_map(Node::variables);
            Variables {
                when_is_per_item: self.items().is_some()
                    && tested.any(|name| ROUND.contains(&&*name)),
                names,
            }
        })
    }

    /// The variables that the step reads from outside itself.
    pub fn variables(&self) -> &IndexSet<String> {
        &self.analysed().names
    }

    /// Whether `when` chooses among the items of `each`, and not whether the step runs.
    pub fn when_is_per_item(&self) -> bool {
        self.analysed().when_is_per_item
    }

    fn reads_field(&self, field: &str) -> bool {
        let nested = match &self.action {
            Action::Steps(block) => block.ending.as_slice(),
            _ => &[],
        };
        let mut nodes = self.options.iter().map(|(_, node)| node).chain(nested);
        nodes.any(|node| node.reads_field(field))
            || self.inner().any(|step| step.reads_field(field))
    }

    /// A mistake in this step that shows only when it runs.
    pub fn blame(&self, message: &str) -> Failure {
        self.place.key().mistake(message).into()
    }

    /// Whether the step is part of the kit in the binary.
    pub fn is_built_in(&self) -> bool {
        self.place.is_built_in()
    }

    /// Whether it stands under `steps` in a file, which an implied step does not.
    pub fn is_written(&self) -> bool {
        self.place.pointer.contains("/steps/")
    }

    /// Tells this step from the others, across calls and reloads.
    pub fn id(&self) -> &str {
        &self.place.pointer
    }
}

impl Block {
    /// The steps from top to bottom, with the implied ones that are read.
    ///
    /// Inputs are resolved before the first step that is not a `fail`, so that a wrong name stops a
    /// call before anything is written.
    pub fn order(&self) -> &[Task] {
        self.order.get_or_init(|| {
            let mut order = Order {
                block: self,
                tasks: Vec::new(),
                positions: HashMap::new(),
            };
            let is_check = |step: &&Arc<Step>| matches!(step.action, Action::Fail);
            let checks = self.steps.iter().take_while(is_check).count();
            let (checks, rest) = self.steps.split_at(checks);
            let ending: Vec<String> = self.ending.iter().flat_map(Node::variables).collect();
            checks.iter().for_each(|step| order.add(step));
            let read = rest.iter().flat_map(|step| step.variables()).chain(&ending);
            let read: HashSet<&String> = read.collect();
            let implied = self.implied.iter().map(|step| &step.name);
            order.imply(implied.filter(|name| read.contains(name)));
            rest.iter().for_each(|step| order.add(step));
            order.imply(&ending);
            order.tasks
        })
    }

    /// The `result` of a step with `steps`.
    pub fn result(&self) -> Option<&Node> {
        self.ending.first()
    }

    /// Whether every use of `name` inside the block means a step of the block.
    fn hides(&self, name: &str) -> bool {
        let mut tasks = self.order().iter();
        let first =
            tasks.find(|task| task.step.name == name || task.step.variables().contains(name));
        first.is_some_and(|task| !task.step.variables().contains(name))
    }

    /// Whether any code of the block reads a field named `gaps` or `incomplete`.
    pub fn reads_gaps(&self) -> bool {
        *self.reads_gaps.get_or_init(|| {
            ["gaps", "incomplete"].into_iter().any(|field| {
                self.ending.iter().any(|node| node.reads_field(field))
                    || self.steps.iter().any(|step| step.reads_field(field))
            })
        })
    }
}

/// A block's order while it is worked out.
struct Order<'a> {
    block: &'a Block,
    tasks: Vec<Task>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Order<'a> {
    fn add(&mut self, step: &'a Arc<Step>) {
        self.imply(step.variables());
        let reads = step.variables().iter();
        let reads = reads.filter_map(|name| self.positions.get(&**name).copied());
        let reads = reads.collect();
        self.positions.insert(&step.name, self.tasks.len());
        self.tasks.push(Task {
            step: step.clone(),
            reads,
        });
    }

    /// Adds the implied steps that give these names.
    fn imply<'n>(&mut self, names: impl IntoIterator<Item = &'n String>) {
        for name in names {
            if !self.positions.contains_key(&**name)
                && let Some(step) = self.implied(name, &[])
            {
                self.add(step);
            }
        }
    }

    /// The implied step that can give `name` at this point. `waiting` are those that need it.
    fn implied(&self, name: &str, waiting: &[&str]) -> Option<&'a Arc<Step>> {
        if waiting.contains(&name) || self.block.steps.iter().any(|own| own.name == name) {
            return None;
        }
        let waiting = [waiting, &[name]].concat();
        let is_here = |source: &String| {
            self.positions.contains_key(&**source) || self.implied(source, &waiting).is_some()
        };
        // A name of the context is worked out in the block that has what it follows from.
        let mut named = self.block.implied.iter().filter(|step| step.name == name);
        named.find(|step| {
            let mut sources = step.variables().iter();
            match step.variables().contains("input") {
                true => sources.all(|source| !waiting.contains(&&**source)),
                false => sources.all(is_here),
            }
        })
    }
}
