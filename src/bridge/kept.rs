//! What the bridge keeps beside a resource's outputs: `__meta`, and the raw state delta.
//!
//! Upstream: `parseMeta` in bridge `pkg/tfbridge/schema.go`.

use serde::Deserialize;

use super::{Bridge, Bridged};
use crate::case::RESOURCE_ID;
use crate::provider::Stored;
use crate::pulumi::Resource;
use crate::schema::ID;
use crate::value::{Properties, RAW_STATE_KEY};

const META_KEY: &str = "__meta";

#[derive(Clone, PartialEq)]
pub struct Kept<'case> {
    /// The provider's own state, which the real bridge can recover exactly only with the delta.
    pub(super) stored: Stored<'case>,
    pub(super) has_delta: bool,
    /// The schema version in `__meta`. A resource with nothing else to note there has no `__meta` at version 0.
    pub(super) version: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    schema_version: String,
    private_state: String,
}

impl<'case> Kept<'case> {
    pub(super) fn new(stored: Stored<'case>) -> Self {
        let has_meta = stored.schema.version > 0 || stored.schema.timeouts || stored.has_private;
        Self { version: has_meta.then_some(stored.schema.version), stored, has_delta: true }
    }

    /// Outputs that the step's release of the provider is taken to have written.
    pub(super) fn adopt(bridge: &Bridge<'case>, given: &Properties) -> Bridged<'case> {
        let (outputs, schema) = (given.visible(), bridge.schema());
        let meta: Option<Meta> = given.get(META_KEY).bare().as_text().and_then(|text| serde_json::from_str(text).ok());
        let id = outputs.get(ID).bare().as_text().map_or(RESOURCE_ID.into(), Clone::clone);
        let state = bridge.config(&outputs.without_secrets()).unwrap_or_else(|_| bridge.provider.import(&id));
        let has_private = meta.as_ref().is_some_and(|meta| !meta.private_state.is_empty());
        let private = Self {
            stored: Stored { state, schema, has_private },
            has_delta: given.find(RAW_STATE_KEY).is_some(),
            version: meta.map(|meta| meta.schema_version.parse().unwrap_or(0)),
        };
        Resource { id, outputs, private, init_error: None }
    }
}
