//! What the test asserts, for each kind of evidence.

use super::syntax::{Expr, call, code, list, record, string};
use super::values::{segments, terraform as value};
use crate::case::{Action, CallKind, ChangeKind, Misdeclaration, Outcome};
use crate::oracle::{Evidence, View};
use crate::reproduce::Subject;
use crate::reproduce::leak::{self, Leak};
use crate::value::{Path, Value};

/// The observation to make of the last step, and the `behaviour` to expect of it.
pub fn of(subject: &Subject) -> (Expr, Expr) {
    let path = &subject.divergence.path;
    let pulumi_path = || subject.pulumi_path(subject.divergence.step, path);
    let observe = |method: &str, at: &Path| call(&format!("last.{method}"), segments(at));
    let whole = |method| observe(method, &Path::default());
    let change = |from: &Value, to: &Value| list("change", [value(from), value(to)]);

    let (observation, terraform, reported) = match &subject.divergence.evidence {
        Evidence::Outcome { terraform, pulumi } => (whole("outcome"), outcome(*terraform), outcome(*pulumi)),
        Evidence::Action { terraform, pulumi } => (whole("action"), action(*terraform), action(*pulumi)),
        Evidence::Call { kind, view, terraform, pulumi } => {
            let arguments = [call_kind(*kind), argument(*view)].into_iter().chain(segments(path));
            (call("last.received", arguments), value(terraform), value(pulumi))
        }
        Evidence::LateFailure { after: kind } | Evidence::LoneCall { kind, under_pulumi: true } => {
            (call("last.reached", [call_kind(*kind)]), code("notCalled"), code("called"))
        }
        Evidence::LoneCall { kind, .. } => {
            (call("last.reached", [call_kind(*kind)]), code("called"), code("notCalled"))
        }
        Evidence::SharedName { .. } => (whole("pulumiNames"), code("distinct"), code("shared")),
        Evidence::State { terraform, pulumi } => (observe("state", path), value(terraform), value(pulumi)),
        Evidence::InputsChanged { before, after } => {
            (observe("refreshedInput", path), code("unchanged"), change(before, after))
        }
        Evidence::InputsReordered => (whole("refreshedInput"), code("unchanged"), code("reordered")),
        Evidence::InputsRejected => (whole("storedInputs"), code("valid"), code("invalid")),
        Evidence::PreviewWrong { previewed, applied } => {
            (observe("previewed", path), code("asPreviewed"), change(previewed, applied))
        }
        Evidence::ChangeOmitted { .. } => (observe("changed", &pulumi_path()), code("listed"), code("notListed")),
        Evidence::ChangeMiscalled { shown } => (
            observe("shownAs", &pulumi_path()),
            code("aChange"),
            code(if *shown == ChangeKind::Add { "anAddition" } else { "aDeletion" }),
        ),
        Evidence::ReplacementMisplaced => (observe("blamed", &pulumi_path()), code("notBlamed"), code("blamed")),
        Evidence::ReplacementUnexplained => (whole("blamed"), code("blamed"), code("notBlamed")),
        Evidence::Untracked => (whole("tracked"), code("inState"), code("notInState")),
        Evidence::Note { kind, note, terraform, pulumi } => {
            (call("last.told", [call_kind(*kind), code(format!("note{note:?}"))]), value(terraform), value(pulumi))
        }
        Evidence::Misdeclared(Misdeclaration::Warning) => (whole("typeChecker"), code("silent"), code("warns")),
        Evidence::Misdeclared(fault) => (
            call("last.declared", [code(format!("declared{fault:?}"))].into_iter().chain(segments(path))),
            code("asAtRunTime"),
            code("otherwise"),
        ),
        Evidence::ChangeInvented => (observe("untouched", &pulumi_path()), code("notListed"), code("listed")),
        Evidence::SecretInOutputs | Evidence::SecretInMessage => {
            let observation = match leak::of(subject) {
                Leak::InMessage(text) => call("last.secretInMessages", [string(&text)]),
                Leak::InOutput(output, text) => call("last.secretInOutput", segments(&output).chain([string(&text)])),
                Leak::Sensitive(at) => observe("sensitiveOutput", &at),
            };
            (observation, code("hidden"), code("inPlainText"))
        }
    };
    (observation, record("behaviour", [("terraform", Some(terraform)), ("reported", Some(reported))]))
}

/// The oracles take a refusal and a failure for the same.
fn outcome(outcome: Outcome) -> Expr {
    code(match outcome {
        Outcome::Ok => "succeeds",
        Outcome::Rejected | Outcome::Error => "fails",
        Outcome::Crash => "panics",
    })
}

fn action(action: Action) -> Expr {
    code(match action {
        Action::None => "noChange",
        Action::Create => "creates",
        Action::Update => "updates",
        Action::Replace => "replaces",
        Action::Delete => "deletes",
    })
}

fn call_kind(kind: CallKind) -> Expr {
    code(format!("provider.{kind:?}Call"))
}

fn argument(view: View) -> Expr {
    code(match view {
        View::Config => "rawConfig",
        View::Plan => "rawPlan",
        View::Prior => "rawState",
    })
}
