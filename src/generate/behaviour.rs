//! Gives a finished schema its behaviours, and the rarer settings of the bridge.

use super::around::Around;
use super::dice::Dice;
use super::pick::{is_accepted, pick};
use super::{Feature, fresh, name, repair};
use crate::schema::{
    Condition, Field, Mode, Packaging, PlanEffect, PlanModifier, PlanRule, Presence, PulumiType, ReadHabit, Sameness,
    Schema, Sdk, StateFunc, Type,
};
use crate::value::Path;

/// It need not look far: the schema's own check has the last word.
type Addition = fn(&mut Dice, &mut Schema) -> Option<()>;

const TRIES: usize = 5;

const ADDITIONS: [(Feature, Option<Sdk>, Addition); 13] = [
    (Feature::DiffSuppress, Some(Sdk::Sdkv2), suppress_diff),
    (Feature::StateFunc, Some(Sdk::Sdkv2), |dice, schema| {
        set(dice, schema, is_text, |field| field.behaviours.state_func = Some(StateFunc::Lower))
    }),
    (Feature::PartialHash, Some(Sdk::Sdkv2), |dice, schema| {
        set(
            dice,
            schema,
            |field, around| is_text(field, around) && around.in_set,
            |field| field.behaviours.in_hash = true,
        )
    }),
    (Feature::DefaultFunc, Some(Sdk::Sdkv2), default_func),
    (Feature::SemanticEquality, Some(Sdk::Framework), |dice, schema| {
        let sameness = dice.pick(&[Sameness::Case, Sameness::Case, Sameness::Json]);
        set(dice, schema, is_text, |field| field.behaviours.semantic_equality = Some(sameness))
    }),
    (Feature::ReplaceIfConfigured, Some(Sdk::Framework), replace_if_configured),
    (Feature::ReadHabit, None, read_habit),
    (Feature::PlanRule, None, plan_rule),
    (Feature::EnvDefault, None, |dice, schema| {
        set(dice, schema, |field, _| field.bridged.default.is_some(), |field| field.bridged.from_env = true)
    }),
    (Feature::TypeOverride, None, |dice, schema| {
        set(
            dice,
            schema,
            |field, _| field.ty == Type::Int,
            |field| field.bridged.pulumi_type = Some(PulumiType::String),
        )
    }),
    (Feature::ComputeId, Some(Sdk::Framework), |dice, schema| {
        // A config that breaks a relation is mended by leaving its field out, which a required one forbids.
        let suits = |field: &Field, around: Around| {
            is_text(field, around) && around.depth == 0 && field.rules.required_with.is_empty()
        };
        set(dice, schema, suits, |field| (field.bridged.is_id, field.presence) = (true, Presence::Required))
    }),
    (Feature::Asset, Some(Sdk::Sdkv2), |dice, schema| {
        set(dice, schema, is_text, |field| field.bridged.pulumi_type = Some(PulumiType::Asset))
    }),
    (Feature::OutputDefault, Some(Sdk::Sdkv2), |dice, schema| {
        let (block, index, around) = pick(dice, schema, |field, around| field.ty.is_scalar() && around.depth == 0)?;
        block.fields[index].bridged.output_default = Some(repair::new_value(dice, &block.fields[index], around));
        Some(())
    }),
];

pub fn add(dice: &mut Dice, schema: &mut Schema) {
    let sdk = schema.sdk;
    schema.private_state = sdk == Sdk::Framework && dice.uses_rare(Feature::PrivateState);
    schema.timeouts =
        sdk == Sdk::Sdkv2 && schema.root.declared().next().is_some() && dice.uses_rare(Feature::CustomTimeouts);
    schema.flags.delete_before_replace = dice.uses_rare(Feature::DeleteBeforeReplace);
    schema.flags.raw_state_delta = dice.uses_rare(Feature::RawStateOptIn);
    schema.flags.typed = dice.uses_rare(Feature::Typed);
    if dice.uses_rare(Feature::Muxed) {
        schema.flags.packaging = Packaging::Muxed;
    }
    for (feature, _, addition) in ADDITIONS.into_iter().filter(|(_, only, _)| only.is_none_or(|only| only == sdk)) {
        let mut wanted = if dice.uses_rare(feature) { 2 } else { 0 };
        for _ in 0..TRIES {
            let Some(mut changed) = (wanted > 0).then(|| schema.clone()) else { break };
            if addition(dice, &mut changed).is_some() && is_accepted(&changed) {
                (*schema, wanted) = (changed, wanted - 1);
            }
        }
    }
}

