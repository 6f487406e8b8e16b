//! OpenTofu's rule that a plan has no write-only values.
//!
//! Upstream: `WriteOnlyAttributes` in opentofu `internal/plugin6/validation/write_only.go`.

use crate::schema::{Block, Field, Type};
use crate::value::Value;

/// The framework nulls each one that it can reach. But to OpenTofu, an unknown element of a list or map
/// attribute has an unknown for each of its own attributes, and that is not null.
pub fn hides_write_only(block: &Block, planned: &Value) -> bool {
    let is_write_only = |field: &Field| field.write_only;
    !planned.is_wholly_known()
        && block.fields.iter().zip(planned.children()).any(|(field, value)| match (&field.ty, field.ty.nested()) {
            (_, None) => false,
            (Type::Object(_), Some(inner)) => hides_write_only(inner, value),
            (_, Some(inner)) => value.children().any(|element| match element {
                Value::Unknown => !field.is_block() && inner.fields.iter().any(is_write_only),
                known => hides_write_only(inner, known),
            }),
        })
}
