//! Oracles: where two traces of a case diverge, and what that means for a user.

mod calls;
mod changes;
mod class;
mod difference;
mod inputs;
mod path_set;
mod preview;
mod secret;
mod shaped;
#[cfg(test)]
mod tests;

use serde::Serialize;
use strum::VariantArray;

pub use crate::case::Severity;
use crate::case::{
    Action, CallKind, Case, ChangeKind, Class, Misdeclaration, Misdeclared, NotCompared, Op, Outcome, PulumiStep,
    PulumiTrace, Step, TerraformStep, TerraformTrace,
};
use crate::provider::ProviderModel;
use crate::provider::sdkv2::{reads_at_random, updates_at_random};
use crate::schema::{Named, Schema, Sdk, untyped};
use crate::sorted::SortedMap;
use crate::value::{Path, Phase, Text, Value};
pub use calls::{Note, View};
pub use shaped::from_terraform as as_pulumi_can_show;

#[derive(serde::Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Oracle {
    Outcome,
    Action,
    ProviderInput,
    State,
    Inputs,
    Preview,
    Secret,
    Schema,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub step: usize,
    pub severity: Severity,
    /// `Other` where there is no value to tell by.
    pub class: Class,
    /// In Terraform's names. It ends at a set, and is empty for a whole step.
    pub path: Path,
    pub evidence: Evidence,
}

/// What was seen on each side.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Outcome {
        terraform: Outcome,
        pulumi: Outcome,
    },
    Action {
        terraform: Action,
        pulumi: Action,
    },
    Call {
        kind: CallKind,
        view: View,
        terraform: Value,
        pulumi: Value,
    },
    /// The call was told something else besides its values.
    Note {
        kind: CallKind,
        note: Note,
        terraform: Value,
        pulumi: Value,
    },
    /// Only one side ran this function of the provider.
    LoneCall {
        kind: CallKind,
        under_pulumi: bool,
    },
    /// Terraform refused the step before it touched anything, and Pulumi failed only after this call.
    LateFailure {
        after: CallKind,
    },
    /// Two fields have one Pulumi name. What the bridge does with them varies, so the step is not run.
    SharedName {
        fields: [Text; 2],
        name: Text,
    },
    State {
        terraform: Value,
        pulumi: Value,
    },
    /// After a failure, the resource exists and is in no stack.
    Untracked,
    InputsChanged {
        before: Value,
        after: Value,
    },
    InputsReordered,
    InputsRejected,
    PreviewWrong {
        previewed: Value,
        applied: Value,
    },
    ChangeOmitted {
        before: Value,
        after: Value,
    },
    ChangeInvented,
    /// An entry of the detailed diff adds what is there already, or deletes what stays.
    ChangeMiscalled {
        shown: ChangeKind,
    },
    /// The replacement is shown on a field that does not force it.
    ReplacementMisplaced,
    /// It is shown on no field, though this one forces it.
    ReplacementUnexplained,
    Misdeclared(Misdeclaration),
    SecretInOutputs,
    SecretInMessage,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub divergences: Vec<Divergence>,
    /// The steps that were compared in full. The one after them, if any, was compared up to its
    /// outcome, action and calls.
    pub full_steps: usize,
    /// Why the step after the full ones shows nothing, if it does not.
    pub not_compared: Option<NotCompared>,
    /// The calls that both sides made in the step after the full ones.
    last_calls: Vec<CallKind>,
    /// Each divergence's position.
    places: SortedMap<Place, usize>,
    outcomes_differ: bool,
    /// Pulumi finished that step, so it has outputs to look at whatever Terraform did.
    pulumi_finished: bool,
    /// How the calls differ in a step that is not compared. That is no finding, but no all-clear either.
    unreported: Vec<Divergence>,
}

/// A step, an oracle and a path.
type Place = (usize, Oracle, Path);

impl Divergence {
    fn place(&self) -> Place {
        (self.step, self.oracle(), self.path.clone())
    }

