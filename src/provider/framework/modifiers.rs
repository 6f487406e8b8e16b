//! Plan modifiers: a field's own in order, and then those of its nested fields. The resource's `ModifyPlan` comes last.
//!
//! Upstream: `SchemaModifyPlan` in framework `internal/fwserver/schema_plan_modification.go`.

use super::Precision;
use super::fill::blur_of_defaults;
use super::values::{map_in_order, nested, passes_for};
use crate::provider::plan_rule::{applies, rejection, rules};
use crate::provider::{Fault, Plan, ProviderModel};
use crate::schema::{Block, Field, PlanEffect, PlanModifier, Type};
use crate::value::{Path, Segment, Value};

/// What UseStateForUnknown does with a null in the prior state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NullState {
    #[default]
    Used,
    /// As in version 1.15 of the framework.
    PassedOver,
}

pub fn run(provider: &ProviderModel, plan: &Value, config: &Value, prior: &Value) -> Plan {
    let (null_state, precision) = (provider.null_state, provider.precision);
    let mut walk = Walk { updating: !prior.is_null(), null_state, precision, outermost_set: None, replace: Vec::new() };
    let state = walk.object(&provider.schema.root, Triple { plan, config, prior }, &mut Path::default());
    Plan { state, replace: walk.replace }
}

pub fn modify_plan(root: &Block, mut plan: Plan, config: &Value, prior: &Value) -> Result<Plan, Fault> {
    for (rule, own, of) in rules(root) {
        let field = &root.fields[own];
        if !applies(rule, (!prior.is_null()).then(|| prior.field(of)), plan.state.field(of)) {
            continue;
        }
        match rule.effect {
            PlanEffect::Reject => return Err(rejection(field)),
            PlanEffect::Replace => plan.replace.push(Path::key(&field.name)),
            PlanEffect::Compute if !config.field(own).is_null() => {}
            PlanEffect::Compute => plan.state = plan.state.with(&field.name, &Value::Unknown),
            PlanEffect::Clear => plan.state = plan.state.with(&field.name, prior.field(own)),
            PlanEffect::Copy => plan.state = plan.state.with(&field.name, plan.state.field(of)),
        }
    }
    Ok(plan)
}

#[derive(Clone, Copy)]
struct Triple<'a> {
    plan: &'a Value,
    config: &'a Value,
    prior: &'a Value,
}

impl<'a> Triple<'a> {
    /// One step into each value. All inside an unknown is unknown, and what is missing is null.
    fn step(self, child: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        let step = |value: &'a Value| if value.is_unknown() { value } else { child(value).unwrap_or(&Value::Null) };
        Self { plan: step(self.plan), config: step(self.config), prior: step(self.prior) }
    }
}

struct Walk {
    updating: bool,
    null_state: NullState,
    precision: Precision,
    /// The protocol has no paths into sets, so a replacement inside one names the set.
    outermost_set: Option<Path>,
    replace: Vec<Path>,
}

impl Walk {
    fn object(&mut self, block: &Block, values: Triple, path: &mut Path) -> Value {
        block.object(|index, field| {
            let values = values.step(|object| Some(object.field(index)));
            if field.plan_modifiers.is_empty() && nested(field).is_none() {
                return values.plan.clone();
            }
            path.within(&field.name, |path| self.field(field, values, path))
        })
    }

    fn field(&mut self, field: &Field, mut values: Triple, path: &mut Path) -> Value {
        for modifier in field.plan_modifiers.iter().filter(|_| self.updating) {
            match modifier {
                PlanModifier::UseStateForUnknown
                    if self.null_state == NullState::PassedOver && values.prior.is_null() => {}
                PlanModifier::UseStateForUnknown if values.plan.is_unknown() && !values.config.is_unknown() => {
                    values.plan = values.prior;
                }
                PlanModifier::RequiresReplaceIfConfigured if values.config.is_null() => {}
                PlanModifier::RequiresReplace | PlanModifier::RequiresReplaceIfConfigured
                    if self.changes(field, values) =>
                {
                    self.replace.push(self.outermost_set.as_ref().unwrap_or(path).clone());
                }
                _ => {}
            }
        }
        match (nested(field), &field.ty) {
            _ if values.plan.is_null() || values.plan.is_unknown() => values.plan.clone(),
            (None, _) => values.plan.clone(),
            (Some(block), Type::Object(_)) => self.object(block, values, path),
            (Some(block), Type::Set(_)) if self.outermost_set.is_none() => {
                self.outermost_set = Some(path.clone());
                let set = self.elements(field, block, values, path);
                self.outermost_set = None;
                set
            }
            (Some(block), _) => self.elements(field, block, values, path),
        }
    }

    fn changes(&self, field: &Field, values: Triple) -> bool {
        !passes_for(values.plan, values.prior)
            || self.precision.unsettles(blur_of_defaults(field, values.plan, values.config))
    }

    /// Even a set's elements are paired by position.
    fn elements(&mut self, field: &Field, block: &Block, values: Triple, path: &mut Path) -> Value {
        map_in_order(values.plan, |index, key, element| {
            let (segment, values) = match field.ty {
                Type::Map(_) => (Segment::from(key), values.step(|map| map.find(key))),
                _ => (Segment::from(index), values.step(|sequence| sequence.items().get(index))),
            };
            // A null or unknown block is spelt out field by field, but not such an attribute.
            match matches!(element, Value::Object(_)) || field.is_block() {
                true => path.within(segment, |path| self.object(block, values, path)),
                false => element.clone(),
            }
        })
    }
}