fn set(
    dice: &mut Dice,
    schema: &mut Schema,
    test: impl Fn(&Field, Around) -> bool,
    change: impl FnOnce(&mut Field),
) -> Option<()> {
    pick(dice, schema, test).map(|(block, index, _)| change(&mut block.fields[index]))
}

fn is_text(field: &Field, around: Around) -> bool {
    field.ty == Type::String && field.presence.is_settable() && around.mode != Mode::Plain
}

fn suppress_diff(dice: &mut Dice, schema: &mut Schema) -> Option<()> {
    let sameness = dice.pick(&[Sameness::Case, Sameness::Case, Sameness::Json, Sameness::Removed, Sameness::Removed]);
    let suits = |field: &Field, around: Around| {
        is_text(field, around) || (sameness == Sameness::Removed && field.is_block() && around.depth == 0)
    };
    set(dice, schema, suits, |field| field.behaviours.diff_suppress = Some(sameness))
}

fn default_func(dice: &mut Dice, schema: &mut Schema) -> Option<()> {
    let has_relations = schema.root.any(&|field| field.rules.references().next().is_some());
    let is_plain = |field: &Field| {
        !field.is_required() && !field.is_computed() && field.min_items == 0 && field.bridged == Default::default()
    };
    let (block, index, around) = pick(dice, schema, |field, around| {
        field.default.is_some()
            || (!has_relations
                && (!field.ty.is_scalar() || around.depth == 0)
                && !field.any(&|inner| !is_plain(inner) || inner.write_only))
    })?;
    let field = &mut block.fields[index];
    if field.default.is_none() {
        // Such a function mostly reads a variable, and falls back on a zero.
        let is_zero = field.ty.is_scalar() && !field.rules.non_empty && dice.percent(40);
        field.default = Some(if is_zero { fresh::empty(&field.ty) } else { repair::new_value(dice, field, around) });
    }
    field.behaviours.default_is_func = true;
    field.behaviours.is_declared_required = field.ty.is_scalar() && !has_relations && dice.percent(50);
    Some(())
}

fn replace_if_configured(dice: &mut Dice, schema: &mut Schema) -> Option<()> {
    set(
        dice,
        schema,
        |field, _| field.requires_replace() && !field.is_required(),
        |field| {
            let stock = field.plan_modifiers.iter_mut().filter(|modifier| **modifier == PlanModifier::RequiresReplace);
            stock.for_each(|modifier| *modifier = PlanModifier::RequiresReplaceIfConfigured);
        },
    )
}

fn read_habit(dice: &mut Dice, schema: &mut Schema) -> Option<()> {
    let drops = dice.percent(35);
    set(
        dice,
        schema,
        |field, around| around.depth == 0 && (drops || field.ty == Type::String || field.ty.is_sequence()),
        |field| {
            field.behaviours.on_read = Some(match field.ty {
                _ if drops => ReadHabit::Drop,
                Type::String => ReadHabit::Lower,
                _ => ReadHabit::Reverse,
            });
        },
    )
}

/// A rule about one settable field, on that field itself or on a computed one that is added for it.
fn plan_rule(dice: &mut Dice, schema: &mut Schema) -> Option<()> {
    use PlanEffect::*;
    let effect = dice.pick(&[Replace, Replace, Compute, Compute, Copy, Copy, Clear, Reject]);
    let condition = (effect != Copy).then(|| dice.pick(&[Condition::Changes, Condition::Shrinks]));
    let (block, index, around) = pick(dice, schema, |field, around| {
        let suits = field.ty.is_scalar() || (effect == Copy && field.ty == Type::Map(Type::String.into()));
        around.depth == 0
            && suits
            && field.presence.is_settable()
            && !field.sensitive
            && (effect != Clear || field.is_computed())
    })?;
    let mut rule = PlanRule { effect, condition, of: None };
    if matches!(effect, Compute | Copy) {
        let (source, name) = (&block.fields[index], name::for_field(dice, &block.fields, around)?);
        let mut added = Field::new(name, source.ty.clone(), Presence::Computed);
        rule.of = Some(Path::key(&source.name));
        added.behaviours.on_plan = Some(rule);
        if around.is_framework() && dice.uses(Feature::UseStateForUnknown) {
            added.plan_modifiers.push(PlanModifier::UseStateForUnknown);
        }
        block.fields.push(added);
        schema.resolve();
    } else {
        block.fields[index].behaviours.on_plan = Some(rule);
    }
    Some(())
}
