//! Small changes to a config, at any depth. The result needs repair.

use super::around::Around;
use super::dice::Dice;
use super::slot::{Slot, any_child, children_mut};
use super::validity::{capacity, is_empty_collection, is_written, items};
use super::{Feature, fresh, scalar};
use crate::schema::{Field, Schema, Type};
use crate::value::{Literal, Literals};

const EDIT_COUNTS: [usize; 8] = [1, 1, 1, 1, 1, 2, 2, 3];

#[derive(Clone, Copy)]
enum FieldEdit {
    Alter,
    Unset,
    Null,
    Empty,
}

#[derive(Clone, Copy)]
enum CollectionEdit {
    /// Of one element.
    Deeper,
    Add,
    Remove,
    Reorder,
    Repeat,
    Replace,
}

pub fn config(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    for _ in 0..dice.pick(&EDIT_COUNTS) {
        if dice.aims(40) && fill_empty_object(dice, schema, config).is_some() {
            continue;
        }
        if dice.has(Feature::Default) && dice.aims(35) && return_to_default(dice, schema, config).is_some() {
            continue;
        }
        if dice.aims(20) && shift_set(dice, schema, config).is_some() {
            continue;
        }
        let has_behaviour = Field::is_treated_specially;
        let is_aimed = schema.root.any(&|field| has_behaviour(field) && field.presence.is_settable()) && dice.aims(65);
        if let Some(slot) = Slot::pick(dice, schema, config, |field, _| {
            field.presence.is_settable() && (!is_aimed || has_behaviour(field))
        }) {
            edit(dice, slot);
        }
    }
}

fn fill_empty_object(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, value| {
        field.ty.is_sequence()
            && field.ty.nested().is_some()
            && value.map_or(&[][..], items).iter().any(is_empty_collection)
    })?;
    let (block, inside) = (slot.field.ty.nested()?, slot.inside());
    let field = dice.rotated(&block.fields).find(|field| inside.may_configure(field))?;
    let empty = children_mut(slot.value()?).find(|item| is_empty_collection(item))?;
    *empty.bare_mut() = Literal::Map([(field.name.clone(), fresh::for_field(dice, field, inside))].into());
    Some(())
}

/// A bridge has to find each block of a set again when the others move.
pub fn shift_set(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, value| {
        let length = value.map_or(0, |value| items(value).len());
        matches!(field.ty, Type::Set(_)) && field.ty.nested().is_some() && (1..capacity(field)).contains(&length)
    })?;
    let added = fresh::element(dice, slot.field.ty.element()?, slot.inside());
    let Literal::List(blocks) = slot.value()?.bare_mut() else { return None };
    blocks.insert(0, added);
    Some(())
}

/// A bridge has to tell a value that was removed from one that was a default all along.
fn return_to_default(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let overrides = |field: &Field, value: Option<&Literal>| {
        field.default.as_ref().zip(value).is_some_and(|(default, value)| default != value.bare())
    };
    Slot::pick(dice, schema, config, overrides).map(|mut slot| slot.unset())
}

/// Writes out the defaults that a config has been getting, as a user does who wants to keep them past a release.
pub fn pin_defaults(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    let default = |field: &Field| field.bridged.default.clone().or(field.default.clone());
    let is_implied =
        |field: &Field, value: Option<&Literal>| value.is_none() && field.ty.is_scalar() && default(field).is_some();
    while let Some(mut slot) = Slot::pick(dice, schema, config, is_implied) {
        slot.set(default(slot.field).expect("it was picked for having one"));
    }
}

fn edit(dice: &mut Dice, mut slot: Slot) {
    let (field, inside) = (slot.field, slot.inside());
    let optional = u8::from(!field.is_required());
    let nullable = optional * u8::from(!field.is_block() && dice.has(Feature::ExplicitNull));
    let value = slot.value().filter(|value| is_written(field, Some(value)));
    let unset = if value.is_some() { 3 * optional } else { 0 };
    match dice.weighted(&[
        (8, FieldEdit::Alter),
        (unset, FieldEdit::Unset),
        (2 * nullable, FieldEdit::Null),
        (2, FieldEdit::Empty),
    ]) {
        FieldEdit::Alter => match value {
            Some(value) if field.ty != Type::Dynamic => change(dice, &field.ty, capacity(field), value, inside),
            _ => slot.set(fresh::for_field(dice, field, slot.around)),
        },
        FieldEdit::Unset => slot.unset(),
        FieldEdit::Null => slot.set(Literal::Null),
        FieldEdit::Empty => slot.set(fresh::empty(&field.ty)),
    }
}

fn change(dice: &mut Dice, ty: &Type, capacity: usize, value: &mut Literal, around: Around) {
    let value = value.bare_mut();
    let length = match value {
        Literal::List(items) => items.len(),
        Literal::Map(entries) => entries.len(),
        _ => 0,
    };
    let Some(element) = ty.element().filter(|_| *value != Literal::Null) else {
        return replace(dice, ty, value, around);
    };
    let (filled, room) = (u8::from(length > 0), u8::from(length < capacity));
    let chosen = dice.weighted(&[
        (4 * filled, CollectionEdit::Deeper),
        (4 * room, CollectionEdit::Add),
        (2 * filled, CollectionEdit::Remove),
        (2 * u8::from(length > 1 && ty.is_sequence()), CollectionEdit::Reorder),
        (2 * filled * room * u8::from(dice.has(Feature::DuplicateElement)), CollectionEdit::Repeat),
        (1, CollectionEdit::Replace),
    ]);
    let index = dice.below(length);
    match (chosen, value) {
        (CollectionEdit::Deeper, value) => {
            if let Some(child) = any_child(dice, value) {
                change(dice, element, usize::MAX, child, around);
            }
        }
        (CollectionEdit::Add, Literal::List(items)) => {
            items.insert(dice.below(length + 1), fresh::element(dice, element, around))
        }
        (CollectionEdit::Add, Literal::Map(entries)) => entries.extend([fresh::entry(dice, element, around)]),
        (CollectionEdit::Remove, Literal::List(items)) => drop(items.remove(index)),
        (CollectionEdit::Remove, Literal::Map(entries)) => {
            let key = entries.keys().nth(index).cloned();
            entries.retain(|other, _| Some(other) != key.as_ref());
        }
        (CollectionEdit::Reorder, Literal::List(items)) => items.swap(index, (index + 1) % length),
        (CollectionEdit::Repeat, Literal::List(items)) => items.push(items[index].clone()),
        (_, value) => replace(dice, ty, value, around),
    }
}

fn replace(dice: &mut Dice, ty: &Type, value: &mut Literal, around: Around) {
    if let Some(other) = scalar::respelt(dice, value).filter(|_| dice.percent(50)) {
        return *value = other;
    }
    // The pools are small, so the first draw is often no change.
    let mut draws = (0..3).map(|_| fresh::value(dice, ty, around));
    if let Some(other) = draws.find(|other| other != value) {
        *value = other;
    }
}
