//! Providers that answer awkwardly.

use super::answer::{self, is_planned_unknown};
use super::around::Around;
use super::dice::Dice;
use super::slot::Slot;
use super::validity::{capacity, holds, is_empty_collection, is_written, items, same};
use super::{Feature, fresh, repair};
use crate::case::Step;
use crate::schema::{Field, ID, Schema, Type};
use crate::value::{Literal, Literals};

type Habit = fn(&mut Dice, &Schema, &mut Literals) -> Option<()>;

const HABITS: [(Feature, Habit); 4] = [
    (Feature::NullEmptySwap, swap_null_and_empty),
    (Feature::ZeroForUnset, zero_for_unset),
    (Feature::ReorderedSet, reorder_set),
    (Feature::TooManyItems, overfill),
];

/// The state as an awkward provider would report it, if this one is.
pub fn distorted(dice: &mut Dice, schema: &Schema, state: &Literals) -> Option<Literals> {
    let mut distorted = None;
    for (feature, habit) in HABITS {
        if dice.uses(feature) {
            habit(dice, schema, distorted.get_or_insert_with(|| state.clone()));
        }
    }
    distorted
}

fn swap_null_and_empty(dice: &mut Dice, schema: &Schema, state: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, state, |field, value| {
        let hollow = !is_written(field, value) || value.is_some_and(is_empty_collection);
        hollow && field.ty.element().is_some() && !field.write_only
    })?;
    let is_empty = slot.value().is_some_and(|value| is_empty_collection(value));
    slot.set(if is_empty { Literal::Null } else { fresh::empty(&slot.field.ty) });
    Some(())
}

/// As when a provider copies a Go struct whose members are not pointers.
fn zero_for_unset(dice: &mut Dice, schema: &Schema, state: &mut Literals) -> Option<()> {
    let is_unset = |field: &Field, value: Option<&Literal>| !field.write_only && !is_written(field, value);
    loop {
        let mut slot = Slot::pick(dice, schema, state, |field, value| field.ty.is_scalar() && is_unset(field, value))?;
        slot.set(fresh::empty(&slot.field.ty));
        dice.percent(90).then_some(())?;
    }
}

fn reorder_set(dice: &mut Dice, schema: &Schema, state: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, state, |field, value| {
        matches!(field.ty, Type::Set(_)) && value.is_some_and(|value| items(value).len() > 1)
    })?;
    if let Literal::List(items) = slot.value()? {
        items.rotate_left(1);
    }
    Some(())
}

fn overfill(dice: &mut Dice, schema: &Schema, state: &mut Literals) -> Option<()> {
    let holds_one = |field: &Field| field.ty.is_sequence() && capacity(field) == 1 && !field.write_only;
    let mut slot = Slot::pick(dice, schema, state, |field, _| holds_one(field))?;
    let (element, inside) = (slot.field.ty.element()?, slot.inside());
    let mut all = slot.value().map_or_else(Vec::new, |value| items(value).to_vec());
    for _ in 0..4 {
        let mut item = repair::new_element(dice, element, inside);
        answer::complete(dice, element, &mut item, inside);
        if all.len() < 2 && !holds(element, &all, &item) {
            all.push(item);
        }
    }
    slot.set(Literal::List(all));
    Some(())
}

/// Adds the faults that only a framework provider's create can have, and tells whether Terraform
/// will refuse the result.
pub fn botch_create(dice: &mut Dice, schema: &Schema, step: &mut Step) -> bool {
    let around = Around::root(schema.sdk);
    if dice.uses(Feature::NullId) {
        step.writes.insert(ID.into(), if dice.percent(20) { "".into() } else { Literal::Null });
    }
    if dice.uses(Feature::LeftoverUnknown)
        && let Some(field) = dice.rotated(&schema.root.fields).find(|field| is_planned_unknown(field, &step.config))
    {
        step.writes.insert(field.name.clone(), Literal::Unknown);
        return true;
    }
    let is_planned = |field: &&Field| {
        field.ty.innermost_block().is_none() && !field.write_only && is_written(field, step.config.get(&field.name))
    };
    if dice.uses(Feature::BrokenPlan)
        && let Some(field) = dice.rotated(&schema.root.fields).find(is_planned)
    {
        let other = repair::new_value(dice, field, around);
        if field.ty != Type::Dynamic && !same(&field.ty, &other, &step.config[&field.name]) {
            step.writes.insert(field.name.clone(), other);
            return true;
        }
    }
    false
}
