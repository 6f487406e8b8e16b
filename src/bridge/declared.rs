//! The Pulumi schema that the bridge's generator makes, as far as it departs from the runtime.
//!
//! Upstream: `schemaNestedTypes.gatherFromProperties` in bridge `pkg/tfgen/generate_schema.go`.
//! Upstream: `TypeChecker.validatePropertyValue` in bridge `pkg/tfbridge/typechecker/typechecker.go`.

use std::collections::HashMap;

use super::Bridge;
use super::names::camel_case;
use super::plural::singular;
use crate::case::{Misdeclared, Role};
use crate::pulumi::{self, Declaration};
use crate::quirk::Quirk;
use crate::schema::{Named, NamedField, Place, Presence, Sdk, Type};
use crate::value::{Properties, Property, Text, is_bridge_key};

/// The object that each type name ends up standing for.
type Types<'a> = HashMap<String, Named<'a>>;

pub fn misdeclared(bridge: &Bridge) -> Vec<Misdeclared> {
    if !bridge.schema().flags.typed {
        return Vec::new();
    }
    let found = bridge.switches.recall(&bridge.release.misdeclared, bridge.provider.script.role, |_| {
        let (root, mut types) = (bridge.root(), Types::new());
        gather(root, "", &mut types);
        pulumi::misdeclared(root, &declare(bridge, root, "", &types))
    });
    bridge.has_warned_of_types.then(Misdeclared::warning).into_iter().chain(found).collect()
}

fn gather<'a>(named: Named<'a>, prefix: &str, types: &mut Types<'a>) {
    for field in named.fields() {
        if let Some(inner) = field.place.innermost_object() {
            let name = type_name(prefix, field);
            types.insert(name.clone(), inner);
            gather(inner, &name, types);
        }
    }
}

fn declare(bridge: &Bridge, named: Named, prefix: &str, types: &Types) -> HashMap<Text, Declaration> {
    let declaration = |field: NamedField| {
        let (name, own, switches) = (type_name(prefix, field), field.field, bridge.switches);
        let is_result_too = bridge.provider.script.role == Role::DataSource && !prefix.is_empty();
        let is_always_returned = own.presence != Presence::Optional || own.bridged.supplies_value();
        let required = own.is_required() && !own.bridged.supplies_value();
        let inner = field.place.innermost_object().map(|inner| type_of(bridge, inner, &name, types));
        Declaration {
            is_array: field.place.held().ty.is_sequence(),
            required: required
                || (is_result_too
                    && is_always_returned
                    && own.presence.is_settable()
                    && switches.fires(Quirk::LookupInputsRequired)),
            default: None,
            fields: inner.map(|inner| declare(bridge, inner, &name, types)),
        }
    };
    named.fields().map(|field| (field.name.clone(), declaration(field))).collect()
}

/// The object that the schema has for this one.
fn type_of<'a>(bridge: &Bridge, object: Named<'a>, name: &str, types: &Types<'a>) -> Named<'a> {
    let other = types.get(name).filter(|other| !std::ptr::eq(other.block, object.block));
    other.copied().filter(|_| bridge.switches.fires(Quirk::NestedTypesShareName)).unwrap_or(object)
}

/// Whether the SDKv2 bridge's type checker warns of some inputs.
pub fn warns_of(bridge: &Bridge, inputs: &Properties) -> bool {
    if !bridge.schema().flags.typed || bridge.schema().bridged_as() != Sdk::Sdkv2 {
        return false;
    }
    let (root, mut types) = (bridge.root(), Types::new());
    gather(root, "", &mut types);
    TypeChecker { bridge, types }.objects_to_fields(root, "", inputs)
}

struct TypeChecker<'a, 'case> {
    bridge: &'a Bridge<'case>,
    types: Types<'a>,
}

impl<'a> TypeChecker<'a, '_> {
    fn objects_to_fields(&self, named: Named<'a>, prefix: &str, inputs: &Properties) -> bool {
        named.fields().any(|field| self.objects_to(field.place, &type_name(prefix, field), inputs.get(field.name)))
    }

    fn objects_to(&self, place: Place<'a>, name: &str, input: &Property) -> bool {
        let held = if matches!(input, Property::Unflattened(_)) { place } else { place.held() };
        match (input.bare(), held.ty, held.element(), held.object()) {
            (Property::Null | Property::TypedNull(_) | Property::Unknown | Property::Asset(_), ..) => false,
            (Property::Object(entries), _, _, Some(named)) => {
                self.objects_to_fields(type_of(self.bridge, named, name, &self.types), name, entries)
            }
            (Property::Object(entries), Type::Map(_), Some(element), _) => {
                entries.iter().any(|(key, entry)| !is_bridge_key(key) && self.objects_to(element, name, entry))
            }
            (Property::Array(items) | Property::Unflattened(items), Type::List(_) | Type::Set(_), Some(element), _) => {
                items.iter().any(|item| self.objects_to(element, name, item))
            }
            (Property::String(text), Type::Bool, ..) => !matches!(text.as_str(), "true" | "false"),
            (Property::Bool(_), ty, ..) => !matches!(ty, Type::Bool | Type::String),
            (Property::String(_) | Property::Number(_), ty, ..) => {
                !matches!(ty, Type::Int | Type::Float | Type::String)
            }
            _ => true,
        }
    }
}

fn type_name(prefix: &str, field: NamedField) -> String {
    let own = camel_case(&field.field.name);
    let name = match field.name.as_str() {
        name if !field.place.held().ty.is_sequence() => name.to_owned(),
        name if name != own && field.field.bridged.name.is_none() => own.to_string(),
        name => singular(name),
    };
    let mut letters = name.chars();
    prefix.chars().chain(letters.next().map(|first| first.to_ascii_uppercase())).chain(letters).collect()
}
