//! The Pulumi schema that the bridge's generator makes, as far as it departs from the runtime.
//!
//! Upstream: `schemaNestedTypes.gatherFromProperties` in bridge `pkg/tfgen/generate_schema.go`.

use std::collections::HashMap;

use super::Bridge;
use super::names::camel_case;
use super::plural::singular;
use crate::case::{Misdeclared, Role};
use crate::pulumi::{self, Declaration};
use crate::quirk::Quirk;
use crate::schema::{Named, NamedField, Presence};
use crate::value::Text;

/// The object that each type name ends up standing for.
pub(super) type Types<'a> = HashMap<String, Named<'a>>;

pub fn misdeclared(bridge: &Bridge) -> Vec<Misdeclared> {
    if !bridge.schema().flags.typed {
        return Vec::new();
    }
    let found = bridge.switches.recall(&bridge.release.misdeclared, bridge.provider.script.role, |_| {
        let (root, mut types) = (bridge.root(), Types::new());
        gather(root, "", &mut types);
        pulumi::misdeclared(root, &declare(bridge, root, "", &types))
    });
    bridge.type_warning.as_ref().map(|_| Misdeclared::warning()).into_iter().chain(found).collect()
}

pub(super) fn gather<'a>(named: Named<'a>, prefix: &str, types: &mut Types<'a>) {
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
        let is_default_heeded = prefix.is_empty() && bridge.provider.script.role != Role::DataSource;
        let inner = field.place.innermost_object().map(|inner| type_of(bridge, inner, &name, types));
        Declaration {
            is_array: field.place.held().ty.is_sequence(),
            required: required
                || (own.behaviours.is_declared_required
                    && !own.bridged.supplies_value()
                    && !is_default_heeded
                    && switches.fires(Quirk::DefaultFuncStillRequired))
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
pub(super) fn type_of<'a>(bridge: &Bridge, object: Named<'a>, name: &str, types: &Types<'a>) -> Named<'a> {
    let other = types.get(name).filter(|other| !std::ptr::eq(other.block, object.block));
    other.copied().filter(|_| bridge.switches.fires(Quirk::NestedTypesShareName)).unwrap_or(object)
}

pub(super) fn type_name(prefix: &str, field: NamedField) -> String {
    let own = camel_case(&field.field.name);
    let name = match field.name.as_str() {
        name if !field.place.held().ty.is_sequence() => name.to_owned(),
        name if name != own && field.field.bridged.name.is_none() => own.to_string(),
        name => singular(name),
    };
    let mut letters = name.chars();
    prefix.chars().chain(letters.next().map(|first| first.to_ascii_uppercase())).chain(letters).collect()
}
