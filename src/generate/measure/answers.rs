//! The features of what a provider writes, set against the config in force.

use super::InsertIf;
use super::values;
use crate::case::{Case, Op, Step};
use crate::generate::validity::{capacity, is_empty_collection, is_supplied, is_written, items, lacks_required, same};
use crate::generate::{Feature, FeatureSet, fresh};
use crate::schema::{Block, Field, ID, Schema, Sdk, Type};
use crate::value::{Literal, Literals};

pub fn of_writes(schema: &Schema, step: &Step, config: &Literals) -> FeatureSet {
    // Null is how a provider says that a value is gone.
    let mut found = values::of_config(schema, &step.writes) - FeatureSet::only(Feature::ExplicitNull);
    found.insert_if(Feature::NullId, step.writes.get(ID).is_some_and(|id| *id == Literal::Null || *id == "".into()));
    for (name, written) in &step.writes {
        let Some(field) = schema.root.find(name) else { continue };
        let configured = config.get(name);
        let lost = is_written(field, configured) && !is_written(field, Some(written));
        let bound_by_plan = step.op == Op::Up && schema.sdk == Sdk::Framework;
        found.insert_if(Feature::VanishingBlock, step.op == Op::Refresh && field.ty.nested().is_some() && lost);
        found.insert_if(Feature::BrokenPlan, bound_by_plan && !field_echoes(field, configured, Some(written)));
        compare_field(field, configured, written, &mut found);
    }
    found
}

/// Whether the provider does more than echo the config, compute what is open, and report drift
/// that a config could have caused.
pub fn answers_otherwise(case: &Case) -> bool {
    let unclean = Feature::set_of(&[Feature::NullElement, Feature::DuplicateElement, Feature::NonNfc]);
    case.steps.iter().any(|step| {
        let schema = case.schema_of(step);
        let departs = |field: &Field| match (step.op, step.writes.get(&field.name)) {
            (Op::Import, None) => !field_echoes(field, step.config.get(&field.name), None),
            (_, None) => false,
            (Op::Refresh, Some(written)) => {
                let alone = Block { fields: vec![field.clone()] };
                lacks_required(&alone, &[(field.name.clone(), written.clone())].into())
            }
            (_, written) => !field_echoes(field, step.config.get(&field.name), written),
        };
        let invented = || values::of_config(schema, &step.writes) - values::of_config(schema, &step.config);
        schema.root.fields.iter().any(departs)
            || (!step.writes.is_empty() && invented() & unclean != FeatureSet::empty())
    })
}

/// Whether the provider has a say in the field when the config does not.
fn is_open(field: &Field) -> bool {
    field.is_computed() || field.default.is_some() || is_supplied(field)
}

fn compare_field(field: &Field, configured: Option<&Literal>, written: &Literal, found: &mut FeatureSet) {
    found.insert_if(Feature::TooManyItems, items(written).len() > capacity(field));
    let collection = field.ty.element().is_some() && !field.is_block();
    if !is_written(field, configured) && !is_open(field) {
        found.insert_if(Feature::NullEmptySwap, collection && is_empty_collection(written));
        found.insert_if(Feature::ZeroForUnset, field.ty.is_scalar() && *written == fresh::empty(&field.ty));
    }
    let emptied = collection && configured.is_some_and(is_empty_collection);
    found.insert_if(Feature::NullEmptySwap, emptied && *written == Literal::Null);
    compare(&field.ty, configured.map(Literal::bare), written, found);
}

fn compare(ty: &Type, configured: Option<&Literal>, written: &Literal, found: &mut FeatureSet) {
    let entry = |key| match configured {
        Some(Literal::Map(entries)) => entries.get(key),
        _ => None,
    };
    match (ty, written) {
        (Type::Object(block), Literal::Map(object)) => {
            for (field, value) in object.iter().filter_map(|(name, value)| Some((block.find(name)?, value))) {
                compare_field(field, entry(&field.name), value, found);
            }
        }
        (Type::Map(element), Literal::Map(entries)) => {
            entries.iter().for_each(|(key, value)| compare(element, entry(key).map(Literal::bare), value, found));
        }
        (Type::List(element) | Type::Set(element), Literal::List(all)) => {
            let before = configured.map_or(&[][..], items);
            let moved = matches!(ty, Type::Set(_)) && all.len() > 1 && before.len() > 1;
            if moved && !echoes(element, &before[0], &all[0]) && configured.is_some_and(|set| echoes(ty, set, written))
            {
                *found |= Feature::ReorderedSet;
                return;
            }
            for (index, item) in all.iter().enumerate() {
                compare(element, before.get(index).map(Literal::bare), item, found);
            }
        }
        _ => {}
    }
}

fn field_echoes(field: &Field, configured: Option<&Literal>, written: Option<&Literal>) -> bool {
    if let (Some(sameness), Some(Literal::String(old)), Some(Literal::String(new))) =
        (field.behaviours.semantic_equality, configured.map(Literal::bare), written)
    {
        return old == new || sameness.holds(old, new);
    }
    match configured.filter(|_| is_written(field, configured) && !field.write_only) {
        Some(configured) => echoes(&field.ty, configured, written.unwrap_or(&Literal::Null)),
        None => is_open(field) || !is_written(field, written),
    }
}

/// Whether a write is the configured value, with at most its open fields filled in.
fn echoes(ty: &Type, configured: &Literal, written: &Literal) -> bool {
    match (ty, configured.bare(), written) {
        (Type::Object(block), Literal::Map(a), Literal::Map(b)) => {
            block.fields.iter().all(|field| field_echoes(field, a.get(&field.name), b.get(&field.name)))
        }
        (Type::Map(element), Literal::Map(a), Literal::Map(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| echoes(element, a, b))
        }
        (Type::List(element), Literal::List(a), Literal::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| echoes(element, a, b))
        }
        (Type::Set(element), Literal::List(a), Literal::List(b)) => {
            a.iter().all(|a| b.iter().any(|b| echoes(element, a, b)))
                && b.iter().all(|b| a.iter().any(|a| echoes(element, a, b)))
        }
        _ => same(ty, configured, written),
    }
}
