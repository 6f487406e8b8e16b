//! An import has no old inputs, so it takes from the outputs whatever a program could set.
//!
//! Upstream: `extractSchemaInputsObject` in bridge `pkg/tfbridge/schema.go`.

use crate::bridge::Bridge;
use crate::bridge::sdkv2::DEFAULTS_KEY;
use crate::provider::framework::values::nested;
use crate::schema::{Named, NamedField, Place, Sdk};
use crate::value::{Properties, Property};

/// Whether optional values that are zero or the default are taken too.
#[derive(Clone, Copy, PartialEq)]
pub enum Zeros {
    Dropped,
    Kept,
}

pub fn settable(bridge: &Bridge, named: Named, outputs: &Properties, zeros: Zeros) -> Properties {
    let sdkv2 = bridge.schema().bridged_as() == Sdk::Sdkv2;
    let is_usual = |field: NamedField, input: &Property| match field.field.default.as_ref().filter(|_| sdkv2) {
        Some(default) => Property::scalar(default).as_ref() == Some(input),
        None => input.is_zero(),
    };
    let inputs = outputs.filter_map(|name, output| {
        let field =
            named.by_pulumi_name(name).filter(|field| field.field.presence.is_settable() && !field.field.implicit)?;
        let input = match output {
            // The fields of a plain object are neither optional nor required, so none counts as an input.
            Property::Object(_) | Property::Array(_)
                if !sdkv2 && zeros == Zeros::Dropped && nested(field.field).is_none() =>
            {
                field.place.map_objects(output, &mut |_, _| Properties::default())
            }
            _ => settable_value(bridge, field.place, output, zeros),
        };
        let input = if sdkv2 { with_marked_maps(field.place, &input) } else { input };
        (field.field.is_declared_required() || zeros == Zeros::Kept || !is_usual(field, &input)).then_some(input)
    });
    if sdkv2 { with_no_defaults(&inputs) } else { inputs }
}

/// A map gets the bridge's list of defaults too, which only the framework's half trips over.
fn with_marked_maps(place: Place, input: &Property) -> Property {
    let Some(element) = place.held().element().filter(|_| !matches!(input, Property::Secret(_))) else {
        return input.clone();
    };
    match input.map_children(|child| with_marked_maps(element, child)) {
        Property::Object(entries) => Property::Object(with_no_defaults(&entries)),
        other => other,
    }
}

fn with_no_defaults(inputs: &Properties) -> Properties {
    inputs.with(&DEFAULTS_KEY.into(), Some(Property::Array(Default::default())))
}

pub fn settable_value(bridge: &Bridge, place: Place, output: &Property, zeros: Zeros) -> Property {
    match output {
        // The real bridge does not look inside a secret.
        Property::Secret(_) if zeros == Zeros::Dropped => output.clone(),
        _ => place.map_objects(output, &mut |named, outputs| settable(bridge, named, outputs, zeros)),
    }
}
