//! A model of terraform-plugin-framework.
//!
//! Unlike SDKv2 it keeps Terraform's values as they come, so its sets here are in whatever order
//! the caller gave them, repeats included. That order decides which elements are paired.
//!
//! Upstream: `Server.PlanResourceChange` in framework `internal/fwserver/server_planresourcechange.go`.

mod fill;
mod modifiers;
pub mod numbers;
mod stored;
mod validate;
pub mod values;

pub use modifiers::NullState;
pub use stored::{DynamicNull, respelt, state_json, upgrade_json};
pub use validate::{offenders, validate};

use super::{Fault, Plan, PlanRequest, ProviderModel, Stored};
use crate::case::{CallKind, RESOURCE_ID};
use crate::schema::{Block, ID};
use crate::value::Value;
use numbers::{Blur, blur, keep_digits};
use values::{Types, for_caller, for_provider, recorded, same, transform, without_write_only, written};

/// How the numbers of a prior state reach the provider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Parsed from the decimals of Terraform's state, so that 0.1 is not the double of that name.
    #[default]
    Decimal,
    Double,
}

impl Precision {
    /// Whether a default so blurred differs from what it has become in the prior state.
    fn unsettles(self, blur: Blur) -> bool {
        blur == Blur::OnWire || (blur == Blur::InState && self == Self::Decimal)
    }
}

pub(super) fn upgrade(provider: &mut ProviderModel, stored: &Stored) -> Result<Value, Fault> {
    if std::ptr::eq(stored.schema, provider.schema) {
        return Ok(stored.state.clone());
    }
    let (version, json) = (stored.schema.version, state_json(&stored.schema.root, &stored.state, DynamicNull::Bare));
    upgrade_json(provider, version, &json, &respelt(provider, version, &json))
}

pub(super) fn plan(provider: &mut ProviderModel, request: &PlanRequest) -> Result<Plan, Fault> {
    let root = &provider.schema.root;
    let (prior, config) = (for_provider(root, &request.prior), for_provider(root, &request.config));
    let proposed = for_provider(root, &request.proposed);
    fill::read_config(root, &proposed, &config)?;
    let (defaulted, blur) = fill::defaults(root, &proposed, &config);
    let mut state = without_write_only(root, &defaulted);
    if provider.precision.unsettles(blur) || !same(&state, &prior, Types::Ignored) {
        state = fill::unknowns(root, &state, &config);
    }
    let Plan { state, replace } = modifiers::run(provider, &state, &config, &prior);
    for object in [&config, &prior, &state] {
        validate::representable(root, object)?;
    }
    record(provider, CallKind::Plan, [&config, &state, &prior]);
    Ok(Plan { state: for_caller(root, &state), replace })
}

pub(super) fn apply(
    provider: &mut ProviderModel,
    prior: &Value,
    planned: &Value,
    config: &Value,
) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let [config, planned, prior] = [config, planned, prior].map(|object| for_provider(root, object));
    record(provider, if prior.is_null() { CallKind::Create } else { CallKind::Update }, [&config, &planned, &prior]);
    echo(provider, &planned)
}

pub(super) fn read(provider: &mut ProviderModel, prior: &Value) -> Result<Value, Fault> {
    let prior = for_provider(&provider.schema.root, prior);
    record(provider, CallKind::Read, [&Value::Null, &Value::Null, &prior]);
    echo(provider, &prior)
}

pub(super) fn delete(provider: &mut ProviderModel, prior: &Value) {
    let prior = for_provider(&provider.schema.root, prior);
    record(provider, CallKind::Delete, [&Value::Null, &Value::Null, &prior]);
}

/// Whether a default is a double that no decimal in a state file equals.
pub fn has_inexact_default(root: &Block) -> bool {
    root.any(&|field| fill::default(field).is_some_and(|default| blur(&default) == Blur::InState))
}

fn record(provider: &mut ProviderModel, kind: CallKind, objects: [&Value; 3]) {
    if provider.calls.get(kind).is_none() {
        let [config, plan, prior] = objects.map(|object| recorded(&provider.schema.root, object));
        provider.calls.record(kind, &config, &plan, &prior);
    }
}

/// The resource code: unknowns become null, and then the step's writes apply.
fn echo(provider: &ProviderModel, given: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let state = given.map_children(|index, name, value| match provider.writes.get(name) {
        Some(literal) => keep_digits(&root.fields[index].ty, value, &written(&root.fields[index].ty, literal)),
        None if name == ID && value.is_unknown() => Value::String(RESOURCE_ID.into()),
        None if value.is_wholly_known() => value.clone(),
        None => transform(value, &Value::is_unknown, &|_| Value::Null),
    });
    validate::representable(root, given)?;
    validate::representable(root, &state)?;
    Ok(for_caller(root, &without_write_only(root, &state)))
}
