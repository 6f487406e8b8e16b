//! The lists of a Terraform value that Pulumi flattens to their one item.
//!
//! Upstream: none (helpers that find and replace flattened lists).

use crate::schema::{Field, Named, Place};
use crate::value::{Content, Value};

/// Whether a flattened list holds several items.
pub fn overflows(named: Named, object: &Value) -> bool {
    fn at(place: Place, value: &Value) -> bool {
        match (place.object(), place.element()) {
            (Some(named), _) => overflows(named, value),
            (_, Some(_)) if place.flattened && value.items().len() > 1 => true,
            (_, Some(element)) => !element.ty.is_scalar() && value.children().any(|child| at(element, child)),
            _ => false,
        }
    }
    object.holds(Content::SeveralItems)
        && named.fields().zip(object.children()).any(|(field, value)| at(field.place, value))
}

/// The object with each flattened list for which `change` has an answer replaced by it.
pub fn replace(named: Named, object: &Value, change: &impl Fn(&Field, &Value) -> Option<Value>) -> Value {
    fn inside(place: Place, value: &Value, change: &impl Fn(&Field, &Value) -> Option<Value>) -> Value {
        match (place.object(), place.element()) {
            (Some(named), _) => replace(named, value, change),
            (_, Some(element)) => value.map_children(|_, _, child| inside(element, child, change)),
            _ => value.clone(),
        }
    }
    if !matches!(object, Value::Object(_)) {
        return object.clone();
    }
    named.block.object(|index, _| {
        let (field, value) = (named.field(index), object.field(index));
        let changed = field.place.flattened.then(|| change(field.field, value)).flatten();
        changed.unwrap_or_else(|| inside(field.place, value, change))
    })
}
