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
mod data;
mod diff;
mod identity;
mod intake;
mod planned;
mod random;
mod repair;
mod validate;

pub use random::{reads_at_random, updates_at_random};
pub use repair::equivalent;
pub use validate::{Complaints, MISSING, validate};

use super::{Fault, Plan, PlanRequest, ProviderModel};
use crate::case::{CallKind, RESOURCE_ID};
use crate::schema::{ID, Type, untyped};
use crate::sorted::Sort;
use crate::value::{Content, Phase, Value};
use applied::Order;
use data::Data;

pub(super) fn plan(provider: &mut ProviderModel, request: &PlanRequest) -> Result<Plan, Fault> {
    let PlanRequest { prior, proposed, config, dropped } = request;
    let root = &provider.schema.root;
    let stored = intake::from_state(root, prior)?;
    if proposed.holds(Content::NullElement) && proposed.any(&mut |value| value.items().iter().any(Value::is_null)) {
        return Err(Fault::error("a list or set holds a null"));
    }
    let creating = prior.is_null();
    let mut change = diff::between(root, &stored, &intake::from_config(root, proposed, Phase::Preview)?, creating);
    provider.calls.record(CallKind::Plan, config, proposed, prior);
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

pub(super) fn apply(
    provider: &mut ProviderModel,
    prior: &Value,
    planned: &Value,
    config: &Value,
) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let creating = prior.is_null();
    let stored = intake::from_state(root, prior)?;
    let change = diff::between(root, &stored, &intake::from_config(root, planned, Phase::Apply)?, creating);
    if !creating && !root.declared().any(|field| field.presence.is_settable() && !field.force_new) {
        return Err(Fault::error("the resource has no update function"));
    }
    provider.calls.record(if creating { CallKind::Create } else { CallKind::Update }, config, planned, prior);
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
    finish(
        provider,
        applied::state(root, &stored, &change::FieldDiff::default(), Order::Forward)?,
        prior.get(ID).clone(),
        prior,
        Phase::Preview,
    )
}

pub(super) fn delete(provider: &mut ProviderModel, prior: &Value) -> Result<(), Fault> {
    intake::from_state(&provider.schema.root, prior)?;
    provider.calls.record(CallKind::Delete, &Value::Null, &Value::Null, prior);
    Ok(())
}

/// Applies the step's writes and leaves the SDK's world. Without an ID there is no state.
fn finish(
    provider: &ProviderModel,
    mut fields: Vec<Data>,
    mut id: Value,
    intended: &Value,
    phase: Phase,
) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let mut gives_up = false;
    for (name, literal) in provider.writes {
        // Untyped, since the order in which a set is written decides between colliding elements.
        let value = untyped(literal, Phase::Apply);
        let Some(index) = root.position(name).filter(|_| name != ID) else {
            id = value;
            continue;
        };
        let ty = &root.fields[index].ty;
        match map_of_collections(ty, &value) {
            Some(Unstorable::InSet) => return Err(Fault::error("the SDK cannot hash a map of collections")),
            Some(Unstorable::Elsewhere) => gives_up = true,
            None => fields[index] = intake::from_write(ty, &value)?.reread(ty).into_owned(),
        }
    }
    let state =
        root.object(|index, field| if field.name == ID { id.clone() } else { fields[index].to_value(&field.ty) });
    Ok(if intake::has_id(&state) && !gives_up {
        root.without_write_only(&repair::restore(&state.normalized(), intended, phase))
    } else {
        Value::Null
    })
}

/// Whether the SDK would take two sets for the same, going by the hashes of their elements.
pub fn same_elements(element: &Type, a: &Value, b: &Value) -> bool {
    let identities = |set: &Value| {
        let known = set.rewrite(&|value| value.is_unknown().then_some(Value::Null));
        let mut identities: Vec<_> = known.items().iter().map(|item| intake::identity_of(element, item).ok()).collect();
        identities.order();
        identities.dedup();
        identities
    };
    identities(a) == identities(b)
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
