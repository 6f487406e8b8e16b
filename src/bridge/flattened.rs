//! The lists of a Terraform value that Pulumi flattens to their one item.

use crate::schema::{Field, Named, Place, Sdk};
use crate::value::{Content, Value};

/// Whether a flattened list holds one null, in any number of one-item lists. Its output lacks a level,
/// so the bridge would recover the innermost list as empty.
pub fn holds_null_item(sdk: Sdk, named: Named, object: &Value) -> bool {
    fn is_lone_null(items: &[Value]) -> bool {
        matches!(items, [item] if item.is_null() || is_lone_null(item.items()))
    }
    // The framework bridge leaves a null out of its outputs, unless it is secret, and then stores the list as it is.
    let is_output = |field: &Field, items: &[Value]| sdk == Sdk::Sdkv2 || field.sensitive || !items[0].is_null();
    object.holds(Content::NullElement)
        && any(named, object, &|field, items| is_lone_null(items) && is_output(field, items))
}

/// Whether a flattened list holds several items.
pub fn overflows(named: Named, object: &Value) -> bool {
    object.holds(Content::SeveralItems) && any(named, object, &|_, items| items.len() > 1)
}

fn any(named: Named, object: &Value, test: &impl Fn(&Field, &[Value]) -> bool) -> bool {
    fn at(field: &Field, place: Place, value: &Value, test: &impl Fn(&Field, &[Value]) -> bool) -> bool {
        match (place.object(), place.element()) {
            (Some(named), _) => any(named, value, test),
            (_, Some(_)) if place.flattened && test(field, value.items()) => true,
            (_, Some(element)) => {
                !element.ty.is_scalar() && value.children().any(|child| at(field, element, child, test))
            }
            _ => false,
        }
    }
    named.fields().zip(object.children()).any(|(field, value)| at(field.field, field.place, value, test))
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
