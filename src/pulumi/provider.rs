//! What the Pulumi engine asks of a bridged provider. The translator answers from its models, and
//! the probe from a real bridge.
//!
//! Upstream: none (only the provider trait and its message types).

use std::sync::Arc;

use crate::case::{Calls, Change, Frame, Misdeclared, Script};
use crate::schema::{Naming, Schema};
use crate::value::{Path, Phase, Properties, Text};

pub type Reply<T> = Result<T, Failure>;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// Check's failures.
    Invalid(String),
    /// An error reply.
    Error(String),
    Panic(String),
    /// No reply at all: the harness broke, which says nothing about the case.
    Lost(String),
}

impl Failure {
    /// As Check reports what the provider's validation says.
    pub fn of_validation(self) -> Self {
        if let Self::Error(reason) = self { Self::Invalid(reason) } else { self }
    }

    pub fn into_message(self) -> String {
        let (Self::Invalid(message) | Self::Error(message) | Self::Panic(message) | Self::Lost(message)) = self;
        message
    }
}

/// A resource as its provider last described it.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource<Private> {
    /// Empty in a preview, or when the provider gave none.
    pub id: Text,
    pub outputs: Properties,
    /// Whatever the provider keeps in the state besides the outputs.
    pub private: Private,
    /// The create or update failed, and this is what it left.
    pub init_error: Option<String>,
}

/// The arguments that Diff and Update share.
pub struct UpdateRequest<'a, Private> {
    pub resource: &'a Resource<Private>,
    pub old_inputs: &'a Properties,
    pub new_inputs: &'a Properties,
    /// Pulumi paths; Terraform's while the engine's own ignoring is switched off to find a cause.
    pub ignore_changes: &'a [Path],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The provider left the decision to the engine, which then compares inputs.
    Undecided,
    Same,
    Update,
    Replace,
}

#[derive(Clone, PartialEq)]
pub struct Diff {
    pub verdict: Verdict,
    /// The detailed diff, without the bridge's own `__` keys, if there is one.
    pub changes: Option<Vec<Change>>,
    pub deletes_first: bool,
}

/// What a Read returns for a resource that exists.
pub struct Reading<Private> {
    pub resource: Resource<Private>,
    pub inputs: Properties,
}

/// What the provider saw and said during a step.
#[derive(Default)]
pub struct Record {
    pub calls: Calls,
    pub messages: Vec<String>,
    pub stack: Vec<Frame>,
    pub misdeclared: Vec<Misdeclared>,
}

/// Requests hold no secrets: the engine unwraps them, and marks the replies again.
pub trait Provider<'case> {
    type Private: Clone;

    /// Starts a step on one release of the provider.
    fn begin(&mut self, schema: &'case Schema, script: Script<'case>) -> Reply<Arc<Naming>>;

    fn check(&mut self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties>;

    fn diff(&mut self, change: &UpdateRequest<Self::Private>) -> Reply<Diff>;

    fn create(&mut self, inputs: &Properties, phase: Phase) -> Reply<Resource<Self::Private>>;

    /// The reply keeps the resource's ID.
    fn update(&mut self, change: &UpdateRequest<Self::Private>, phase: Phase) -> Reply<Resource<Self::Private>>;

    fn delete(&mut self, resource: &Resource<Self::Private>, inputs: &Properties) -> Reply<()>;

    /// `None` if the resource is gone.
    fn refresh(
        &mut self,
        resource: &Resource<Self::Private>,
        inputs: &Properties,
    ) -> Reply<Option<Reading<Self::Private>>>;

    /// A Read with an ID and nothing else.
    fn import(&mut self, id: &str) -> Reply<Option<Reading<Self::Private>>>;

    fn invoke(&mut self, arguments: &Properties) -> Reply<Properties>;

    fn check_config(&mut self, old: Option<&Properties>, new: &Properties) -> Reply<Properties>;

    fn diff_config(&mut self, old: &Properties, new: &Properties) -> Reply<Verdict>;

    fn configure(&mut self, settings: &Properties) -> Reply<()>;

    /// The resource that has these outputs in a stack, the bridge's own keys included.
    fn adopt(&mut self, outputs: &Properties) -> Resource<Self::Private>;

    fn forget_raw_state(private: &mut Self::Private);

    /// The outputs, with as much of the private part as Pulumi's state could hold.
    fn state_of(resource: &Resource<Self::Private>) -> Properties {
        resource.outputs.clone()
    }

    /// Ends the step.
    fn finish(&mut self) -> Record;
}
