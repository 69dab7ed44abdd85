//! From the forms of a kit's files to a kit. What is wrong is noted and replaced by something
//! harmless, so that one run finds every mistake.

mod builder;
mod parts;
mod step;
mod table;
mod tool;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use self::builder::Builder;
use super::effect::Effects;
use super::files::Layer;
use super::form::{RoutineForm, Section};
use super::inputs::Inputs;
use super::merged::Kit;
use super::report::Mistake;
use super::source::Place;
use crate::template::{Library, MAX_MISTAKES};

/// The entries of one section by name, each with one version for each file that has it.
struct Entries<T>(IndexMap<String, Vec<(T, Place)>>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> Entries<T> {
    /// Lays one file's section, which is at `place`, over the earlier ones.
    fn add(
        &mut self,
        section: Section<T>,
        place: &Place,
        includes: &HashSet<String>,
        mistakes: &mut Vec<Mistake>,
    ) {
        for (name, entry) in section.into_iter().flatten() {
            let place = place.at(&name);
            let earlier = self.0.get(&name).and_then(|versions| versions.last());
            if let Some((_, earlier)) = earlier
                && !earlier.is_built_in()
                && !includes.contains(earlier.file())
            {
                let message = format!("`{name}` is in {} too", earlier.file());
                let help = "a file replaces only built-in entries, and those of the files that it includes";
                mistakes.push(place.key().mistake(message).help(help.to_owned()));
            }
            match entry {
                Some(entry) => self.0.entry(name).or_default().push((entry, place)),
                None if self.0.shift_remove(&name).is_some() => {}
                None if mistakes.len() >= MAX_MISTAKES => {}
                None => mistakes.push(place.key().unknown("entry to remove", &name, self.0.keys())),
            }
        }
    }

    /// The last version of each entry.
    fn latest(self) -> impl Iterator<Item = (String, T, Place)> {
        self.0.into_iter().filter_map(|(name, mut versions)| {
            let (entry, place) = versions.pop()?;
            Some((name, entry, place))
        })
    }
}

/// Gives each sealed routine that a later file has replaced a private name. Gives those names, by the old ones.
fn keep_sealed(routines: &mut Entries<RoutineForm>) -> HashMap<String, String> {
    let mut kept = Vec::new();
    for (name, versions) in &mut routines.0 {
        if versions.len() > 1 && versions.first().is_some_and(|(form, _)| form.sealed) {
            kept.push((name.clone(), format!("_sealed_{name}"), versions.remove(0)));
        }
    }
    let renamed = kept.into_iter().map(|(name, private, version)| {
        routines.0.insert(private.clone(), vec![version]);
        (name, private)
    });
    renamed.collect()
}

pub(super) fn build(layers: Vec<Layer>, library: Arc<Library>) -> (Kit, Vec<Mistake>) {
    let mut mistakes = Vec::new();
    let (mut inputs, mut context) = (Entries::default(), Entries::default());
    let (mut lookups, mut routines) = (Entries::default(), Entries::default());
    let (mut tools, mut tool_inputs) = (Entries::default(), IndexMap::new());
    let (mut prompts, mut instructions) = (Entries::default(), None);
    let mut tables = Entries::default();
    for Layer {
        form,
        source,
        includes,
    } in layers
    {
        let at = |section| source.place("").at(section);
        // A routine that takes a tool's inputs keeps them when a later file changes or hides the tool.
        for (name, tool) in form.tools.iter().flatten() {
            if let Some(input) = tool.as_ref().and_then(|tool| tool.input.as_ref()) {
                let first = || (input.clone(), at("tools").at(name).at("input"));
                tool_inputs.entry(name.clone()).or_insert_with(first);
            }
        }
        inputs.add(form.inputs, &at("inputs"), &includes, &mut mistakes);
        context.add(form.context, &at("context"), &includes, &mut mistakes);
        tables.add(form.tables, &at("tables"), &includes, &mut mistakes);
        lookups.add(form.lookups, &at("lookups"), &includes, &mut mistakes);
        routines.add(form.routines, &at("routines"), &includes, &mut mistakes);
        prompts.add(form.prompts, &at("prompts"), &includes, &mut mistakes);
        instructions = form.instructions.or(instructions);
        tools.add(form.tools, &at("tools"), &includes, &mut mistakes);
    }
    let inputs = Inputs::new(inputs.0, &mut mistakes);
    let mut builder = Builder::new(library, inputs, mistakes);
    let mut kit = Kit::default();
    builder.tables = table::tables(&mut builder, tables.latest().collect());

    builder.sealed = keep_sealed(&mut routines);

    // A step inherits the required inputs of what it uses, so all of those are declared first.
    let mut lookups: Vec<_> = lookups.latest().collect();
    let mut routines: Vec<_> = routines.latest().collect();
    for (name, form, place) in &mut lookups {
        let input = std::mem::take(&mut form.input);
        builder.declare(("lookup", name.clone()), input, place, &tool_inputs);
    }
    for (name, form, place) in &mut routines {
        let input = std::mem::take(&mut form.input);
        builder.declare(("routine", name.clone()), input, place, &tool_inputs);
    }
    for (name, expression, place) in context.latest() {
        let step = step::context_step(&mut builder, name, &expression, place);
        builder.context.push(step.into());
    }
    for (name, form, place) in lookups {
        let lookup = parts::lookup(&mut builder, &name, form, &place);
        kit.lookups.insert(name, lookup);
    }
    for (name, form, place) in routines {
        let routine = parts::routine(&mut builder, &name, form, &place);
        kit.routines.insert(name, routine);
    }
    kit.effects = Effects::infer(&kit.routines, &kit.lookups, &mut builder.mistakes);
    for (name, versions) in tools.0 {
        let tool = tool::tool(&mut builder, &name, versions, &kit);
        kit.tools.extend(tool.map(|tool| (name, tool)));
    }
    for (name, versions) in prompts.0 {
        let prompt = tool::prompt(&mut builder, &name, versions, &kit);
        kit.prompts.extend(prompt.map(|prompt| (name, prompt)));
    }
    kit.instructions = instructions;
    kit.tables = builder.tables;
    (kit, builder.mistakes)
}
