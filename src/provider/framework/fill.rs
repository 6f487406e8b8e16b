//! Filling in what a config leaves out: defaults, and unknowns for the provider to compute.
//!
//! Both find a set element's config by its planned value. Once anything has been filled into the
//! element there is no match, and then every default applies and nothing becomes unknown.
//!
//! Upstream: `Data.TransformDefaults` in framework `internal/fwschemadata/data_default.go`.
//! Upstream: `MarkComputedNilsAsUnknown` in framework `internal/fwserver/server_planresourcechange.go`.

use super::numbers::{Blur, blur, with_doubles};
use super::validate;
use super::values::{Types, map_in_order, nested, same, written};
use crate::provider::Fault;
use crate::schema::{Block, Field, Type};
use crate::value::{Content, Finder, Value};

/// The plan with its defaults, and the worst blur among them.
pub fn defaults(root: &Block, plan: &Value, config: &Value) -> (Value, Blur) {
    let mut worst = Blur::Exact;
    let filled = fill(root, plan, Some(config), &has_default, &mut |field, config| supply(field, config, &mut worst));
    (filled, worst)
}

/// The worst blur among the defaults in one field's plan.
pub fn blur_of_defaults(field: &Field, plan: &Value, config: &Value) -> Blur {
    let mut worst = Blur::Exact;
    fill_field(field, plan, Some(config), &has_default, &mut |field, config| supply(field, config, &mut worst));
    worst
}

fn has_default(field: &Field) -> bool {
    field.default.is_some()
}

fn supply(field: &Field, config: Option<&Value>, worst: &mut Blur) -> Option<Value> {
    let default = config.is_none_or(Value::is_null).then(|| default(field))??;
    *worst = blur(&default).max(*worst);
    Some(default)
}

/// To see whether a default is due, the framework reads the config of every planned attribute at any
/// depth. That fails on a set with repeats, which only a config that was never validated can have.
pub fn read_config(root: &Block, plan: &Value, config: &Value) -> Result<(), Fault> {
    let mut results = Vec::new();
    if config.holds(Content::OrderedSet) {
        fill(root, plan, Some(config), &|field| !field.is_block(), &mut |field, config| {
            results.extend(config.map(|config| validate::without_repeats(field, config)).filter(Result::is_err));
            None
        });
    }
    validate::all(results.into_iter())
}

pub fn default(field: &Field) -> Option<Value> {
    Some(with_doubles(&field.ty, &written(&field.ty, field.default.as_ref()?)))
}

pub fn unknowns(root: &Block, plan: &Value, config: &Value) -> Value {
    let wanted = |field: &Field| field.is_computed() && field.default.is_none();
    fill(root, plan, Some(config), &wanted, &mut |_, config| config?.is_null().then_some(Value::Unknown))
}

/// Asks `value` about each wanted field of the plan. Its config is `None` where the config has no
/// such place, and null inside a null.
fn fill(
    block: &Block,
    plan: &Value,
    config: Option<&Value>,
    wanted: &impl Fn(&Field) -> bool,
    value: &mut impl FnMut(&Field, Option<&Value>) -> Option<Value>,
) -> Value {
    if !block.any(wanted) {
        return plan.clone();
    }
    plan.map_children(|index, _, plan| {
        let config = config.filter(|config| !config.is_unknown()).map(|config| config.field(index));
        fill_field(&block.fields[index], plan, config, wanted, value)
    })
}

fn fill_field(
    field: &Field,
    plan: &Value,
    config: Option<&Value>,
    wanted: &impl Fn(&Field) -> bool,
    value: &mut impl FnMut(&Field, Option<&Value>) -> Option<Value>,
) -> Value {
    if let Some(filled) = wanted(field).then(|| value(field, config)).flatten() {
        return filled;
    }
    match (nested(field), &field.ty) {
        (None, _) => plan.clone(),
        (Some(inner), Type::Object(_)) => fill(inner, plan, config, wanted, value),
        (Some(inner), _) if !inner.any(wanted) => plan.clone(),
        (Some(inner), _) => {
            let counterpart = config.map(counterparts);
            map_in_order(plan, |index, key, element| {
                let config = counterpart.as_ref().and_then(|counterpart| counterpart(index, key, element));
                fill(inner, element, config, wanted, value)
            })
        }
    }
}

/// Finds the config of a planned element from its position, key and value.
fn counterparts<'a>(config: &'a Value) -> impl Fn(usize, &str, &Value) -> Option<&'a Value> {
    let members = Finder::new(if let Value::Set(items) = config { items } else { &[] });
    move |index, key, element| match config {
        Value::Null => Some(config),
        Value::Set(_) => {
            members.candidates(element).map(|(_, item)| item).find(|item| same(item, element, Types::Ignored))
        }
        Value::List(items) => items.get(index),
        _ => config.find(key),
    }
}
