//! Data sources and the provider's own configuration. The SDK reads both as if it were creating a resource.
//!
//! Upstream: `GRPCProviderServer.ReadDataSource` in sdk `helper/schema/grpc_provider.go`.
//! Upstream: `Provider.Configure` in sdk `helper/schema/provider.go`.

use super::applied::{self, Order};
use super::data::{Data, zero_scalar};
use super::{as_state, diff, intake, validate, write};
use crate::case::{CallKind, RESOURCE_ID};
use crate::provider::{Fault, ProviderModel};
use crate::schema::{Block, ID, Type};
use crate::value::{Phase, Value};

/// What an empty list of blocks in a data source's config says.
#[derive(Clone, Copy, PartialEq)]
pub enum EmptyBlocks {
    /// Over Terraform's protocol it is the same as leaving the block out.
    Unset,
    Empty,
}

pub fn look_up(provider: &mut ProviderModel, config: &Value, empty_blocks: EmptyBlocks) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let (stored, mut wanted) =
        (intake::from_state(root, &Value::Null)?, intake::from_arguments(root, config, empty_blocks)?);
    // What a state function makes of a value is stored only at the top level.
    for (field, data) in root.fields.iter().zip(&mut wanted) {
        if let (Some(function), Data::Scalar(Value::String(text))) = (field.behaviours.state_func, data) {
            *text = function.apply(text);
        }
    }
    let change = diff::between(root, &stored, &wanted, config, true, Phase::Apply);
    let mut id = Value::String(RESOURCE_ID.into());
    // The raw config travels in the diff, if there is one.
    let has_diff = !change.is_empty() || root.declared().any(|field| field.name == ID);
    provider.calls.record(CallKind::Read, if has_diff { config } else { &Value::Null }, &Value::Null, &Value::Null);
    provider.fail_as_told()?;
    let mut fields = applied::state(root, &stored, &change, Order::Forward)?;
    let is_stored = write(provider, &mut fields, &mut id)?;
    let state = as_state(&provider.schema.root, &fields, &id);
    // No state is read as an object in which nothing is set.
    Ok(if is_stored && intake::has_id(&state) { state } else { provider.schema.root.object(|_, _| Value::Null) })
}

/// The scalar settings as the provider's code reads them, with their defaults and zeros.
pub fn settings(root: &Block, config: &Value) -> Value {
    root.object(|index, field| match config.field(index) {
        _ if field.implicit || !field.ty.is_scalar() => Value::Null,
        Value::Null => intake::default_of(field).unwrap_or_else(|| zero_scalar(&field.ty)).normalized(),
        given if field.ty == Type::Float => given.rounded(),
        given => given.clone(),
    })
}

pub fn validate_arguments(root: &Block, config: &Value) -> Result<(), Fault> {
    intake::refuse_null_elements(config)?;
    validate(root, &root.with_null_blocks(config))?.verdict()
}

/// The SDK fills in the top-level defaults for this, and Terraform then goes on without them.
pub fn validate_settings(root: &Block, config: &Value) -> Result<(), Fault> {
    let filled = config.map_children(|index, _, value| {
        value.is_null().then(|| intake::default_of(&root.fields[index])).flatten().unwrap_or_else(|| value.clone())
    });
    validate_arguments(root, &filled)
}
