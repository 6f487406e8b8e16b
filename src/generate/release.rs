//! A provider's next release: a small change to its schema.

use super::dice::Dice;
use super::pick::{is_accepted, pick};
use super::validity::{is_needed, is_written};
use super::{Feature, field, name, repair, upgrader};
use crate::schema::{Block, Field, Mode, Override, Presence, Schema, Sdk, Type};
use crate::value::Literals;

const TRIES: usize = 3;

pub struct Release {
    pub schema: Schema,
    /// The program's config, which still needs repair.
    pub config: Literals,
    /// Whether Terraform can take over the last release's state.
    pub reads_old_state: bool,
}

type Revision = fn(&mut Dice, &mut Release) -> Option<()>;

const CHANGES: [(Feature, Revision); 6] = [
    (Feature::ChangedDefault, change_default),
    (Feature::ChangedMaxItems, change_max_items),
    (Feature::ChangedFields, change_fields),
    (Feature::ChangedType, change_type),
    (Feature::SdkMove, move_to_framework),
    (Feature::Upgrader, upgrader::add),
];

pub fn next(dice: &mut Dice, old: &Schema, config: &Literals) -> Release {
    let mut release = Release { schema: old.clone(), config: config.clone(), reads_old_state: true };
    for (feature, change) in CHANGES {
        // An upgrader brings a change of its own.
        let is_displaced = dice.has(Feature::Upgrader)
            && matches!(feature, Feature::ChangedFields | Feature::ChangedType)
            && dice.percent(75);
        if !is_displaced
            && dice.uses(feature)
            && let Some(changed) = (0..TRIES).find_map(|_| attempt(dice, &release, change))
        {
            release = changed;
        }
    }
    if old.version > 0 && dice.uses(Feature::VersionDown) {
        release.schema.version -= 1;
        release.reads_old_state = false;
    } else if release.schema.upgrade.is_empty() && dice.uses(Feature::VersionUp) {
        release.schema.version += dice.pick(&[1, 1, 1, 2]);
    }
    release
}

/// A release that lacks one of the config's arguments.
pub fn older(dice: &mut Dice, schema: &Schema, config: &Literals) -> Option<Schema> {
    let mut set = dice.rotated(&schema.root.fields).filter(|field| is_written(field, config.get(&field.name)));
    set.find_map(|newest| {
        let mut older = schema.clone();
        older.root.fields.retain(|field| field.name != newest.name);
        is_accepted(&older).then_some(older)
    })
}

/// A change can break a rule far away, such as a reference to the changed field.
fn attempt(dice: &mut Dice, before: &Release, change: Revision) -> Option<Release> {
    let mut release = Release { schema: before.schema.clone(), config: before.config.clone(), ..*before };
    change(dice, &mut release)?;
    release.schema.resolve();
    (release.schema != before.schema && is_accepted(&release.schema)).then_some(release)
}

fn change_default(dice: &mut Dice, release: &mut Release) -> Option<()> {
    let adds = !release.schema.root.any(&|field| field.default.is_some()) || dice.percent(20);
    let in_set_only = dice.aims(60);
    let (block, index, around) = pick(dice, &mut release.schema, |field, around| {
        (around.in_set || !in_set_only)
            && (field.bridged.default.is_some() || field::may_default(field, around) && field.default.is_none() == adds)
    })?;
    let field = &mut block.fields[index];
    let value = repair::new_value(dice, field, around);
    if field.bridged.default.is_some() {
        field.bridged.default = Some(value);
    } else if adds || dice.percent(70) {
        field.default = Some(value);
    } else {
        field.default = None;
        field.presence = Presence::Optional;
    }
    Some(())
}

fn change_max_items(dice: &mut Dice, release: &mut Release) -> Option<()> {
    let (block, index, _) = pick(dice, &mut release.schema, |field, _| {
        field.ty.is_sequence() && field.presence.is_settable() && field.default.is_none()
    })?;
    let field = &mut block.fields[index];
    let was_one = field.max_items == Some(1);
    field.max_items = (!was_one).then_some(1);
    // Real providers pin the old shape, so that programs keep compiling.
    if was_one && dice.uses(Feature::MaxItemsOverride) {
        field.bridged.max_items_one.get_or_insert(true);
    }
    Some(())
}

/// Adds, removes or renames a field.
fn change_fields(dice: &mut Dice, release: &mut Release) -> Option<()> {
    // When a plural goes, a sibling list takes over its Pulumi name.
    let plurals_only = dice.uses(Feature::PluralSiblings);
    let (block, index, around) =
        pick(dice, &mut release.schema, |field, _| !plurals_only || name::is_plural(&field.name))?;
    let name = name::for_field(dice, &block.fields, around)?;
    match dice.below(3) {
        0 => {
            let added = field::field(dice, name, &mut 2, around);
            // A new requirement could make a related block impossible to leave out.
            (around.depth == 0 || !is_needed(&added, around.sdk)).then_some(())?;
            block.fields.push(added);
        }
        1 if block.declared().count() > 1 => drop(block.fields.remove(index)),
        _ => {
            let old_name = std::mem::replace(&mut block.fields[index].name, name.clone());
            if around.depth == 0
                && let Some(value) = release.config.remove(&old_name)
            {
                release.config.insert(name, value);
            }
        }
    }
    Some(())
}

fn change_type(dice: &mut Dice, release: &mut Release) -> Option<()> {
    let is_float = |field: &Field| field.ty == Type::Float;
    let floats_only = dice.has(Feature::Fraction) && release.schema.root.any(&is_float) && dice.percent(70);
    let (block, index, _) = pick(dice, &mut release.schema, |field, _| {
        is_float(field) || !floats_only && (field.ty.is_scalar() || field.ty.is_sequence() && field.min_items <= 1)
    })?;
    let field = &mut block.fields[index];
    field.ty = match field.ty.clone() {
        Type::List(element) => Type::Set(element),
        Type::Set(element) => Type::List(element),
        // No state holds a write-only value, so its type is free to change.
        Type::String if field.write_only => Type::Int,
        // Upgraders pass state through, and these two changes cannot read most of it.
        scalar if dice.percent(10) => {
            release.reads_old_state = false;
            if scalar == Type::String && dice.percent(50) { Type::Int } else { Type::List(scalar.into()) }
        }
        Type::Int if dice.percent(50) => Type::Float,
        Type::String => return None,
        _ => Type::String,
    };
    field.default = None;
    field.rules.non_empty = false;
    field.bridged = Override { default: None, auto_name: false, ..field.bridged.clone() };
    Some(())
}

fn move_to_framework(_: &mut Dice, release: &mut Release) -> Option<()> {
    fn port(block: &mut Block) {
        for field in &mut block.fields {
            if field.is_computed() || field.sensitive {
                field.mode = field.mode.max(Mode::Attribute);
            }
            field.ty.innermost_block_mut().into_iter().for_each(port);
        }
    }
    (release.schema.sdk == Sdk::Sdkv2).then_some(())?;
    release.schema.sdk = Sdk::Framework;
    port(&mut release.schema.root);
    Some(())
}
