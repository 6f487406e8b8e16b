//! The provider that both sides run: models of the two SDKs, around resource code that echoes its
//! plan and then applies the step's writes.
//!
//! Upstream: `GRPCProviderServer.UpgradeResourceState` in sdk `helper/schema/grpc_provider.go`.

pub mod framework;
mod json;
mod memory;
pub mod relations;
pub mod sdkv2;

use std::rc::Rc;

pub use json::{as_json, with_exponents};
pub use memory::Memory;

use crate::case::{CallKind, Calls};
use crate::schema::{ID, Mismatch, Schema, Sdk};
use crate::value::{Literals, Path, Value};

#[derive(Clone, Debug)]
pub enum Fault {
    Error(String),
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

    /// The error, spelling out this value in place of any that it holds.
    pub fn quoting(self, value: &impl serde::Serialize) -> Self {
        match self {
            Self::Error(message) | Self::Quoting { message, .. } => {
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
}

impl PartialEq for Stored<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.schema, other.schema) && self.state == other.state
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

/// The provider for one step. Its methods are those of Terraform's plugin protocol.
pub struct ProviderModel<'case> {
    pub schema: &'case Schema,
    pub writes: &'case Literals,
    pub calls: Calls,
    pub precision: framework::Precision,
    pub null_state: framework::NullState,
    memory: Rc<Memory>,
}

impl<'case> ProviderModel<'case> {
    pub fn new(schema: &'case Schema, writes: &'case Literals) -> Self {
        Self::with_memory(schema, writes, Rc::default())
    }

    pub fn with_memory(schema: &'case Schema, writes: &'case Literals, memory: Rc<Memory>) -> Self {
        Self {
            schema,
            writes,
            calls: Calls::default(),
            precision: Default::default(),
            null_state: Default::default(),
            memory,
        }
    }

    pub fn validate(&self, config: &Value) -> Result<(), Fault> {
        let root = &self.schema.root;
        self.memory.validations.recall((self.schema, config.clone()), |_| match self.schema.sdk {
            Sdk::Sdkv2 => sdkv2::validate(root, &root.with_null_blocks(config))?.verdict(),
            Sdk::Framework => framework::validate(root, config),
        })
    }

    /// Reads stored state with this release's schema. The caller refuses a newer version.
    pub fn upgrade(&mut self, stored: &Stored) -> Result<Value, Fault> {
        let root = &self.schema.root;
        let raw = match self.schema.sdk {
            // SDKv2 parses the stored JSON into doubles.
            Sdk::Sdkv2 => stored.state.rounded(),
            Sdk::Framework => return framework::upgrade(self, stored),
        };
        if stored.schema.version < self.schema.version {
            self.calls.record(CallKind::Upgrade, &Value::Null, &Value::Null, &as_json(&raw));
        }
        let state = match std::ptr::eq(stored.schema, self.schema) {
            true => raw,
            false => root.convert(&with_exponents(root, &raw, &|_| true))?,
        };
        Ok(root.without_write_only(&root.with_empty_blocks(&state)))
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
    pub fn apply(&mut self, prior: &Value, planned: &Value, config: &Value) -> Result<Value, Fault> {
        let request = [prior, planned, config].map(Value::clone);
        self.recall(
            |memory| &memory.applies,
            request,
            |provider, _| match provider.schema.sdk {
                Sdk::Sdkv2 => sdkv2::apply(provider, prior, planned, config),
                Sdk::Framework => framework::apply(provider, prior, planned, config),
            },
        )
    }

    pub fn delete(&mut self, prior: &Value) -> Result<(), Fault> {
        match self.schema.sdk {
            Sdk::Sdkv2 => sdkv2::delete(self, prior),
            Sdk::Framework => {
                framework::delete(self, prior);
                Ok(())
            }
        }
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

    /// The stub that an import starts from, and then reads.
    pub fn import(&self, id: &str) -> Value {
        self.schema.root.object(|_, field| if field.name == ID { Value::String(id.into()) } else { field.omitted() })
    }
}
