//! Each oracle, on a correct trace that has been tampered with.

use super::*;
use crate::case::{Calls, Change, read_cases};
use crate::engine::model;
use crate::quirk::Profile;
use crate::terraform;
use crate::value::{Properties, Property};

const CASE: &str = r#"{"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {
    "note": {"type": "string", "optional": true},
    "token": {"type": "string", "optional": true},
    "zones": {"type": "set", "optional": true, "elem": {"type": "string"}},
    "spec": {"type": "list", "optional": true, "max_items": 1, "fields": {"size": {"type": "int", "optional": true}}}}}],
  "steps": [
    {"op": "up", "config": {"note": "a", "token": {"$secret": "hunter2"}, "zones": ["x", "y"]}},
    {"op": "up", "config": {"note": "b", "token": {"$secret": "hunter2"}, "zones": ["x", "y"]}},
    {"op": "refresh"}]}"#;
const UPDATE: usize = 1;
const REFRESH: usize = 2;

/// The oracle, severity and path of each divergence.
fn after(step: usize, tamper: impl FnOnce(&mut PulumiStep)) -> Vec<String> {
    let case = read_cases(CASE).next().unwrap().unwrap();
    let (mut pulumi, _) = model::pulumi(&case, step + 1, Profile::Ideal.quirks());
    tamper(&mut pulumi.steps[step]);
    let divergences = compare(&case, &terraform::run(&case), &pulumi).divergences;
    divergences.iter().map(|found| format!("{} {} {}", found.oracle(), found.severity, found.path)).collect()
}

fn set(properties: &mut Properties, name: &str, value: Property) {
    *properties = properties.with(&name.into(), Some(value));
}

fn text(text: &str) -> Property {
    Property::String(text.into())
}

fn texts(texts: &[&str]) -> Property {
    Property::Array(texts.iter().copied().map(text).collect())
}

#[test]
fn a_correct_trace_has_no_divergence() {
    assert_eq!(after(REFRESH, |_| {}), [""; 0]);
}

#[test]
fn outcomes_and_actions_are_graded() {
    assert_eq!(after(UPDATE, |step| step.outcome = Outcome::Crash), ["outcome crash "]);
    assert_eq!(after(UPDATE, |step| step.outcome = Outcome::Rejected), ["outcome failure "]);
    assert_eq!(after(UPDATE, |step| step.action = Some(Action::Replace)), ["action replace "]);
    assert_eq!(after(UPDATE, |step| step.action = Some(Action::None)), ["action action "]);
}

#[test]
fn raw_config_alone_is_advisory() {
    let with_note = |view: View| {
        after(UPDATE, |step| {
            let call = step.calls.get(CallKind::Update).unwrap().clone();
            let tampered =
                |value: &Value, this| if this == view { value.with("note", &Value::Null) } else { value.clone() };
            step.calls = Calls::default();
            step.calls.record(
                call.kind,
                &tampered(&call.config, View::Config),
                &tampered(&call.plan, View::Plan),
                &call.prior,
            );
        })
    };
    assert_eq!(with_note(View::Config), ["provider-input advisory note"]);
    assert_eq!(with_note(View::Plan), ["provider-input value note"]);
}

#[test]
fn state_ignores_only_the_order_of_sets() {
    let with = |name, value| after(REFRESH, |step| set(step.view.state.as_mut().unwrap(), name, value));
    assert_eq!(with("zones", texts(&["y", "x"])), [""; 0]);
    assert_eq!(with("zones", texts(&["x", "y", "y"])), ["state value zones"]);
    assert_eq!(with("spec", Property::Object(Properties::default())), ["state value spec"]);
    assert_eq!(with("stale", text("a")), ["state value stale"]);
}

#[test]
fn a_refresh_without_drift_must_keep_the_inputs() {
    let with = |name, value| after(REFRESH, |step| set(step.view.inputs.as_mut().unwrap(), name, value));
    assert_eq!(with("note", text("c")), ["inputs value note"]);
    assert_eq!(with("zones", texts(&["y", "x"])), ["inputs advisory "]);
    assert_eq!(after(REFRESH, |step| step.view.inputs_rejected = true), ["inputs advisory "]);
}

#[test]
fn a_preview_may_be_vague_but_not_wrong() {
    let showing = |value| after(UPDATE, |step| set(&mut step.view.preview.as_mut().unwrap().outputs, "note", value));
    assert_eq!(showing(Property::Unknown), [""; 0]);
    assert_eq!(showing(text("a")), ["preview value note"]);

    let naming = |names: &[&str]| {
        after(UPDATE, |step| {
            let (preview, paths) = (step.view.preview.as_mut().unwrap(), names.iter().copied().map(Path::key));
            preview.diff =
                paths.clone().map(|path| Change { path, kind: ChangeKind::Update, replaces: false }).collect();
            preview.changes = Some(paths.collect());
        })
    };
    assert_eq!(naming(&[]), ["preview value note"]);
    assert_eq!(naming(&["note", "zones"]), ["preview value zones"]);
}

#[test]
fn a_secret_must_not_show() {
    assert_eq!(
        after(UPDATE, |step| set(step.view.state.as_mut().unwrap(), "token", text("hunter2"))),
        ["secret leak token"]
    );
    assert_eq!(after(UPDATE, |step| step.view.messages.push("bad token hunter2".into())), ["secret leak "]);
}

