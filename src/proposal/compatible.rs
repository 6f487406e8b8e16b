//! Terraform's rule that a provider keeps to what it planned: a later value may only fill in what
//! an earlier one left unknown.
//!
//! Upstream: `AssertObjectCompatible` in opentofu `internal/plans/objchange/compatible.go`.

use crate::schema::{Block, Field, Type};
use crate::value::{Value, correspond};

pub fn is_compatible(block: &Block, planned: &Value, actual: &Value) -> bool {
    let mut fields = block.fields.iter().zip(planned.children().zip(actual.children()));
    planned.is_null() == actual.is_null()
        && fields.all(|(field, (planned, actual))| self::field(field, planned, actual))
}

fn field(field: &Field, planned: &Value, actual: &Value) -> bool {
    let Some(block) = field.ty.nested().filter(|_| field.is_block()) else { return value(&field.ty, planned, actual) };
    match (planned, actual) {
        (Value::Unknown, _) => true,
        _ if field.ty.element().is_none() => is_compatible(block, planned, actual),
        (Value::Null, _) | (_, Value::Null | Value::Unknown) => true,
        _ => elements(planned, actual, |planned, actual| is_compatible(block, planned, actual)),
    }
}

fn value(ty: &Type, planned: &Value, actual: &Value) -> bool {
    let inner = |key: &str| match ty {
        Type::Object(block) => block.find(key).map_or(ty, |field| &field.ty),
        _ => ty.element().unwrap_or(ty),
    };
    match (planned, actual) {
        (Value::Unknown, _) => true,
        // A null that has no type promises nothing.
        (Value::Null, _) if *ty == Type::Dynamic => true,
        _ if planned.is_null() || actual.is_null() => planned.is_null() && actual.is_null(),
        (Value::List(_) | Value::DynamicList(_), Value::List(_) | Value::DynamicList(_))
        | (Value::Set(_), Value::Set(_)) => elements(planned, actual, |a, b| value(inner(""), a, b)),
        (Value::Map(a), Value::Map(b)) | (Value::Object(a), Value::Object(b)) => {
            let mut pairs = a.iter().zip(b.iter());
            a.len() == b.len() && pairs.all(|((key, a), (other, b))| key == other && value(inner(key), a, b))
        }
        _ => planned == actual,
    }
}

/// Set elements may merge once they are known, so a set may shrink.
fn elements(planned: &Value, actual: &Value, follows: impl Fn(&Value, &Value) -> bool) -> bool {
    let (before, after) = (planned.items(), actual.items());
    if !matches!(planned, Value::Set(_)) {
        return before.len() == after.len() && before.iter().zip(after).all(|(a, b)| follows(a, b));
    }
    after.len() <= before.len() && correspond(before, after, follows)
}
