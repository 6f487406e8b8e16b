//! A model of terraform-plugin-sdk/v2.
//!
//! The SDK predates null and typed values. Inside, it zero-fills what is missing, knows set
//! elements only by a hash, and describes a change as a bag of edits to single scalars and sizes.
//! Its oddities come from the round trip through that world, so the model makes the same trip:
//!
//! ```text
//! prior, proposed --intake--> Data --diff--> FieldDiff --planned--> planned state --repair-->
//! prior, planned  --intake--> Data --diff--> FieldDiff --applied--> new state     --repair-->
//! ```
//!
//! Upstream: `GRPCProviderServer.PlanResourceChange` in sdk `helper/schema/grpc_provider.go`.
//! Upstream: `GRPCProviderServer.ApplyResourceChange` in sdk `helper/schema/grpc_provider.go`.

mod applied;
mod change;
mod customize;
mod data;
mod diff;
mod identity;
mod intake;
mod planned;
mod random;
mod repair;
mod stateless;
mod stored;
mod validate;

pub use random::{reads_at_random, updates_at_random};
pub use repair::equivalent;
pub use stateless::EmptyBlocks;
pub(super) use stateless::{look_up, settings, validate_arguments, validate_settings};
pub use stored::{as_upgraded, upgrade_json};
pub use validate::{Complaints, MISSING, validate};

use super::{Fault, Plan, PlanRequest, ProviderModel};
use crate::case::{CallKind, Fail, Notes, RESOURCE_ID};
use crate::schema::{Block, ID, ReadHabit, Type, untyped};

use crate::value::{Phase, Value};
use applied::Order;
use data::Data;

/// The minutes that the resource allows itself for a create or an update, if it declares timeouts.
const DEFAULT_TIMEOUT: u32 = 20;

pub(super) fn plan(provider: &mut ProviderModel, request: &PlanRequest) -> Result<Plan, Fault> {
    let PlanRequest { prior, proposed, config, dropped } = request;
    let root = &provider.schema.root;
    let stored = intake::from_state(root, prior)?;
    intake::refuse_null_elements(proposed)?;
    let creating = prior.is_null();
    let wanted = intake::from_config(root, proposed, Phase::Preview)?;
    let mut change = diff::between(root, &stored, &wanted, config, creating, Phase::Preview);
    provider.calls.record(CallKind::Plan, config, proposed, prior);
    customize::run(root, &stored, &wanted, creating, &mut change)?;
    for path in dropped {
        change.drop_path(root, path);
    }
    if change.is_empty() && !creating {
        return Ok(Plan { state: prior.clone(), replace: Vec::new() });
    }

    let id = if creating { &Value::Unknown } else { prior.get(ID) };
    let state =
        repair::restore(&planned::state(root, &stored, &change)?.with(ID, id).normalized(), proposed, Phase::Preview);
    if equivalent(prior, &state) {
        return Ok(Plan { state: prior.clone(), replace: Vec::new() });
    }
    let state = if creating { repair::mark_computed(root, &state) } else { state };
    Ok(Plan { state: root.without_write_only(&state), replace: change.replacing_paths(root) })
}

/// The SDK refuses an Update function in a resource that has nothing to update.
pub fn can_update(root: &Block) -> bool {
    root.declared().any(|field| field.presence.is_settable() && !field.force_new)
}

pub(super) fn apply(
    provider: &mut ProviderModel,
    prior: &Value,
    planned: &Value,
    config: &Value,
) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let creating = prior.is_null();
    let stored = intake::from_state(root, prior)?;
    let change = diff::between(
        root,
        &stored,
        &intake::from_config(root, &customize::with_nested_originals(root, planned, prior, config), Phase::Apply)?,
        config,
        creating,
        Phase::Apply,
    );
    let fail_untouched = || {
        let unchanged = applied::state(root, &stored, &change::FieldDiff::default(), Order::Forward)?;
        Ok(leave(root, &unchanged, prior.get(ID), planned, Phase::Apply))
    };
    if !creating && !can_update(root) {
        return provider
            .script
            .fail
            .map_or(Err(Fault::error("the resource has no update function")), |_| fail_untouched());
    }
    // The timeout travels in the diff of the plan, which an update that changes nothing may lack.
    let has_diff = || {
        let wanted = intake::from_config(root, config, Phase::Preview);
        wanted.is_ok_and(|wanted| !diff::between(root, &stored, &wanted, config, creating, Phase::Preview).is_empty())
    };
    let asked = provider.script.timeout.filter(|_| planned != prior || has_diff());
    let timeout = provider.schema.timeouts.then(|| asked.unwrap_or(DEFAULT_TIMEOUT));
    let kind = if creating { CallKind::Create } else { CallKind::Update };
    provider.calls.record_with(kind, [config, planned, prior], Notes { timeout, ..Notes::default() });
    if provider.script.fail == Some(Fail::Early) {
        return fail_untouched();
    }
    let id = if creating { Value::String(RESOURCE_ID.into()) } else { prior.get(ID).clone() };
    finish(provider, applied::state(root, &stored, &change, Order::Forward)?, id, planned, Phase::Apply)
}

