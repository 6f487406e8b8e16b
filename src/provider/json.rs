//! What becomes of a state that passes through JSON.
//!
//! Upstream: `JSONMapToStateValue` in sdk `helper/schema/shims.go`.
//! Upstream: `stripRemovedStateAttributes` in opentofu `internal/tofu/upgrade_resource_state.go`.

use crate::schema::{Block, Type};
use crate::value::{Number, Value};

/// The value as it is once its types are forgotten.
pub fn as_json(value: &Value) -> Value {
    match value {
        Value::List(items) | Value::Set(items) => Value::List(items.iter().map(as_json).collect()),
        Value::Map(entries) | Value::Object(entries) => {
            Value::Object(entries.iter().map(|(key, value)| (key.clone(), as_json(value))).collect())
        }
        scalar => scalar.clone(),
    }
}

/// A state in whose JSON some numbers have been written anew from doubles. Go gives very small and very
/// large ones an exponent, which stays in the text wherever the block now has a string.
pub fn with_exponents(block: &Block, state: &Value, is_rewritten: &dyn Fn(&Number) -> bool) -> Value {
    fn inside(ty: &Type, value: &Value, is_rewritten: &dyn Fn(&Number) -> bool) -> Value {
        match (ty, value, ty.element()) {
            (Type::String, Value::Number(number), _) => with_exponent(number.to_f64())
                .filter(|_| is_rewritten(number))
                .map_or_else(|| value.clone(), |text| Value::String(text.into())),
            (Type::Object(block), ..) => with_exponents(block, value, is_rewritten),
            (.., Some(element)) => value.map_children(|_, _, child| inside(element, child, is_rewritten)),
            _ => value.clone(),
        }
    }
    state.map_children(|_, name, value| {
        block.find(name).map_or_else(|| value.clone(), |field| inside(&field.ty, value, is_rewritten))
    })
}

fn with_exponent(double: f64) -> Option<String> {
    match double.abs() {
        1e21.. => Some(format!("{double:e}").replace('e', "e+")),
        size if size > 0.0 && size < 1e-6 => Some(format!("{double:e}")),
        _ => None,
    }
}
