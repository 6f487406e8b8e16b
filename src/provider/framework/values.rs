//! Working on values without reordering their sets.
//!
//! Upstream: `SetValue.Equal` in framework `types/basetypes/set_value.go`.
//! Upstream: `Data.NullifyCollectionBlocks` in framework `internal/fwschemadata/data_nullify_collection_blocks.go`.

use crate::schema::{Block, Field, Mode, Type, untyped};
use crate::value::{Content, Literal, Phase, Shared, Value, correspond};

/// Whether two dynamic values that differ only in type count as different.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Types {
    Ignored,
    Compared,
}

/// Equality that disregards the order of sets. An unknown equals another.
pub fn same(a: &Value, b: &Value, types: Types) -> bool {
    let in_order = |a: &[Value], b: &[Value]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, types));
    match (a, b) {
        (Value::Object(a), Value::Object(b)) if a.is_copy_of(b) => true,
        (Value::Set(a), Value::Set(b)) => a.len() == b.len() && (a == b || correspond(a, b, |a, b| same(a, b, types))),
        (Value::List(a), Value::List(b)) | (Value::DynamicList(a), Value::DynamicList(b)) => in_order(a, b),
        (Value::List(a), Value::DynamicList(b)) | (Value::DynamicList(a), Value::List(b)) => {
            types == Types::Ignored && in_order(a, b)
        }
        (Value::Map(a), Value::Map(b)) | (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|((key, a), (other, b))| key == other && same(a, b, types))
        }
        _ => a == b || (types == Types::Ignored && a.is_null() && b.is_null()),
    }
}

/// The framework's own equality. It looks for each element of one set in the other, and the other way
/// round a level further in. So a set with repeats can pass for one that has more in it.
pub fn passes_for(a: &Value, b: &Value) -> bool {
    fn one_way(a: &Value, b: &Value) -> bool {
        let in_order = || a.children().zip(b.children()).all(|(a, b)| one_way(a, b));
        match (a, b) {
            (Value::Set(a), Value::Set(b)) => a.len() == b.len() && a.iter().all(|a| b.iter().any(|b| one_way(b, a))),
            (Value::List(a), Value::List(b)) => a.len() == b.len() && in_order(),
            (Value::Map(a), Value::Map(b)) | (Value::Object(a), Value::Object(b)) => {
                a.iter().map(|(key, _)| key).eq(b.iter().map(|(key, _)| key)) && in_order()
            }
            _ => same(a, b, Types::Compared),
        }
    }
    let has_repeats = |value: &Value| {
        value.holds(Content::OrderedSet)
            && value.any(
                &mut |inner| matches!(inner, Value::Set(items) if with_proper_sets(inner).items().len() < items.len()),
            )
    };
    same(a, b, Types::Compared) || ((has_repeats(a) || has_repeats(b)) && one_way(a, b))
}

/// [`Value::map_children`], leaving a set's order and repeats alone.
pub fn map_in_order(value: &Value, mut change: impl FnMut(usize, &str, &Value) -> Value) -> Value {
    match value {
        Value::Set(items) => Value::Set(items.map_items(|index, item| change(index, "", item))),
        other => other.map_children(change),
    }
}

/// The value that a provider's code spells with a literal.
pub fn written(ty: &Type, literal: &Literal) -> Value {
    match (ty, literal) {
        (Type::Set(element), Literal::List(items)) => {
            Value::Set(items.iter().map(|item| written(element, item)).collect())
        }
        (Type::List(element), Literal::List(items)) => {
            Value::List(items.iter().map(|item| written(element, item)).collect())
        }
        (Type::Map(element), Literal::Map(entries)) => {
            Value::Map(entries.iter().map(|(key, entry)| (key.clone(), written(element, entry))).collect())
        }
        (Type::Object(block), Literal::Map(entries)) => {
            block.object(|_, field| entries.get(&field.name).map_or(Value::Null, |entry| written(&field.ty, entry)))
        }
        _ => untyped(literal, Phase::Apply),
    }
}

