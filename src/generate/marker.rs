//! Secrets and unknowns in configs.

use std::mem;

use super::dice::Dice;
use super::slot::{Slot, any_child, children_mut};
use super::validity::is_written;
use crate::schema::{Field, Schema, Type};
use crate::value::{Literal, Literals};

/// Makes one value secret, or plain if it was secret. Its texts then need repair.
pub fn toggle_secret(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    let Some(mut slot) = Slot::pick(dice, schema, config, is_written) else { return };
    let ty = &slot.field.ty;
    let Some(value) = slot.value() else { return };
    let value = descend(dice, ty, value, true);
    *value = match mem::replace(value, Literal::Null) {
        Literal::Null => Literal::Null,
        Literal::Secret(inner) => *inner,
        plain => Literal::Secret(plain.into()),
    };
}

/// Makes one value unknown until the apply.
pub fn add_unknown(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    let Some(mut slot) = Slot::pick(dice, schema, config, may_be_unknown) else { return };
    let field = slot.field;
    let objects_too = slot.around.is_framework() && !field.is_block();
    let Some(value) = slot.value() else { return };
    let value = descend(dice, &field.ty, value, objects_too);
    *value = Literal::Later(mem::replace(value, Literal::Null).into());
}

fn may_be_unknown(field: &Field, value: Option<&Literal>) -> bool {
    let single_block = field.is_block() && matches!(field.ty, Type::Object(_));
    // Validation takes an unknown for a value that is set.
    let harmless = is_written(field, value) || !field.is_required() && field.rules.references().next().is_none();
    let marked = |value: &Literal| value.any(&mut |inner| matches!(inner, Literal::Later(_) | Literal::TypedNull(_)));
    !single_block && harmless && value.is_some_and(|value| !marked(value))
}

/// The value itself, or an element at any depth of its collections.
fn descend<'v>(dice: &mut Dice, ty: &Type, value: &'v mut Literal, objects_too: bool) -> &'v mut Literal {
    let element = if *ty == Type::Dynamic { Some(ty) } else { ty.element() };
    let element = element.filter(|element| objects_too || !matches!(element, Type::Object(_)));
    match element {
        Some(element) if children_mut(value).next().is_some() && dice.percent(50) => {
            let child = any_child(dice, value).expect("it has children");
            descend(dice, element, child, objects_too)
        }
        _ => value,
    }
}

/// The config as it is once its unknowns are known.
pub fn known(config: &Literals) -> Literals {
    fn settle(value: &mut Literal) {
        match value {
            Literal::Later(inner) => {
                *value = mem::replace(inner, Literal::Null);
                settle(value);
            }
            Literal::Secret(inner) => settle(inner),
            _ => children_mut(value).for_each(settle),
        }
    }
    let mut config = config.clone();
    config.values_mut().for_each(settle);
    config
}

/// Removes every secret and unknown marker.
pub fn strip(value: &mut Literal) {
    while let Literal::Secret(inner) | Literal::Later(inner) = value {
        *value = mem::replace(inner, Literal::Null);
    }
    children_mut(value).for_each(strip);
}
