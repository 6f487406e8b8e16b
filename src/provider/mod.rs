//! The provider that both sides run: models of the two SDKs, around resource code that echoes its
//! plan, applies the step's writes, and has the schema's behaviours.
//!
//! Upstream: `GRPCProviderServer.UpgradeResourceState` in sdk `helper/schema/grpc_provider.go`.

pub mod framework;
mod json;
mod memory;
mod migration;
mod plan_rule;
pub mod relations;
pub mod sdkv2;

use std::rc::Rc;

pub use json::{as_json, with_exponents};
pub use memory::Memory;

use crate::case::{CallKind, Calls, Fail, Notes, Role, Script};
use crate::schema::{ID, Mismatch, Schema, Sdk};
use crate::value::{Path, Value};

#[derive(Clone, Debug)]
pub enum Fault {
    Error(String),
    /// The resource's own code refuses a plan.
    Rejection(String),
    /// An error whose real text spells out a value.
    Quoting {
        message: String,
        quoted: String,
    },
    Panic(String),
}

impl Fault {
    pub fn error(message: impl Into<String>) -> Self {
        Self::Error(message.into())
    }

    pub fn panic(message: impl Into<String>) -> Self {
        Self::Panic(message.into())
    }

    pub fn into_message(self) -> String {
        let (Self::Error(message) | Self::Rejection(message) | Self::Quoting { message, .. } | Self::Panic(message)) =
            self;
        message
    }

    /// The error, spelling out this value in place of any that it holds.
    pub fn quoting(self, value: &impl serde::Serialize) -> Self {
        match self {
            Self::Error(message) | Self::Rejection(message) | Self::Quoting { message, .. } => {
                Self::Quoting { message, quoted: serde_json::to_string(value).expect("values are JSON") }
            }
            panic => panic,
        }
    }
}

impl From<Mismatch> for Fault {
    fn from(mismatch: Mismatch) -> Self {
        Self::Error(mismatch.to_string())
    }
}

/// A resource's state, with the release of the provider that wrote it.
#[derive(Clone, Debug)]
pub struct Stored<'case> {
    pub state: Value,
    pub schema: &'case Schema,
    /// The provider has kept a note beside it.
    pub has_private: bool,
}

impl PartialEq for Stored<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.schema, other.schema) && self.has_private == other.has_private && self.state == other.state
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanRequest {
    pub prior: Value,
    pub proposed: Value,
    pub config: Value,
    /// Paths whose changes the SDK drops, a hook that only Pulumi's fork of SDKv2 has.
    pub dropped: Vec<Path>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub state: Value,
    /// Where a change needs a new resource. The caller decides whether anything changed there.
    pub replace: Vec<Path>,
}

/// What a create or an update returns. One that fails returns a state too, if it has one.
#[derive(Clone, Debug)]
pub struct Applied {
    pub state: Value,
    pub failure: Option<Fault>,
}

/// The provider for one step. Its methods are those of Terraform's plugin protocol.
pub struct ProviderModel<'case> {
    pub schema: &'case Schema,
    pub script: Script<'case>,
    /// Whether the caller passes on the note that the provider once kept in its private state.
    pub has_private: bool,
    pub calls: Calls,
    pub precision: framework::Precision,
    pub null_state: framework::NullState,
    memory: Rc<Memory>,
}

impl<'case> ProviderModel<'case> {
    pub fn new(schema: &'case Schema, script: Script<'case>) -> Self {
        Self::with_memory(schema, script, Rc::default())
    }

    pub fn with_memory(schema: &'case Schema, script: Script<'case>, memory: Rc<Memory>) -> Self {
        Self {
            schema,
            script,
            has_private: false,
            calls: Calls::default(),
            precision: Default::default(),
            null_state: Default::default(),
            memory,
        }
    }

    pub fn validate(&self, config: &Value) -> Result<(), Fault> {
        let root = &self.schema.root;
        self.memory.validations.recall((self.schema, config.clone()), |_| match self.schema.sdk {
            Sdk::Sdkv2 if self.script.role == Role::DataSource => sdkv2::validate_arguments(root, config),
            Sdk::Sdkv2 if self.script.role == Role::ProviderConfig => sdkv2::validate_settings(root, config),
            Sdk::Sdkv2 => sdkv2::validate(root, &root.with_null_blocks(config))?.verdict(),
            Sdk::Framework => framework::validate(root, config),
        })
    }

