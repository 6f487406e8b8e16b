//! From Pulumi's properties to a value of a schema's types.
//!
//! Upstream: `EncodePropertyMap` in bridge `pkg/convert/convert.go`.

use crate::provider::Fault;
use crate::provider::framework::numbers::as_double;
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, NamedField, Place, PulumiType, Type, convert};
use crate::value::{Number, Properties, Property, Shared, Value, is_bridge_key};

#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    switches: &'a Switches,
    in_set: bool,
    /// No framework comes between a stored state and its upgrader, to take null for no blocks.
    is_for_upgrader: bool,
}

impl<'a> Encoder<'a> {
    pub fn new(switches: &'a Switches) -> Self {
        Self { switches, in_set: false, is_for_upgrader: false }
    }

    pub fn for_upgrader(switches: &'a Switches) -> Self {
        Self { is_for_upgrader: true, ..Self::new(switches) }
    }

    pub fn object(self, named: Named, properties: &Properties) -> Result<Value, Fault> {
        named.block.try_object(|index, _| {
            let field = named.field(index);
            match properties.get(field.name).bare() {
                Property::Null => Ok(self.omitted(field)),
                Property::String(digits) if field.field.bridged.pulumi_type == Some(PulumiType::String) => {
                    let number = Number::parse(digits)
                        .ok_or_else(|| Fault::error("a string is not a number").quoting(digits))?;
                    Ok(Value::Number(sent(&number, self.switches)))
                }
                given if field.place.flattened => self.flattened(field.place, given),
                given => self.value(field.place, given),
            }
        })
    }

    fn omitted(self, NamedField { field, place, .. }: NamedField) -> Value {
        // The framework takes null for no blocks too, so only the order and matching of set elements can tell.
        let is_matched = self.in_set && field.is_block() && field.ty.is_sequence();
        match place.flattened {
            true if field.is_block() || self.switches.fires(Quirk::OmittedOneItemListIsEmpty) => field.ty.empty(),
            false if self.is_for_upgrader => Value::Null,
            false if is_matched && self.switches.fires(Quirk::OmittedBlocksAreNull) => Value::Null,
            _ => field.omitted(),
        }
    }

    fn flattened(self, place: Place, given: &Property) -> Result<Value, Fault> {
        match given {
            Property::Unflattened(items) => self.sequence(place, items),
            Property::Unknown if !self.switches.fires(Quirk::UnknownListHasOneItem) => Ok(Value::Unknown),
            _ => match self.sequence(place, std::slice::from_ref(given)) {
                Err(_) if given.items().len() > 1 && !self.switches.fires(Quirk::OverflowFails) => {
                    self.sequence(place, given.items())
                }
                one_item => one_item,
            },
        }
    }

    fn sequence(self, place: Place, items: &[Property]) -> Result<Value, Fault> {
        let is_set = matches!(place.ty, Type::Set(_));
        let (inside, element) = (Self { in_set: self.in_set || is_set, ..self }, place.element().unwrap_or(place));
        let items = items.iter().map(|item| inside.value(element, item).map_err(|fault| fault.quoting(item)));
        let items = items.collect::<Result<_, _>>()?;
        Ok(if is_set { Value::Set(items) } else { Value::List(items) })
    }

    fn value(self, place: Place, given: &Property) -> Result<Value, Fault> {
        match (given.bare(), place.object(), place.element()) {
            (Property::Object(entries), Some(named), _) => self.object(named, entries),
            (Property::Array(items), ..) if place.ty.is_sequence() => self.sequence(place, items),
            (Property::Object(entries), _, Some(element)) if !place.ty.is_sequence() => {
                let is_kept = |key: &str| !is_bridge_key(key) || self.switches.fires(Quirk::ImportMarksMaps);
                let entries = entries.iter().filter(|(key, _)| is_kept(key));
                let entries = entries.map(|(key, value)| {
                    Ok((key.clone(), self.value(element, value).map_err(|fault| fault.quoting(value))?))
                });
                Ok(Value::Map(entries.collect::<Result<_, Fault>>()?))
            }
            (other, ..) if place.ty.is_sequence() || *place.ty == Type::Bool => {
                self.scalar(place.ty, self.untyped(other))
            }
            (other, ..) => self.scalar(place.ty, self.untyped(other)).map_err(|fault| fault.quoting(other)),
        }
    }

    fn scalar(self, ty: &Type, value: Value) -> Result<Value, Fault> {
        match (ty, &value) {
            (Type::Dynamic, _)
                if value.any(&mut is_list_of_unknown) && self.switches.fires(Quirk::UnknownInDynamicArrayPanics) =>
            {
                Err(Fault::panic("a list's element does not have the list's element type"))
            }
            (Type::Dynamic, _) | (Type::String, Value::String(_)) => Ok(value),
            // The text is the double's shortest, which may have other digits than the number that would be sent.
            (Type::String, Value::Number(number)) => {
                let spelt = self.switches.choose(Quirk::NumbersAsDoubles, number.rounded(), number.clone());
                Ok(Value::String(spelt.to_string().into()))
            }
            (Type::Int | Type::Float, Value::String(text))
                if text.is_empty() && self.switches.fires(Quirk::StringsConvertDifferently) =>
            {
                Ok(Value::Null)
            }
            _ => match convert(ty, &value)? {
                Value::Bool(_)
                    if matches!(value, Value::String(_)) && self.switches.fires(Quirk::StringsConvertDifferently) =>
                {
                    Err(Fault::error("a string is not a boolean"))
                }
                converted => Ok(converted),
            },
        }
    }

    fn untyped(self, given: &Property) -> Value {
        match given {
            Property::Null => Value::Null,
            Property::TypedNull(ty) => Value::TypedNull(ty.clone()),
            Property::Unknown => Value::Unknown,
            Property::Secret(inner) => self.untyped(inner),
            Property::Bool(flag) => Value::Bool(*flag),
            Property::Number(number) => Value::Number(sent(number, self.switches)),
            Property::String(text) | Property::Asset(text) => Value::String(text.clone()),
            Property::Object(entries) => {
                Value::Object(entries.iter().map(|(key, value)| (key.clone(), self.untyped(value))).collect())
            }
            Property::Array(items) | Property::Unflattened(items) => {
                let items: Shared<_> = items.iter().map(|item| self.untyped(item)).collect();
                let uniform = items.windows(2).all(|pair| same_type(&pair[0], &pair[1]));
                match uniform && self.switches.fires(Quirk::DynamicArrayIsList) {
                    true => Value::DynamicList(items),
                    false => Value::List(items),
                }
            }
        }
    }
}

pub fn sent(number: &Number, switches: &Switches) -> Number {
    switches.choose(Quirk::NumbersAsDoubles, as_double(number), number.clone())
}

fn is_list_of_unknown(value: &Value) -> bool {
    matches!(value, Value::DynamicList(_)) && !value.is_wholly_known()
}

/// The type that the bridge makes up for an unknown equals no type, not even itself.
fn same_type(a: &Value, b: &Value) -> bool {
    let first = |list: &'_ [Value]| list.first().cloned().unwrap_or(Value::Null);
    match (a, b) {
        (Value::Unknown, _) => false,
        (Value::DynamicList(a), Value::DynamicList(b)) => same_type(&first(a), &first(b)),
        _ => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
                && a.children().count() == b.children().count()
                && a.entries().iter().zip(b.entries()).all(|((key, _), (other, _))| key == other)
                && a.children().zip(b.children()).all(|(a, b)| same_type(a, b))
        }
    }
}
