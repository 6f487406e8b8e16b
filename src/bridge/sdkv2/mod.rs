//! The half of the bridge that serves SDKv2 resources.

mod check;
mod defaults;
mod encode;

use check::without_nulls;
pub use check::{check, complaints};
pub use defaults::DEFAULTS_KEY;

use super::outputs::{Origin, outputs};
use super::{Bridge, Judgement, Planned, changes, flattened};
use crate::case::CallKind;
use crate::proposal::{ignore_changes, needs_replacement, proposed_state};
use crate::provider::{Fault, Plan, PlanRequest, Stored, as_json};
use crate::pulumi::{Change, Failure, Reply, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Type};
use crate::value::{Path, Properties, Property, Segment, Value, is_bridge_key};
use encode::{Defaults, Encoder};

pub fn config(bridge: &Bridge, inputs: &Properties) -> Reply<Value> {
    let root = bridge.root();
    let loose = Encoder { switches: bridge.switches, defaults: Defaults::All }.object(root, inputs);
    let config = root.block.with_empty_blocks(&root.block.convert(&loose).map_err(Fault::from)?);
    Ok(bridge.switches.distort(Quirk::OmittedBlockSentAsNull, config, |config| {
        flattened::replace(root, config, &|field, value| {
            (field.is_block() && !value.is_unknown() && value.items().is_empty()).then_some(Value::Null)
        })
    }))
}

/// The stored outputs lose their null entries on the way in, and so does the state made from them.
pub fn prior(bridge: &mut Bridge, stored: &Stored) -> Reply<Value> {
    let without_null_entries = |value: &Value| match value {
        Value::Map(entries) if value.children().any(Value::is_null) => {
            Some(Value::Map(entries.iter().filter(|(_, value)| !value.is_null()).cloned().collect()))
        }
        _ => None,
    };
    let state = bridge.switches.choose(
        Quirk::NullMapEntryDropped,
        stored.state.rewrite(&without_null_entries),
        stored.state.clone(),
    );
    if stored.schema.version < bridge.schema().version {
        let whole = as_json(&state.rounded());
        let given = bridge.switches.choose(Quirk::UpgraderLosesNulls, without_null_fields(&whole), whole);
        bridge.provider.calls.record(CallKind::Upgrade, &Value::Null, &Value::Null, &given);
    }
    Ok(bridge.provider.upgrade(&Stored { state, ..*stored })?)
}

/// A refresh turns the stored inputs into a config, though another release may have named them.
pub fn survey_stored_inputs(bridge: &Bridge, inputs: &Properties) -> Reply<()> {
    let (root, inputs) = (bridge.root(), inputs.without_secrets());
    let collide = names_collide(root, &inputs)
        || root.any_place(&inputs, &|place, value| {
            place.held().object().zip(value.as_object()).is_some_and(|(named, entries)| names_collide(named, entries))
        });
    if collide && bridge.switches.fires(Quirk::StoredNamesCollide) {
        return Err(Failure::Error("two stored inputs are taken for one field".into()));
    }
    Ok(())
}

fn names_collide(named: Named, inputs: &Properties) -> bool {
    let given = inputs.iter().filter(|(name, _)| !is_bridge_key(name));
    given.filter_map(|(name, _)| named.by_mistaken_name(name)).any(|field| inputs.find(field.name).is_some())
}

fn without_null_fields(json: &Value) -> Value {
    match json.map_children(|_, _, child| without_null_fields(child)) {
        Value::Object(entries) => {
            Value::Object(entries.iter().filter(|(_, value)| !value.is_null()).cloned().collect())
        }
        other => other,
    }
}

pub fn plan_creation(bridge: &mut Bridge, inputs: &Properties) -> Reply<Planned> {
    let config = bridge.config(&without_nulls(bridge.root(), inputs, bridge.switches))?;
    let request =
        PlanRequest { prior: Value::Null, proposed: config.clone(), config: config.clone(), dropped: Vec::new() };
    Ok(Planned { prior: Value::Null, plan: bridge.provider.plan(request)?, config })
}

