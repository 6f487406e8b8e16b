//! The inputs that a refresh or an import derives from a resource's outputs.

mod conflicts;
mod import;
mod refresh;

use super::{Bridge, Bridged, sdkv2};
use crate::provider::sdkv2::equivalent;
use crate::quirk::Quirk;
use crate::schema::{Presence, Sdk};
use crate::value::{Properties, Property, Segment, Value};
use import::Zeros;

pub fn refreshed_inputs(bridge: &Bridge, old_inputs: &Properties, prior: &Value, resource: &Bridged) -> Properties {
    let switches = bridge.switches;
    let derived = without_conflicts(bridge, refresh::follow(bridge, old_inputs, &resource.outputs));
    let rewritten = || derived.without_secrets().visible() != old_inputs.visible();
    let inputs = match equivalent(prior, &resource.private.state)
        && rewritten()
        && !switches.fires(Quirk::RefreshRewritesInputs)
    {
        true => old_inputs.clone(),
        false => derived,
    };
    if passes(bridge, &inputs) || switches.fires(Quirk::RefreshInputsUnchecked) {
        inputs
    } else if passes(bridge, old_inputs) {
        old_inputs.clone()
    } else {
        acceptable(bridge, &resource.outputs).unwrap_or(inputs)
    }
}

pub fn imported_inputs(bridge: &Bridge, outputs: &Properties) -> Properties {
    let mut inputs = without_conflicts(bridge, import::settable(bridge, bridge.root(), outputs, Zeros::Dropped));
    if bridge.schema().sdk == Sdk::Sdkv2 {
        inputs = without_refused(bridge, inputs);
    }
    if passes(bridge, &inputs) || bridge.switches.fires(Quirk::ImportInputsUnchecked) {
        return inputs;
    }
    acceptable(bridge, outputs).unwrap_or(inputs)
}

fn passes(bridge: &Bridge, inputs: &Properties) -> bool {
    let inputs = inputs.without_secrets();
    bridge.check(Some(&inputs), &inputs).is_ok()
}

fn without_conflicts(bridge: &Bridge, inputs: Properties) -> Properties {
    match bridge.schema().sdk {
        Sdk::Sdkv2 => conflicts::resolve(bridge.root(), &inputs),
        Sdk::Framework => inputs,
    }
}

/// Drops each top-level optional, computed input that the SDK complains of, all at once.
fn without_refused(bridge: &Bridge, inputs: Properties) -> Properties {
    let Ok(complaints) = sdkv2::complaints(bridge, &inputs.without_secrets()) else { return inputs };
    complaints.0.iter().fold(inputs, |inputs, (path, _)| {
        let [Segment::Key(name)] = path.segments() else { return inputs };
        match bridge.root().by_terraform_name(name) {
            Some(field) if field.field.presence == Presence::OptionalComputed => inputs.with(field.name, None),
            _ => inputs,
        }
    })
}

/// What a correct bridge would derive: inputs that pass Check, found by leaving entries out.
fn acceptable(bridge: &Bridge, outputs: &Properties) -> Option<Properties> {
    const MAX_TRIES: usize = 2000;
    let starts = [Zeros::Dropped, Zeros::Kept].map(|zeros| import::settable(bridge, bridge.root(), outputs, zeros));
    let faults = |inputs: &Properties| bridge.fault_count(&inputs.without_secrets());
    let mut frontier: std::collections::BTreeSet<_> =
        starts.into_iter().map(|inputs| (faults(&inputs), inputs)).collect();
    let mut tries = 0;
    while let Some((count, inputs)) = frontier.pop_first().filter(|_| tries < MAX_TRIES) {
        if count == 0 {
            return Some(inputs);
        }
        for smaller in one_entry_less(&Property::Object(inputs)).iter().filter_map(Property::as_object) {
            frontier.insert((faults(smaller), smaller.clone()));
            tries += 1;
        }
    }
    None
}

fn one_entry_less(value: &Property) -> Vec<Property> {
    match value {
        Property::Secret(inner) => one_entry_less(inner).into_iter().map(Property::secret).collect(),
        Property::Object(entries) => {
            let variants = entries.iter().filter(|(key, _)| *key != sdkv2::DEFAULTS_KEY).flat_map(|(key, inner)| {
                let inside = one_entry_less(inner).into_iter().map(Some);
                inside.chain([None]).map(|inner| Property::Object(entries.with(key, inner)))
            });
            variants.collect()
        }
        Property::Array(items) => {
            let variants = items.iter().enumerate().flat_map(|(index, item)| {
                one_entry_less(item).into_iter().map(move |smaller| {
                    Property::Array(
                        items[..index]
                            .iter()
                            .cloned()
                            .chain([smaller])
                            .chain(items[index + 1..].iter().cloned())
                            .collect(),
                    )
                })
            });
            variants.collect()
        }
        _ => Vec::new(),
    }
}
