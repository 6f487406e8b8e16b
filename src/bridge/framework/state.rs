//! A provider's state on its way into Pulumi's, and back.
//!
//! Upstream: `provider.parseAndUpgradeResourceState` in bridge `pkg/pf/tfbridge/resource_state.go`.
//! Upstream: `extractID` in bridge `pkg/pf/tfbridge/ids.go`.

use super::encode::{Encoder, sent};
use super::import::survey_import;
use super::taken_in;
use crate::bridge::outputs::{Origin, outputs};
use crate::bridge::raw_state::{TIMEOUTS, check_recovery};
use crate::bridge::{Bridge, Bridged, Kept};
use crate::provider::framework::numbers::map_long_numbers;
use crate::provider::framework::values::transform;
use crate::provider::framework::{
    DynamicNull, NullState, Precision, has_inexact_default, respelt, state_json, upgrade_json,
};
use crate::provider::{Stored, with_exponents};
use crate::pulumi::{Failure, Reply, Resource};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Block, ID, Sdk, Type};
use crate::value::{NullType, Number, Properties, Property, Text, Value};

const PLACEHOLDER: &str = "{<nil>}";

/// The operation that a state comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Create,
    Update,
    Refresh,
    Import,
}

pub fn resource<'case>(bridge: &Bridge<'case>, stored: Stored<'case>, source: Source) -> Reply<Bridged<'case>> {
    let state = &stored.state;
    let mut outputs = outputs(bridge, state, Origin::State)?;
    let id = match source {
        Source::Update => Text::default(),
        _ => match bridge.root().fields().find(|field| field.field.bridged.is_id) {
            Some(field) => delegated_id(bridge.switches, outputs.get(field.name).bare()),
            None => identify(bridge.switches, &mut outputs)?,
        },
    };
    if !state.is_wholly_known() && bridge.switches.fires(Quirk::UnknownResultPanics) {
        return Err(Failure::Panic("the raw state cannot hold an unknown".into()));
    }
    if source == Source::Import {
        survey_import(bridge, &outputs)?;
    }
    check_recovery(bridge, state, &outputs)?;
    Ok(Resource { id, outputs, private: Kept::new(stored), init_error: None })
}

/// Without a value, a read takes the resource to be gone, and a create fails.
fn delegated_id(switches: &Switches, output: &Property) -> Text {
    let id = output.as_text().cloned().unwrap_or_default();
    if id.is_empty() && !switches.fires(Quirk::EmptyIdIsNoResource) { PLACEHOLDER.into() } else { id }
}

fn identify(switches: &Switches, outputs: &mut Properties) -> Reply<Text> {
    match outputs.find(ID).cloned() {
        Some(secret) if secret.has_secret() && switches.fires(Quirk::SensitiveIdPanics) => {
            Err(Failure::Panic("an ID cannot be secret".into()))
        }
        Some(Property::String(id)) if !id.is_empty() || switches.fires(Quirk::EmptyIdIsNoResource) => Ok(id),
        None if switches.fires(Quirk::NullIdInvented) => {
            *outputs = outputs.with(&ID.into(), Some(Property::String(ID.into())));
            Ok(PLACEHOLDER.into())
        }
        _ => Ok(PLACEHOLDER.into()),
    }
}

