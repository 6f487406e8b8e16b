//! From Pulumi inputs to a config that has a schema's fields, but not yet its exact types.
//!
//! Upstream: `conversionContext.makeTerraformInput` in bridge `pkg/tfbridge/schema.go`.

use std::cell::OnceCell;

use super::defaults::{DEFAULTS_KEY, lists};
use crate::bridge::Bridge;
use crate::case::Role;
use crate::provider::Fault;
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, NamedField, Place, Type};
use crate::value::{Literal, Number, Properties, Property, Value, is_bridge_key};

/// Which of the defaults that Check put into the inputs to keep.
#[derive(Clone, Copy, PartialEq)]
pub enum Defaults {
    All,
    PulumiOnly,
}

#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    pub switches: &'a Switches,
    pub defaults: Defaults,
    /// Only a resource's values pass through Pulumi again after they get their defaults, and then through the protocol.
    pub role: Role,
}

impl<'a> Encoder<'a> {
    pub fn of(bridge: &Bridge<'a>, defaults: Defaults) -> Self {
        Self { switches: bridge.switches, defaults, role: bridge.provider.script.role }
    }

    pub fn object(&self, named: Named, inputs: &Properties) -> Value {
        let left_out = |field: NamedField| {
            self.defaults == Defaults::PulumiOnly
                && field.field.default.is_some()
                && !field.field.bridged.supplies_value()
                && lists(inputs.get(DEFAULTS_KEY), field.name)
        };
        let mut unclaimed = inputs.iter().filter(|(name, _)| !is_bridge_key(name)).count();
        let object = named.block.object(|index, _| {
            let field = named.field(index);
            let input = inputs.find(field.name).inspect(|_| unclaimed = unclaimed.saturating_sub(1));
            let value = |input| self.exact_default(field, inputs).unwrap_or_else(|| self.value(field.place, input));
            input.filter(|_| !left_out(field)).map_or(Value::Null, value)
        });
        if unclaimed == 0 {
            return object;
        }
        let misnamed = inputs.iter().filter_map(|(name, input)| Some((named.by_mistaken_name(name)?, input)));
        misnamed.fold(object, |object, (field, input)| object.with(&field.field.name, &self.value(field.place, input)))
    }

    /// An int that the SDK or the environment supplies, and that never becomes a double.
    fn exact_default(&self, NamedField { field, name, .. }: NamedField, inputs: &Properties) -> Option<Value> {
        let bridged = &field.bridged;
        let default = if bridged.supplies_value() {
            bridged.default.as_ref().filter(|_| bridged.from_env)
        } else {
            field.default.as_ref()
        };
        match default.filter(|_| self.role != Role::Resource && field.ty == Type::Int)? {
            Literal::Number(exact) if lists(inputs.get(DEFAULTS_KEY), name) => Some(Value::Number(exact.clone())),
            _ => None,
        }
    }

    pub fn value(&self, place: Place, input: &Property) -> Value {
        let element = place.element().unwrap_or(place);
        if let Some(items) = self.items(place, input) {
            return Value::List(items.iter().map(|item| self.value(element, item)).collect());
        }
        match self.scalar(place.ty, input) {
            Property::Null | Property::TypedNull(_) => Value::Null,
            Property::Unknown | Property::Secret(_) => Value::Unknown,
            Property::Bool(flag) => Value::Bool(flag),
            Property::Number(number) => Value::Number(number),
            Property::String(text) | Property::Asset(text) => Value::String(text),
            Property::Array(items) | Property::Unflattened(items) => {
                Value::List(items.iter().map(|item| self.value(element, item)).collect())
            }
            Property::Object(entries) => match place.object() {
                Some(named) => self.object(named, &entries),
                None => {
                    let entries = entries.iter().filter(|(key, _)| !is_bridge_key(key));
                    Value::Map(entries.map(|(key, value)| (key.clone(), self.value(element, value))).collect())
                }
            },
        }
    }

    /// The elements that an input stands for where the schema has a list or set. Anything that is
    /// not an array is taken for a single element, flattened list or not.
    pub fn items<'p>(&self, place: Place, input: &'p Property) -> Option<&'p [Property]> {
        let is_the_element =
            || place.flattened && place.held().ty.is_sequence() && !self.switches.fires(Quirk::OneItemListNotWrapped);
        match input {
            _ if !place.ty.is_sequence() => None,
            Property::Null => place.flattened.then_some(&[]),
            Property::Unknown => None,
            Property::Unflattened(items) => Some(items),
            Property::Array(items) if !is_the_element() => Some(items),
            _ => Some(std::slice::from_ref(input)),
        }
    }

    /// A field's number as Check hands it back where the field is a string in Pulumi.
    pub fn spelt(&self, ty: &Type, input: &Property) -> Option<Property> {
        let Property::Number(number) = self.scalar(ty, input) else { return None };
        Some(Property::String(number.to_string().into()))
    }

    /// A scalar as Check hands it back.
    pub fn checked_scalar(&self, ty: &Type, input: &Property) -> Property {
        match self.scalar(ty, input) {
            Property::Number(number) => {
                Property::Number(self.switches.choose(Quirk::NumbersAsDoubles, number.rounded(), number))
            }
            other => other,
        }
    }

    /// A scalar as the bridge bends it to a type.
    fn scalar(&self, ty: &Type, input: &Property) -> Property {
        match (ty, input) {
            (Type::String, Property::Bool(flag)) => Property::String(flag.to_string().into()),
            (Type::String, Property::Number(number)) => Property::String(number.to_string().into()),
            // A whole double travels as an int, and so with the digits that it really has.
            (Type::Float, Property::Number(number)) if number.as_i64().is_some() && self.role == Role::Resource => {
                Property::Number(self.whole(number))
            }
            (Type::Int, Property::String(digits)) => {
                digits.parse::<i64>().map_or_else(|_| input.clone(), |int| Property::Number(int.into()))
            }
            (Type::Int, Property::Number(number)) => Property::Number(self.whole(number)),
            _ => input.clone(),
        }
    }

    fn whole(&self, number: &Number) -> Number {
        let cast = Number::from(number.to_f64() as i64);
        let quirk = if number.as_i64().is_some() { Quirk::NumbersAsDoubles } else { Quirk::FractionTruncated };
        self.switches.choose(quirk, cast, number.clone())
    }
}

/// The bridge itself parses a string that is given for an int, before the SDK sees anything.
pub fn unreadable_int(root: Named, inputs: &Properties) -> Option<Fault> {
    let found = OnceCell::new();
    root.any_place(inputs, &|place, value| {
        // Where a list is due, a lone value is taken for its element.
        let ty = if place.ty.is_sequence() { place.ty.element() } else { Some(place.ty) };
        matches!(value, Property::String(text) if ty == Some(&Type::Int) && text.parse::<i64>().is_err())
            && found.set(Fault::error("a string cannot be read as an int").quoting(value)).is_ok()
    });
    found.into_inner()
}
