//! Values as the Go harness spells them.

use super::syntax::{Expr, call, code, list, map, string};
use crate::pulumi::written;
use crate::schema::{Block, Sdk, Type};
use crate::value::{Literal, Literals, NullType, Number, Path, Segment, Value};

pub fn object(entries: &Literals) -> Expr {
    map("object", entries.iter().map(|(key, value)| (key.as_str(), literal(value))))
}

pub fn literal(value: &Literal) -> Expr {
    match value {
        Literal::Null => code("nil"),
        Literal::Unknown => code("unknown"),
        Literal::Bool(flag) => code(flag),
        Literal::Number(digits) => number(digits),
        Literal::String(text) => string(text),
        Literal::List(items) => list("array", items.iter().map(literal)),
        Literal::Map(entries) => {
            written::asset(entries).map_or_else(|| object(entries), |text| call("asset", [literal(text)]))
        }
        Literal::Later(inner) => list("later", [literal(inner)]),
        Literal::Secret(inner) => list("secret", [literal(inner)]),
        Literal::TypedNull(ty) => typed_null(ty),
    }
}

pub fn terraform(value: &Value) -> Expr {
    match value {
        Value::Null => code("nil"),
        Value::Unknown => code("unknown"),
        Value::Bool(flag) => code(flag),
        Value::Number(digits) => number(digits),
        Value::String(text) => string(text),
        Value::List(items) | Value::DynamicList(items) => list("array", items.iter().map(terraform)),
        Value::Set(items) => list("set", items.iter().map(terraform)),
        Value::Map(entries) | Value::Object(entries) => {
            map("object", entries.iter().map(|(key, value)| (key.as_str(), terraform(value))))
        }
        Value::TypedNull(ty) => typed_null(ty),
    }
}

/// What a provider sets in a step.
pub fn writes(sdk: Sdk, root: &Block, writes: &Literals) -> Expr {
    let written = root.fields.iter().filter_map(|field| Some((field, writes.get(&field.name)?)));
    map("object", written.map(|(field, value)| (field.name.as_str(), typed(sdk, &field.ty, value))))
}

/// A value as a provider's code would hold it: its objects are complete, and with SDKv2 its floats
/// are `float64`.
pub fn typed(sdk: Sdk, ty: &Type, value: &Literal) -> Expr {
    match (ty, ty.element(), value) {
        (Type::Float, _, Literal::Number(digits)) if sdk == Sdk::Sdkv2 => float(digits),
        (Type::Object(block), _, Literal::Map(entries)) => {
            let member = |name| entries.get(name).unwrap_or(&Literal::Null);
            let members = block.fields.iter();
            map("object", members.map(|field| (field.name.as_str(), typed(sdk, &field.ty, member(&field.name)))))
        }
        (_, Some(element), Literal::List(items)) => list("array", items.iter().map(|item| typed(sdk, element, item))),
        (_, Some(element), Literal::Map(entries)) => {
            map("object", entries.iter().map(|(key, value)| (key.as_str(), typed(sdk, element, value))))
        }
        _ => literal(value),
    }
}

/// Likewise for a default, whose objects have only what is set.
pub fn sparse(ty: &Type, value: &Literal) -> Expr {
    match (ty, value) {
        (_, Literal::List(items)) => list("array", items.iter().map(|item| sparse(ty.element().unwrap_or(ty), item))),
        (_, Literal::Map(entries)) => {
            let inner = |key: &str| ty.element().or_else(|| Some(&ty.nested()?.find(key)?.ty)).unwrap_or(ty);
            map(
                "object",
                entries
                    .iter()
                    .filter(|(_, value)| **value != Literal::Null)
                    .map(|(key, value)| (key.as_str(), sparse(inner(key), value))),
            )
        }
        _ => typed(Sdk::Sdkv2, ty, value),
    }
}

pub fn float(digits: &Number) -> Expr {
    code(format!("{:?}", digits.to_f64()))
}

/// A plain Go number if that keeps every digit.
fn number(digits: &Number) -> Expr {
    match digits.as_i64() {
        Some(whole) => code(whole),
        None if digits.rounded() == *digits => float(digits),
        None => call("number", [string(&digits.to_string())]),
    }
}

fn typed_null(ty: &NullType) -> Expr {
    call("typedNull", [string(&ty.to_json().to_string())])
}

pub fn segments(path: &Path) -> impl Iterator<Item = Expr> {
    path.segments().iter().map(|segment| match segment {
        Segment::Key(key) => string(key),
        Segment::Index(index) => code(index),
    })
}
