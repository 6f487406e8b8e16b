//! The inputs that a refresh or an import derives from a resource's outputs.
//!
//! Upstream: `Provider.Read` in bridge `pkg/tfbridge/provider.go`.
//! Upstream: `Provider.processImportValidationErrors` in bridge `pkg/tfbridge/provider.go`.

mod conflicts;
mod import;
mod refresh;
mod repair;

use super::{Bridge, Bridged, Kept, sdkv2};
use crate::provider::Stored;
use crate::provider::sdkv2::{MISSING, equivalent};
use crate::pulumi::Reading;
use crate::quirk::Quirk;
use crate::schema::{Presence, Sdk};
use crate::value::{Properties, Segment, Value};
use import::Zeros;
use repair::acceptable;

pub fn refreshed<'case>(
    bridge: &Bridge,
    old_inputs: &Properties,
    stored: &Stored,
    prior: &Value,
    resource: Bridged<'case>,
) -> Reading<Kept<'case>> {
    let derived = without_conflicts(bridge, refresh::follow(bridge, old_inputs, &resource.outputs));
    let rewritten = derived.without_secrets().visible() != old_inputs.visible();
    // SDKv2 rounds long numbers as it reads the stored state, and to find them whole again is no drift.
    let drifted = [prior, &stored.state].iter().all(|before| !equivalent(before, &resource.private.stored.state));
    let needless = rewritten && !drifted;
    let inputs =
        if needless && !bridge.switches.fires(Quirk::RefreshRewritesInputs) { old_inputs.clone() } else { derived };
    let inputs = match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => bridge.switches.distort(Quirk::RefreshForgetsDefaults, inputs, refresh::without_empty_defaults),
        Sdk::Framework => inputs,
    };
    // Where nothing is new, a correct bridge has no call to make up other inputs.
    let may_derive = drifted || !std::ptr::eq(stored.schema, bridge.schema());
    settle(bridge, resource, inputs, Quirk::RefreshInputsUnchecked, |outputs| {
        passes(bridge, old_inputs)
            .then(|| old_inputs.clone())
            .or_else(|| may_derive.then(|| acceptable(bridge, outputs))?)
    })
}

pub fn imported<'case>(bridge: &Bridge, resource: Bridged<'case>) -> Reading<Kept<'case>> {
    let mut inputs =
        without_conflicts(bridge, import::settable(bridge, bridge.root(), &resource.outputs, Zeros::Dropped));
    if bridge.schema().bridged_as() == Sdk::Sdkv2 {
        inputs = without_refused(bridge, inputs);
    }
    settle(bridge, resource, inputs, Quirk::ImportInputsUnchecked, |outputs| acceptable(bridge, outputs))
}

/// A correct bridge would check the inputs, and fall back on any that pass. `unchecked` is the
/// quirk of not doing so.
fn settle<'case>(
    bridge: &Bridge,
    resource: Bridged<'case>,
    inputs: Properties,
    unchecked: Quirk,
    fallback: impl FnOnce(&Properties) -> Option<Properties>,
) -> Reading<Kept<'case>> {
    if passes(bridge, &inputs) {
        return Reading { resource, inputs };
    }
    let (unchecked, hopeless_counts) =
        (bridge.switches.fires(unchecked), bridge.switches.fires(Quirk::StateMakesNoValidInputs));
    if unchecked && hopeless_counts {
        return Reading { resource, inputs };
    }
    let better = fallback(&resource.outputs);
    bridge.has_no_valid_inputs.set(better.is_none() && !hopeless_counts);
    Reading { resource, inputs: better.filter(|_| !unchecked).unwrap_or(inputs) }
}

fn passes(bridge: &Bridge, inputs: &Properties) -> bool {
    let inputs = inputs.without_secrets();
    bridge.check(Some(&inputs), &inputs).is_ok()
}

fn without_conflicts(bridge: &Bridge, inputs: Properties) -> Properties {
    match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => conflicts::resolve(bridge.root(), &inputs),
        Sdk::Framework => inputs,
    }
}

/// Drops the top-level optional, computed inputs that the SDK complains of.
fn without_refused(bridge: &Bridge, inputs: Properties) -> Properties {
    let refused = |inputs: &Properties| {
        let complaints = sdkv2::complaints(bridge, &inputs.without_secrets(), sdkv2::Nulls::Kept).unwrap_or_default().0;
        // With the nulls left in, nothing counts as missing.
        let fields = complaints.into_iter().filter(|(_, rule)| *rule != MISSING).filter_map(|(path, _)| {
            let [Segment::Key(name)] = path.segments() else { return None };
            bridge.root().by_terraform_name(name).filter(|field| field.field.presence == Presence::OptionalComputed)
        });
        fields.map(|field| field.name).filter(|name| inputs.find(name).is_some()).collect::<Vec<_>>()
    };
    let all = refused(&inputs);
    let at_once = all.iter().fold(inputs.clone(), |inputs, name| inputs.with(name, None));
    if all.len() < 2 {
        return at_once;
    }
    let mut one_by_one = inputs;
    while let Some(name) = refused(&one_by_one).pop() {
        one_by_one = one_by_one.with(name, None);
    }
    bridge.switches.choose(Quirk::ImportDropsWholeGroup, at_once, one_by_one)
}
