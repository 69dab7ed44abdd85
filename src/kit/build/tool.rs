//! Building a tool or a prompt from its versions: the first, and each later file's changes to it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::builder::Builder;
use super::step::{block, input_steps, step, steps};
use crate::catalog::Kind;
use crate::kit::code::{Code, Node};
use crate::kit::form::{StepForm, ToolForm};
use crate::kit::inputs::{Declared, Resolver, SLUG};
use crate::kit::merged::Kit;
use crate::kit::model::{Prompt, Tool};
use crate::kit::source::Place;
use crate::kit::step::Step;
use crate::template::MAX_MISTAKES;
use crate::text::nearest;

/// Clients drop a reply above 25,000 tokens.
const MAX_TOKENS: usize = 20_000;

/// The longest tool name that every model provider accepts.
const MAX_NAME: usize = 64;

/// What the versions of a tool have said so far.
#[derive(Default)]
struct Draft {
    description: Option<String>,
    toolset: Option<String>,
    optional: Option<bool>,
    inputs: IndexMap<String, Declared>,
    steps: Vec<Step>,
    output: Option<Node>,
    result: Option<Node>,
    error: Option<Node>,
    max_tokens: Option<usize>,
    only_adds: bool,
    otherwise: Option<String>,
}

/// An entry in each file that has it.
type Versions = Vec<(ToolForm, Place)>;

impl Draft {
    /// What the versions come to, and the place of the last.
    fn of(builder: &mut Builder, mut versions: Versions) -> Option<(Self, Place)> {
        let place = versions.last()?.1.clone();
        let mut draft = Self {
            toolset: versions.iter().rev().find_map(|own| own.0.toolset.clone()),
            optional: versions.iter().rev().find_map(|own| own.0.optional),
            ..Self::default()
        };
        // New steps replace all of a tool but those two, so that `--tools` still selects it.
        let replacing = versions.iter().rposition(|(form, _)| form.steps.is_some());
        for (form, place) in versions.drain(replacing.unwrap_or(0)..) {
            draft.change(builder, form, &place);
        }
        Some((draft, place))
    }

    fn change(&mut self, builder: &mut Builder, form: ToolForm, place: &Place) {
        if form.output.is_some() && form.template.is_some() {
            let spot = place.at("template").key();
            let message = "a tool has `output` or `template`, not both";
            builder.mistakes.push(spot.mistake(message));
        }
        if let Some(file) = form.template {
            self.output = Some(Code::file(&file, place.at("template"), &builder.library).into());
        }
        if let Some(text) = form.output {
            self.output = Some(builder.message(&text, place.at("output")).into());
        }
        if let Some(json) = form.result {
            self.result = Some(builder.node(&json, place.at("result")));
        }
        if let Some(test) = form.error {
            self.error = Some(builder.expression(&test, place.at("error")).into());
        }
        if let Some(forms) = form.steps {
            self.steps = steps(builder, forms, &place.at("steps"));
        }
        self.only_adds = form.only_adds.unwrap_or(self.only_adds);
        self.description = form.description.or(self.description.take());
        self.max_tokens = form.max_tokens.or(self.max_tokens);
        self.otherwise = form.otherwise.clone().or(self.otherwise.take());
        for (key, schema) in form.input.iter().flatten() {
            let mut input = Declared::new(key, schema, &place.at("input"));
            // Null takes an input away, so there has to be one.
            if schema.is_null() && !self.inputs.contains_key(&input.name) && input.name != SLUG {
                let message = "this input needs a schema, or the name of a shared input";
                builder.mistakes.push(input.place.key().mistake(message));
                input.schema = Json::from("string");
            }
            input.replaces = self.inputs.get(&input.name).cloned().map(Box::new);
            self.inputs.insert(input.name.clone(), input);
        }
    }

    /// Notes what a tool needs and this one lacks. `above` are the entries above it.
    fn check<T>(
        &self,
        builder: &mut Builder,
        name: &str,
        place: &Place,
        above: &IndexMap<String, T>,
    ) {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.len() > MAX_NAME
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !name.chars().all(allowed)
        {
            let rule = format!(
                "a tool's name is a letter, then letters, digits, `_` and `-`, {MAX_NAME} at most"
            );
            builder.mistakes.push(place.key().mistake(rule));
        }
        // Without steps or a reply, the entry was probably meant to change another tool.
        if self.steps.is_empty()
            && self.output.is_none()
            && builder.mistakes.len() < MAX_MISTAKES
            && let Some(meant) = nearest(name, above.keys().take(MAX_MISTAKES))
        {
            let mistake = place.key().unknown("tool to change", name, [meant]);
            let (output, steps) = (place.at("output").pointer, place.at("steps").pointer);
            return builder.mistakes.push(mistake.given(output).given(steps));
        }
        let description = self.description.as_deref().unwrap_or_default();
        if description.trim().is_empty() {
            builder.lacks(place, &["description"], "a tool needs a `description`");
        }
        if self.output.is_none() {
            let message = "a tool needs an `output` or a `template`";
            builder.lacks(place, &["output", "template"], message);
        }
    }
}

