//! How a schema is bridged: flags, overrides and defaults on the Pulumi side.

use super::around::Around;
use super::dice::Dice;
use super::{Feature, repair};
use crate::schema::{Block, Field, Mode, Schema, Type};
use crate::value::Text;

/// No Terraform name turns into one of these.
const PULUMI_NAMES: [&str; 4] = ["renamed", "customName", "legacy_name", "aliases"];

pub fn add(dice: &mut Dice, schema: &mut Schema) {
    schema.flags.accurate_preview = dice.uses(Feature::AccuratePreview);
    add_to_block(dice, &mut schema.root, Around::root(schema.sdk));
}

fn add_to_block(dice: &mut Dice, block: &mut Block, around: Around) {
    if around.mode == Mode::Plain {
        return;
    }
    let mut names = None;
    // A sibling's Terraform name, which that sibling does not keep in Pulumi.
    let borrowed = dice
        .uses_rare(Feature::CollidingNames)
        .then(|| dice.rotated(&block.fields).find(|field| field.name.contains('_')));
    let mut borrowed = borrowed.flatten().map(|field| field.name.clone());
    for field in block.fields.iter_mut().filter(|field| !around.is_resource_id(field)) {
        if dice.uses(Feature::NameOverride) {
            let unused = names.get_or_insert_with(|| dice.rotated(&PULUMI_NAMES));
            field.bridged.name = unused.next().copied().map(Text::new_static);
        }
        if let Some(name) = borrowed.take_if(|name| *name != field.name) {
            field.bridged.name = Some(name);
        }
        if field.ty.is_sequence() && dice.uses(Feature::MaxItemsOverride) {
            let may_flatten = !field.is_flattened(around.sdk) && field.min_items <= 1 && field.default.is_none();
            field.bridged.max_items_one = Some(may_flatten);
        }
        if field.ty.is_scalar() && field.presence.is_settable() && !field.write_only && around.mode == Mode::Block {
            add_default(dice, field, around);
        }
        let inside = around.inside(field);
        // A default was drawn before these overrides, and might not respect them.
        if field.default.is_none()
            && let Some(nested) = field.ty.innermost_block_mut()
        {
            add_to_block(dice, nested, inside);
        }
    }
}

fn add_default(dice: &mut Dice, field: &mut Field, around: Around) {
    if field.ty == Type::String && !around.inside(field).hidden && dice.uses(Feature::AutoName) {
        field.bridged.auto_name = true;
    } else if dice.uses(Feature::PulumiDefault) {
        field.bridged.default = Some(repair::new_value(dice, field, around));
    }
}
