//! What one side did with a case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::schema::Naming;
use crate::sorted::{Sort, SortedSet};
use crate::value::{Path, Properties, Segment, Text, Value};

pub type TerraformTrace = Trace<TerraformView>;
pub type TerraformStep = StepTrace<TerraformView>;
pub type PulumiTrace = Trace<PulumiView>;
pub type PulumiStep = StepTrace<PulumiView>;

/// Ends at the first step that the case does not [survive](super::Step::survives).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trace<View> {
    pub steps: Vec<StepTrace<View>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepTrace<View> {
    pub outcome: Outcome,
    /// Only an `up`, a destroy or a configure that ends ok has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub view: View,
    pub calls: Calls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Ok,
    /// Refused before anything was applied.
    Rejected,
    Error,
    Crash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    None,
    Create,
    Update,
    Replace,
    Delete,
}

/// What Terraform shows after a step that the case survives.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TerraformView {
    /// Absent once the resource is gone. For a lookup, its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    /// Its create failed, so the next `up` replaces it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tainted: bool,
    /// The state that the provider planned for an `up`, before any unknown was known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Value>,
    /// The fields whose change forces a replacement.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forced_by: Vec<Path>,
}

/// What Pulumi shows after a step. All but the naming, the messages and the stack need the case to survive it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PulumiView {
    /// The outputs, without the bridge's own `__` keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Properties>,
    /// The stored inputs, without the bridge's own `__` keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Properties>,
    /// After a refresh or import: the stored inputs fail Check.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inputs_rejected: bool,
    /// Its last create or update failed half way, so the next `up` updates it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub init_errors: bool,
    /// Pulumi has no such step, or starts from stored state in its place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    /// Where the Pulumi schema that the bridge generates is at odds with what the bridge does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub misdeclared: Vec<Misdeclared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Preview>,
    /// What the bridge logged for the user to read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    /// Where a real bridge panicked, innermost call first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
    /// All that the real CLI printed in a step that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    #[serde(skip)]
    pub naming: Arc<Naming>,
    /// Only in a step that another bridge took.
    #[serde(skip)]
    pub handover: Option<Box<Handover>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Misdeclared {
    /// The names of a field and of those around it, in Terraform. Empty for the whole resource.
    pub field: Path,
    pub fault: Misdeclaration,
}

impl Misdeclared {
    pub fn warning() -> Self {
        Self { field: Path::default(), fault: Misdeclaration::Warning }
    }

    /// A schema's faults, after the warning of a real bridge's type checker if that is among its messages.
    pub fn with_warning(faults: &[Self], messages: &[String]) -> Vec<Self> {
        let warned = messages.iter().any(|message| message.contains("Type checking failed"));
        warned.then(Self::warning).into_iter().chain(faults.iter().cloned()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Misdeclaration {
    /// The schema has no input of the field's Pulumi name.
    Missing,
    /// It has an array where the bridge has one item, or the reverse.
    Shape,
    /// It requires an input that may be left out.
    Required,
    /// It has a default that the bridge does not supply.
    Default,
    /// The bridge's type checker warns of the step's inputs.
    Warning,
}

/// One call on the stack of a Go panic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// As Go prints it, with its package's import path.
    pub function: String,
    /// Without its folder.
    pub file: String,
    pub line: u32,
}

/// The resource as one bridge left it for another, with the bridge's own `__` keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Handover {
    pub id: Text,
    pub inputs: Properties,
    pub outputs: Properties,
}

/// What the preview of an `up` showed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preview {
    pub action: Action,
    pub outputs: Properties,
    /// The detailed diff's paths, sorted and cut at their first index, if the bridge gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Path>>,
    /// The whole detailed diff, sorted by path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Change>,
}

impl Preview {
    pub fn new(action: Action, outputs: Properties, detailed: Option<Vec<Change>>) -> Self {
        let cut = |change: &Change| {
            change.path.segments().iter().take_while(|segment| matches!(segment, Segment::Key(_))).cloned().collect()
        };
        let changes = detailed.as_ref().map(|all| all.iter().map(cut).collect::<SortedSet<_>>().into_iter().collect());
        let mut diff = detailed.unwrap_or_default();
        diff.order();
        Self { action, outputs, changes, diff }
    }
}

/// An entry of a detailed diff.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    pub path: Path,
    pub kind: ChangeKind,
    /// It is shown as the reason for a replacement.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Add,
    Delete,
    Update,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CallKind {
    Upgrade,
    Read,
    Plan,
    Create,
    Update,
    Delete,
    Configure,
}

/// The raw values that the provider's own code was given. An upgrader's input is its `prior`,
/// which is untyped, since the schema that wrote it is gone.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Call {
    #[serde(rename = "call")]
    pub kind: CallKind,
    pub config: Value,
    pub plan: Value,
    pub prior: Value,
    #[serde(flatten)]
    pub notes: Notes,
}

/// What a call was told besides its values. Each is noted only by a provider that uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// Whether it got the private state that an earlier call had kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private_state: Option<bool>,
    /// In minutes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// Whether it got a version of Terraform that can be parsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terraform_version: Option<bool>,
}

/// The first call of each kind in a step, sorted by kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Calls(Vec<Call>);

impl Calls {
    pub fn record(&mut self, kind: CallKind, config: &Value, plan: &Value, prior: &Value) {
        self.record_with(kind, [config, plan, prior], Notes::default());
    }

    pub fn record_with(&mut self, kind: CallKind, [config, plan, prior]: [&Value; 3], notes: Notes) {
        if let Err(position) = self.0.binary_search_by_key(&kind, |call| call.kind) {
            self.0.insert(
                position,
                Call { kind, config: config.clone(), plan: plan.clone(), prior: prior.clone(), notes },
            );
        }
    }

    /// Records calls that came later.
    pub fn append(&mut self, later: Self) {
        if self.0.is_empty() {
            return *self = later;
        }
        later
            .0
            .iter()
            .for_each(|call| self.record_with(call.kind, [&call.config, &call.plan, &call.prior], call.notes));
    }

    pub fn forget(&mut self, kind: CallKind) {
        self.0.retain(|call| call.kind != kind);
    }

    pub fn get(&self, kind: CallKind) -> Option<&Call> {
        self.0.iter().find(|call| call.kind == kind)
    }
}

impl<View> StepTrace<View> {
    pub fn ok(action: Option<Action>, view: View, calls: Calls) -> Self {
        Self { outcome: Outcome::Ok, action, error: None, view, calls }
    }

    pub fn failed(outcome: Outcome, error: String, view: View, calls: Calls) -> Self {
        Self { outcome, action: None, error: Some(error), view, calls }
    }
}

impl TerraformTrace {
    /// Without the texts, which vary from run to run.
    pub fn silent(&self) -> Self {
        Self { steps: self.steps.iter().map(|step| StepTrace { error: None, ..step.clone() }).collect() }
    }
}

impl PulumiTrace {
    /// Without the texts and stacks, which only a real bridge has in full.
    pub fn silent(&self) -> Self {
        let silent = |step: PulumiStep| StepTrace {
            error: None,
            view: PulumiView { messages: Vec::new(), stack: Vec::new(), printed: None, ..step.view },
            ..step
        };
        Self { steps: self.steps.iter().cloned().map(silent).collect() }
    }
}
