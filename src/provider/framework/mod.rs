//! A model of terraform-plugin-framework.
//!
//! Unlike SDKv2 it keeps Terraform's values as they come, so its sets here are in whatever order
//! the caller gave them, repeats included. That order decides which elements are paired.
//!
//! Upstream: `Server.PlanResourceChange` in framework `internal/fwserver/server_planresourcechange.go`.

mod fill;
mod modifiers;
pub mod numbers;
mod semantic;
mod stored;
mod validate;
pub mod values;

pub use modifiers::NullState;
pub use stored::{DynamicNull, respelt, state_json, upgrade_json};
pub use validate::{offenders, validate};

use super::{Fault, Plan, PlanRequest, ProviderModel, Stored};
use crate::case::{CallKind, Fail, Notes, RESOURCE_ID};
use crate::schema::{Block, ID, ReadHabit};
use crate::value::Value;
use numbers::{Blur, blur};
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
    let plan = modifiers::run(provider, &state, &config, &prior);
    for object in [&config, &prior, &plan.state] {
        validate::representable(root, object)?;
    }
    record(provider, CallKind::Plan, [&config, &plan.state, &prior]);
    let Plan { state, replace } = modifiers::modify_plan(root, plan, &config, &prior)?;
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
    match provider.script.fail {
        Some(Fail::Early) => Ok(for_caller(root, &prior)),
        _ => echo(provider, &planned, &planned),
    }
}

pub(super) fn read(provider: &mut ProviderModel, prior: &Value) -> Result<Value, Fault> {
    let prior = for_provider(&provider.schema.root, prior);
    record(provider, CallKind::Read, [&Value::Null, &Value::Null, &prior]);
    provider.fail_as_told()?;
    let found =
        prior.map_children(|index, _, value| match (provider.schema.root.fields[index].behaviours.on_read, value) {
            (Some(ReadHabit::Lower), Value::String(text)) => Value::String(text.to_ascii_lowercase().into()),
            (Some(ReadHabit::Reverse), Value::List(items)) => Value::List(items.iter().rev().cloned().collect()),
            (Some(ReadHabit::Reverse), Value::Set(items)) => Value::Set(items.iter().rev().cloned().collect()),
            (Some(ReadHabit::Drop), _) => Value::Null,
            _ => value.clone(),
        });
    echo(provider, &prior, &found)
}

pub(super) fn look_up(provider: &mut ProviderModel, config: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let config = for_provider(root, config);
    record(provider, CallKind::Read, [&config, &Value::Null, &Value::Null]);
    provider.fail_as_told()?;
    let id = config.get(ID);
    let result = written_on(provider, &config, &config.with(ID, if id.is_null() { &Value::Unknown } else { id }))?;
    Ok(for_caller(root, &result))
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
        let private_state = (provider.schema.private_state && !prior.is_null()).then_some(provider.has_private);
        provider.calls.record_with(kind, [&config, &plan, &prior], Notes { private_state, ..Notes::default() });
    }
}

fn echo(provider: &ProviderModel, given: &Value, found: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    Ok(for_caller(root, &without_write_only(root, &written_on(provider, given, found)?)))
}

/// The resource code: in what it has found, unknowns become null, and then the step's writes apply.
fn written_on(provider: &ProviderModel, given: &Value, found: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let state = found.map_children(|index, name, value| {
        let field = &root.fields[index];
        let new = match provider.script.writes.get(name) {
            Some(literal) => written(&field.ty, literal),
            None if name == ID && value.is_unknown() => return Value::String(RESOURCE_ID.into()),
            None if field.behaviours.on_read.is_none() && value.is_wholly_known() => return value.clone(),
            None => transform(value, &Value::is_unknown, &|_| Value::Null),
        };
        // The framework does not compare the state of a call that failed.
        if provider.script.fail.is_some() { new } else { semantic::keep_equal(field, given.field(index), &new) }
    });
    validate::representable(root, given)?;
    validate::representable(root, &state)?;
    Ok(state)
}
