//! How the SDK mends a value on its way out, to hide some of what the trip inside has lost.
//!
//! Upstream: `normalizeNullValues` in sdk `helper/schema/grpc_provider.go`.
//! Upstream: `ValuesSDKEquivalent` in sdk `internal/configs/hcl2shim/values_equiv.go`.

use crate::schema::Block;
use crate::value::{Number, Phase, Value, correspond};

/// Takes back from `intended` the nulls, empties and unknowns that `result` has confused.
/// An apply takes back more, and takes known sets back whole, whatever was written to them.
pub fn restore(result: &Value, intended: &Value, phase: Phase) -> Value {
    let applying = phase == Phase::Apply;
    let take_back = match (result, intended) {
        (Value::Null, Value::Unknown) => !applying,
        (_, Value::Null) => applying && result.is_empty_collection(),
        (Value::Unknown, _) | (_, Value::Unknown) => false,
        (Value::Null, Value::String(text)) => text.is_empty(),
        (_, Value::Set(_)) => applying && intended.is_wholly_known(),
        (Value::Null, Value::Map(_)) => applying && intended.is_wholly_known(),
        (Value::Null, Value::List(items)) if applying => items.is_empty(),
        (Value::Null, Value::List(items)) => items.iter().all(Value::is_unknown),
        (Value::Null, Value::Object(_)) => {
            return intended.map_children(|_, _, inner| restore(&Value::Null, inner, phase));
        }
        (Value::List(items), Value::List(wanted)) if items.len() == wanted.len() => {
            return result.map_children(|index, _, item| restore(item, &wanted[index], phase));
        }
        (Value::Object(_), _) => {
            return result.map_children(|index, _, inner| restore(inner, intended.field(index), phase));
        }
        (Value::Map(_), _) => {
            return result.map_children(|_, key, value| match (value, intended.find(key)) {
                (Value::Unknown, Some(wanted)) if !wanted.is_null() => wanted.clone(),
                (_, Some(wanted)) => restore(value, wanted, phase),
                (_, None) => value.clone(),
            });
        }
        _ => false,
    };
    if take_back { intended } else { result }.clone()
}

/// Equality as the SDK sees it, in which null is every type's zero.
pub fn equivalent(a: &Value, b: &Value) -> bool {
    match (a, b) {
        _ if a == b => true,
        _ if is_zero(a) || is_zero(b) => is_zero(a) && is_zero(b),
        (Value::Set(a), Value::Set(b)) => a.len() == b.len() && correspond(a, b, equivalent),
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equivalent(a, b)),
        (Value::Map(a), Value::Map(b)) | (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|((key, a), (other, b))| key == other && equivalent(a, b))
        }
        (Value::Number(a), Value::Number(b)) => a.to_f64().fract() != 0.0 && a.to_f64() == b.to_f64(),
        _ => false,
    }
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::TypedNull(_) | Value::Bool(false) => true,
        Value::Number(number) => *number == Number::ZERO,
        Value::String(text) => text.is_empty(),
        Value::Unknown | Value::Bool(true) => false,
        collection => collection.children().next().is_none(),
    }
}

/// On a create, each computed attribute that is still null is to be known after the apply.
pub fn mark_computed(root: &Block, state: &Value) -> Value {
    root.rewrite(state, &|field, value| match value {
        _ if field.is_block() => None,
        Value::Null if field.is_computed() => Some(Value::Unknown),
        _ => Some(value.clone()),
    })
}
