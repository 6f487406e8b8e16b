//! When a rule of `CustomizeDiff` or `ModifyPlan` applies. Each SDK has its own way to carry it out.
//!
//! Upstream: none (a behaviour of the provider in a case).

use super::Fault;
use crate::schema::{Block, Condition, Field, PlanRule};
use crate::value::Value;

/// Each rule, with the positions of its own field and of the one that it looks at.
pub fn rules(root: &Block) -> impl Iterator<Item = (&PlanRule, usize, usize)> {
    root.fields.iter().enumerate().filter_map(|(own, field)| {
        let rule = field.behaviours.on_plan.as_ref()?;
        Some((rule, own, rule.of.as_ref().map_or(Some(own), |of| root.position(&of.dotted()))?))
    })
}

/// `old` is `None` in a create.
pub fn applies(rule: &PlanRule, old: Option<&Value>, new: &Value) -> bool {
    let size = |value: &Value| match value {
        Value::Number(number) => number.to_f64(),
        Value::String(text) => text.len() as f64,
        other => f64::from(*other == Value::Bool(true)),
    };
    match (rule.condition, old) {
        (None, _) => true,
        (_, None) => false,
        (Some(Condition::Changes), Some(old)) => old.rounded() != new.rounded(),
        (Some(Condition::Shrinks), Some(old)) => !new.is_unknown() && size(new) < size(old),
    }
}

pub fn rejection(field: &Field) -> Fault {
    Fault::Rejection(format!("the provider rejects this change to {}", field.name))
}