    pub fn oracle(&self) -> Oracle {
        match self.evidence {
            Evidence::Outcome { .. } | Evidence::LateFailure { .. } => Oracle::Outcome,
            Evidence::Action { .. } => Oracle::Action,
            Evidence::Call { .. } | Evidence::Note { .. } | Evidence::LoneCall { .. } | Evidence::SharedName { .. } => {
                Oracle::ProviderInput
            }
            Evidence::State { .. } | Evidence::Untracked => Oracle::State,
            Evidence::Misdeclared(_) => Oracle::Schema,
            Evidence::InputsChanged { .. } | Evidence::InputsReordered | Evidence::InputsRejected => Oracle::Inputs,
            Evidence::PreviewWrong { .. }
            | Evidence::ChangeOmitted { .. }
            | Evidence::ChangeInvented
            | Evidence::ChangeMiscalled { .. }
            | Evidence::ReplacementMisplaced
            | Evidence::ReplacementUnexplained => Oracle::Preview,
            Evidence::SecretInOutputs | Evidence::SecretInMessage => Oracle::Secret,
        }
    }

    /// Whether Terraform too fails in the step, which makes a crash the less telling.
    pub fn terraform_fails(&self) -> bool {
        matches!(self.evidence, Evidence::Outcome { terraform, .. } if terraform != Outcome::Ok)
    }

    /// Whether both do the same harm in the same place, whatever the values.
    pub fn is_like(&self, other: &Self) -> bool {
        self.same_place(other) && self.severity == other.severity
    }

    /// Whether it is the leak of the step before, still there.
    pub fn continues(&self, earlier: &Self) -> bool {
        let leaks = |divergence: &Self| divergence.evidence == Evidence::SecretInOutputs;
        leaks(self) && leaks(earlier) && self.step == earlier.step + 1 && self.path == earlier.path
    }

    fn same_place(&self, other: &Self) -> bool {
        self.step == other.step && self.oracle() == other.oracle() && self.path == other.path
    }
}

impl Comparison {
    /// What was found in the same place as another comparison's divergence.
    pub fn in_place_of(&self, other: &Divergence) -> Option<&Divergence> {
        Some(&self.divergences[*self.places.get(&other.place())?])
    }

    /// Whether the oracle that found this divergence got to look, and found nothing as bad there.
    pub fn is_clear_of(&self, divergence: &Divergence) -> bool {
        let failed = self.outcomes_differ;
        let looked_in_last_step = match divergence.evidence {
            Evidence::Outcome { .. } | Evidence::LateFailure { .. } | Evidence::SecretInMessage => true,
            Evidence::SharedName { .. } => true,
            Evidence::Call { kind, .. } | Evidence::Note { kind, .. } => {
                self.last_calls.contains(&kind) || (!failed && kind <= CallKind::Plan)
            }
            Evidence::Action { .. } | Evidence::LoneCall { .. } => !failed,
            Evidence::SecretInOutputs => !failed || self.pulumi_finished,
            _ => false,
        };
        let looked = divergence.step < self.full_steps || (divergence.step == self.full_steps && looked_in_last_step);
        looked
            && !self.unreported.iter().any(|other| other.is_like(divergence))
            && self.in_place_of(divergence).is_none_or(|other| other.severity > divergence.severity)
    }
}

/// One step as both sides took it, and where its divergences go.
struct Pairing<'a> {
    index: usize,
    step: &'a Step,
    sdk: Sdk,
    root: Named<'a>,
    terraform: &'a TerraformStep,
    pulumi: &'a PulumiStep,
    found: &'a mut Comparison,
}

pub fn compare(case: &Case, terraform: &TerraformTrace, pulumi: &PulumiTrace) -> Comparison {
    compare_from(0, case, terraform, pulumi)
}

