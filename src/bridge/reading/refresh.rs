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
                let (Some(field), Some(name)) =
                    (name.as_text().and_then(|name| named.by_pulumi_name(name)), name.as_text())
                else {
                    return false;
                };
                let Some((input, output)) = old.find(name).zip(outputs.find(name)) else { return false };
                match (field.field.behaviours.state_func, input.as_text()) {
                    (Some(function), Some(text)) => output.bare().as_text() == Some(&function.apply(text)),
                    _ => looks_unchanged(bridge, field.place, input, output),
                }
            };
            return Some(Property::Array(input.items().iter().filter(still_default).cloned().collect()));
        }
        let (field, output) = (named.by_pulumi_name(name), outputs.find(name)?);
        // The state holds what a state function made of the input, which is no input.
        let is_derived = field.is_some_and(|field| field.field.behaviours.state_func.is_some());
        Some(match (input, output.bare()) {
            (Property::String(_), Property::String(_)) if is_derived && output.has_secret() => {
                Property::secret(input.clone())
            }
            (Property::String(_), Property::String(_)) if is_derived => input.clone(),
            _ => value(bridge, field.map(|field| field.place), input, output),
        })
    })
}

/// Whether a default stays one. The bridge looks only at what the input has, and not into a block that lists no defaults.
fn looks_unchanged(bridge: &Bridge, place: Place, input: &Property, output: &Property) -> bool {
    let held = place.held();
    let inner = |input, output: Option<&Property>| {
        output.is_some_and(|output| looks_unchanged(bridge, held.element().unwrap_or(held), input, output))
    };
    match (input, output.bare()) {
        (Property::Array(inputs), Property::Array(outputs)) => inputs
            .iter()
            .zip(partners(held.ty, inputs, outputs, bridge.switches))
            .all(|(input, output)| inner(input, output)),
        (Property::Object(inputs), Property::Object(_)) if held.object().is_some() => {
            inputs.find(DEFAULTS_KEY).is_none()
        }
        (Property::Object(inputs), Property::Object(outputs)) => {
            inputs.iter().all(|(key, input)| inner(input, outputs.find(key)))
        }
        (input, output) => input == output,
    }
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