pub(super) fn tool(
    builder: &mut Builder,
    name: &str,
    versions: Versions,
    kit: &Kit,
) -> Option<Tool> {
    let (draft, place) = Draft::of(builder, versions)?;
    draft.check(builder, name, &place, &kit.tools);
    Some(finish(builder, name, draft, place, kit))
}

pub(super) fn prompt(
    builder: &mut Builder,
    name: &str,
    versions: Versions,
    kit: &Kit,
) -> Option<Prompt> {
    let (draft, place) = Draft::of(builder, versions)?;
    draft.check(builder, name, &place, &kit.prompts);
    let completions = draft.inputs.values().filter_map(|input| {
        let tool = completion(builder, input, &draft.inputs, kit)?;
        Some((input.name.clone(), tool))
    });
    let completions = completions.collect();
    let tool = finish(builder, name, draft, place, kit);
    if tool.kind > Kind::Read || tool.saves {
        let mistake = tool.place.key().mistake("a prompt may only read");
        builder.mistakes.push(mistake);
    }
    Some(Prompt { tool, completions })
}

/// The tool that lists the names for `input`, given whichever of `all` inputs are filled in so far.
/// They come from the lookup that resolves it, or that is named like the routine that does.
fn completion(
    builder: &mut Builder,
    input: &Declared,
    all: &IndexMap<String, Declared>,
    kit: &Kit,
) -> Option<Tool> {
    let (_, Resolver::Lookup(lookup) | Resolver::Routine(lookup)) =
        builder.inputs.resolver(input)?;
    kit.lookups.get(&lookup)?;
    let mut inputs = all.clone();
    inputs.values_mut().for_each(|own| own.optional = true);
    let (place, form) = (&input.place, StepForm::of([("rows", lookup.into())]));
    let names = builder.expression("rows.names | items | map('last')", place.clone());
    let draft = Draft {
        steps: vec![step(builder, "rows".into(), form, place.clone())],
        result: Some(names.into()),
        inputs,
        ..Draft::default()
    };
    Some(finish(builder, &input.name, draft, place.clone(), kit))
}

fn finish(builder: &mut Builder, name: &str, draft: Draft, place: Place, kit: &Kit) -> Tool {
    let declared: Vec<Declared> = draft.inputs.into_values().collect();
    let resolves = |input: &&Declared| builder.inputs.resolver(input).is_some();
    let resolving: Vec<Declared> = declared.iter().filter(resolves).cloned().collect();
    let inputs = input_steps(builder, &resolving);
    let output = draft.output.unwrap_or_else(|| Node::Constant("".into()));
    let ending = [&output].into_iter().chain(&draft.result);
    let ending = ending.chain(&draft.error).cloned().collect();
    let block = block(builder, inputs, draft.steps, ending);
    let effect = kit.effects.of_block(&block);
    let kind = effect.kind.max(effect.asks.then_some(Kind::Destructive));
    let declared = Declared::with_implied(declared, kind, &place, &mut builder.mistakes);
    Tool {
        name: name.to_owned(),
        description: draft.description.unwrap_or_default().trim().to_owned(),
        toolset: draft.toolset.unwrap_or_else(|| "custom".into()),
        optional: draft.optional.unwrap_or_default(),
        kind: kind.unwrap_or(Kind::Read),
        needs_confirm: effect.destroys && !effect.asks,
        overwrites: (effect.overwrites && !draft.only_adds) || effect.asks,
        saves: effect.saves,
        block: Arc::new(block),
        own_template: output.codes().into_iter().any(Code::is_own),
        output,
        result: draft.result,
        error: draft.error,
        max_tokens: draft.max_tokens.unwrap_or(MAX_TOKENS),
        otherwise: draft.otherwise.clone(),
        signature: Arc::new(builder.inputs.signature(&declared, &mut builder.mistakes)),
        place,
    }
}
