//! What a step can do to data, inferred from the catalog methods that it can reach.

use std::collections::HashMap;

use super::model::{Action, Alias, Kit, Step, Target};
use super::report::Mistake;
use crate::catalog::Kind;

/// How deep routines and lookups may use each other.
const MAX_DEPTH: usize = 24;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effect {
    /// The most that it can do. `None` if it never calls Plane.
    pub kind: Option<Kind>,
    /// Whether it names a destructive method.
    pub destroys: bool,
    /// Whether it can change or remove what exists, and not only add to it.
    pub overwrites: bool,
    /// Whether it saves a file.
    pub saves: bool,
    depth: usize,
}

type Effects = HashMap<(&'static str, String), Effect>;

impl Effect {
    fn and(self, other: Self) -> Self {
        Self {
            kind: self.kind.max(other.kind),
            destroys: self.destroys || other.destroys,
            overwrites: self.overwrites || other.overwrites,
            saves: self.saves || other.saves,
            depth: self.depth.max(other.depth),
        }
    }
}

/// The routine or lookup that a step runs.
fn callee(step: &Step) -> Option<(&'static str, String)> {
    match &step.action {
        Action::Use(name) => Some(("routine", name.clone())),
        Action::Resolve(name, _) | Action::Rows(name, _) => Some(("lookup", name.clone())),
        _ => None,
    }
}

fn effect_of<'a>(steps: impl IntoIterator<Item = &'a Step>, effects: &Effects) -> Effect {
    let one = |step: &Step| match &step.action {
        Action::Call(call) => {
            let kind = match call.target {
                _ if !call.send => Kind::Read,
                Target::Named(method) if method.reversible => Kind::Write,
                Target::Named(method) => method.kind,
                Target::Computed(_, allowed) => allowed,
            };
            let destroys = kind == Kind::Destructive && matches!(call.target, Target::Named(_));
            let only_adds = matches!(call.target, Target::Named(method) if method.name == "create");
            Effect {
                kind: Some(kind),
                destroys,
                overwrites: kind > Kind::Read && !only_adds,
                saves: call.save.is_some(),
                depth: 0,
            }
        }
        _ => callee(step)
            .and_then(|name| effects.get(&name).copied())
            .unwrap_or_default(),
    };
    steps
        .into_iter()
        .map(one)
        .fold(Effect::default(), Effect::and)
}

impl Kit {
    fn steps_of(&self, (section, name): &(&str, String)) -> Vec<&Step> {
        if *section == "routine" {
            return self
                .routines
                .get(name)
                .into_iter()
                .flat_map(|routine| &routine.steps)
                .collect();
        }
        let Some(lookup) = self.lookups.get(name) else {
            return Vec::new();
        };
        let aliases = lookup.aliases.iter().filter_map(|(_, alias)| match alias {
            Alias::Name(step) => Some(&**step),
            _ => None,
        });
        aliases.chain([&lookup.source]).collect()
    }

    /// Works out the effect of every routine and lookup, and reports recursion.
    pub(super) fn infer_effects(&mut self, mistakes: &mut Vec<Mistake>) {
        let mut effects = Effects::new();
        let routines = self.routines.keys().map(|name| ("routine", name.clone()));
        for name in routines.chain(self.lookups.keys().map(|name| ("lookup", name.clone()))) {
            self.infer(name, &mut Vec::new(), &mut effects, mistakes);
        }
        self.effects = effects;
    }

    fn infer(
        &self,
        name: (&'static str, String),
        path: &mut Vec<(&str, String)>,
        effects: &mut Effects,
        mistakes: &mut Vec<Mistake>,
    ) {
        if effects.contains_key(&name) {
            return;
        }
        let steps = self.steps_of(&name);
        path.push(name.clone());
        for step in &steps {
            let Some(inner) = callee(step) else { continue };
            let below = effects.get(&inner).map_or(0, |effect| effect.depth);
            if path.contains(&inner) {
                let circle: Vec<&str> = path
                    .iter()
                    .skip_while(|outer| **outer != inner)
                    .chain([&inner])
                    .map(|link| &*link.1)
                    .collect();
                let mistake = step
                    .place
                    .key()
                    .mistake(format!("the {} `{}` uses itself", inner.0, inner.1));
                mistakes.push(
                    mistake.help(format!("recursion is not allowed: {}", circle.join(" → "))),
                );
            } else if path.len() + below > MAX_DEPTH {
                mistakes.push(step.place.key().mistake(format!(
                    "routines may use each other at most {MAX_DEPTH} deep"
                )));
            } else {
                self.infer(inner, path, effects, mistakes);
            }
        }
        path.pop();
        let mut effect = effect_of(steps.iter().copied(), effects);
        effect.depth += 1;
        if let Some(step) = steps
            .last()
            .filter(|_| name.0 == "lookup" && effect.kind > Some(Kind::Read))
        {
            mistakes.push(step.place.key().mistake("a lookup may only read"));
        }
        effects.insert(name, effect);
    }

    pub(super) fn effect<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Effect {
        effect_of(steps, &self.effects)
    }

    /// Whether a step can write, to Plane or to a file, and so must run alone and in its turn.
    pub fn writes(&self, step: &Step) -> bool {
        let effect = self.effect([step]);
        effect.saves || effect.kind > Some(Kind::Read)
    }

    /// Whether a step is there only to stop the steps below it: a `fail`, a `call` that is not sent,
    /// or a routine without a result.
    pub fn guards(&self, step: &Step) -> bool {
        match &step.action {
            Action::Fail(_) => true,
            Action::Call(call) => !call.send,
            Action::Use(name) => self
                .routines
                .get(name)
                .is_some_and(|routine| routine.result.is_absent()),
            _ => false,
        }
    }
}