#[test]
fn an_id_that_the_bridge_makes_up_is_no_secret() {
    const NULL_ID: &str = r#"{"format": 1, "sdk": "framework", "steps": [{"op": "up", "config": {}}],
      "schemas": [{"fields": {"id": {"type": "string", "optional": true, "sensitive": true}}}]}"#;
    let case = read_cases(NULL_ID).next().unwrap().unwrap();
    let (pulumi, _) = model::pulumi(&case, 1, Profile::default().quirks());
    let divergences = compare(&case, &terraform::run(&case), &pulumi).divergences;
    assert_eq!(divergences.iter().map(Divergence::oracle).collect::<Vec<_>>(), [Oracle::State, Oracle::Preview]);
}

#[test]
fn a_stored_set_that_the_sdk_reads_at_random_ends_the_comparison() {
    let compared = |second_arn: &str| {
        let rule = |fields| {
            format!(r#"{{"fields": {{"rule": {{"type": "set", "optional": true, "fields": {{{fields}}}}}}}}}"#)
        };
        let kept = r#""arn": {"type": "string", "computed": true}, "port": {"type": "int", "optional": true}"#;
        let [old, new] = [format!(r#"{kept}, "name": {{"type": "string", "optional": true}}"#), kept.into()].map(rule);
        let text = format!(
            r#"{{"format": 1, "sdk": "sdkv2", "schemas": [{old}, {new}], "steps": [
                {{"op": "up", "config": {{"rule": [{{"name": "a"}}, {{"name": "b"}}]}},
                  "writes": {{"rule": [{{"name": "a", "arn": "x"}}, {{"name": "b", "arn": "{second_arn}"}}]}}}},
                {{"op": "refresh", "schema": 1}}]}}"#
        );
        let case = read_cases(&text).next().unwrap().unwrap();
        let comparison = compare(&case, &terraform::run(&case), &model::pulumi(&case, 2, Profile::Ideal.quirks()).0);
        (comparison.full_steps, comparison.not_compared)
    };
    assert_eq!(compared("x"), (2, None));
    assert_eq!(compared("y"), (1, Some(NotCompared::SdkVaries)));
}

/// The evidence in a first step, where each side ends in its own way after these calls.
fn after_endings(terraform: (Outcome, &[CallKind]), pulumi: (Outcome, &[CallKind])) -> Vec<(Severity, Evidence)> {
    fn end<View>(step: &mut crate::case::StepTrace<View>, (outcome, kinds): (Outcome, &[CallKind])) {
        (step.outcome, step.calls) = (outcome, Calls::default());
        step.action.take_if(|_| outcome != Outcome::Ok);
        kinds.iter().for_each(|&kind| step.calls.record(kind, &Value::Null, &Value::Null, &Value::Null));
    }
    let case = read_cases(CASE).next().unwrap().unwrap();
    let (mut reference, (mut bridged, _)) = (terraform::run(&case), model::pulumi(&case, 1, Profile::Ideal.quirks()));
    end(&mut reference.steps[0], terraform);
    end(&mut bridged.steps[0], pulumi);
    let comparison = compare(&case, &reference, &bridged);
    assert_eq!(comparison.not_compared, None);
    comparison.divergences.into_iter().map(|divergence| (divergence.severity, divergence.evidence)).collect()
}

#[test]
fn two_failures_agree_only_if_they_did_the_same_to_the_cloud() {
    use CallKind::{Create, Plan};
    use Outcome::{Error, Rejected};
    assert_eq!(after_endings((Rejected, &[Plan]), (Error, &[Plan])), []);
    assert_eq!(after_endings((Error, &[Create]), (Error, &[Create])), []);
    let late = (Severity::Failure, Evidence::LateFailure { after: Create });
    assert_eq!(after_endings((Rejected, &[Plan]), (Error, &[Plan, Create])), [late]);
    let lone = |under_pulumi| Evidence::LoneCall { kind: Create, under_pulumi };
    assert_eq!(after_endings((Error, &[]), (Error, &[Create])), [(Severity::Failure, lone(true))]);
    assert_eq!(after_endings((Error, &[Create]), (Rejected, &[])), [(Severity::Value, lone(false))]);
}

#[test]
fn a_create_or_delete_on_one_side_only_diverges() {
    use CallKind::{Create, Delete};
    let lone = |kind, under_pulumi| [(Severity::Action, Evidence::LoneCall { kind, under_pulumi })];
    assert_eq!(after_endings((Outcome::Ok, &[Create]), (Outcome::Ok, &[])), lone(Create, false));
    assert_eq!(after_endings((Outcome::Ok, &[Create]), (Outcome::Ok, &[Create, Delete])), lone(Delete, true));
}

#[test]
fn a_failure_of_the_sdk_that_does_not_vary_is_compared() {
    for terraform in [Outcome::Rejected, Outcome::Error, Outcome::Crash] {
        let found = after_endings((terraform, &[CallKind::Plan]), (Outcome::Ok, &[CallKind::Plan, CallKind::Create]));
        assert_eq!(found, [(Severity::Failure, Evidence::Outcome { terraform, pulumi: Outcome::Ok })]);
    }
    assert_eq!(after_endings((Outcome::Crash, &[]), (Outcome::Crash, &[])), []);
}
