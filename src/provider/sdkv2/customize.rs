//! `CustomizeDiff`: the provider's own edits to the SDK's diff.
//!
//! Upstream: `ResourceDiff.ForceNew` in sdk `helper/schema/resource_diff.go`.
//! Upstream: `ResourceDiff.setDiff` in sdk `helper/schema/resource_diff.go`.

use super::change::{Edit, FieldDiff, To};
use super::data::{Data, zero_scalar};
use super::diff;
use super::intake;
use crate::provider::Fault;
use crate::provider::plan_rule::{applies, rejection, rules};
use crate::schema::{Block, Field, PlanEffect};
use crate::value::Value;

pub fn run(
    root: &Block,
    stored: &[Data],
    wanted: &[Data],
    creating: bool,
    change: &mut FieldDiff,
) -> Result<(), Fault> {
    for (rule, own, of) in rules(root) {
        let (field, other) = (&root.fields[own], &root.fields[of]);
        let (old, new) =
            (stored[of].clone().or_zero(&other.ty), read_new(other, &stored[of], &wanted[of], change.at(of)));
        let [old_value, new_value] = [&old, &new].map(|data| data.scalar().unwrap_or(&Value::Null));
        if !applies(rule, (!creating).then_some(old_value), new_value) {
            continue;
        }
        let unknown = || FieldDiff::only(Some(Edit { to: To::Unknown, replaces: field.force_new }));
        let edited = match rule.effect {
            PlanEffect::Reject => return Err(rejection(field)),
            PlanEffect::Clear => FieldDiff::default(),
            PlanEffect::Compute => unknown(),
            PlanEffect::Copy if change.at(of).to() == Some(&To::Unknown) => {
                diff::set_by_provider(field, &stored[own], None, creating)
            }
            PlanEffect::Copy => diff::set_by_provider(field, &stored[own], Some(&new), creating),
            PlanEffect::Replace => match diff::forced_new(field, &stored[own], &wanted[own]) {
                forced if forced.is_empty() => continue,
                forced => forced,
            },
        };
        change.set(own, edited);
    }
    Ok(())
}

/// What `Get` returns: the config's value, even if its change is suppressed, and a zero for an unknown.
fn read_new(field: &Field, stored: &Data, wanted: &Data, change: &FieldDiff) -> Data {
    match (change.to(), wanted) {
        (Some(To::Unknown | To::Removed | To::Size(0)), _) if field.ty.is_scalar() => {
            Data::Scalar(zero_scalar(&field.ty))
        }
        (Some(To::Size(0)), _) => Data::zero(&field.ty),
        (_, Data::Absent) => stored.clone().or_zero(&field.ty),
        _ => wanted.clone(),
    }
}

/// The plan as an apply stores it. The SDK keeps what a state function made of a value only at the top level. Further in
/// it stores the configured value, which the next plan then finds to differ.
pub fn with_nested_originals(root: &Block, planned: &Value, prior: &Value, config: &Value) -> Value {
    fn inside(field: &Field, planned: &Value, prior: &Value, config: &Value) -> Value {
        let Some(block) = field.ty.nested().filter(|_| matches!(planned, Value::List(_))) else {
            let is_changed = field.behaviours.state_func.is_some() && planned != prior;
            let original = if config.is_null() { intake::default_of(field) } else { Some(config.clone()) };
            return original.filter(|_| is_changed).unwrap_or_else(|| planned.clone());
        };
        planned.map_children(|position, _, object| {
            let [prior, config] = [prior, config].map(|list| list.items().get(position).unwrap_or(&Value::Null));
            object.map_children(|index, _, value| {
                inside(&block.fields[index], value, prior.field(index), config.field(index))
            })
        })
    }
    planned.map_children(|index, _, value| match &root.fields[index] {
        field if field.ty.nested().is_some_and(|block| block.any(&|inner| inner.behaviours.state_func.is_some())) => {
            inside(field, value, prior.field(index), config.field(index))
        }
        _ => value.clone(),
    })
}
