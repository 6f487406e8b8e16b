//! State as it passes from one release to another.
//!
//! Upstream: `GRPCProviderServer.UpgradeResourceState` in sdk `helper/schema/grpc_provider.go`.

use crate::case::CallKind;
use crate::provider::migration::migrate;
use crate::provider::{Fault, ProviderModel, with_exponents};
use crate::schema::Block;
use crate::value::Value;

/// Reads the JSON of a state, through the upgrader if its version is older.
pub fn upgrade_json(provider: &mut ProviderModel, version: u32, json: &Value) -> Result<Value, Fault> {
    // The SDK parses it into doubles.
    let (root, mut json) = (&provider.schema.root, json.rounded());
    if version < provider.schema.version {
        provider.calls.record(CallKind::Upgrade, &Value::Null, &Value::Null, &json);
        json = migrate(provider.schema, &json, Value::clone)?;
    }
    Ok(as_upgraded(root, &root.convert(&with_exponents(root, &json, &|_| true))?))
}

pub fn as_upgraded(root: &Block, state: &Value) -> Value {
    root.without_write_only(&root.with_empty_blocks(state))
}