/// The stored state, as this release of the provider reads it.
pub fn prior(bridge: &mut Bridge, resource: &Bridged) -> Reply<Value> {
    let (switches, Stored { state, schema, .. }) = (bridge.switches, &resource.private.stored);
    if bridge.schema().sdk == Sdk::Sdkv2 {
        return Ok(bridge.provider.upgrade(&resource.private.stored)?);
    }
    let mut state = without_empty_tuples(&schema.root, state, switches);
    if let Some(json) = rebuilt(bridge, resource)? {
        let upgraded = upgrade_json(&mut bridge.provider, resource.private.version.unwrap_or(0), &json, &json);
        state = taken_in(switches, upgraded.map_err(|fault| bridge.relay(fault))?);
    } else if !std::ptr::eq(*schema, bridge.schema()) {
        let [bare, wrapped] =
            [DynamicNull::Bare, DynamicNull::Wrapped].map(|nulls| state_json(&schema.root, &state, nulls));
        let mut json = switches.choose(Quirk::DynamicNullWrapped, wrapped, bare);
        if resource.private.has_delta
            && json.find(TIMEOUTS).is_some()
            && resource.outputs.find(TIMEOUTS).is_none()
            && switches.fires(Quirk::TimeoutsNameReserved)
        {
            json = Value::Object(json.entries().iter().filter(|(name, _)| name != TIMEOUTS).cloned().collect());
        }
        // A number that its double does not equal is kept beside the outputs, as JSON that is rewritten from doubles.
        let is_rounded = |number: &Number| number.rounded() != *number && switches.fires(Quirk::NumbersAsDoubles);
        let spelt = with_exponents(&bridge.schema().root, &json, &is_rounded);
        let [json, spelt] = [json, spelt].map(|json| {
            let is_text = |name: &str| schema.root.find(name).is_some_and(|field| field.bridged.pulumi_type.is_some());
            json.map_children(|_, name, value| {
                map_long_numbers(value, |number| {
                    if !is_text(name) && is_rounded(number) { number.rounded() } else { number.clone() }
                })
            })
        });
        let respelt = respelt(&bridge.provider, schema.version, &spelt);
        let spelt = switches.choose(Quirk::StoredNumberKeepsSpelling, spelt, respelt);
        let upgraded = upgrade_json(&mut bridge.provider, schema.version, &json, &spelt);
        state = taken_in(switches, upgraded.map_err(|fault| bridge.relay(fault))?);
    }
    if has_inexact_default(&bridge.schema().root) && switches.fires(Quirk::FractionalDefaultSettles) {
        bridge.provider.precision = Precision::Double;
    }
    if switches.fires(Quirk::NullStateNotUsedForUnknown) {
        bridge.provider.null_state = NullState::PassedOver;
    }
    Ok(map_long_numbers(&state, |number| sent(number, switches)))
}

/// Without a delta, the outputs are read as if this release had written them. `None` if that changes nothing.
fn rebuilt(bridge: &Bridge, resource: &Bridged) -> Reply<Option<Value>> {
    let (switches, Kept { stored, has_delta, .. }) = (bridge.switches, &resource.private);
    if *has_delta {
        return Ok(None);
    }
    let encoded = Encoder::for_upgrader(switches).object(bridge.root(), &resource.outputs);
    let written = |state: Value| {
        map_long_numbers(&state, |number| switches.choose(Quirk::NumbersAsDoubles, number.rounded(), number.clone()))
    };
    let json = encoded.map(|state| state_json(&bridge.schema().root, &written(state), DynamicNull::Wrapped));
    let is_exact =
        json.as_ref().is_ok_and(|json| *json == state_json(&stored.schema.root, &stored.state, DynamicNull::Wrapped));
    match !is_exact && switches.fires(Quirk::StateRebuiltFromOutputs) {
        true => json.map(Some).map_err(|fault| bridge.relay(fault)),
        false => Ok(None),
    }
}

fn without_empty_tuples(block: &Block, object: &Value, switches: &Switches) -> Value {
    if !block.any(&|field| field.ty == Type::Dynamic) {
        return object.clone();
    }
    let is_lost = |value: &Value| {
        matches!(value, Value::List(items) if items.is_empty()) && switches.fires(Quirk::EmptyTupleStoredAsNull)
    };
    let null = |_| Value::TypedNull(NullType::new(&serde_json::json!(["tuple", []])));
    object.map_children(|index, _, value| match &block.fields[index].ty {
        Type::Dynamic => transform(value, &is_lost, &null),
        Type::Object(inner) => without_empty_tuples(inner, value, switches),
        _ => value.clone(),
    })
}

/// The state that Delete is given.
pub fn state_to_delete(bridge: &mut Bridge, resource: &Bridged) -> Reply<Value> {
    let switches = bridge.switches;
    let state = match switches.fires(Quirk::DeleteEncodesOutputs) {
        true => Encoder::new(switches).object(bridge.root(), &resource.outputs).map_err(|fault| bridge.relay(fault))?,
        false => bridge.prior(resource)?,
    };
    let is_used = bridge.schema().private_state && resource.private.stored.has_private;
    bridge.provider.has_private = is_used && !switches.fires(Quirk::DeleteLosesPrivateState);
    Ok(state)
}
