//! What becomes of a number that is held as a Go `float64`.
//!
//! Upstream: `Float64Value.Float64SemanticEquals` in framework `types/basetypes/float64_value.go`.

use super::values::{map_in_order, transform};
use crate::schema::Type;
use crate::value::{Content, Number, Value};

/// How well a double survives being written as a decimal and read with Terraform's precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blur {
    Exact,
    /// A fraction such as 0.1, which is a decimal in a state file but a double on the wire.
    InState,
    /// A whole number beyond 64 bits, which is its shortest decimal even on the wire.
    OnWire,
}

pub fn blur(value: &Value) -> Blur {
    // A double that a short decimal equals has few binary places.
    const SCALE: f64 = (1 << 20) as f64;
    let Value::Number(number) = value else { return value.children().map(blur).max().unwrap_or(Blur::Exact) };
    match number.to_f64() {
        double if double.abs() >= i64::MAX as f64 && format!("{double:.0}") != number.to_string() => Blur::OnWire,
        double if double.fract() != 0.0 && (double * SCALE).fract() != 0.0 => Blur::InState,
        _ => Blur::Exact,
    }
}

/// The number as it is sent after a trip through a double. A whole one gets all of the double's digits.
pub fn as_double(number: &Number) -> Number {
    let double = number.to_f64();
    let whole = double.fract() == 0.0 && (i64::MIN as f64..i64::MAX as f64).contains(&double);
    if whole { Number::from(double as i64) } else { number.rounded() }
}

/// Changes the numbers that a double might not hold.
pub fn map_long_numbers(value: &Value, change: impl Fn(&Number) -> Number) -> Value {
    if !value.holds(Content::LongNumber) {
        return value.clone();
    }
    transform(value, &|value| matches!(value, Value::Number(number) if number.is_long()), &|value| match value {
        Value::Number(number) => Value::Number(change(&number)),
        other => other,
    })
}

/// The value with each float as a double.
pub(super) fn with_doubles(ty: &Type, value: &Value) -> Value {
    match (ty, value) {
        (Type::Float, Value::Number(number)) => Value::Number(as_double(number)),
        _ => map_in_order(value, |index, _, child| with_doubles(member(ty, index), child)),
    }
}

/// The type of the child at a position in a value of this type.
fn member(ty: &Type, index: usize) -> &Type {
    match ty {
        Type::Object(block) => &block.fields[index].ty,
        other => other.element().unwrap_or(other),
    }
}
