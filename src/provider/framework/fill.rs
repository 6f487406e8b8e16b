//! Filling in what a config leaves out: defaults, and unknowns for the provider to compute.
//!
//! Both find a set element's config by its planned value. Once anything has been filled into the
//! element there is no match, and then every default applies and nothing becomes unknown.

use super::values::{Types, map_in_order, nested, same, written};
use crate::schema::{Block, Field, Type};
use crate::value::{Literal, Value};

/// Whether a default was applied that [`is_inexact`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Exact,
    Inexact,
}

pub fn defaults(root: &Block, plan: &Value, config: &Value) -> (Value, Rounding) {
    let mut rounding = Rounding::Exact;
    let wanted = |field: &Field| field.default.is_some();
    let filled = fill(root, plan, Some(config), &wanted, &mut |field, config| {
        let default = field.default.as_ref().filter(|_| config.is_none_or(Value::is_null))?;
        if is_inexact(default) {
            rounding = Rounding::Inexact;
        }
        Some(written(&field.ty, default))
    });
    (filled, rounding)
}

pub fn unknowns(root: &Block, plan: &Value, config: &Value) -> Value {
    let wanted = |field: &Field| field.is_computed() && field.default.is_none();
    fill(root, plan, Some(config), &wanted, &mut |_, config| config?.is_null().then_some(Value::Unknown))
}

/// Whether a default holds a fraction that a double only approaches.
pub fn is_inexact(default: &Literal) -> bool {
    // A double that a short decimal equals has few binary places.
    const SCALE: f64 = (1 << 20) as f64;
    default.any(&mut |inner| matches!(inner, Literal::Number(number) if (number.to_f64() * SCALE).fract() != 0.0))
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
        let field = &block.fields[index];
        let config = config.filter(|config| !config.is_unknown()).map(|config| config.field(index));
        if let Some(filled) = wanted(field).then(|| value(field, config)).flatten() {
            return filled;
        }
        match (nested(field), &field.ty) {
            (None, _) => plan.clone(),
            (Some(inner), Type::Object(_)) => fill(inner, plan, config, wanted, value),
            (Some(inner), _) => map_in_order(plan, |index, key, element| {
                fill(inner, element, config.and_then(|config| counterpart(config, index, key, element)), wanted, value)
            }),
        }
    })
}

fn counterpart<'a>(config: &'a Value, index: usize, key: &str, element: &Value) -> Option<&'a Value> {
    match config {
        Value::Null => Some(config),
        Value::Set(items) => items.iter().find(|item| same(item, element, Types::Ignored)),
        Value::List(items) => items.get(index),
        _ => config.find(key),
    }
}
