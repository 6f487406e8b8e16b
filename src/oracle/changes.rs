//! The part of the `preview` oracle that reads the detailed diff.

use super::path_set::PathSet;
use super::preview::paths;
use super::{Evidence, Pairing, Severity, class, difference, shaped};
use crate::case::{Action, CallKind, Change, ChangeKind, Class, Preview};
use crate::schema::{Named, Type};
use crate::value::{Path, Value};

/// For an update on both sides. `planned` and `state` are Terraform's, as Pulumi can show them.
pub fn compare(
    pairing: &mut Pairing,
    preview: &Preview,
    planned: &Value,
    state: &Value,
    plan_is_right: impl Fn(&Path) -> bool,
) {
    let (Some(_), Some(call)) = (&preview.changes, pairing.terraform.calls.get(CallKind::Update)) else { return };
    let root = pairing.root;
    let entries = preview.diff.iter().filter_map(|change| Some((change, root.terraform_path(&change.path)?)));
    let entries: Vec<_> = entries.map(|(change, path)| (change, addressable(root, &path), path)).collect();
    let prior = shaped::from_terraform(root, Some(&root.block.with_empty_blocks(&call.prior)));
    let (foreseen, happened) = (difference::between(&prior, planned), difference::between(&prior, state));
    let shown: PathSet = entries.iter().map(|(_, path, _)| path).collect();
    let (expected, happened) = (paths(&foreseen), paths(&happened));
    for (path, before, after) in &foreseen {
        if !shown.overlaps(path) && happened.overlaps(path) && plan_is_right(path) {
            let evidence = Evidence::ChangeOmitted { before: (*before).clone(), after: (*after).clone() };
            pairing.report(Severity::Value, class::of(root, path, before, after), path.clone(), evidence);
        }
    }
    for (change, path, whole) in entries {
        let holds_something = |state: &Value| state.at(&path).is_some_and(|value| !is_hollow(value));
        let is_miscalled = match change.kind {
            ChangeKind::Add => holds_something(&prior),
            ChangeKind::Delete => holds_something(planned) && holds_something(state),
            ChangeKind::Update => false,
        };
        if !expected.overlaps(&path) && !happened.overlaps(&path) {
            pairing.report(Severity::Value, Class::Other, path, Evidence::ChangeInvented);
        } else if is_miscalled && path == whole {
            pairing.report(Severity::Value, Class::Other, path, Evidence::ChangeMiscalled { shown: change.kind });
        }
    }
}

/// A one-item list of an empty list looks as empty as its item.
fn is_hollow(value: &Value) -> bool {
    value.is_null() || value.is_empty_collection() || matches!(value.items(), [only] if only.is_empty_collection())
}

pub fn compare_replacement(pairing: &mut Pairing, preview: &Preview) {
    let (root, forcing) = (pairing.root, &pairing.terraform.view.forced_by);
    let (Action::Replace, Some(_), Some(first)) = (preview.action, &preview.changes, forcing.first()) else { return };
    let reasons: Vec<&Change> = preview.diff.iter().filter(|change| change.replaces).collect();
    if reasons.is_empty() {
        pairing.report(Severity::Advisory, Class::Other, first.clone(), Evidence::ReplacementUnexplained);
    }
    for path in reasons.iter().filter_map(|change| root.terraform_path(&change.path)) {
        if !forcing.iter().any(|forced| forced.overlaps(&path)) {
            pairing.report(Severity::Value, Class::Other, addressable(root, &path), Evidence::ReplacementMisplaced);
        }
    }
}

/// A path up to the first set, or list of anything but blocks. Which element of those moved is a matter of presentation.
fn addressable(root: Named, path: &Path) -> Path {
    let mut end = 0;
    let shown_length =
        |end: usize| root.pulumi_path(&path.segments().iter().take(end).cloned().collect()).segments().len();
    let is_flattened = |end: usize| shown_length(end + 1) == shown_length(end);
    for field in root.block.fields_along(path) {
        let is_opaque = |ty: &Type, end| {
            matches!(ty, Type::Set(_)) || (matches!(ty, Type::List(_)) && !field.is_block() && !is_flattened(end))
        };
        for layer in std::iter::successors(Some(&field.ty), |ty| ty.element()) {
            end += 1;
            if is_opaque(layer, end) {
                return path.segments().iter().take(end).cloned().collect();
            }
        }
    }
    path.clone()
}
