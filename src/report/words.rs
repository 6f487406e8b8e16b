//! Divergences in plain words.

use super::json;
use crate::case::{Action, Outcome};
use crate::oracle::{Divergence, Evidence, View};

/// What a user would suffer.
pub fn suffering(divergence: &Divergence) -> String {
    let path = &divergence.path;
    let place = if path.is_empty() { "the resource".to_owned() } else { format!("`{path}`") };
    match &divergence.evidence {
        Evidence::Outcome { terraform: Outcome::Ok, pulumi: Outcome::Crash } => {
            "The provider crashes under Pulumi, where Terraform succeeds.".into()
        }
        Evidence::Outcome { pulumi: Outcome::Crash, .. } => {
            "The provider crashes under Pulumi, where Terraform reports an error.".into()
        }
        Evidence::Outcome { pulumi: Outcome::Rejected, .. } => "Pulumi refuses a change that Terraform applies.".into(),
        Evidence::Outcome { pulumi: Outcome::Error, .. } => {
            "A step that works under Terraform fails under Pulumi.".into()
        }
        Evidence::Outcome { terraform: Outcome::Rejected, .. } => {
            "Pulumi applies a change that Terraform refuses.".into()
        }
        Evidence::Outcome { .. } => "Pulumi reports success where Terraform reports a failure.".into(),
        Evidence::Action { terraform, pulumi } => {
            format!("Pulumi {}, where Terraform {}.", deed(*pulumi), deed(*terraform))
        }
        Evidence::Call { kind, view, terraform, pulumi } => format!(
            "The provider's {kind} call finds {} at {place} in its {}, where Terraform gives it {}.",
            json(pulumi),
            view_name(*view),
            json(terraform)
        ),
        Evidence::LoneUpgrade { under_pulumi: true } => {
            "Pulumi runs a state upgrader again, after Terraform is done with it.".into()
        }
        Evidence::LoneUpgrade { under_pulumi: false } => "Pulumi skips a state upgrader that Terraform runs.".into(),
        Evidence::State { terraform, pulumi } => {
            format!("Programs read {} from {place}, where Terraform's state has {}.", json(pulumi), json(terraform))
        }
        Evidence::InputsChanged { before, after } => {
            format!(
                "A refresh that finds no drift changes the stored input {place} from {} to {}.",
                json(before),
                json(after)
            )
        }
        Evidence::InputsReordered => "A refresh that finds no drift reorders the stored inputs.".into(),
        Evidence::InputsRejected => "Pulumi stores inputs that the provider's own Check refuses.".into(),
        Evidence::PreviewWrong { previewed, applied } => {
            format!("The preview shows {} for {place}, and the update then stores {}.", json(previewed), json(applied))
        }
        Evidence::ChangeOmitted { before, after } => {
            format!("The preview does not show that {place} changes from {} to {}.", json(before), json(after))
        }
        Evidence::ChangeInvented => format!("The preview shows a change to {place}, which does not change."),
        Evidence::SecretInOutputs => format!("A secret in {place} shows in plain outputs."),
        Evidence::SecretInMessage => "A secret shows in a message.".into(),
    }
}

fn deed(action: Action) -> &'static str {
    match action {
        Action::None => "does nothing",
        Action::Create => "creates the resource",
        Action::Update => "updates the resource in place",
        Action::Replace => "destroys and recreates the resource",
    }
}

fn view_name(view: View) -> &'static str {
    match view {
        View::Config => "raw config",
        View::Plan => "plan",
        View::Prior => "prior state",
    }
}
