//! What a provider writes: the resource as it would hold it, and which fields of that it sets.

use super::around::Around;
use super::dice::Dice;
use super::slot::Slot;
use super::validity::{drop_repeats, is_supplied, is_written, same};
use super::{Feature, awkward, fresh, marker, repair, scalar};
use crate::case::RESOURCE_NAME;
use crate::schema::{Field, PlanEffect, PlanModifier, Presence, Schema, Sdk, Type};
use crate::sorted::Sort;
use crate::value::{Literal, Literals, Path, Segment, Text};

pub struct Answer<'s> {
    schema: &'s Schema,
    /// The config with its defaults and some computed values.
    state: Literals,
    /// The top-level fields of the state that the provider sets.
    written: Vec<Text>,
}

impl<'s> Answer<'s> {
    /// Writes the fields in which anything was computed.
    pub fn new(dice: &mut Dice, schema: &'s Schema, config: &Literals) -> Self {
        let around = Around::root(schema.sdk);
        let mut state = config.clone();
        state.values_mut().for_each(marker::strip);
        let fields = schema.root.fields.iter().filter(|field| !around.is_resource_id(field));
        let computed = fields.filter(|field| complete_field(dice, field, &mut state, around));
        let written = computed.map(|field| field.name.clone()).collect();
        Self { schema, state, written }
    }

    pub fn write(&mut self, names: impl IntoIterator<Item = Text>) {
        self.written.extend(names);
    }

    pub fn write_all(&mut self) {
        self.written.extend(self.state.keys().cloned());
    }

    /// Answers awkwardly, where `may_differ` lets a field depart from the honest answer.
    pub fn distort(&mut self, dice: &mut Dice, may_differ: impl Fn(&Field) -> bool) {
        let Some(mut distorted) = awkward::distorted(dice, self.schema, &self.state) else { return };
        for field in &self.schema.root.fields {
            let honest = self.state.get(&field.name).unwrap_or(&Literal::Null);
            if let Some(value) = distorted.remove(&field.name)
                && value != *honest
                && (may_differ(field) || same(&field.ty, &value, honest))
            {
                self.state.insert(field.name.clone(), value);
                self.written.push(field.name.clone());
            }
        }
    }

    /// Answers with another spelling, where the framework takes that for the same.
    pub fn respell(&mut self, dice: &mut Dice) -> Option<()> {
        let before = dice.has(Feature::SemanticEquality).then(|| self.state.clone())?;
        let mut slot = Slot::pick(dice, self.schema, &mut self.state, |field, value| {
            field.behaviours.semantic_equality.is_some() && value.is_some()
        })?;
        let (sameness, old) = (slot.field.behaviours.semantic_equality?, slot.value()?.clone());
        let new = scalar::respelt(dice, &old)?;
        matches!((&old, &new), (Literal::String(old), Literal::String(new)) if sameness.holds(old, new))
            .then(|| slot.set(new))?;
        self.written.extend(
            self.state.iter().filter(|(name, value)| before.get(*name) != Some(value)).map(|(name, _)| name.clone()),
        );
        Some(())
    }

    pub fn into_writes(mut self) -> Literals {
        self.written.order();
        self.written.dedup();
        let fields = self.written.iter().filter_map(|name| self.schema.root.find(name));
        let write = |field: &Field| (field.name.clone(), self.state.remove(&field.name).unwrap_or_else(|| gone(field)));
        fields.filter(|field| !field.write_only).map(write).collect()
    }
}

/// What a provider sets for a field that has no value.
pub fn gone(field: &Field) -> Literal {
    if field.is_block() && field.ty.is_sequence() { fresh::empty(&field.ty) } else { Literal::Null }
}

/// The writes of a create or update. In the framework, they agree with all that the plan knows.
pub fn after_up(dice: &mut Dice, schema: &Schema, config: &Literals, ignored: &[Path], creates: bool) -> Literals {
    let mut answer = Answer::new(dice, schema, config);
    answer.distort(dice, |field| schema.sdk == Sdk::Sdkv2 || is_planned_unknown(field, config));
    answer.respell(dice);
    let uses_state = |field: &Field| field.plan_modifiers.contains(&PlanModifier::UseStateForUnknown);
    let plan_has_old_values = |field: &Field| {
        let is_ignored = ignored.iter().any(|path| path.segments().first() == Some(&Segment::from(&field.name)));
        is_ignored
            || field.behaviours.on_plan.is_some()
            || uses_state(field)
            || field.ty.innermost_block().is_some_and(|block| block.any(&uses_state))
    };
    if !creates {
        answer.written.retain(|name| !schema.root.find(name).is_some_and(plan_has_old_values));
    }
    answer.into_writes()
}

pub fn is_planned_unknown(field: &Field, config: &Literals) -> bool {
    field.is_computed()
        && field.default.is_none()
        && !is_supplied(field)
        && field.behaviours.on_plan.as_ref().is_none_or(|rule| rule.effect != PlanEffect::Copy)
        && !is_written(field, config.get(&field.name))
}

/// Fills in what a config left open, and tells whether any of that was computed.
fn complete_field(dice: &mut Dice, field: &Field, object: &mut Literals, around: Around) -> bool {
    if field.write_only {
        object.remove(&field.name);
        return false;
    }
    let mut computed = false;
    if !is_written(field, object.get(&field.name)) {
        let is_alternative = !field.rules.exactly_one_of.is_empty() || !field.rules.conflicts_with.is_empty();
        let chance = if field.presence == Presence::Computed || is_alternative { 80 } else { 55 };
        computed = is_planned_unknown(field, object) && dice.percent(chance);
        let value = if computed { Some(repair::new_value(dice, field, around)) } else { implied(field, around) };
        object.extend(value.map(|value| (field.name.clone(), value)));
    }
    let value = object.get_mut(&field.name).filter(|_| !field.ty.is_scalar());
    value.is_some_and(|value| complete(dice, &field.ty, value, around.inside(field))) || computed
}

/// The value that a plan has for a field that the config leaves out.
fn implied(field: &Field, around: Around) -> Option<Literal> {
    if is_supplied(field) && field.rules.conflicts_with.is_empty() {
        field.bridged.default.clone().or(Some(RESOURCE_NAME.into()))
    } else if around.is_framework() && field.is_block() {
        Some(gone(field))
    } else {
        field.default.clone().filter(|_| around.is_framework() || field.ty.is_scalar())
    }
}

pub fn complete(dice: &mut Dice, ty: &Type, value: &mut Literal, around: Around) -> bool {
    let mut computed = false;
    match (ty, value) {
        (Type::Object(block), Literal::Map(object)) => {
            block.fields.iter().for_each(|field| computed |= complete_field(dice, field, object, around));
        }
        (Type::Map(element), Literal::Map(entries)) => {
            entries.retain(|_, item| around.is_framework() || *item != Literal::Null);
            entries.values_mut().for_each(|item| computed |= complete(dice, element, item, around));
        }
        (Type::List(element), Literal::List(items)) => {
            items.iter_mut().for_each(|item| computed |= complete(dice, element, item, around));
        }
        (Type::Set(element), Literal::List(items)) => {
            // Completing could tell repeats apart, or make new ones.
            if dice.has(Feature::DuplicateElement) {
                drop_repeats(element, items);
            }
            items.iter_mut().for_each(|item| computed |= complete(dice, element, item, around));
            drop_repeats(element, items);
        }
        _ => {}
    }
    computed
}
