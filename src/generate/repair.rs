//! Makes any config valid for a schema, changing as little as it can.

use super::around::Around;
use super::dice::Dice;
use super::validity::{capacity, drop_repeats, holds, is_needed, is_supplied, is_written, items, length};
use super::{Feature, fresh, name, relation, scalar, slot};
use crate::schema::{Block, Field, Schema, Type};
use crate::value::{Literal, Literals};

/// How often to look for an element that a set does not have yet.
const PADDING_TRIES: usize = 16;

pub fn config(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    object(dice, &schema.root, config, Around::root(schema.sdk));
    relation::repair(dice, schema, config);
    // A value that a relation calls for may have landed inside a secret.
    if dice.has(Feature::Secret) && schema.root.any(&|field| field.rules.references().next().is_some()) {
        object(dice, &schema.root, config, Around::root(schema.sdk));
    }
}

/// A valid value that counts as setting the field.
pub fn new_value(dice: &mut Dice, field: &Field, around: Around) -> Literal {
    let mut value = fresh::for_field(dice, field, around);
    if matches!(value, Literal::TypedNull(_)) {
        value = fresh::empty(&field.ty);
    }
    field_value(dice, field, &mut value, around);
    value
}

pub fn new_element(dice: &mut Dice, ty: &Type, around: Around) -> Literal {
    let mut element = fresh::value(dice, ty, around);
    typed(dice, ty, &mut element, around);
    element
}

fn object(dice: &mut Dice, block: &Block, object: &mut Literals, around: Around) {
    let mut known = 0;
    for field in block.fields.iter().filter(|field| around.may_configure(field)) {
        match object.get_mut(&field.name) {
            Some(value) if is_written(field, Some(value)) => field_value(dice, field, value, around),
            _ if is_needed(field, around.sdk) && !is_supplied(field) => {
                object.insert(field.name.clone(), new_value(dice, field, around));
            }
            Some(_) => {}
            None => continue,
        }
        known += 1;
    }
    if known < object.len() {
        object.retain(|name, _| block.find(name).is_some_and(|field| around.may_configure(field)));
    }
}

fn field_value(dice: &mut Dice, field: &Field, value: &mut Literal, around: Around) {
    let mut inside = around.inside(field);
    inside.hidden |= matches!(value, Literal::Secret(_));
    typed(dice, &field.ty, value, inside);
    match value.bare_mut() {
        Literal::String(text) if field.rules.non_empty && text.is_empty() => *text = "a".into(),
        list @ Literal::List(_) => resize(dice, field, list, inside),
        Literal::Map(entries) if matches!(field.ty, Type::Map(_)) => {
            entries.truncate(capacity(field));
            for key in name::plain_keys() {
                if let Some(element) = field.ty.element().filter(|_| entries.len() < field.min_items) {
                    entries.insert(key, new_element(dice, element, inside));
                }
            }
        }
        _ => {}
    }
}

fn resize(dice: &mut Dice, field: &Field, list: &mut Literal, around: Around) {
    let least = field.min_items.max(field.is_block().into());
    let distinct_enough = least <= 1 || length(&field.ty, list) >= least;
    let fits = items(list).len() <= capacity(field)
        || (capacity(field) > 1 && !field.is_block() && length(&field.ty, list) <= capacity(field));
    let (Literal::List(items), Some(element)) = (list, field.ty.element()) else { return };
    if items.len() >= least && fits && distinct_enough {
        return;
    }
    let is_set = matches!(field.ty, Type::Set(_));
    if is_set {
        drop_repeats(element, items);
    }
    items.truncate(capacity(field));
    for attempt in 0..least + PADDING_TRIES {
        if items.len() >= least {
            break;
        }
        let counted = attempt > 0 && element.is_scalar();
        let mut item = if counted { scalar::nth(element, attempt) } else { fresh::value(dice, element, around) };
        typed(dice, element, &mut item, around);
        if !is_set || !holds(element, items, &item) {
            items.push(item);
        }
    }
}

fn typed(dice: &mut Dice, ty: &Type, value: &mut Literal, mut around: Around) {
    around.hidden |= matches!(value, Literal::Secret(_));
    match (ty, value.bare_mut()) {
        (Type::String | Type::Dynamic, Literal::String(text)) => scalar::hide_or_reveal(text, around.hidden),
        (Type::Dynamic, other) => slot::children_mut(other).for_each(|child| typed(dice, ty, child, around)),
        (_, Literal::Null) | (Type::Bool, Literal::Bool(_)) | (Type::Float, Literal::Number(_)) => {}
        (Type::Int, Literal::Number(number)) if number.as_i64().is_some() => {}
        (Type::List(element) | Type::Set(element), Literal::List(items)) => {
            items.iter_mut().for_each(|item| typed(dice, element, item, around));
            if matches!(ty, Type::Set(_)) && !dice.has(Feature::DuplicateElement) {
                drop_repeats(element, items);
            }
        }
        (Type::Map(element), Literal::Map(entries)) => {
            if !dice.has(Feature::SdkPanic) {
                avoid_panic(element, entries, around);
            }
            entries.values_mut().for_each(|item| typed(dice, element, item, around));
        }
        (Type::Object(block), Literal::Map(entries)) => object(dice, block, entries, around),
        (_, misfit) => {
            *misfit = convert(dice, ty, misfit, around);
            typed(dice, ty, misfit, around);
        }
    }
}

fn avoid_panic(element: &Type, entries: &mut Literals, around: Around) {
    if around.map_panics(element) {
        entries.clear();
    } else if !around.is_framework() && *element != Type::String {
        entries.remove(name::AMBIGUOUS_KEY);
    }
}

/// What a user would write after a release changed the field's type.
fn convert(dice: &mut Dice, ty: &Type, old: &Literal, around: Around) -> Literal {
    match (ty, old) {
        (Type::String, Literal::Number(number)) => number.to_string().as_str().into(),
        (Type::String, Literal::Bool(flag)) => if *flag { "true" } else { "false" }.into(),
        (Type::List(_), _) => Literal::List(vec![old.clone()]),
        _ => fresh::value(dice, ty, around),
    }
}
