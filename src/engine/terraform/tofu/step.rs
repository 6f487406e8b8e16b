//! From what a run reported about a case to a step of its trace.

use super::run::Report;
use super::state::Instance;
use crate::case::{Action, CallKind, Op, Outcome, Step, TerraformStep, TerraformView};
use crate::engine::EngineError;
use crate::engine::probe::recorded_object;
use crate::proposal::{forcing_fields, ignore_changes};
use crate::provider::Plan;
use crate::provider::framework::values::normalized;
use crate::schema::{ID, Schema, Sdk};
use crate::value::{Path, Value};

/// `applied` tells whether the run got past its plan.
pub(super) fn trace_step(
    step: &Step,
    schema: &Schema,
    report: &Report,
    applied: bool,
) -> Result<TerraformStep, EngineError> {
    let (Report { events, seen, state }, op, root) = (report, step.op, &schema.root);
    let mut calls = seen.calls.typed(root);
    // A destroy is planned with no config. HashiCorp Terraform plans one in a refresh too, and then does not carry it out.
    if !op.has_config() {
        calls.forget(CallKind::Plan);
    }
    if let Some(panic) = &seen.panic {
        return Ok(TerraformStep::failed(Outcome::Crash, panic.clone(), TerraformView::default(), calls));
    }
    let kept = || -> Result<TerraformView, EngineError> {
        let value = state.as_ref().filter(|_| op != Op::Configure).map(|instance| instance.value(root)).transpose();
        let value = value.map_err(|cause| EngineError(format!("cannot read OpenTofu's state: {cause}")))?;
        Ok(TerraformView {
            state: value,
            tainted: state.as_ref().is_some_and(Instance::is_tainted),
            ..TerraformView::default()
        })
    };
    if !events.errors.is_empty() {
        let is_rejected = match op {
            Op::Up | Op::Destroy => !applied,
            Op::Import => !seen.imported,
            Op::Lookup => calls.get(CallKind::Read).is_none(),
            Op::Configure => calls.get(CallKind::Configure).is_none(),
            Op::Refresh => false,
        };
        let outcome = if is_rejected { Outcome::Rejected } else { Outcome::Error };
        let view = if step.survives(outcome) && applied { kept()? } else { TerraformView::default() };
        return Ok(TerraformStep::failed(outcome, events.errors.join("\n"), view, calls));
    }
    let action = matches!(op, Op::Up | Op::Destroy | Op::Configure).then(|| match events.action {
        // OpenTofu also plans an update when only the sensitivity of a value changes.
        Some(Action::Update) if calls.get(CallKind::Update).is_none() => Action::None,
        planned => planned.unwrap_or(Action::None),
    });
    // The probe saw the plans before OpenTofu did.
    let plan = |index: usize| {
        seen.planned.get(index).filter(|_| op == Op::Up).map(|planned| normalized(&recorded_object(root, planned)))
    };
    // A replacement is planned against the old state, unless that is tainted, and then again from nothing.
    let replaced = calls
        .get(CallKind::Plan)
        .map(|call| &call.prior)
        .filter(|prior| action == Some(Action::Replace) && !prior.is_null());
    let forced_by = replaced.zip(plan(0)).map(|(prior, first)| forced_by(step, schema, prior, &first, &seen.replace));
    let view =
        TerraformView { preview: plan(replaced.is_some().into()), forced_by: forced_by.unwrap_or_default(), ..kept()? };
    Ok(TerraformStep::ok(action, view, calls))
}

/// OpenTofu does not print which of the provider's paths it heeded.
fn forced_by(step: &Step, schema: &Schema, prior: &Value, planned: &Value, asked: &[Path]) -> Vec<Path> {
    let (root, is_legacy) = (&schema.root, schema.sdk == Sdk::Sdkv2);
    let prior = root.with_empty_blocks(prior);
    let state = ignore_changes(root, &prior, planned, if is_legacy { &step.ignore_changes } else { &[] });
    // SDKv2 adds the ID to any other path.
    let replace = asked.iter().filter(|path| !is_legacy || **path != Path::key(ID)).cloned().collect();
    forcing_fields(root, &prior, &Plan { state, replace }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::super::events::CaseEvents;
    use super::*;
    use crate::case::read_cases;

    fn step(op: Op, applied: bool, action: Option<Action>, errors: &[&str], seen: Json) -> TerraformStep {
        let events = CaseEvents { action, errors: errors.iter().map(ToString::to_string).collect() };
        let report = Report { events, seen: serde_json::from_value(seen).unwrap(), state: None };
        let case =
            json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {}}], "steps": [{"op": "up", "config": {}}]});
        let case = read_cases(&case.to_string()).next().unwrap().unwrap();
        trace_step(&Step { op, ..case.steps[0].clone() }, &case.schemas[0], &report, applied).unwrap()
    }

    #[test]
    fn a_failures_outcome_depends_on_how_far_the_step_got() {
        let outcome = |op, applied, seen| step(op, applied, None, &["no"], seen).outcome;
        assert_eq!(outcome(Op::Up, false, json!({})), Outcome::Rejected);
        assert_eq!(outcome(Op::Up, true, json!({})), Outcome::Error);
        assert_eq!(outcome(Op::Up, false, json!({"panic": "oops"})), Outcome::Crash);
        assert_eq!(outcome(Op::Refresh, false, json!({})), Outcome::Error);
        assert_eq!(outcome(Op::Import, false, json!({})), Outcome::Rejected);
        assert_eq!(outcome(Op::Import, false, json!({"imported": true})), Outcome::Error);
    }

    #[test]
    fn an_update_that_never_reached_the_provider_is_none() {
        assert_eq!(step(Op::Up, true, Some(Action::Update), &[], json!({})).action, Some(Action::None));
        assert_eq!(step(Op::Refresh, true, None, &[], json!({})).action, None);
    }

    #[test]
    fn a_refresh_plans_nothing() {
        let seen = json!({"calls": [{"call": "plan", "config": null, "plan": null, "prior": null}]});
        let plans = |op| step(op, true, None, &[], seen.clone()).calls.get(CallKind::Plan).is_some();
        assert_eq!([Op::Up, Op::Refresh].map(plans), [true, false]);
    }

    #[test]
    fn a_replacement_previews_its_second_plan() {
        let plan = json!({"call": "plan", "config": {}, "plan": {}, "prior": {"id": "a"}});
        let seen = json!({"calls": [plan], "planned": [false, true]});
        let preview = |action| step(Op::Up, true, Some(action), &[], seen.clone()).view.preview;
        assert_eq!(preview(Action::Create), Some(Value::Bool(false)));
        assert_eq!(preview(Action::Replace), Some(Value::Bool(true)));
    }
}