/// Changes each value that passes the test, innermost first, and shares all that is left alone.
pub fn transform(value: &Value, test: &impl Fn(&Value) -> bool, change: &impl Fn(Value) -> Value) -> Value {
    if !value.any(&mut |inner| test(inner)) {
        return value.clone();
    }
    let inside = map_in_order(value, |_, _, child| transform(child, test, change));
    if test(value) { change(inside) } else { inside }
}

/// The nested fields that have behaviour of their own.
pub fn nested(field: &Field) -> Option<&Block> {
    field.ty.nested().filter(|_| field.mode != Mode::Plain)
}

/// A field's value, with each of its nested objects replaced.
pub fn map_nested(field: &Field, value: &Value, mut change: impl FnMut(&Value) -> Value) -> Value {
    match field.ty {
        Type::Object(_) => change(value),
        _ => map_in_order(value, |_, _, object| change(object)),
    }
}

/// Replaces the value of each field that is `wanted`, at any depth, if `replace` has an answer.
fn rewrite(
    block: &Block,
    object: &Value,
    wanted: &impl Fn(&Field) -> bool,
    replace: &impl Fn(&Field, &Value) -> Option<Value>,
) -> Value {
    if !block.any(wanted) {
        return object.clone();
    }
    object.map_children(|index, _, value| {
        let field = &block.fields[index];
        wanted(field).then(|| replace(field, value)).flatten().unwrap_or_else(|| match nested(field) {
            Some(inner) => map_nested(field, value, |object| rewrite(inner, object, wanted, replace)),
            None => value.clone(),
        })
    })
}

/// The framework shows a provider null for a list or set of no blocks.
pub fn for_provider(root: &Block, object: &Value) -> Value {
    rewrite(root, object, &Field::is_block, &|_, value| value.is_empty_collection().then_some(Value::Null))
}

/// The reverse of [`for_provider`].
pub fn for_caller(root: &Block, object: &Value) -> Value {
    rewrite(root, object, &Field::is_block, &|field, value| value.is_null().then(|| field.omitted()))
}

pub fn without_write_only(root: &Block, object: &Value) -> Value {
    rewrite(root, object, &|field| field.write_only, &|_, value| (!value.is_null()).then_some(Value::Null))
}

/// Rebuilds each set of several elements, innermost first.
fn map_sets(value: &Value, rebuild: fn(Shared<Value>) -> Value) -> Value {
    if !value.holds(Content::OrderedSet) {
        return value.clone();
    }
    match map_in_order(value, |_, _, child| map_sets(child, rebuild)) {
        Value::Set(items) => rebuild(items),
        other => other,
    }
}

/// Each set in Terraform's order, and without repeats.
pub fn with_proper_sets(value: &Value) -> Value {
    map_sets(value, Value::set_of)
}

/// What Terraform makes of a value that a provider sends it.
pub fn normalized(value: &Value) -> Value {
    with_proper_sets(&value.normalized())
}

/// An object as a trace shows it: sets sorted, and no types inside a dynamic value.
pub fn recorded(root: &Block, object: &Value) -> Value {
    let sorted = map_sets(object, Value::set_of_with_repeats);
    without_inner_types(root, &sorted)
}

fn without_inner_types(block: &Block, object: &Value) -> Value {
    let has_type = |value: &Value| matches!(value, Value::DynamicList(_) | Value::TypedNull(_));
    let forget = |value| if let Value::DynamicList(items) = value { Value::List(items) } else { Value::Null };
    if !object.holds(Content::InnerType) {
        return object.clone();
    }
    object.map_children(|index, _, value| match &block.fields[index].ty {
        Type::Dynamic if !value.is_null() => transform(value, &has_type, &forget),
        Type::Object(inner) => without_inner_types(inner, value),
        _ => value.clone(),
    })
}
