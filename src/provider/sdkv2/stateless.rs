//! Data sources and the provider's own configuration. The SDK reads both as if it were creating a resource.
//!
//! Upstream: `GRPCProviderServer.ReadDataSource` in sdk `helper/schema/grpc_provider.go`.
//! Upstream: `Provider.Configure` in sdk `helper/schema/provider.go`.

use super::applied::{self, Order};
use super::data::Data;
use super::{as_state, diff, intake, validate, write};
use crate::case::{CallKind, RESOURCE_ID};
use crate::provider::{Fault, ProviderModel};
use crate::schema::Block;
use crate::value::{Phase, Value};

pub fn look_up(provider: &mut ProviderModel, config: &Value) -> Result<Value, Fault> {
    let (mut fields, mut id) = (evaluate(&provider.schema.root, config)?, Value::String(RESOURCE_ID.into()));
    provider.calls.record(CallKind::Read, config, &Value::Null, &Value::Null);
    provider.fail_as_told()?;
    let is_stored = write(provider, &mut fields, &mut id)?;
    let state = as_state(&provider.schema.root, &fields, &id);
    Ok(if is_stored && intake::has_id(&state) { state } else { Value::Null })
}

/// The settings as the provider's code reads them, with their defaults.
pub fn settings(root: &Block, config: &Value) -> Result<Value, Fault> {
    Ok(as_state(root, &evaluate(root, config)?, &Value::Null))
}

/// The SDK fills in the top-level defaults for this, and Terraform then goes on without them.
pub fn validate_settings(root: &Block, config: &Value) -> Result<(), Fault> {
    let filled = config.map_children(|index, _, value| {
        value.is_null().then(|| intake::default_of(&root.fields[index])).flatten().unwrap_or_else(|| value.clone())
    });
    intake::refuse_null_elements(&filled)?;
    validate(root, &root.with_null_blocks(&filled))?.verdict()
}

fn evaluate(root: &Block, config: &Value) -> Result<Vec<Data>, Fault> {
    intake::refuse_null_elements(config)?;
    let (stored, wanted) =
        (intake::from_state(root, &Value::Null)?, intake::from_config(root, config, Phase::Preview)?);
    applied::state(root, &stored, &diff::between(root, &stored, &wanted, config, true, Phase::Preview), Order::Forward)
}