    /// Reads stored state with this release's schema. The caller refuses a newer version.
    pub fn upgrade(&mut self, stored: &Stored) -> Result<Value, Fault> {
        self.has_private = stored.has_private;
        let is_own = std::ptr::eq(stored.schema, self.schema);
        match self.schema.sdk {
            Sdk::Sdkv2 if is_own => Ok(sdkv2::as_upgraded(&self.schema.root, &stored.state.rounded())),
            Sdk::Sdkv2 => sdkv2::upgrade_json(self, stored.schema.version, &as_json(&stored.state)),
            Sdk::Framework if is_own => Ok(stored.state.clone()),
            Sdk::Framework => framework::upgrade(self, stored),
        }
    }

    pub fn plan(&mut self, request: PlanRequest) -> Result<Plan, Fault> {
        self.recall(
            |memory| &memory.plans,
            request,
            |provider, request| match provider.schema.sdk {
                Sdk::Sdkv2 => sdkv2::plan(provider, request),
                Sdk::Framework => framework::plan(provider, request),
            },
        )
    }

    /// Creates if the prior state is null, and otherwise updates.
    pub fn apply(&mut self, prior: &Value, planned: &Value, config: &Value) -> Result<Applied, Fault> {
        let request = [prior, planned, config].map(Value::clone);
        self.recall(
            |memory| &memory.applies,
            request,
            |provider, _| {
                let state = match provider.schema.sdk {
                    Sdk::Sdkv2 => sdkv2::apply(provider, prior, planned, config)?,
                    Sdk::Framework => framework::apply(provider, prior, planned, config)?,
                };
                Ok(Applied { state, failure: provider.fail_as_told().err() })
            },
        )
    }

    pub fn delete(&mut self, prior: &Value) -> Result<(), Fault> {
        match self.schema.sdk {
            Sdk::Sdkv2 => sdkv2::delete(self, prior)?,
            Sdk::Framework => framework::delete(self, prior),
        }
        self.fail_as_told()
    }

    /// Null if the resource is gone.
    pub fn read(&mut self, prior: &Value) -> Result<Value, Fault> {
        self.recall(
            |memory| &memory.reads,
            prior.clone(),
            |provider, prior| match provider.schema.sdk {
                Sdk::Sdkv2 => sdkv2::read(provider, prior),
                Sdk::Framework => framework::read(provider, prior),
            },
        )
    }

    /// Reads a data source.
    pub fn look_up(&mut self, config: &Value, empty_blocks: sdkv2::EmptyBlocks) -> Result<Value, Fault> {
        match self.schema.sdk {
            Sdk::Sdkv2 => sdkv2::look_up(self, config, empty_blocks),
            Sdk::Framework => framework::look_up(self, config),
        }
    }

    /// `has_version` is whether the caller says which version of Terraform it is.
    pub fn configure(&mut self, config: &Value, has_version: bool) -> Result<(), Fault> {
        let root = &self.schema.root;
        let [config, read] = match self.schema.sdk {
            Sdk::Sdkv2 => [config.clone(), sdkv2::settings(root, config)],
            Sdk::Framework => {
                [framework::values::recorded(root, &framework::values::for_provider(root, config)), Value::Null]
            }
        };
        let notes = Notes { terraform_version: Some(has_version), ..Notes::default() };
        self.calls.record_with(CallKind::Configure, [&config, &read, &Value::Null], notes);
        self.fail_as_told()
    }

    /// A state that this release has just returned from a create or an update.
    pub fn applied(&self, state: Value, was_created: bool) -> Stored<'case> {
        let keeps_note = self.schema.private_state && self.script.fail != Some(Fail::Early);
        Stored { state, schema: self.schema, has_private: keeps_note || (self.has_private && !was_created) }
    }

    /// Likewise from any other call, which leaves the private state as it is.
    pub fn stored(&self, state: Value) -> Stored<'case> {
        Stored { state, schema: self.schema, has_private: self.has_private }
    }

    fn fail_as_told(&self) -> Result<(), Fault> {
        self.script.fail.map_or(Ok(()), |when| Err(Fault::Error(format!("the provider failed {when}"))))
    }

    /// The stub that an import starts from, and then reads.
    pub fn import(&self, id: &str) -> Value {
        self.schema.root.object(|_, field| if field.name == ID { Value::String(id.into()) } else { field.omitted() })
    }
}
