//! What building any entry needs: the templates, the shared inputs, and somewhere to note mistakes.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::kit::code::{Code, Node};
use crate::kit::effect::Part;
use crate::kit::form::ParametersForm;
use crate::kit::inputs::{Declared, Inputs};
use crate::kit::parameters::Parameters;
use crate::kit::report::Mistake;
use crate::kit::source::Place;
use crate::kit::step::Step;
use crate::plane::Tables;
use crate::template::Library;

pub(super) struct Builder {
    pub library: Arc<Library>,
    pub inputs: Inputs,
    /// The inputs of each routine and lookup.
    pub parameters: HashMap<Part, Parameters>,
    /// One step for each name of the kit's `context`.
    pub context: Vec<Arc<Step>>,
    pub tables: Tables,
    /// For each sealed routine that was replaced, the name that it has for the built-in steps.
    pub sealed: HashMap<String, String>,
    pub mistakes: Vec<Mistake>,
}

impl Builder {
    pub fn new(library: Arc<Library>, inputs: Inputs, mistakes: Vec<Mistake>) -> Self {
        Self {
            library,
            inputs,
            parameters: HashMap::new(),
            context: Vec::new(),
            tables: Tables::default(),
            sealed: HashMap::new(),
            mistakes,
        }
    }

    /// Notes the inputs of the routine or lookup at `place`. `tools` has the inputs of each tool.
    pub fn declare(
        &mut self,
        part: Part,
        form: ParametersForm,
        place: &Place,
        tools: &IndexMap<String, (IndexMap<String, Json>, Place)>,
    ) {
        let place = place.at("input");
        let mut typed = |schemas: &IndexMap<String, Json>, place: &Place| {
            let given = schemas.iter().filter(|(_, schema)| !schema.is_null());
            let declared = given.map(|(key, schema)| Declared::new(key, schema, place));
            Parameters::typed(declared.collect(), &self.inputs, &mut self.mistakes)
        };
        let parameters = match form {
            ParametersForm::Names(keys) => Parameters::untyped(&keys, &place),
            ParametersForm::Typed(schemas) => typed(&schemas, &place),
            ParametersForm::OfTool(name) => match tools.get(&name) {
                Some((schemas, place)) => typed(schemas, place),
                None => {
                    let mistake = place.value().unknown("tool", &name, tools.keys());
                    self.mistakes.push(mistake);
                    Parameters::default()
                }
            },
        };
        self.parameters.insert(part, parameters);
    }

    /// Notes that the map at `place` has none of `keys`.
    pub fn lacks(&mut self, place: &Place, keys: &[&str], message: &str) {
        let given = |mistake: Mistake, key| mistake.given(place.at(key).pointer);
        self.mistakes
            .push(keys.iter().fold(place.key().mistake(message), given));
    }

    pub fn node(&self, json: &Json, place: Place) -> Node {
        Node::new(json, place, &self.library)
    }

    pub fn expression(&self, source: &str, place: Place) -> Code {
        Code::expression(source, place, &self.library)
    }

    pub fn message(&self, source: &str, place: Place) -> Code {
        Code::text(source, place, &self.library)
    }
}
