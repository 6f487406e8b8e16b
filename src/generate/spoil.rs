//! Makes a valid config invalid in one way. Both sides must then refuse it, or convert it alike.

use super::dice::Dice;
use super::slot::Slot;
use super::validity::{is_supplied, is_valid, is_written};
use super::{Feature, repair};
use crate::schema::{Field, Presence, Schema, Sdk, Type};
use crate::value::{Literal, Literals, Number};

type Fault = fn(&mut Dice, &Schema, &mut Literals) -> Option<()>;

const FAULTS: [Fault; 10] = [
    omit_required,
    too_many_items,
    too_few_items,
    break_relation,
    blank_text,
    set_computed,
    fraction_for_int,
    text_for_bool,
    null_element,
    nested_unknown_argument,
];
const UNKNOWN_ARGUMENT: &str = "no_such_argument";

pub fn spoiled(dice: &mut Dice, schema: &Schema, valid: &Literals) -> Literals {
    // Most faults suit few schemas, so the rarest is tried first, and the one that suits all last.
    for attempt in 0..=FAULTS.len() {
        let mut config = valid.clone();
        let fault = if attempt == 0 && dice.percent(60) { blank_items } else { dice.pick(&FAULTS) };
        if fault(dice, schema, &mut config).is_some() && !is_valid(schema, &config) {
            return config;
        }
    }
    let mut config = valid.clone();
    config.insert(UNKNOWN_ARGUMENT.into(), "a".into());
    config
}

fn omit_required(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    Slot::pick(dice, schema, config, |field, _| field.is_required() && !is_supplied(field))?.unset();
    Some(())
}

fn too_many_items(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, _| {
        field.ty.is_sequence() && field.max_items.is_some_and(|max| max <= 3)
    })?;
    let (element, inside) = (slot.field.ty.element()?, slot.inside());
    slot.set(Literal::List((0..=slot.field.max_items?).map(|_| repair::new_element(dice, element, inside)).collect()));
    Some(())
}

/// Too many items for a list of lists, with nothing in them to show at which level they belong.
fn blank_items(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, _| {
        field.max_items == Some(1) && field.ty.element().is_some_and(Type::is_sequence)
    })?;
    let has_third_level = slot.field.ty.element()?.element()?.is_sequence();
    let nulls = schema.sdk == Sdk::Framework && !(has_third_level && dice.percent(50));
    let blank = if nulls { Literal::Null } else { Literal::List(Vec::new()) };
    slot.set(Literal::List(vec![blank; 2]));
    Some(())
}

fn too_few_items(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, value| field.min_items > 0 && is_written(field, value))?;
    let fewer = slot.field.min_items - 1;
    if let Literal::List(items) = slot.value()?.bare_mut() {
        items.truncate(fewer);
    }
    Some(())
}

/// Sets or unsets one member of a relation.
fn break_relation(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let owner = Slot::pick(dice, schema, config, |field, _| field.rules.references().next().is_some())?.field;
    let member = owner.rules.references().nth(dice.below(owner.rules.references().count()))?;
    let mut slot = Slot::at(schema, config, member.segments())?;
    let field = slot.field;
    if is_written(field, slot.value().as_deref()) {
        slot.unset();
    } else {
        slot.set(repair::new_value(dice, field, slot.around));
    }
    Some(())
}

fn blank_text(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    Slot::pick(dice, schema, config, |field, _| field.rules.non_empty)?.set("".into());
    Some(())
}

fn set_computed(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let mut slot = Slot::pick(dice, schema, config, |field, _| field.presence == Presence::Computed)?;
    slot.set(repair::new_value(dice, slot.field, slot.around));
    Some(())
}

fn fraction_for_int(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    let is_int = |field: &Field| field.ty == Type::Int && field.presence.is_settable();
    Slot::pick(dice, schema, config, |field, _| is_int(field))?.set(Literal::Number(Number::from_f64(1.5)));
    Some(())
}

fn text_for_bool(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    (schema.sdk == Sdk::Framework).then_some(())?;
    let is_bool = |field: &Field| field.ty == Type::Bool && field.presence.is_settable();
    Slot::pick(dice, schema, config, |field, _| is_bool(field))?.set("true".into());
    Some(())
}

fn null_element(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    (schema.sdk == Sdk::Sdkv2 && dice.has(Feature::NullElement)).then_some(())?;
    let mut slot = Slot::pick(dice, schema, config, |field, value| {
        field.ty.is_sequence() && !field.is_block() && is_written(field, value)
    })?;
    if let Literal::List(items) = slot.value()?.bare_mut() {
        items.pop();
        items.push(Literal::Null);
    }
    Some(())
}

/// Only in blocks: Terraform drops an object attribute's surplus keys without a word.
fn nested_unknown_argument(dice: &mut Dice, schema: &Schema, config: &mut Literals) -> Option<()> {
    dice.percent(30).then_some(())?;
    let mut slot = Slot::pick(dice, schema, config, |field, value| field.is_block() && is_written(field, value))?;
    let value = match slot.value()?.bare_mut() {
        Literal::List(items) => items.first_mut()?.bare_mut(),
        single => single,
    };
    if let Literal::Map(object) = value {
        object.get_or_insert_with(UNKNOWN_ARGUMENT.into(), || "a".into());
    }
    Some(())
}
