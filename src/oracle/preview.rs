//! The `preview` oracle: Pulumi's preview misled where Terraform's plan did not.

use super::path_set::PathSet;
use super::{Evidence, Pairing, Severity, changes, class, difference, shaped};
use crate::case::{Action, CallKind};
use crate::proposal::ignore_changes;
use crate::schema::Sdk;
use crate::value::{Path, Value, correspond};

/// `applied` is the outputs after the step, in Terraform's shape.
pub fn compare(pairing: &mut Pairing, applied: &Value) {
    let Some(preview) = &pairing.pulumi.view.preview else { return };
    changes::compare_replacement(pairing, preview);
    let updating = preview.action == Action::Update && pairing.terraform.action == Some(Action::Update);
    if !updating && Some(&preview.outputs) == pairing.pulumi.view.state.as_ref() {
        return;
    }
    let root = pairing.root;
    let previewed = shaped::from_pulumi(root, Some(&preview.outputs));
    let mut surprises = difference::between(&previewed, applied);
    surprises.retain(|(_, previewed, applied)| misleads(previewed, applied));
    if !updating && surprises.is_empty() {
        return;
    }
    let planned = shaped::from_terraform(root, terraforms_plan(pairing).as_ref());
    let state = shaped::from_terraform(root, pairing.terraform.view.state.as_ref());
    let mut broken_promises = difference::between(&planned, &state);
    broken_promises.retain(|(_, planned, actual)| misleads(planned, actual));
    let broken_promises = paths(&broken_promises);
    let plan_is_right = |path: &Path| !broken_promises.overlaps(path);

    for (path, previewed, applied) in surprises {
        if plan_is_right(&path) {
            let class = class::of(root, &path, previewed, applied);
            let evidence = Evidence::PreviewWrong { previewed: previewed.clone(), applied: applied.clone() };
            pairing.report(Severity::Value, class, path, evidence);
        }
    }
    if updating {
        changes::compare(pairing, preview, &planned, &state, plan_is_right);
    }
}

/// The trace has the provider's plan, in which Terraform then ignores changes once more for SDKv2.
fn terraforms_plan(pairing: &Pairing) -> Option<Value> {
    let offered = pairing.terraform.view.preview.as_ref()?;
    Some(match pairing.terraform.calls.get(CallKind::Update).filter(|_| pairing.sdk == Sdk::Sdkv2) {
        Some(update) => ignore_changes(pairing.root.block, &update.prior, offered, &pairing.step.ignore_changes),
        None => offered.clone(),
    })
}

pub fn paths<'a>(differences: &'a [difference::Difference]) -> PathSet<'a> {
    differences.iter().map(|(path, ..)| path).collect()
}

/// Whether something that was shown as known turned out otherwise.
fn misleads(shown: &Value, actual: &Value) -> bool {
    let fits =
        |shown: &Value, actual: &Value| difference::between(shown, actual).iter().all(|(_, a, b)| !misleads(a, b));
    match (shown, actual) {
        (Value::Unknown, _) => false,
        (Value::Set(shown), Value::Set(actual)) => !correspond(shown, actual, fits),
        _ => true,
    }
}
