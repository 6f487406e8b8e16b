//! The half of the bridge that serves Plugin Framework resources.
//!
//! Upstream: `provider.plan` in bridge `pkg/pf/tfbridge/provider_plan.go`.
//! Upstream: `provider.CreateWithContext` in bridge `pkg/pf/tfbridge/provider_create.go`.

mod check;
mod diff;
mod encode;
mod ignore;
mod import;
mod state;

pub use check::{blamed, check, with_defaults};
pub use diff::judge;
pub use state::{Source, prior, state_to_delete};

use super::{Bridge, Bridged, Kept, Planned, breaks};
use crate::proposal::{hides_write_only, ignore_changes, is_valid_plan, proposed_state};
use crate::provider::framework::values::{Types, for_caller, normalized, same, with_proper_sets};
use crate::provider::{Applied, Fault, PlanRequest};
use crate::pulumi::{Failure, Reply, Resource, UpdateRequest};
use crate::quirk::{Quirk, Switches};
use crate::schema::Sdk;
use crate::value::{Content, Properties, Value};
use encode::Encoder;

pub fn config(bridge: &Bridge, inputs: &Properties) -> Reply<Value> {
    let config = Encoder::new(bridge.switches).object(bridge.root(), inputs).map_err(|fault| bridge.relay(fault))?;
    Ok(taken_in(bridge.switches, config))
}

/// Terraform normalises every value that reaches it. The real bridge passes them on as they are.
pub fn taken_in(switches: &Switches, mut value: Value) -> Value {
    let text = value.normalized();
    if text != value && !same(&text, &value, Types::Compared) && !switches.fires(Quirk::TextNotNormalized) {
        value = text;
    }
    if !value.holds(Content::OrderedSet) {
        return value;
    }
    let proper = with_proper_sets(&value);
    let quirk = if same(&proper, &value, Types::Compared) { Quirk::SetOrderKept } else { Quirk::SetRepeatsKept };
    switches.choose(quirk, value, proper)
}

pub fn plan_change(bridge: &mut Bridge, change: &UpdateRequest<Kept>) -> Reply<Planned> {
    let (switches, paths) = (bridge.switches, change.ignore_changes);
    let prior = bridge.prior(change.resource)?;
    if !paths.is_empty()
        && switches.fires(Quirk::IgnoreChangesKeepsOldInputs)
        && switches.fires(Quirk::IgnoreChangesCopiesOutputs)
    {
        let config = bridge.config(&ignore::copy_outputs(&change.resource.outputs, change.new_inputs, paths))?;
        return plan(bridge, prior, config);
    }
    let config = bridge.config(change.new_inputs)?;
    let ignored = bridge.ignored(change);
    let kept = ignore_changes(&bridge.schema().root, &prior, &config, &ignored);
    Ok(Planned { config, ..plan(bridge, prior, kept)? })
}

pub fn plan(bridge: &mut Bridge, prior: Value, config: Value) -> Reply<Planned> {
    let (schema, root) = (bridge.schema(), &bridge.schema().root);
    // The proposal is Terraform's own code, so it alone works on normalised values.
    let (known, wanted) = (normalized(&prior), normalized(&config));
    let proposed = proposed_state(schema, &known, &wanted);
    let request = PlanRequest { prior: prior.clone(), proposed, config: config.clone(), dropped: Vec::new() };
    let mut plan = bridge.provider.plan(request).map_err(|fault| bridge.relay(fault))?;
    plan.state = taken_in(bridge.switches, plan.state);
    if hides_write_only(root, &plan.state) && !bridge.switches.fires(Quirk::UnknownElementHidesWriteOnly) {
        return Err(Failure::Error("the provider's plan has a value for a write-only attribute".into()));
    }
    // Terraform checks the plan for a replacement only when the apply makes it again.
    let previews_replacement = prior.is_null() && bridge.last_change.is_some() && bridge.previewed.is_none();
    if !previews_replacement
        && is_strict(bridge)
        && !is_valid_plan(root, &known, &for_caller(root, &wanted), &normalized(&plan.state))
        && !bridge.switches.fires(Quirk::PlanNotChecked)
    {
        return Err(Failure::Error("the provider's plan does not follow its config".into()));
    }
    bridge.keep_to_preview(&prior, &plan.state)?;
    Ok(Planned { prior, config, plan })
}

pub fn apply<'case>(bridge: &mut Bridge<'case>, Planned { prior, config, plan }: &Planned) -> Reply<Bridged<'case>> {
    let Applied { state, failure } =
        bridge.provider.apply(prior, &plan.state, config).map_err(|fault| bridge.relay(fault))?;
    if let Some(fault) = failure
        .clone()
        .filter(|_| state.is_null() || state == *prior || bridge.switches.fires(Quirk::PartialStateDropped))
    {
        return Err(bridge.relay(fault));
    }
    if state.is_null() {
        return Err(Failure::Error("the provider returned no object after the apply".into()));
    }
    let mut state = taken_in(bridge.switches, state);
    if failure.is_some() {
        state = state.rewrite(&|value| value.is_unknown().then_some(Value::Null));
    }
    if failure.is_none()
        && is_strict(bridge)
        && breaks(&bridge.schema().root, &plan.state, &state)
        && !bridge.switches.fires(Quirk::ResultNotChecked)
    {
        return Err(Failure::Error("the provider's result is inconsistent with its plan".into()));
    }
    let source = if prior.is_null() { Source::Create } else { Source::Update };
    let resource = state::resource(bridge, bridge.provider.applied(state, prior.is_null()), source)?;
    Ok(Resource { init_error: failure.map(Fault::into_message), ..resource })
}

/// Terraform excuses SDKv2, which only the dynamic bridge brings here, from keeping to its config and its plan.
fn is_strict(bridge: &Bridge) -> bool {
    bridge.schema().sdk == Sdk::Framework
}

/// `None` if the resource is gone.
pub fn read<'case>(bridge: &mut Bridge<'case>, prior: &Value, source: Source) -> Reply<Option<Bridged<'case>>> {
    let state = taken_in(bridge.switches, bridge.provider.read(prior).map_err(|fault| bridge.relay(fault))?);
    if state.is_null() {
        return Ok(None);
    }
    Ok(Some(state::resource(bridge, bridge.provider.stored(state), source)?).filter(|resource| !resource.id.is_empty()))
}
