//! A release that changes a top-level field, with the state upgrader that goes with it.

use super::around::Around;
use super::dice::Dice;
use super::name;
use super::release::Release;
use super::validity::items;
use crate::schema::{Field, Migration, Mode, Sdk, StateChange, Type};

pub fn add(dice: &mut Dice, release: &mut Release) -> Option<()> {
    let (schema, config) = (&mut release.schema, &mut release.config);
    let around = Around::root(schema.sdk);
    let new_name = name::for_field(dice, &schema.root.fields, around)?;
    let index = dice.below(schema.root.fields.len());
    let field =
        Some(&mut schema.root.fields[index]).filter(|field| !around.is_resource_id(field) && !field.write_only)?;
    let (old_name, is_framework) = (field.name.clone(), schema.sdk == Sdk::Framework);
    let change = match (field.ty.clone(), dice.below(6)) {
        (_, 0) => {
            field.name = new_name.clone();
            config.remove(&old_name).map(|value| config.insert(new_name, value));
            StateChange::Rename
        }
        (_, 1) => StateChange::Drop,
        (Type::List(element) | Type::Set(element), _) if element.is_scalar() || is_framework => {
            let first = config.remove(&old_name).and_then(|list| items(&list).first().cloned());
            config.extend(first.map(|first| (old_name.clone(), first)));
            retype(field, *element);
            StateChange::Unwrap
        }
        (ty, 2) if ty.is_scalar() || matches!(ty, Type::Object(_)) => {
            retype(field, Type::List(ty.into()));
            field.max_items = dice.percent(50).then_some(1);
            StateChange::Wrap
        }
        (ty, choice) if ty.is_scalar() => {
            retype(field, if is_framework && choice > 3 { Type::Dynamic } else { Type::String });
            StateChange::Keep
        }
        _ => return None,
    };
    let from = (change == StateChange::Rename).then_some(old_name);
    schema.upgrade = vec![Migration { field: field.name.clone(), change, from }];
    schema.version += 1;
    Some(())
}

/// Keeps only what suits any type.
fn retype(field: &mut Field, ty: Type) {
    let mode = if ty.nested().is_some() { field.mode } else { Mode::Attribute };
    let plain = Field::new(field.name.clone(), ty, field.presence);
    *field = Field {
        mode,
        force_new: field.force_new,
        sensitive: field.sensitive,
        plan_modifiers: field.plan_modifiers.clone(),
        ..plain
    };
}
