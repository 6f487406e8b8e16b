//! Semantic equality: the framework keeps the value that it had, if the provider returns one that means the same.
//!
//! Upstream: `ValueSemanticEquality` in framework `internal/fwschemadata/value_semantic_equality.go`.
//! Upstream: `Float64Value.Float64SemanticEquals` in framework `types/basetypes/float64_value.go`.

use super::values::map_in_order;
use crate::schema::{Field, Sameness, Type};
use crate::value::{Content, Value};

pub fn keep_equal(field: &Field, old: &Value, new: &Value) -> Value {
    let is_long = |value: &Value| value.holds(Content::LongNumber);
    match is_long(old) || is_long(new) || field.any(&|field| field.behaviours.semantic_equality.is_some()) {
        true => keep(&field.ty, field.behaviours.semantic_equality, old, new),
        false => new.clone(),
    }
}

fn keep(ty: &Type, sameness: Option<Sameness>, old: &Value, new: &Value) -> Value {
    match (ty, old, new) {
        (Type::Float, Value::Number(kept), Value::Number(number)) if kept.to_f64() == number.to_f64() => old.clone(),
        (_, Value::String(kept), Value::String(text)) if sameness.is_some_and(|same| same.holds(kept, text)) => {
            old.clone()
        }
        (Type::Dynamic, ..) | (_, Value::Null | Value::Unknown, _) => new.clone(),
        (Type::Object(block), ..) => {
            map_in_order(new, |index, _, child| keep_equal(&block.fields[index], old.field(index), child))
        }
        (Type::Set(element), ..) => {
            let mut unused: Vec<_> = old.items().iter().collect();
            map_in_order(new, |_, _, item| {
                let mut candidates = unused.iter().map(|old| keep(element, None, old, item)).enumerate();
                let Some((position, kept)) = candidates.find(|(_, kept)| kept != item) else { return item.clone() };
                unused.remove(position);
                kept
            })
        }
        _ => map_in_order(new, |index, key, child| {
            keep(ty.element().unwrap_or(ty), None, old.items().get(index).unwrap_or_else(|| old.get(key)), child)
        }),
    }
}
