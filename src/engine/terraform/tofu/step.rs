//! From what a run reported about a case to a step of its trace.

use super::run::Report;
use crate::case::{Action, CallKind, Op, Outcome, TerraformStep, TerraformView};
use crate::engine::EngineError;
use crate::engine::probe::recorded_object;
use crate::provider::framework::values::normalized;
use crate::schema::Block;

/// `applied` tells whether the run got past its plan.
pub(super) fn trace_step(op: Op, root: &Block, report: &Report, applied: bool) -> Result<TerraformStep, EngineError> {
    let Report { events, seen, state } = report;
    let mut calls = seen.calls.typed(root);
    // A refresh runs with no config, so HashiCorp Terraform also plans to destroy the resource, and then does not.
    if op == Op::Refresh {
        calls.forget(CallKind::Plan);
    }
    if let Some(panic) = &seen.panic {
        return Ok(TerraformStep::failed(Outcome::Crash, panic.clone(), TerraformView::default(), calls));
    }
    if !events.errors.is_empty() {
        let outcome = match op {
            Op::Up if !applied => Outcome::Rejected,
            Op::Import if !seen.imported => Outcome::Rejected,
            _ => Outcome::Error,
        };
        return Ok(TerraformStep::failed(outcome, events.errors.join("\n"), TerraformView::default(), calls));
    }

    let action = (op == Op::Up).then(|| match events.action {
        // OpenTofu also plans an update when only the sensitivity of a value changes.
        Some(Action::Update) if calls.get(CallKind::Update).is_none() => Action::None,
        planned => planned.unwrap_or(Action::None),
    });
    // A replacement is planned against the old state, and then again from nothing.
    let planned = action.and_then(|action| seen.planned.get(usize::from(action == Action::Replace)));
    let state = state.as_ref().map(|instance| instance.value(root)).transpose();
    let view = TerraformView {
        state: state.map_err(|cause| EngineError(format!("cannot read OpenTofu's state: {cause}")))?,
        // The probe saw the plan before OpenTofu did.
        preview: planned.map(|planned| normalized(&recorded_object(root, planned))),
    };
    Ok(TerraformStep::ok(action, view, calls))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::super::events::CaseEvents;
    use super::*;
    use crate::value::Value;

    fn step(op: Op, applied: bool, action: Option<Action>, errors: &[&str], seen: Json) -> TerraformStep {
        let events = CaseEvents { action, errors: errors.iter().map(ToString::to_string).collect() };
        let report = Report { events, seen: serde_json::from_value(seen).unwrap(), state: None };
        trace_step(op, &Block::default(), &report, applied).unwrap()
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
        let preview = |action| step(Op::Up, true, Some(action), &[], json!({"planned": [false, true]})).view.preview;
        assert_eq!(preview(Action::Create), Some(Value::Bool(false)));
        assert_eq!(preview(Action::Replace), Some(Value::Bool(true)));
    }
}
