//! Terraform's rule that a provider keeps to what it planned: a later value may only fill in what
//! an earlier one left unknown.

use crate::schema::{Block, Field};
use crate::value::Value;

pub fn object(block: &Block, planned: &Value, actual: &Value) -> bool {
    let mut fields = block.fields.iter().zip(planned.children().zip(actual.children()));
    planned.is_null() == actual.is_null()
        && fields.all(|(field, (planned, actual))| self::field(field, planned, actual))
}

fn field(field: &Field, planned: &Value, actual: &Value) -> bool {
    let Some(block) = field.ty.nested().filter(|_| field.is_block()) else { return value(planned, actual) };
    match (planned, actual) {
        (Value::Unknown, _) => true,
        _ if field.ty.element().is_none() => object(block, planned, actual),
        (Value::Null, _) | (_, Value::Null | Value::Unknown) => true,
        _ => elements(planned, actual, |planned, actual| object(block, planned, actual)),
    }
}

fn value(planned: &Value, actual: &Value) -> bool {
    match (planned, actual) {
        (Value::Unknown, _) => true,
        _ if planned.is_null() || actual.is_null() => planned.is_null() && actual.is_null(),
        (Value::List(_), Value::List(_)) | (Value::Set(_), Value::Set(_)) => elements(planned, actual, value),
        (Value::Map(a), Value::Map(b)) | (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|((key, a), (other, b))| key == other && value(a, b))
        }
        _ => planned == actual,
    }
}

/// Set elements may merge once they are known, so a set may shrink.
fn elements(planned: &Value, actual: &Value, follows: impl Fn(&Value, &Value) -> bool) -> bool {
    let (before, after) = (planned.items(), actual.items());
    if matches!(planned, Value::List(_)) {
        return before.len() == after.len() && before.iter().zip(after).all(|(a, b)| follows(a, b));
    }
    after.len() <= before.len()
        && before.iter().all(|a| after.iter().any(|b| follows(a, b)))
        && after.iter().all(|b| before.iter().any(|a| follows(a, b)))
}
