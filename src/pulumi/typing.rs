//! Which inputs a language with types lets through. Pulumi YAML is the most lenient, so what it refuses they all do.
//!
//! Upstream: `typeCache.isAssignable` in pulumi-yaml `pkg/pulumiyaml/analyser.go`.

use crate::schema::{Named, NamedField, Place, PulumiType, Type};
use crate::value::{Properties, Property};

pub fn fits(named: Named, inputs: &Properties) -> bool {
    let is_missing = |field: NamedField| {
        field.field.is_required() && !field.field.bridged.supplies_value() && inputs.find(field.name).is_none()
    };
    let is_declared = |(name, input): (_, &Property)| {
        let field = named.by_pulumi_name(name).filter(|field| field.field.presence.is_settable());
        field.is_some_and(|field| match (field.field.bridged.pulumi_type, input.bare()) {
            (Some(PulumiType::String), Property::String(_)) | (Some(PulumiType::Asset), Property::Asset(_)) => true,
            (Some(PulumiType::Asset), _) => false,
            _ => fits_at(field.place, input),
        })
    };
    !named.fields().any(is_missing) && inputs.iter().map(|(name, input)| (name.as_str(), input)).all(is_declared)
}

fn fits_at(place: Place, input: &Property) -> bool {
    let held = place.held();
    match (input.bare(), held.ty, held.element(), held.object()) {
        (Property::Null | Property::Unknown, ..) | (_, Type::Dynamic, ..) => true,
        (Property::Object(entries), _, _, Some(named)) => fits(named, entries),
        (Property::Object(entries), Type::Map(_), Some(element), _) => {
            entries.iter().all(|(_, entry)| fits_at(element, entry))
        }
        (Property::Array(items), Type::List(_) | Type::Set(_), Some(element), _) => {
            items.iter().all(|item| fits_at(element, item))
        }
        (Property::Bool(_), Type::Bool | Type::String, ..)
        | (Property::Number(_), Type::Int | Type::Float | Type::String, ..)
        | (Property::String(_), Type::String, ..) => true,
        _ => false,
    }
}
