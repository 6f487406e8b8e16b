//! What Terraform and the SDKs ask of a config.

use unicode_normalization::UnicodeNormalization;

use super::relation;
use crate::schema::{Block, Field, Schema, Sdk, Type};
use crate::value::{Literal, Literals};

/// Whether a config sets the field. An empty list of blocks does not, but an empty attribute does.
pub fn is_written(field: &Field, value: Option<&Literal>) -> bool {
    match value.map(Literal::bare) {
        None | Some(Literal::Null | Literal::TypedNull(_)) => false,
        Some(Literal::List(items)) => !(items.is_empty() && field.is_block()),
        Some(_) => true,
    }
}

/// Whether Pulumi supplies a value when a program has none.
pub fn is_supplied(field: &Field) -> bool {
    field.bridged.auto_name || field.bridged.default.is_some()
}

/// Whether a config that leaves the field out risks refusal. The framework validates the fields
/// of a single block even when the block is absent.
pub fn is_needed(field: &Field, sdk: Sdk) -> bool {
    let insists = |inner: &Field| is_needed(inner, sdk) || !inner.rules.exactly_one_of.is_empty();
    field.is_required()
        || sdk == Sdk::Framework
            && field.is_block()
            && (field.min_items > 0 || matches!(&field.ty, Type::Object(block) if block.fields.iter().any(insists)))
}

/// The most elements that both Terraform and a Pulumi program allow.
pub fn capacity(field: &Field) -> usize {
    if field.bridged.max_items_one == Some(true) { 1 } else { field.max_items.unwrap_or(usize::MAX) }
}

/// The elements of a list or set; nothing for any other value.
pub fn items(value: &Literal) -> &[Literal] {
    match value.bare() {
        Literal::List(items) => items,
        _ => &[],
    }
}

pub fn is_empty_collection(value: &Literal) -> bool {
    match value.bare() {
        Literal::List(items) => items.is_empty(),
        Literal::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Whether two literals spell the same Terraform value.
pub fn same(ty: &Type, a: &Literal, b: &Literal) -> bool {
    let element = ty.element().unwrap_or(ty);
    match (ty, a.bare(), b.bare()) {
        (Type::List(_) | Type::Dynamic, Literal::List(a), Literal::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(element, a, b))
        }
        (Type::Set(_), Literal::List(a), Literal::List(b)) => {
            a.iter().all(|item| holds(element, b, item)) && b.iter().all(|item| holds(element, a, item))
        }
        (Type::Map(_) | Type::Dynamic, Literal::Map(a), Literal::Map(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(element, a, b))
        }
        (Type::Object(block), Literal::Map(a), Literal::Map(b)) => block.fields.iter().all(|field| {
            match [a, b].map(|object| object.get(&field.name).filter(|value| is_written(field, Some(value)))) {
                [Some(a), Some(b)] => same(&field.ty, a, b),
                [a, b] => a == b,
            }
        }),
        (_, Literal::String(a), Literal::String(b)) if !a.is_ascii() => a.nfc().eq(b.nfc()),
        (_, a, b) => a == b,
    }
}

pub fn holds(element: &Type, items: &[Literal], item: &Literal) -> bool {
    items.iter().any(|other| same(element, other, item))
}

/// The number of elements, without a set's repeats.
pub fn length(ty: &Type, value: &Literal) -> usize {
    match (ty, value.bare()) {
        (Type::Set(element), Literal::List(items)) => {
            (0..items.len()).filter(|&index| !holds(element, &items[..index], &items[index])).count()
        }
        (_, Literal::List(items)) => items.len(),
        (_, Literal::Map(entries)) => entries.len(),
        _ => 0,
    }
}

pub fn drop_repeats(element: &Type, items: &mut Vec<Literal>) {
    for index in (1..items.len()).rev() {
        if holds(element, &items[..index], &items[index]) {
            items.remove(index);
        }
    }
}

pub fn is_valid(schema: &Schema, config: &Literals) -> bool {
    is_valid_object(&schema.root, config, schema.sdk) && relation::first_breach(&schema.root, config).is_none()
}

/// Whether an object, or one inside it, leaves out a required field.
pub fn lacks_required(block: &Block, object: &Literals) -> bool {
    block.fields.iter().any(|field| match object.get(&field.name).filter(|value| is_written(field, Some(value))) {
        None => field.is_required() && !is_supplied(field),
        Some(value) => holds_incomplete(&field.ty, value),
    })
}

fn holds_incomplete(ty: &Type, value: &Literal) -> bool {
    match (ty, ty.element(), value.bare()) {
        (Type::Object(block), _, Literal::Map(object)) => lacks_required(block, object),
        (_, Some(element), Literal::Map(entries)) => entries.values().any(|item| holds_incomplete(element, item)),
        (_, Some(element), list) => items(list).iter().any(|item| holds_incomplete(element, item)),
        _ => false,
    }
}

fn is_valid_object(block: &Block, object: &Literals, sdk: Sdk) -> bool {
    let mut known = 0;
    let all_valid = block.fields.iter().all(|field| {
        let value = object.get(&field.name);
        known += usize::from(value.is_some());
        match value.filter(|_| is_written(field, value)) {
            None => !field.is_required() || is_supplied(field),
            Some(value) => is_valid_field(field, value) && is_valid_value(&field.ty, value, sdk),
        }
    });
    all_valid && known == object.len()
}

fn is_valid_field(field: &Field, value: &Literal) -> bool {
    let sized = field.min_items > 0 || field.max_items.is_some();
    let blank = field.rules.non_empty && matches!(value.bare(), Literal::String(text) if text.is_empty());
    field.presence.is_settable() && !blank && (!sized || field.allows_size(length(&field.ty, value)))
}

fn is_valid_value(ty: &Type, value: &Literal, sdk: Sdk) -> bool {
    match (ty, value.bare()) {
        (Type::Dynamic, _)
        | (_, Literal::Null)
        | (Type::String, Literal::String(_))
        | (Type::Bool, Literal::Bool(_))
        | (Type::Float, Literal::Number(_)) => true,
        (Type::Int, Literal::Number(number)) => number.as_i64().is_some(),
        (Type::List(element) | Type::Set(element), Literal::List(items)) => items
            .iter()
            .all(|item| (sdk == Sdk::Framework || *item.bare() != Literal::Null) && is_valid_value(element, item, sdk)),
        (Type::Map(element), Literal::Map(entries)) => entries.values().all(|item| is_valid_value(element, item, sdk)),
        (Type::Object(block), Literal::Map(entries)) => is_valid_object(block, entries, sdk),
        _ => false,
    }
}