/// Passes over the values of the steps before `first`. They only decide whether it is reached.
pub fn compare_from(first: usize, case: &Case, terraform: &TerraformTrace, pulumi: &PulumiTrace) -> Comparison {
    let mut comparison = Comparison::default();
    let mut secrets = secret::Watch::over(case);
    for (index, (step, (reference, bridged))) in
        case.steps.iter().zip(terraform.steps.iter().zip(&pulumi.steps)).enumerate()
    {
        let schema = case.schema_of(step);
        let root = Named { block: &schema.root, naming: &bridged.view.naming };
        let found = &mut comparison;
        let mut pairing = Pairing { index, step, sdk: schema.sdk, root, terraform: reference, pulumi: bridged, found };
        if let Some([one, other]) = root.namesakes() {
            let evidence = Evidence::SharedName {
                fields: [one, other].map(|field| field.field.name.clone()),
                name: one.name.clone(),
            };
            pairing.report(Severity::Value, Class::Name, Path::default(), evidence);
            comparison.outcomes_differ = true;
            break;
        }
        if bridged.view.skipped {
            secrets.iter_mut().for_each(|secrets| secrets.compare(&mut pairing));
            comparison.full_steps += usize::from(reference.outcome == Outcome::Ok);
            continue;
        }
        let excuse = pairing.excuse_for_failure(schema);
        let agreed = excuse.is_none() && pairing.compare_course();
        let excuse = excuse.or_else(|| (agreed && pairing.sdk_reads_at_random()).then_some(NotCompared::SdkVaries));
        if excuse.is_some() {
            let mut aside = Comparison::default();
            calls::compare(&mut Pairing { found: &mut aside, ..pairing });
            (comparison.not_compared, comparison.unreported) = (excuse, aside.divergences);
            break;
        }
        if index >= first {
            calls::compare(&mut pairing);
        }
        if let Some(secrets) = &mut secrets {
            secrets.compare(&mut pairing);
        }
        let made_by_both = || {
            let is_shared = |kind: &&CallKind| reference.calls.get(**kind).and(bridged.calls.get(**kind)).is_some();
            CallKind::VARIANTS.iter().filter(is_shared).copied().collect()
        };
        if !agreed || pairing.sdk_updates_at_random(schema) {
            comparison.not_compared = agreed.then_some(NotCompared::SdkVaries);
            comparison.pulumi_finished = bridged.outcome == Outcome::Ok;
            comparison.last_calls = made_by_both();
            break;
        }
        if reference.outcome != Outcome::Ok
            && step.op == Op::Up
            && reference.view.state.is_some()
            && bridged.view.state.is_none()
        {
            pairing.report(Severity::Replace, Class::Other, Path::default(), Evidence::Untracked);
            comparison.last_calls = made_by_both();
            break;
        }
        if index >= first && (reference.outcome == Outcome::Ok || step.op != Op::Refresh) {
            let applied = pairing.compare_state();
            pairing.compare_declarations();
            let is_like =
                |before: &usize| case.steps[*before].schema == step.schema && !pulumi.steps[*before].view.skipped;
            let earlier = index.checked_sub(1).filter(is_like);
            inputs::compare(&mut pairing, earlier.map(|before| (&terraform.steps[before], &pulumi.steps[before])));
            preview::compare(&mut pairing, &applied);
        }
        comparison.full_steps += 1;
    }
    comparison
}

