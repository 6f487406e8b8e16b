//! The `provider-input` oracle: the provider's own code was given something else.

use strum::VariantArray;

use super::path_set::PathSet;
use super::{Evidence, Pairing, Severity, class, difference};
use crate::case::{CallKind, Calls, Class, Notes, Outcome};
use crate::value::{Path, Value};

/// One of the raw values in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    Config,
    Plan,
    Prior,
}

/// One of the things that a call is told besides its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    PrivateState,
    Timeout,
    TerraformVersion,
}

impl Note {
    fn value(self, notes: Notes) -> Value {
        let value = match self {
            Self::PrivateState => notes.private_state.map(Value::Bool),
            Self::Timeout => notes.timeout.map(|minutes| Value::Number(i64::from(minutes).into())),
            Self::TerraformVersion => notes.terraform_version.map(Value::Bool),
        };
        value.unwrap_or(Value::Null)
    }
}

/// The calls that change something in the cloud.
const CHANGING: [CallKind; 3] = [CallKind::Create, CallKind::Update, CallKind::Delete];

pub fn first_change(calls: &Calls) -> Option<CallKind> {
    CHANGING.into_iter().find(|&kind| calls.get(kind).is_some())
}

pub fn made_the_same_changes(pairing: &Pairing) -> bool {
    CHANGING
        .into_iter()
        .all(|kind| pairing.terraform.calls.get(kind).is_some() == pairing.pulumi.calls.get(kind).is_some())
}

/// The harm in a call that only one side made, unless the step's outcome or action has told of it already.
fn harm_of_lone(kind: CallKind, under_pulumi: bool, pairing: &Pairing) -> Option<Severity> {
    let (terraform, pulumi) = (pairing.terraform, pairing.pulumi);
    let both_ok = terraform.outcome == Outcome::Ok && pulumi.outcome == Outcome::Ok;
    match kind {
        CallKind::Upgrade => both_ok.then_some(Severity::Value),
        _ if !CHANGING.contains(&kind) || pairing.found.outcomes_differ || terraform.action != pulumi.action => None,
        _ if both_ok => Some(Severity::Action),
        // Both sides failed, and it matters more that Pulumi went further than that it stopped sooner.
        _ => Some(if under_pulumi { Severity::Failure } else { Severity::Value }),
    }
}

pub fn compare(pairing: &mut Pairing) {
    for &kind in CallKind::VARIANTS {
        let (terraform, pulumi) = match (pairing.terraform.calls.get(kind), pairing.pulumi.calls.get(kind)) {
            (Some(terraform), Some(pulumi)) => (terraform, pulumi),
            (None, None) => continue,
            (_, pulumi) => {
                let under_pulumi = pulumi.is_some();
                if let Some(severity) = harm_of_lone(kind, under_pulumi, pairing) {
                    pairing.report(severity, Class::Other, Path::default(), Evidence::LoneCall { kind, under_pulumi });
                }
                continue;
            }
        };
        for note in [Note::PrivateState, Note::Timeout, Note::TerraformVersion] {
            // Terraform withholds the private state from the delete of a tainted resource, and having it does no harm.
            let is_spare = note == Note::PrivateState && pulumi.notes.private_state == Some(true);
            let [terraform, pulumi] = [terraform, pulumi].map(|call| note.value(call.notes));
            if terraform != pulumi && !is_spare {
                pairing.report(
                    Severity::Value,
                    Class::Other,
                    Path::default(),
                    Evidence::Note { kind, note, terraform, pulumi },
                );
            }
        }
        let in_config = difference::between(&terraform.config, &pulumi.config);
        // What a plan call is given as its plan is the config over again, merged with the state.
        let config_paths: PathSet = in_config.iter().map(|(path, ..)| path).collect();
        let echoes_config = |path: &Path| kind == CallKind::Plan && config_paths.covers(path);
        let views = [
            (View::Config, &in_config),
            (View::Plan, &difference::between(&terraform.plan, &pulumi.plan)),
            (View::Prior, &difference::between(&terraform.prior, &pulumi.prior)),
        ];
        for (view, differences) in views {
            for (path, terraform, pulumi) in differences {
                let raw_config_only = view == View::Config || (view == View::Plan && echoes_config(path));
                let severity = if raw_config_only { Severity::Advisory } else { Severity::Value };
                let class = class::of(pairing.root, path, terraform, pulumi);
                let evidence =
                    Evidence::Call { kind, view, terraform: (*terraform).clone(), pulumi: (*pulumi).clone() };
                pairing.report(severity, class, path.clone(), evidence);
            }
        }
    }
}
