//! What the bridge makes of the state and inputs that an earlier step has stored.
//!
//! Upstream: `makeTerraformStateViaUpgrade` in bridge `pkg/tfbridge/schema.go`.
//! Upstream: `Provider.Read` in bridge `pkg/tfbridge/provider.go`.

use super::encode::{Defaults, Encoder, unreadable_int};
use crate::bridge::assets;
use crate::bridge::{Bridge, Bridged};
use crate::case::CallKind;
use crate::provider::Fault;
use crate::provider::sdkv2::upgrade_json;
use crate::provider::{Stored, as_json};
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{ID, Named, snake_case};
use crate::value::{Content, Properties, Property, Value, is_bridge_key};

/// The stored outputs lose their null entries on the way in, and so does the state made from them.
pub fn prior(bridge: &mut Bridge, resource: &Bridged) -> Reply<Value> {
    let (switches, kept, stored) = (bridge.switches, &resource.private, &resource.private.stored);
    if !kept.has_delta {
        let (exact, current) = (as_json(&stored.state), bridge.schema().version);
        let json = switches.choose(Quirk::StateRebuiltFromOutputs, rebuilt(bridge, resource), Ok(exact))?;
        let version = switches.choose(
            Quirk::UnversionedStateSkipsUpgraders,
            kept.version.unwrap_or(current),
            kept.version.unwrap_or(0),
        );
        return Ok(upgrade_json(&mut bridge.provider, version, &json)?);
    }
    let without_null_entries = |value: &Value| match value {
        Value::Map(entries) if value.children().any(Value::is_null) => {
            Some(Value::Map(entries.iter().filter(|(_, value)| !value.is_null()).cloned().collect()))
        }
        _ => None,
    };
    let mut state = stored.state.clone();
    if state.holds(Content::NullElement) {
        state = bridge.switches.choose(Quirk::NullMapEntryDropped, state.rewrite(&without_null_entries), state);
    }
    let version = kept.version.map_or(0, |_| stored.schema.version);
    if version < bridge.schema().version {
        let whole = as_json(&state).rounded();
        // The delta spells out a null that the outputs do not show.
        let is_spelt =
            |name: &str| stored.schema.root.find(name).is_some_and(|field| field.bridged.output_default.is_some());
        let entries = whole.entries().iter().filter(|(name, value)| !value.is_null() || is_spelt(name));
        let sparse = Value::Object(entries.map(|(name, value)| (name.clone(), without_null_fields(value))).collect());
        let given = bridge.switches.choose(Quirk::UpgraderLosesNulls, sparse, whole);
        bridge.provider.calls.record(CallKind::Upgrade, &Value::Null, &Value::Null, &given);
    }
    if version < stored.schema.version {
        return Ok(upgrade_json(&mut bridge.provider, version, &as_json(&state))?);
    }
    Ok(bridge.provider.upgrade(&Stored { state, ..*stored })?)
}

/// Without a delta, the outputs are read as if this release had written them. Only if they do not fit its schema does
/// the upgrader get the entries that the schema lacks.
fn rebuilt(bridge: &Bridge, resource: &Bridged) -> Reply<Value> {
    let (root, outputs) = (bridge.root(), resource.outputs.without(&|_, output| output.is_null()));
    if names_collide(root, &outputs) {
        return Err(Failure::Error("two stored outputs are taken for one field".into()));
    }
    unreadable_int(root, &outputs).map_or(Ok(()), |fault| Err(bridge.relay(fault)))?;
    let loose = Encoder::of(bridge, Defaults::All).object(root, &outputs).with(ID, &Value::String(resource.id.clone()));
    Ok(match root.block.convert(&loose) {
        Ok(state) => as_json(&root.block.with_empty_blocks(&state)),
        Err(_) => {
            let is_stray = |name: &str| !is_bridge_key(name) && root.by_input_name(name).is_none();
            let strays = outputs.iter().filter(|(name, _)| is_stray(name));
            let strays = strays.map(|(name, output)| (snake_case(name).into(), without_schema(output)));
            without_null_fields(&Value::Object(as_json(&loose).entries().iter().cloned().chain(strays).collect()))
        }
    })
}

/// With no schema to say otherwise, the bridge takes every number for an int.
fn without_schema(output: &Property) -> Value {
    match output {
        Property::Bool(flag) => Value::Bool(*flag),
        Property::Number(number) => Value::Number((number.to_f64() as i64).into()),
        Property::String(text) | Property::Asset(text) => Value::String(text.clone()),
        Property::Array(items) | Property::Unflattened(items) => {
            Value::List(items.iter().map(without_schema).collect())
        }
        Property::Object(entries) => {
            Value::Object(entries.iter().map(|(key, entry)| (key.clone(), without_schema(entry))).collect())
        }
        _ => Value::Null,
    }
}

/// A refresh turns the stored inputs into a config, though another release may have named them.
pub fn survey_stored_inputs(bridge: &Bridge, inputs: &Properties) -> Reply<()> {
    let (root, inputs) = (bridge.root(), inputs.without_secrets());
    if names_collide(root, &inputs) && bridge.switches.fires(Quirk::StoredNamesCollide) {
        return Err(Failure::Error("two stored inputs are taken for one field".into()));
    }
    let stray =
        || assets::has_stray(root, &inputs).then(|| Fault::error("a stored input is an asset, and its field is not"));
    match unreadable_int(root, &inputs).or_else(stray) {
        Some(fault) if bridge.switches.fires(Quirk::StoredInputsMistyped) => Err(bridge.relay(fault)),
        _ => Ok(()),
    }
}

fn names_collide(root: Named, stored: &Properties) -> bool {
    siblings_collide(root, stored)
        || root.any_place(stored, &|place, value| {
            place
                .held()
                .object()
                .zip(value.as_object())
                .is_some_and(|(named, entries)| siblings_collide(named, entries))
        })
}

fn siblings_collide(named: Named, inputs: &Properties) -> bool {
    let given = || inputs.iter().map(|(name, _)| name).filter(|name| !is_bridge_key(name));
    given().filter_map(|name| named.by_mistaken_name(name)).any(|field| {
        given().filter_map(|name| named.by_input_name(name)).filter(|other| other.name == field.name).count() > 1
    })
}

fn without_null_fields(json: &Value) -> Value {
    match json.map_children(|_, _, child| without_null_fields(child)) {
        Value::Object(entries) => {
            Value::Object(entries.iter().filter(|(_, value)| !value.is_null()).cloned().collect())
        }
        other => other,
    }
}
