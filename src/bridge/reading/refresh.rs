//! A refresh keeps the shape of the old inputs, and fills it with the new outputs.
//!
//! Upstream: `extractInputs` in bridge `pkg/tfbridge/schema.go`.

use super::import::{Zeros, settable_value};
use crate::bridge::Bridge;
use crate::bridge::pairing::partners;
use crate::bridge::sdkv2::DEFAULTS_KEY;
use crate::quirk::Quirk;
use crate::schema::{Named, Place, Type};
use crate::value::{Properties, Property};

pub fn follow(bridge: &Bridge, old_inputs: &Properties, outputs: &Properties) -> Properties {
    object(bridge, bridge.root(), old_inputs, outputs)
}

/// Without its list of defaults, an object's every entry counts as one.
pub fn without_empty_defaults(inputs: &Properties) -> Properties {
    inputs.without(&|key, names| key == DEFAULTS_KEY && names.items().is_empty())
}

fn object(bridge: &Bridge, named: Named, old: &Properties, outputs: &Properties) -> Properties {
    old.filter_map(|name, input| {
        if name == DEFAULTS_KEY {
            let still_default = |name: &&Property| {
                matches!(name, Property::String(name) if outputs.find(name).map(Property::bare) == old.find(name))
            };
            return Some(Property::Array(input.items().iter().filter(still_default).cloned().collect()));
        }
        let (field, output) = (named.by_pulumi_name(name), outputs.find(name)?);
// The state holds what a state function made of the input, which is no input.
let is_derived = field.is_some_and(|field| field.field.behaviours.state_func.is_some());
Some(match (input, output) {
(Property::String(_), Property::String(_)) if is_derived => input.clone(),
_ => value(bridge, field.map(|field| field.place), input, output),
})
    })
}

fn value(bridge: &Bridge, place: Option<Place>, old: &Property, output: &Property) -> Property {
    let held = place.map(Place::held);
    let element = held.and_then(Place::element);
    match (old, output) {
        (_, Property::Secret(inner)) => {
            let followed = Property::secret(value(bridge, place, old, inner));
            bridge.switches.distort(Quirk::RefreshCopiesSensitiveValue, followed, |_| output.clone())
        }
        // Elements that the old inputs lack are never added.
        (Property::Array(inputs), Property::Array(outputs)) => {
            let ty = held.map_or(&Type::Dynamic, |held| held.ty);
            let pairs = inputs.iter().zip(partners(ty, inputs, outputs, bridge.switches));
            let paired = pairs.filter_map(|(input, output)| Some(value(bridge, element, input, output?))).collect();
            match ty {
                // These pair by position, so one is cut to the length of another.
                Type::Set(element) if element.is_sequence() && inputs.len().max(outputs.len()) > 1 => {
                    bridge.switches.choose(Quirk::RefreshRewritesInputs, Property::Array(paired), output.clone())
                }
                _ => Property::Array(paired),
            }
        }
        (Property::Object(inputs), Property::Object(outputs)) => Property::Object(match held.and_then(Place::object) {
            Some(named) => {
                bridge
                    .switches
                    .distort(Quirk::RefreshCopiesOutputs, object(bridge, named, inputs, outputs), |_| outputs.clone())
            }
            None => inputs.filter_map(|key, input| Some(value(bridge, element, input, outputs.find(key)?))),
        }),
        _ => match place.filter(|place| place.ty.innermost_block().is_some()) {
            Some(place) => {
                let trimmed = settable_value(bridge, place, output, Zeros::Dropped);
                bridge.switches.choose(Quirk::RefreshCopiesWholeValue, output.clone(), trimmed)
            }
            None => output.clone(),
        },
    }
}