pub fn plan_change(bridge: &mut Bridge, change: &Change<Stored>) -> Reply<Planned> {
    let prior = bridge.prior(change.resource)?;
    let config = bridge.config(change.new_inputs)?;
    let ignored = bridge.ignored(change);
    let kept = match ignored.is_empty() || bridge.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
        true => config.clone(),
        false => ignore_changes(&bridge.schema().root, &prior, &config, &ignored),
    };
    let proposed = proposed_state(bridge.schema(), &prior, &kept);
    let request = PlanRequest { prior: prior.clone(), proposed, config: kept, dropped: Vec::new() };
    let plan = plan_ignoring(bridge, request, change, &ignored)?;
    Ok(Planned { prior, config, plan })
}

fn plan_ignoring(bridge: &mut Bridge, request: PlanRequest, change: &Change<Stored>, ignored: &[Path]) -> Reply<Plan> {
    if ignored.is_empty() {
        return Ok(bridge.provider.plan(request)?);
    }
    if bridge.switches.fires(Quirk::IgnoreChangesKeepsOldInputs)
        && bridge.switches.fires(Quirk::IgnoreChangesFiltersDiff)
    {
        let holds_void = |properties: &Properties| holds_void_element(bridge.root(), properties);
        let panics = (holds_void(&without_nulls(bridge.root(), &change.resource.outputs, bridge.switches))
            || holds_void(change.new_inputs))
            && bridge.switches.fires(Quirk::IgnoreChangesPanicsOnEmptyBlock);
        let found = change.ignore_changes.iter().filter(|path| is_found(path.segments(), change, bridge.switches));
        let dropped = found.filter_map(|path| bridge.root().terraform_path(path)).collect();
        let plan = bridge.provider.plan(PlanRequest { dropped, ..request });
        // The SDK asks for the ignored keys right after its call to the provider's own code.
        if panics && bridge.provider.calls.get(CallKind::Plan).is_some() {
            return Err(Failure::Panic("an empty block in a set cannot be hashed".into()));
        }
        return Ok(plan?);
    }
    let prior = request.prior.clone();
    let plan = bridge.provider.plan(request)?;
    Ok(Plan { state: ignore_changes(&bridge.schema().root, &prior, &plan.state, ignored), ..plan })
}

/// The bridge looks for an ignored path in the outputs and the new inputs, and passes over one
/// that indexes an element the outputs lack.
fn is_found(path: &[Segment], change: &Change<Stored>, switches: &Switches) -> bool {
    let (old, new) = (Property::Object(change.resource.outputs.clone()), Property::Object(change.new_inputs.clone()));
    let indexed = path.iter().rposition(|segment| matches!(segment, Segment::Index(_))).map_or(0, |last| last + 1);
    (old.at(path).is_some_and(|value| !value.is_null()) || new.at(path).is_some())
        && (old.at(&path[..indexed]).is_some() || switches.fires(Quirk::MissingIndexIgnored))
}

pub fn judge(bridge: &Bridge, old_outputs: &Properties, Planned { prior, config, plan }: &Planned) -> Reply<Judgement> {
    let switches = bridge.switches;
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
    let needed = needs_replacement(&bridge.schema().root, prior, plan).unwrap_or(true);
    let replace = switches.choose(Quirk::ReplaceWithoutChange, !plan.replace.is_empty(), needed);
    Ok((
        if replace { Verdict::Replace } else { Verdict::Update },
        Some(changes::changed_paths(bridge, prior, &plan.state, config)),
    ))
}

fn holds_array_at_one_item(root: Named, outputs: &Properties) -> bool {
    root.any_place(outputs, &|place, value| place.flattened && matches!(value, Property::Array(_)))
}

/// To find ignored paths, the bridge hashes each set element, which takes at least one field.
fn holds_void_element(root: Named, properties: &Properties) -> bool {
    let is_void =
        |item: &Property| item.as_object().is_some_and(|entries| entries.iter().all(|(key, _)| is_bridge_key(key)));
    root.any_place(properties, &|place, value| {
        matches!(place.ty, Type::Set(_))
            && place.ty.nested().is_some()
            && (is_void(value) || value.items().iter().any(is_void))
    })
}