pub(super) fn read(provider: &mut ProviderModel, prior: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    if !intake::has_id(prior) {
        return Ok(Value::Null);
    }
    let stored = intake::from_state(root, prior)?;
    provider.calls.record(CallKind::Read, &Value::Null, &Value::Null, prior);
    provider.fail_as_told()?;
    let mut fields = applied::state(root, &stored, &change::FieldDiff::default(), Order::Forward)?;
    for (field, data) in root.fields.iter().zip(&mut fields) {
        match (field.behaviours.on_read, &mut *data) {
            (Some(ReadHabit::Lower), Data::Scalar(Value::String(text))) => *text = text.to_ascii_lowercase().into(),
            (Some(ReadHabit::Reverse), Data::List(items)) => items.reverse(),
            (Some(ReadHabit::Drop), _) => *data = Data::zero(&field.ty),
            _ => {}
        }
    }
    finish(provider, fields, prior.get(ID).clone(), prior, Phase::Preview)
}

pub(super) fn delete(provider: &mut ProviderModel, prior: &Value) -> Result<(), Fault> {
    intake::from_state(&provider.schema.root, prior)?;
    provider.calls.record(CallKind::Delete, &Value::Null, &Value::Null, prior);
    Ok(())
}

/// Applies the step's writes and leaves the SDK's world.
fn finish(
    provider: &ProviderModel,
    mut fields: Vec<Data>,
    mut id: Value,
    intended: &Value,
    phase: Phase,
) -> Result<Value, Fault> {
    Ok(match write(provider, &mut fields, &mut id)? {
        true => leave(&provider.schema.root, &fields, &id, intended, phase),
        false => Value::Null,
    })
}

/// Without an ID there is no state.
fn leave(root: &Block, fields: &[Data], id: &Value, intended: &Value, phase: Phase) -> Value {
    let state = as_state(root, fields, id);
    if intake::has_id(&state) {
        root.without_write_only(&repair::restore(&state, intended, phase))
    } else {
        Value::Null
    }
}

fn as_state(root: &Block, fields: &[Data], id: &Value) -> Value {
    root.object(|index, field| if field.name == ID { id.clone() } else { fields[index].to_value(&field.ty) })
        .normalized()
}

/// Applies the step's writes, and tells whether the SDK can store the result.
fn write(provider: &ProviderModel, fields: &mut [Data], id: &mut Value) -> Result<bool, Fault> {
    let root = &provider.schema.root;
    let mut gives_up = false;
    for (name, literal) in provider.script.writes {
        // Untyped, since the order in which a set is written decides between colliding elements.
        let value = untyped(literal, Phase::Apply);
        let Some(index) = root.position(name).filter(|_| name != ID) else {
            *id = value;
            continue;
        };
        let ty = &root.fields[index].ty;
        match map_of_collections(ty, &value) {
            Some(Unstorable::InSet) => return Err(Fault::error("the SDK cannot hash a map of collections")),
            Some(Unstorable::Elsewhere) => gives_up = true,
            None => fields[index] = intake::from_write(ty, &value)?.reread(ty).into_owned(),
        }
    }
    Ok(!gives_up)
}

/// The hash of a set element that has come from Pulumi's outputs, if the SDK can make one.
pub fn hash_of(element: &Type, item: &Value) -> Option<identity::Identity> {
    intake::identity_of(element, &item.rewrite(&|value| value.is_unknown().then_some(Value::Null))).ok()
}

/// Where a write holds a map of collections.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unstorable {
    /// The SDK notices only at the end, and gives up on the whole state.
    Elsewhere,
    /// The write itself fails.
    InSet,
}

fn map_of_collections(ty: &Type, value: &Value) -> Option<Unstorable> {
    let inside = |element| value.children().filter_map(|child| map_of_collections(element, child)).max();
    match (ty, ty.element()) {
        (Type::Object(block), _) => {
            block.fields.iter().filter_map(|field| map_of_collections(&field.ty, value.get(&field.name))).max()
        }
        (Type::Map(_), Some(Type::List(_) | Type::Map(_))) => value.children().next().map(|_| Unstorable::Elsewhere),
        (Type::Set(element), _) => inside(element).map(|_| Unstorable::InSet),
        (_, element) => inside(element?),
    }
}
