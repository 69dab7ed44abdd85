//! What a step can do to data, inferred from the catalog methods that it can reach.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::keys;
use super::model::{Alias, Lookup, Routine};
use super::report::Mistake;
use super::step::{Action, Block, Step, Target};
use crate::catalog::Kind;

/// How deep routines and lookups may use each other.
const MAX_DEPTH: usize = 24;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effect {
    /// The most that it can do. `None` if it never calls Plane.
    pub kind: Option<Kind>,
    /// Whether it names a destructive method.
    pub destroys: bool,
    /// Whether it has a `confirm` step.
    pub asks: bool,
    /// Whether it can change or remove what exists, and not only add to it.
    pub overwrites: bool,
    /// Whether it saves a file.
    pub saves: bool,
    /// How many routines and lookups deep it goes.
    depth: usize,
}

impl Effect {
    fn and(self, other: Self) -> Self {
        Self {
            kind: self.kind.max(other.kind),
            destroys: self.destroys || other.destroys,
            asks: self.asks || other.asks,
            overwrites: self.overwrites || other.overwrites,
            saves: self.saves || other.saves,
            depth: self.depth.max(other.depth),
        }
    }
}

/// A routine or a lookup: that word, and its name.
pub(super) type Part = (&'static str, String);

/// The routine or lookup that an action runs.
pub(super) fn part_of(action: &Action) -> Option<Part> {
    match action {
        Action::Use(name) => Some(("routine", name.clone())),
        Action::Resolve(name) | Action::Rows(name) => Some(("lookup", name.clone())),
        _ => None,
    }
}

/// The steps that a block may run.
fn steps_of(block: &Block) -> Vec<&Step> {
    // Telling which implied steps run means parsing all the code, which would slow every start.
    if block.steps.first().is_some_and(|step| step.is_built_in()) {
        let all = block.implied.iter().chain(&block.steps);
        return all.map(|step| &**step).collect();
    }
    block.order().iter().map(|task| &*task.step).collect()
}

/// The effect of each routine and lookup.
#[derive(Debug, Default)]
pub(super) struct Effects(HashMap<Part, Effect>);

impl Effects {
    /// Works them out, and reports recursion.
    pub fn infer(
        routines: &IndexMap<String, Routine>,
        lookups: &IndexMap<String, Lookup>,
        mistakes: &mut Vec<Mistake>,
    ) -> Self {
        let mut parts = IndexMap::new();
        for (name, routine) in routines {
            parts.insert(("routine", name.clone()), steps_of(&routine.block));
        }
        for (name, lookup) in lookups {
            let aliases = lookup.aliases.iter().filter_map(|(_, alias)| match alias {
                Alias::Name(step) => Some(&**step),
                _ => None,
            });
            let steps = aliases.chain(steps_of(&lookup.source.block)).collect();
            parts.insert(("lookup", name.clone()), steps);
        }
        let mut inference = Inference {
            parts: &parts,
            effects: Self::default(),
            path: Vec::new(),
            mistakes,
        };
        parts.keys().for_each(|part| inference.part(part));
        inference.effects
    }

    pub fn of(&self, step: &Step) -> Effect {
        let own = match step.action {
            Action::Call(target) => {
                let kind = match target {
                    _ if step.flag(&keys::SEND) == Some(false) => Kind::Read,
                    Target::Named(method) if method.reversible => Kind::Write,
                    Target::Named(method) => method.kind,
                    Target::Computed(allowed) => allowed,
                };
                let only_adds = matches!(target, Target::Named(method) if method.name == "create");
                Effect {
                    kind: Some(kind),
                    destroys: kind == Kind::Destructive && matches!(target, Target::Named(_)),
                    saves: step.get(&keys::SAVE).is_some(),
                    overwrites: kind > Kind::Read && !only_adds,
                    ..Effect::default()
                }
            }
            Action::Changes | Action::Query { .. } => Effect {
                kind: Some(Kind::Read),
                ..Effect::default()
            },
            Action::Undo => Effect {
                kind: Some(Kind::Write),
                asks: true,
                overwrites: true,
                ..Effect::default()
            },
            Action::Confirm => Effect {
                asks: true,
                ..Effect::default()
            },
            _ => part_of(&step.action)
                .and_then(|part| self.0.get(&part).copied())
                .unwrap_or_default(),
        };
        own.and(self.of_all(step.inner()))
    }

    pub fn of_block(&self, block: &Block) -> Effect {
        self.of_all(steps_of(block))
    }

    fn of_all<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Effect {
        let effects = steps.into_iter().map(|step| self.of(step));
        effects.fold(Effect::default(), Effect::and)
    }
}

/// A walk through the routines and lookups, from each to those that it uses.
struct Inference<'a> {
    parts: &'a IndexMap<Part, Vec<&'a Step>>,
    effects: Effects,
    /// The parts that led to the current one.
    path: Vec<Part>,
    mistakes: &'a mut Vec<Mistake>,
}

impl Inference<'_> {
    fn part(&mut self, part: &Part) {
        let Some(steps) = self.parts.get(part) else {
            return;
        };
        if self.effects.0.contains_key(part) {
            return;
        }
        self.path.push(part.clone());
        steps.iter().for_each(|step| self.step(step));
        self.path.pop();
        let mut effect = self.effects.of_all(steps.iter().copied());
        effect.depth += 1;
        if part.0 == "lookup" && effect.kind > Some(Kind::Read) {
            let at = steps.last().map(|step| step.place.key());
            self.mistakes
                .extend(at.map(|spot| spot.mistake("a lookup may only read")));
        }
        self.effects.0.insert(part.clone(), effect);
    }

    fn step(&mut self, step: &Step) {
        step.inner().for_each(|inner| self.step(inner));
        let Some(used) = part_of(&step.action) else {
            return;
        };
        let below = self.effects.0.get(&used).map_or(0, |effect| effect.depth);
        if self.path.contains(&used) {
            let circle = self.path.iter().skip_while(|outer| **outer != used);
            let circle: Vec<&str> = circle.chain([&used]).map(|part| &*part.1).collect();
            let message = format!("the {} `{}` uses itself", used.0, used.1);
            let help = format!("recursion is not allowed: {}", circle.join(" → "));
            self.mistakes
                .push(step.place.key().mistake(message).help(help));
        } else if self.path.len() + below > MAX_DEPTH {
            let message = format!("routines may use each other at most {MAX_DEPTH} deep");
            self.mistakes.push(step.place.key().mistake(message));
        } else {
            self.part(&used);
        }
    }
}
