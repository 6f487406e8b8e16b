//! What the engine remembers from one step to the next.
//!
//! Upstream: `State` in pulumi `sdk/go/common/resource/resource_state.go`.

use super::Resource;
use super::secrets::mark_outputs;
use crate::value::{Path, Properties, Text};

#[derive(Clone, PartialEq)]
pub struct Stack<Private> {
    pub(super) entry: Option<Entry<Private>>,
    /// The provider's checked configuration, in a case about that.
    pub(super) settings: Option<Properties>,
    /// A replacement has failed, and left the old resource beside the new. No step is modelled from there.
    pub(super) has_two: bool,
}

/// The resource's entry in the stack's state.
#[derive(Clone, PartialEq)]
pub(super) struct Entry<Private> {
    pub resource: Resource<Private>,
    pub inputs: Properties,
    pub ignore_changes: Vec<Path>,
    /// The outputs that the program asked to have marked as secret.
    pub secret_outputs: Vec<Text>,
    /// The inputs of the last `up`. The real engine forgets them, and their secret marks, on a refresh.
    pub applied: Properties,
    /// Its create failed. The real engine notes only that something did, and only until a refresh.
    pub is_half_created: bool,
}

impl<Private> Default for Stack<Private> {
    fn default() -> Self {
        Self { entry: None, settings: None, has_two: false }
    }
}

impl<Private> Stack<Private> {
    pub fn can_go_on(&self) -> bool {
        !self.has_two
    }
}

impl<Private: Clone> Entry<Private> {
    pub fn new(resource: Resource<Private>, inputs: Properties, ignored: &[Path]) -> Self {
        Self {
            resource,
            applied: inputs.clone(),
            inputs,
            ignore_changes: ignored.to_vec(),
            secret_outputs: Vec::new(),
            is_half_created: false,
        }
    }

    /// As the engine stores it at the end of a step.
    pub fn with_outputs_marked(self) -> Self {
        let outputs = mark_outputs(&self.resource.outputs, &self.inputs, &self.secret_outputs);
        Self { resource: Resource { outputs, ..self.resource }, ..self }
    }

    /// As the provider is shown it.
    pub fn plain(&self) -> (Resource<Private>, Properties) {
        (
            Resource { outputs: self.resource.outputs.without_secrets(), ..self.resource.clone() },
            self.inputs.without_secrets(),
        )
    }
}
