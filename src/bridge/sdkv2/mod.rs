//! The half of the bridge that serves SDKv2 resources.
//!
//! Upstream: `Provider.Diff` in bridge `pkg/tfbridge/provider.go`.
//! Upstream: `v2Provider.Diff` in bridge `pkg/tfshim/sdk-v2/provider2.go`.

mod check;
mod defaults;
mod encode;
mod ignore;
mod stored;

pub use check::{Nulls, check, complaints, unless_refused, with_defaults, without_nulls};
pub use defaults::{DEFAULTS_KEY, is_given};
pub use stored::{prior, survey_stored_inputs};

use super::outputs::{Origin, outputs};
use super::{Bridge, Bridged, Judgement, Kept, Planned, detail, flattened};
use crate::case::Role;
use crate::proposal::{forcing_fields, ignore_changes, proposed_state};
use crate::provider::sdkv2::can_update;
use crate::provider::{Applied, Fault, PlanRequest};
use crate::pulumi::{Reply, Resource, UpdateRequest, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place};
use crate::value::{Properties, Property, Value};
use encode::{Defaults, Encoder};

/// The config with null for each block that the inputs leave out.
pub fn bare_config(bridge: &Bridge, inputs: &Properties) -> Reply<Value> {
    let root = bridge.root();
    super::assets::survey(bridge, inputs)?;
    let loose = Encoder::of(bridge, Defaults::All).object(root, inputs);
    root.block.convert(&loose).map_err(|mismatch| {
        // The real bridge spells out a collection that is out of place.
        let value = mismatch.value.clone();
        let fault = Fault::from(mismatch);
        bridge.relay(if value.children().next().is_some() { fault.quoting(&value) } else { fault })
    })
}

pub fn config(bridge: &Bridge, inputs: &Properties) -> Reply<Value> {
    let root = bridge.root();
    let config = root.block.with_empty_blocks(&bare_config(bridge, inputs)?);
    Ok(bridge.switches.distort(Quirk::OmittedBlockSentAsNull, config, |config| {
        flattened::replace(root, config, &|field, value| {
            (field.is_block() && !value.is_unknown() && value.items().is_empty()).then_some(Value::Null)
        })
    }))
}

pub fn plan_creation(bridge: &mut Bridge, inputs: &Properties) -> Reply<Planned> {
    let config = bridge.config(&without_nulls(bridge.root(), inputs, bridge.switches))?;
    let request =
        PlanRequest { prior: Value::Null, proposed: config.clone(), config: config.clone(), dropped: Vec::new() };
    Ok(Planned { prior: Value::Null, plan: bridge.provider.plan(request)?, config })
}

pub fn plan_change(bridge: &mut Bridge, change: &UpdateRequest<Kept>) -> Reply<Planned> {
    // With a delta the assets are looked for only once the state is upgraded.
    let upgraded = change.resource.private.has_delta.then(|| bridge.prior(change.resource)).transpose()?;
    super::assets::survey_stored(bridge, change.resource)?;
    let prior = upgraded.map_or_else(|| bridge.prior(change.resource), Ok)?;
    let config = bridge.config(change.new_inputs)?;
    let ignored = bridge.ignored(change);
    let kept = match ignored.is_empty() || bridge.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
        true => config.clone(),
        false => ignore_changes(&bridge.schema().root, &prior, &config, &ignored),
    };
    let proposed = proposed_state(bridge.schema(), &prior, &kept);
    let request = PlanRequest { prior: prior.clone(), proposed, config: kept, dropped: Vec::new() };
    let plan = ignore::plan(bridge, request, change, &ignored)?;
    Ok(Planned { prior, config, plan })
}

pub fn apply<'case>(bridge: &mut Bridge<'case>, planned: &Planned, inputs: &Properties) -> Reply<Bridged<'case>> {
    let Planned { prior, config, plan } = planned;
    bridge.keep_to_preview(prior, &plan.state)?;
    let applied = bridge.provider.apply(prior, &plan.state, config);
    let Applied { state, failure } = applied.map_err(|fault| unless_refused(bridge, fault.into()))?;
    if state.is_null() {
        return Err(failure.unwrap_or(Fault::error("the provider returned no object after the apply")).into());
    }
    // The provider only echoes a spurious element that was in its plan.
    let origin = if flattened::overflows(bridge.root(), &plan.state) { Origin::Plan } else { Origin::State };
    let mut resource = bridge.resource(bridge.provider.applied(state, prior.is_null()), inputs, origin)?;
    let is_refused = bridge.schema().version > 0 && !prior.is_null() && !can_update(&bridge.schema().root);
    if is_refused && bridge.switches.fires(Quirk::RefusedUpdateForgetsVersion) {
        resource.private.version = None;
    }
    Ok(Resource { init_error: failure.map(Fault::into_message), ..resource })
}

pub fn judge(bridge: &Bridge, change: &UpdateRequest<Kept>, planned: &Planned) -> Reply<Judgement> {
    let Planned { prior, plan, .. } = planned;
    let (switches, old_outputs) = (bridge.switches, &change.resource.outputs);
    // The real bridge makes its detailed diff from these, which is where it can panic.
    for (state, origin) in [(prior, Origin::State), (&plan.state, Origin::Plan)] {
        if flattened::overflows(bridge.root(), state) {
            outputs(bridge, state, origin)?;
        }
    }
    if prior.surely_equals(&plan.state) {
        let forced =
            holds_array_at_one_item(bridge.root(), old_outputs) && switches.fires(Quirk::ArrayAtOneItemForcesUpdate);
        return Ok((if forced { Verdict::Update } else { Verdict::Same }, Some(Vec::new())));
    }
    // The real bridge does not look at the paths, so it notices neither that nothing changed there nor that one is wrong.
    let replace = match forcing_fields(&bridge.schema().root, prior, plan) {
        Ok(forcing) => switches.choose(Quirk::ReplaceWithoutChange, !plan.replace.is_empty(), !forcing.is_empty()),
        Err(_) if switches.fires(Quirk::ReplaceWithoutChange) => true,
        Err(fault) => return Err(fault.into()),
    };
    let verdict = if replace { Verdict::Replace } else { Verdict::Update };
    Ok((verdict, Some(detail::changes(bridge, change, planned, verdict)?)))
}

/// An output as the bridge hands it to the SDK for hashing.
pub fn as_element(switches: &Switches, place: Place, output: &Property) -> Value {
    Encoder { switches, defaults: Defaults::All, role: Role::Resource }.value(place, output)
}

fn holds_array_at_one_item(root: Named, outputs: &Properties) -> bool {
    root.any_place(outputs, &|place, value| place.flattened && matches!(value, Property::Array(_)))
}