impl Pairing<'_> {
    /// Why Terraform's failure in this step, if it failed, says nothing about the bridge.
    fn excuse_for_failure(&self, schema: &Schema) -> Option<NotCompared> {
        match self.terraform.outcome {
            Outcome::Ok => None,
            Outcome::Rejected if self.step.op == Op::Import => Some(NotCompared::ImportConfigRefused),
            _ => (self.sdk_reads_at_random() || self.sdk_updates_at_random(schema)).then_some(NotCompared::SdkVaries),
        }
    }

    /// Even the calls of such a step vary from run to run.
    fn sdk_reads_at_random(&self) -> bool {
        let first_call = || self.terraform.calls.get(CallKind::Plan).or(self.terraform.calls.get(CallKind::Read));
        self.sdk == Sdk::Sdkv2 && first_call().is_some_and(|call| reads_at_random(self.root.block, &call.prior))
    }

    /// Two runs of such an update differ even on the same side, so its result shows nothing.
    fn sdk_updates_at_random(&self, schema: &Schema) -> bool {
        let updates = [&self.terraform.calls, &self.pulumi.calls].map(|calls| calls.get(CallKind::Update));
        self.sdk == Sdk::Sdkv2
            && updates.into_iter().flatten().any(|update| {
                updates_at_random(&ProviderModel::new(schema, self.step.script()), &update.prior, &update.plan)
            })
    }

    /// The `outcome` and `action` oracles. True if both sides succeeded in the same way, or failed as they were told to.
    fn compare_course(&mut self) -> bool {
        let (terraform, pulumi) = (self.terraform.outcome, self.pulumi.outcome);
        let (severity, evidence) = match (self.terraform.action, self.pulumi.action) {
            _ if pulumi == Outcome::Crash && terraform != Outcome::Crash => {
                (Severity::Crash, Evidence::Outcome { terraform, pulumi })
            }
            _ if terraform != Outcome::Ok && pulumi != Outcome::Ok => match calls::first_change(&self.pulumi.calls) {
                Some(after) if terraform == Outcome::Rejected => (Severity::Failure, Evidence::LateFailure { after }),
                _ => {
                    return self.step.survives(terraform)
                        && self.step.survives(pulumi)
                        && calls::made_the_same_changes(self);
                }
            },
            _ if terraform != pulumi => (Severity::Failure, Evidence::Outcome { terraform, pulumi }),
            (Some(terraform), Some(pulumi)) if terraform != pulumi => {
                let severity = if pulumi == Action::Replace { Severity::Replace } else { Severity::Action };
                (severity, Evidence::Action { terraform, pulumi })
            }
            _ => return true,
        };
        self.found.outcomes_differ = !matches!(evidence, Evidence::Action { .. });
        self.report(severity, Class::Other, Path::default(), evidence);
        false
    }

    /// The `state` oracle. Returns the outputs in Terraform's shape.
    fn compare_state(&mut self) -> Value {
        let terraform = shaped::from_terraform(self.root, self.terraform.view.state.as_ref());
        let pulumi = shaped::from_pulumi(self.root, self.pulumi.view.state.as_ref());
        // The provider's author has asked for these.
        let terraform =
            terraform.map_children(|index, _, value| match &self.root.block.fields[index].bridged.output_default {
                Some(default) if value.is_null() => untyped(default, Phase::Apply),
                _ => value.clone(),
            });
        for (path, terraform, pulumi) in difference::between(&terraform, &pulumi) {
            let class = class::of(self.root, &path, terraform, pulumi);
            self.report(
                Severity::Value,
                class,
                path,
                Evidence::State { terraform: terraform.clone(), pulumi: pulumi.clone() },
            );
        }
        pulumi
    }

    /// The `schema` oracle.
    fn compare_declarations(&mut self) {
        for Misdeclared { field, fault } in &self.pulumi.view.misdeclared {
            self.report(Severity::Advisory, Class::Other, field.clone(), Evidence::Misdeclared(*fault));
        }
    }

    fn report(&mut self, severity: Severity, class: Class, path: Path, evidence: Evidence) {
        let divergence = Divergence { step: self.index, severity, class, path, evidence };
        // One place is one divergence, however many calls show it.
        let Comparison { divergences, places, .. } = self.found;
        let position = *places.get_or_insert_with(divergence.place(), || divergences.len());
        match divergences.get_mut(position) {
            None => divergences.push(divergence),
            Some(earlier) if severity < earlier.severity => *earlier = divergence,
            Some(_) => {}
        }
    }
}
