//! Divergences in plain words.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::case::{Action, CallKind, ChangeKind, Misdeclaration, Outcome, Severity};
use crate::oracle::{Divergence, Evidence, Note, View};
use crate::results::json;
use crate::value::Value;

/// Words, with what they quote from a case kept apart, so that each report can mark it up safely.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sentence(pub Vec<Span>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    Words(String),
    Path(String),
    Json(String),
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span {
            Span::Words(text) | Span::Json(text) => f.write_str(text),
            Span::Path(path) => write!(f, "`{path}`"),
        })
    }
}

/// Each `{}` stands for the next span.
fn say<const N: usize>(template: &str, spans: [Span; N]) -> Sentence {
    let mut spans = spans.into_iter();
    Sentence(template.split("{}").flat_map(|text| [Some(words(text)), spans.next()]).flatten().collect())
}

fn words(text: impl ToString) -> Span {
    Span::Words(text.to_string())
}

fn value(value: &Value) -> Span {
    Span::Json(json(value))
}

/// What a user would suffer.
pub fn suffering(divergence: &Divergence) -> Sentence {
    let path = &divergence.path;
    let place = if path.is_empty() { words("the resource") } else { Span::Path(path.to_string()) };
    match &divergence.evidence {
        Evidence::Outcome { terraform, pulumi } => say(mismatch(*terraform, *pulumi), []),
        Evidence::Action { terraform, pulumi } => {
            say("Pulumi {}, where Terraform {}.", [words(deed(*pulumi)), words(deed(*terraform))])
        }
        Evidence::Call { kind, view, terraform, pulumi } => say(
            "The provider's {} call finds {} at {} in its {}, where Terraform gives it {}.",
            [words(kind), value(pulumi), place, words(view_name(*view)), value(terraform)],
        ),
        Evidence::LoneCall { kind: CallKind::Upgrade, under_pulumi: true } => {
            say("Pulumi runs a state upgrader again, after Terraform is done with it.", [])
        }
        Evidence::LoneCall { kind: CallKind::Upgrade, .. } => {
            say("Pulumi skips a state upgrader that Terraform runs.", [])
        }
        Evidence::LoneCall { kind, under_pulumi: true } => {
            say("Pulumi calls the provider's {}, and Terraform does not.", [words(kind)])
        }
        Evidence::LoneCall { kind, .. } => {
            say("Terraform calls the provider's {}, and Pulumi does not.", [words(kind)])
        }
        Evidence::LateFailure { after } => say(
            "Pulumi fails only after the provider's {} has run, where Terraform refuses before it changes anything.",
            [words(after)],
        ),
        Evidence::SharedName { fields: [one, other], name } => say(
            "The fields {} and {} are both called {} in Pulumi, so a value goes to either of them.",
            [one, other, name].map(|name| Span::Path(name.to_string())),
        ),
        Evidence::State { terraform, pulumi } => {
            say("Programs read {} from {}, where Terraform's state has {}.", [value(pulumi), place, value(terraform)])
        }
        Evidence::InputsChanged { before, after } => say(
            "A refresh that finds no drift changes the stored input {} from {} to {}.",
            [place, value(before), value(after)],
        ),
        Evidence::InputsReordered => say("A refresh that finds no drift reorders the stored inputs.", []),
        Evidence::InputsRejected => {
            say("Pulumi stores inputs that the provider's own Check refuses, so a program that uses them fails.", [])
        }
        Evidence::PreviewWrong { previewed, applied } => say(
            "The preview shows {} for {}, and the update then stores {}.",
            [value(previewed), place, value(applied)],
        ),
        Evidence::ChangeOmitted { before, after } => {
            say("The preview does not show that {} changes from {} to {}.", [place, value(before), value(after)])
        }
        Evidence::ChangeInvented => say("The preview shows a change to {}, which does not change.", [place]),
        Evidence::ChangeMiscalled { shown: ChangeKind::Add } => {
            say("The preview shows {} as added, though it has a value already.", [place])
        }
        Evidence::ChangeMiscalled { .. } => say("The preview shows {} as deleted, though it keeps a value.", [place]),
        Evidence::ReplacementMisplaced => {
            say("The preview blames the replacement on {}, which does not force it.", [place])
        }
        Evidence::ReplacementUnexplained => {
            say("The preview blames the replacement on no field, though {} forces it.", [place])
        }
        Evidence::Untracked => {
            say("After the failure the resource exists, but Pulumi has no record of it and will create another.", [])
        }
        Evidence::Note { kind, note: Note::Timeout, terraform, pulumi } => say(
            "The provider's {} call is allowed {} minutes, where Terraform allows it {}.",
            [words(kind), value(pulumi), value(terraform)],
        ),
        Evidence::Note { kind, note, pulumi, .. } => {
            let what = if *note == Note::PrivateState { "its private state" } else { "a version of Terraform" };
            let template = match pulumi {
                Value::Bool(true) => "The provider's {} call gets {} under Pulumi alone.",
                _ => "The provider's {} call does not get {}, as it does under Terraform.",
            };
            say(template, [words(kind), words(what)])
        }
        Evidence::Misdeclared(fault) => say(misdeclaration(*fault), [place]),
        Evidence::SecretInOutputs => say("A secret in {} shows in plain outputs.", [place]),
        Evidence::SecretInMessage => say("A secret shows in a message.", []),
    }
}

/// What any divergence of this severity means for a user.
pub fn harm_words(severity: Severity) -> &'static str {
    match severity {
        Severity::Crash => "The provider panics",
        Severity::Replace => "A resource is replaced needlessly, or lost",
        Severity::Leak => "A secret shows",
        Severity::Action => "An update is lost or needless",
        Severity::Failure => "A step fails on one side only",
        Severity::Value => "A value differs",
        Severity::Advisory => "Only raw config, order or stored inputs differ",
    }
}

fn mismatch(terraform: Outcome, pulumi: Outcome) -> &'static str {
    match (terraform, pulumi) {
        (Outcome::Ok, Outcome::Crash) => "The provider crashes under Pulumi, where Terraform succeeds.",
        (_, Outcome::Crash) => "The provider crashes under Pulumi, where Terraform reports an error.",
        (_, Outcome::Rejected) => "Pulumi refuses a change that Terraform applies.",
        (_, Outcome::Error) => "A step that works under Terraform fails under Pulumi.",
        (Outcome::Crash, _) => "Pulumi applies a change on which the provider crashes under Terraform.",
        (Outcome::Rejected, _) => "Pulumi applies a change that Terraform refuses.",
        _ => "Pulumi reports success where Terraform reports a failure.",
    }
}

fn misdeclaration(fault: Misdeclaration) -> &'static str {
    match fault {
        Misdeclaration::Missing => "The Pulumi schema has no input for {}.",
        Misdeclaration::Shape => "The Pulumi schema and the running bridge disagree on whether {} is an array.",
        Misdeclaration::Required => "The Pulumi schema requires {}, which may be left out.",
        Misdeclaration::Default => "The Pulumi schema gives {} a default that the provider does not have.",
        Misdeclaration::Warning => "The bridge's type checker warns of inputs to {} that Terraform accepts.",
    }
}

fn deed(action: Action) -> &'static str {
    match action {
        Action::None => "does nothing",
        Action::Create => "creates the resource",
        Action::Update => "updates the resource in place",
        Action::Replace => "destroys and recreates the resource",
        Action::Delete => "destroys the resource",
    }
}

fn view_name(view: View) -> &'static str {
    match view {
        View::Config => "raw config",
        View::Plan => "plan",
        View::Prior => "prior state",
    }
}
