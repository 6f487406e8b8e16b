//! The SDKv2 bridge holds inputs to its Pulumi schema, and warns of those that do not fit.
//!
//! Upstream: `TypeChecker.validatePropertyValue` in bridge `pkg/tfbridge/typechecker/typechecker.go`.

use super::Bridge;
use super::declared::{Types, gather, type_name, type_of};
use crate::quirk::Quirk;
use crate::schema::{Named, Place, Sdk, Type};
use crate::value::{Properties, Property, is_bridge_key};

pub fn warning(bridge: &Bridge, inputs: &Properties) -> Option<String> {
    if !bridge.schema().flags.typed || bridge.schema().bridged_as() != Sdk::Sdkv2 {
        return None;
    }
    let (root, mut types) = (bridge.root(), Types::new());
    gather(root, "", &mut types);
    let mut checker = Checker { bridge, types, misfits: Vec::new() };
    checker.object(root, "", inputs);
    (!checker.misfits.is_empty()).then(|| match bridge.switches.fires(Quirk::TypeWarningQuotesSecret) {
        true => format!("an input has the wrong type: {}", serde_json::json!(checker.misfits)),
        false => "an input has the wrong type".into(),
    })
}

struct Checker<'a, 'case> {
    bridge: &'a Bridge<'case>,
    types: Types<'a>,
    misfits: Vec<&'a Property>,
}

impl<'a> Checker<'a, '_> {
    fn object(&mut self, named: Named<'a>, prefix: &str, inputs: &'a Properties) {
        named.fields().for_each(|field| self.value(field.place, &type_name(prefix, field), inputs.get(field.name)));
    }

    /// `name` is that of the type of any object in the value.
    fn value(&mut self, place: Place<'a>, name: &str, input: &'a Property) {
        let held = if matches!(input, Property::Unflattened(_)) { place } else { place.held() };
        match (input.bare(), held.ty, held.element(), held.object()) {
            (Property::Object(entries), _, _, Some(named)) => {
                self.object(type_of(self.bridge, named, name, &self.types), name, entries)
            }
            (Property::Object(entries), Type::Map(_), Some(element), _) => {
                entries
                    .iter()
                    .filter(|(key, _)| !is_bridge_key(key))
                    .for_each(|(_, entry)| self.value(element, name, entry));
            }
            (Property::Array(items) | Property::Unflattened(items), Type::List(_) | Type::Set(_), Some(element), _) => {
                items.iter().for_each(|item| self.value(element, name, item));
            }
            (Property::String(text), Type::Bool, ..) if matches!(text.as_str(), "true" | "false") => {}
            (Property::Null | Property::TypedNull(_) | Property::Unknown | Property::Asset(_), ..)
            | (Property::Bool(_), Type::Bool | Type::String, ..)
            | (Property::String(_) | Property::Number(_), Type::Int | Type::Float | Type::String, ..) => {}
            _ => self.misfits.push(input),
        }
    }
}
