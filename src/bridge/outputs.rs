//! From a provider's state to Pulumi's outputs.
//!
//! Upstream: `MakeTerraformOutput` in bridge `pkg/tfbridge/schema.go`.
//! Upstream: `DecodePropertyMap` in bridge `pkg/convert/convert.go`.

use super::{Bridge, relay};
use crate::provider::Fault;
use crate::pulumi::{Failure, Reply};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place, PulumiType, Sdk};
use crate::value::{Literal, Properties, Property, Value};

/// Where the value that is being translated comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Plan,
    State,
}

pub fn outputs(bridge: &Bridge, state: &Value, origin: Origin) -> Reply<Properties> {
    Projection { switches: bridge.switches, sdk: bridge.schema().bridged_as(), origin }.object(bridge.root(), state)
}

/// What the bridged provider's own callback makes of a resource's outputs.
pub fn with_output_defaults(bridge: &Bridge, outputs: Properties) -> Properties {
    bridge.root().fields().fold(outputs, |outputs, field| match &field.field.bridged.output_default {
        Some(value) if outputs.get(field.name).is_null() => outputs.with(field.name, default(value, bridge.switches)),
        _ => outputs,
    })
}

struct Projection<'a> {
    switches: &'a Switches,
    sdk: Sdk,
    origin: Origin,
}

impl Projection<'_> {
    fn object(&self, named: Named, object: &Value) -> Reply<Properties> {
        let mut entries = Vec::with_capacity(named.block.fields.len());
        for (field, value) in named.fields().zip(object.children()) {
            let spelt =
                field.field.bridged.pulumi_type.filter(|ty| *ty == PulumiType::String).and_then(|_| digits(value));
            let output =
                self.value(Some(field.place), spelt.as_ref().unwrap_or(value)).map_err(|failure| match failure {
                    Failure::Error(message) => relay(self.switches, Fault::Error(message).quoting(value)),
                    panic => panic,
                })?;
            // Only the SDKv2 bridge keeps nulls, and marks what it does not know yet.
            let secret = field.field.sensitive && (self.sdk == Sdk::Sdkv2 || !(value.is_unknown() || value.is_null()));
            if self.sdk == Sdk::Sdkv2 || secret || !output.is_null() {
                entries.push((field.name.clone(), if secret { Property::secret(output) } else { output }));
            }
        }
        Ok(entries.into())
    }

    /// There is no place inside a dynamic attribute.
    fn value(&self, place: Option<Place>, value: &Value) -> Reply<Property> {
        let element = place.and_then(Place::element);
        Ok(match value {
            Value::Null | Value::TypedNull(_) => Property::Null,
            Value::Unknown => Property::Unknown,
            Value::Bool(flag) => Property::Bool(*flag),
            Value::String(text) => Property::String(text.clone()),
            Value::Number(number) => {
                Property::Number(self.switches.choose(Quirk::NumbersAsDoubles, number.rounded(), number.clone()))
            }
            Value::List(items) | Value::Set(items) | Value::DynamicList(items) => {
                let mut items = items.iter().map(|item| self.value(element, item));
                match (place.is_some_and(|place| place.flattened), items.len()) {
                    (false, _) => Property::Array(items.collect::<Reply<_>>()?),
                    (true, 0 | 1) => items.next().unwrap_or(Ok(Property::Null))?,
                    (true, _) => self.overflow(items.collect::<Reply<_>>()?)?,
                }
            }
            Value::Map(entries) | Value::Object(entries) => Property::Object(match place.and_then(Place::object) {
                Some(named) => self.object(named, value)?,
                None => entries
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), self.value(element, value)?)))
                    .collect::<Reply<_>>()?,
            }),
        })
    }

    fn overflow(&self, items: Vec<Property>) -> Reply<Property> {
        let (quirk, failure) = match (self.sdk, self.origin) {
            (Sdk::Sdkv2, Origin::Plan) => (Quirk::PlannedOverflowPanics, overflow_panic()),
            (Sdk::Sdkv2, Origin::State) => (Quirk::ReturnedOverflowPanics, overflow_panic()),
            (Sdk::Framework, _) => (Quirk::OverflowFails, Failure::Error("a flattened list has several items".into())),
        };
        if self.switches.fires(quirk) { Err(failure) } else { Ok(Property::Unflattened(items.into())) }
    }
}

fn digits(value: &Value) -> Option<Value> {
    if let Value::Number(number) = value { Some(Value::String(number.to_string().into())) } else { None }
}

pub fn overflow_panic() -> Failure {
    Failure::Panic("a list with MaxItems=1 has several elements".into())
}

/// Inputs with a secret mark on each sensitive field.
pub fn with_sensitive_marked(named: Named, inputs: &Properties) -> Properties {
    if !named.block.any(&|field| field.sensitive) {
        return inputs.clone();
    }
    inputs.filter_map(|name, input| {
        let Some(field) = named.by_pulumi_name(name) else { return Some(input.clone()) };
        let inner = field.place.map_objects(input, &mut with_sensitive_marked);
        Some(if field.field.sensitive { Property::secret(inner) } else { inner })
    })
}

/// A scalar default as Pulumi holds it.
pub fn default(literal: &Literal, switches: &Switches) -> Option<Property> {
    let exact = if let Literal::Number(number) = literal { Some(Property::Number(number.clone())) } else { None };
    switches.choose(Quirk::NumbersAsDoubles, Property::scalar(literal), exact.or_else(|| Property::scalar(literal)))
}
