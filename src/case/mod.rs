//! A case, which is what both sides are asked to do, and a trace, which is what one side did.

mod check;
mod class;
mod json;
mod not_compared;
mod severity;
mod step;
mod trace;

pub use class::Class;
pub use json::read_cases;
pub use not_compared::NotCompared;
pub use severity::Severity;
pub use step::{Fail, Op, Role, Script, StackEntry, Step};
pub use trace::{
    Action, CallKind, Calls, Change, ChangeKind, Frame, Handover, Misdeclaration, Misdeclared, Notes, Outcome, Preview,
    PulumiStep, PulumiTrace, PulumiView, StepTrace, TerraformStep, TerraformTrace, TerraformView,
};

use crate::schema::{Schema, Sdk};

/// The ID of the one resource in every case.
pub const RESOURCE_ID: &str = "id0";
/// The resource's Pulumi name.
pub const RESOURCE_NAME: &str = crate::schema::AUTO_NAME;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub title: Option<String>,
    pub source: Option<String>,
    /// Releases of the provider. Never empty.
    pub schemas: Vec<Schema>,
    pub steps: Vec<Step>,
}

impl Case {
    pub fn new(schemas: Vec<Schema>, steps: Vec<Step>) -> Self {
        Self { title: None, source: None, schemas, steps }
    }

    pub fn schema_of(&self, step: &Step) -> &Schema {
        &self.schemas[step.schema]
    }

    /// The SDK that the case starts on.
    pub fn sdk(&self) -> Sdk {
        self.schemas[0].sdk
    }

    /// The declared fields of the largest schema, at any depth.
    pub fn field_count(&self) -> usize {
        self.schemas.iter().map(Schema::field_count).max().unwrap_or(0)
    }
}
