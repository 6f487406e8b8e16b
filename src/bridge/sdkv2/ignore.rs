//! The bridge's own `ignoreChanges`, which edits the SDK's diff.
//!
//! Upstream: `computeIgnoreChanges` in bridge `pkg/tfbridge/diff.go`.

use super::check::without_nulls;
use crate::bridge::{Bridge, Kept};
use crate::case::CallKind;
use crate::proposal::ignore_changes;
use crate::provider::{Fault, Plan, PlanRequest};
use crate::pulumi::{Failure, Reply, UpdateRequest};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place, Type};
use crate::value::{Path, Properties, Property, Segment, is_bridge_key};

pub fn plan(bridge: &mut Bridge, request: PlanRequest, change: &UpdateRequest<Kept>, ignored: &[Path]) -> Reply<Plan> {
    let (root, switches) = (bridge.root(), bridge.switches);
    if change.ignore_changes.is_empty() {
        return Ok(bridge.provider.plan(request)?);
    }
    if switches.fires(Quirk::IgnoreChangesKeepsOldInputs) && switches.fires(Quirk::IgnoreChangesFiltersDiff) {
        let panics = hashing_panics(root, &without_nulls(root, &change.resource.outputs, switches), switches)
            || hashing_panics(root, change.new_inputs, switches);
        let found = change.ignore_changes.iter().filter(|path| is_found(path.segments(), change, switches));
        let dropped = found.filter_map(|path| root.terraform_path(path)).collect();
        let plan = bridge.provider.plan(PlanRequest { dropped, ..request });
        // The SDK asks for the ignored keys right after its call to the provider's own code, unless that refuses.
        if panics && bridge.provider.calls.get(CallKind::Plan).is_some() && !matches!(plan, Err(Fault::Rejection(_))) {
            return Err(Failure::Panic("an element of a set cannot be hashed".into()));
        }
        return Ok(plan?);
    }
    let prior = request.prior.clone();
    let plan = bridge.provider.plan(request)?;
    Ok(Plan { state: ignore_changes(&bridge.schema().root, &prior, &plan.state, ignored), ..plan })
}

/// The bridge looks for an ignored path in the outputs and the new inputs, and passes over one
/// that indexes an element the outputs lack. It compares paths as text, and its own spelling of a
/// quoted key is not the program's.
fn is_found(path: &[Segment], change: &UpdateRequest<Kept>, switches: &Switches) -> bool {
    let (old, new) = (Property::Object(change.resource.outputs.clone()), Property::Object(change.new_inputs.clone()));
    let indexed = path.iter().rposition(|segment| matches!(segment, Segment::Index(_))).map_or(0, |last| last + 1);
    !path.iter().any(Segment::is_quoted_in_pulumi)
        && (old.at(path).is_some_and(|value| !value.is_null()) || new.at(path).is_some())
        && (old.at(&path[..indexed]).is_some() || switches.fires(Quirk::MissingIndexIgnored))
}

/// To find ignored paths, the bridge hashes the elements of each set in turn. It leaves a set at
/// the first element that the SDK refuses to write down.
fn hashing_panics(root: Named, properties: &Properties, switches: &Switches) -> bool {
    root.any_place(properties, &|place, value| {
        let Some(element) = place.element().filter(|_| matches!(place.ty, Type::Set(_))) else { return false };
        let alone = place.flattened && !matches!(value, Property::Unflattened(_));
        let items = if alone { std::slice::from_ref(value) } else { value.items() };
        let verdict = |item: &Property| {
            let holds_unknown = |test: fn(&Type) -> bool| {
                element.any(item, &|place: Place, value: &Property| *value == Property::Unknown && test(place.ty))
            };
            if *item == Property::Unknown {
                None
            } else if holds_unknown(|ty| matches!(ty, Type::Set(_))) {
                Some(switches.fires(Quirk::IgnoreChangesPanicsOnUnknownSet))
            } else if holds_unknown(|ty| *ty != Type::String) {
                Some(false)
            } else {
                (element.object().is_some() && is_void(item))
                    .then(|| switches.fires(Quirk::IgnoreChangesPanicsOnEmptyBlock))
            }
        };
        items.iter().find_map(verdict).unwrap_or(false)
    })
}

fn is_void(block: &Property) -> bool {
    block.as_object().is_some_and(|entries| entries.iter().all(|(key, _)| is_bridge_key(key)))
}
