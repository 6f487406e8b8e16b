//! Both sides' states in one shape, so that they can be compared: Terraform's, less what Pulumi's
//! names and flattening cannot show. That is only whether a flattened list is null or empty, and
//! the types inside a dynamic value.

use crate::provider::as_json;
use crate::schema::{Named, Place, PulumiType, Type};
use crate::value::{Number, Properties, Property, Value};

pub fn from_terraform(root: Named, state: Option<&Value>) -> Value {
    state.map_or(Value::Null, |state| visible_object(root, state))
}

fn visible_object(named: Named, object: &Value) -> Value {
    object.map_children(|index, _, value| visible(named.field(index).place, value))
}

fn visible(place: Place, value: &Value) -> Value {
    match (place.object(), place.element()) {
        _ if place.flattened
            && matches!(value, Value::List(items) | Value::Set(items) if matches!(**items, [] | [Value::Null])) =>
        {
            Value::Null
        }
        _ if *place.ty == Type::Dynamic => as_json(&value.rewrite(&|inner| inner.is_null().then_some(Value::Null))),
        (Some(named), _) => visible_object(named, value),
        (_, Some(element)) if !element.ty.is_scalar() => {
            let shown = value.children().map(|child| visible(element, child));
            if matches!(value, Value::Set(_)) {
                Value::set_with_repeats(shown)
            } else {
                value.map_children(|_, _, child| visible(element, child))
            }
        }
        _ => value.clone(),
    }
}

/// Entries that the schema lacks stay, under their Pulumi names.
pub fn from_pulumi(root: Named, properties: Option<&Properties>) -> Value {
    properties.map_or(Value::Null, |properties| object(root, properties))
}

fn object(named: Named, properties: &Properties) -> Value {
    let mut known = 0;
    let object = named.block.object(|index, _| {
        let field = named.field(index);
        properties.find(field.name).inspect(|_| known += 1).map_or(Value::Null, |property| {
            let digits =
                property.bare().as_text().filter(|_| field.field.bridged.pulumi_type == Some(PulumiType::String));
            digits
                .and_then(|digits| Number::parse(digits))
                .map_or_else(|| value(Some(field.place), property), Value::Number)
        })
    });
    if known == properties.iter().len() {
        return object;
    }
    let strays =
        properties.iter().filter(|(name, property)| named.by_pulumi_name(name).is_none() && !property.bare().is_null());
    let mut entries = object.entries().to_vec();
    for (name, property) in strays {
        match entries.binary_search_by(|(other, _)| other.cmp(name)) {
            Ok(position) => entries[position].1 = value(None, property),
            Err(position) => entries.insert(position, (name.clone(), value(None, property))),
        }
    }
    Value::Object(entries.into())
}

fn value(place: Option<Place>, property: &Property) -> Value {
    let element = place.and_then(Place::element);
    let sequence = |items: &[Property]| {
        let items = items.iter().map(|item| value(element, item));
        match place.map(|place| place.ty) {
            Some(Type::Set(_)) => Value::set_with_repeats(items),
            _ => Value::List(items.collect()),
        }
    };
    match property {
        Property::Null | Property::TypedNull(_) => Value::Null,
        Property::Unknown => Value::Unknown,
        Property::Secret(inner) => value(place, inner),
        Property::Unflattened(items) if items.is_empty() => Value::Null,
        Property::Unflattened(items) => sequence(items),
        _ if place.is_some_and(|place| place.flattened) => sequence(std::slice::from_ref(property)),
        Property::Bool(flag) => Value::Bool(*flag),
        Property::Number(number) => Value::Number(number.clone()),
        Property::String(text) | Property::Asset(text) => Value::String(text.clone()),
        Property::Array(items) => sequence(items),
        Property::Object(properties) => {
            let entries = || properties.iter().map(|(key, inner)| (key.clone(), value(element, inner))).collect();
            match (place.and_then(Place::object), element) {
                (Some(named), _) => object(named, properties),
                (_, Some(_)) => Value::Map(entries()),
                _ => Value::Object(entries()),
            }
        }
    }
}
