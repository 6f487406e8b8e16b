//! Semantic equality: the framework keeps the value that it had, if the provider returns one that means the same.
//!
//! Upstream: `ValueSemanticEquality` in framework `internal/fwschemadata/value_semantic_equality.go`.
//! Upstream: `Float64Value.Float64SemanticEquals` in framework `types/basetypes/float64_value.go`.

use super::values::map_in_order;
use crate::schema::{Field, Sameness, Type};
use crate::sorted::{Sort, SortedMap};
use crate::value::{Content, Number, Value};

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
        (Type::Set(element), ..) => keep_in_set(element, old.items(), new),
        _ => map_in_order(new, |index, key, child| {
            keep(ty.element().unwrap_or(ty), None, old.items().get(index).unwrap_or_else(|| old.get(key)), child)
        }),
    }
}

/// Each element takes the first old one that changes it, and that no other has taken.
fn keep_in_set(element: &Type, olds: &[Value], new: &Value) -> Value {
    let compares_texts =
        element.innermost_block().is_some_and(|block| block.any(&|field| field.behaviours.semantic_equality.is_some()));
    // By their doubles, and then by their digits.
    let mut holders = SortedMap::<u64, SortedMap<Number, Vec<usize>>>::new();
    for (position, old) in olds.iter().enumerate() {
        numbers(old)
            .into_iter()
            .for_each(|number| holders.get_or_default(number.to_f64().to_bits()).get_or_default(number).push(position));
    }
    let mut is_taken = vec![false; olds.len()];
    map_in_order(new, |_, _, item| {
        let mut positions = Vec::from_iter(0..if compares_texts { olds.len() } else { 0 });
        for number in numbers(item) {
            let spellings = holders.get(&number.to_f64().to_bits()).into_iter().flat_map(SortedMap::iter);
            positions.extend(spellings.filter(|(other, _)| **other != number).flat_map(|(_, positions)| positions));
        }
        positions.order();
        let mut candidates = positions
            .into_iter()
            .filter(|&position| !is_taken[position])
            .map(|position| (position, keep(element, None, &olds[position], item)));
        let Some((position, kept)) = candidates.find(|(_, kept)| kept != item) else { return item.clone() };
        is_taken[position] = true;
        kept
    })
}

fn numbers(value: &Value) -> Vec<Number> {
    match value {
        Value::Number(number) => vec![number.clone()],
        _ => value.children().flat_map(numbers).collect(),
    }
}
