//! What `tofu apply -json` printed, sorted by case.

use serde::Deserialize;

use super::address::position_in;
use super::expression::LATER_ADDRESS;
use crate::case::Action;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Events {
    /// The whole plan succeeded. A failed plan also prints changes and their summary.
    pub applying: bool,
    /// It got as far as summing up its changes.
    pub summed_up: bool,
    /// One for each case of the run.
    pub cases: Vec<CaseEvents>,
    /// Errors that name no case.
    pub stray_errors: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct CaseEvents {
    /// Absent when nothing is to change.
    pub action: Option<Action>,
    pub errors: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    PlannedChange { change: ResourceAction },
    ApplyStart { hook: ResourceAction },
    Diagnostic { diagnostic: Diagnostic },
    ChangeSummary {},
}

#[derive(Deserialize)]
struct ResourceAction {
    resource: Resource,
    action: String,
}

#[derive(Deserialize)]
struct Resource {
    addr: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Diagnostic {
    severity: String,
    summary: String,
    detail: String,
    address: String,
    range: Range,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Range {
    filename: String,
}

impl Events {
    /// Lines of other kinds are skipped.
    pub(super) fn parse(printed: &str, case_count: usize) -> Self {
        let mut events = Self { cases: vec![CaseEvents::default(); case_count], ..Self::default() };
        for event in printed.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match event {
                Event::PlannedChange { change } => events.plan(&change),
                Event::ApplyStart { hook } => events.applying |= hook.resource.addr == LATER_ADDRESS,
                Event::Diagnostic { diagnostic } if diagnostic.severity == "error" => events.blame(&diagnostic),
                Event::Diagnostic { .. } => {}
                Event::ChangeSummary {} => events.summed_up = true,
            }
        }
        events
    }

    fn case_named_in(&mut self, texts: &[&str]) -> Option<&mut CaseEvents> {
        self.cases.get_mut(texts.iter().find_map(|text| position_in(text))?)
    }

    fn plan(&mut self, change: &ResourceAction) {
        if let Some(case) = self.case_named_in(&[&change.resource.addr]) {
            case.action = match change.action.as_str() {
                "create" => Some(Action::Create),
                "update" => Some(Action::Update),
                "replace" => Some(Action::Replace),
                "delete" => Some(Action::Delete),
                _ => None,
            };
        }
    }

    fn blame(&mut self, Diagnostic { summary, detail, address, range, .. }: &Diagnostic) {
        let error = if detail.is_empty() { summary.clone() } else { format!("{summary}: {detail}") };
        match self.case_named_in(&[address, &range.filename, &error]) {
            Some(case) => case.errors.push(error),
            None => self.stray_errors.push(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn parse(lines: &[Json]) -> Events {
        Events::parse(&lines.iter().map(|line| format!("{line}\nnot JSON\n")).collect::<String>(), 3)
    }

    fn error(mut diagnostic: Json) -> Json {
        diagnostic["severity"] = "error".into();
        json!({"type": "diagnostic", "diagnostic": diagnostic})
    }

    #[test]
    fn changes_go_to_their_cases() {
        let change = json!({"resource": {"addr": "sdkv2_case1.this"}, "action": "replace"});
        let planned = [json!({"type": "planned_change", "change": change}), json!({"type": "change_summary"})];
        let events = parse(&planned);
        assert_eq!(
            events.cases.iter().map(|case| case.action).collect::<Vec<_>>(),
            [None, Some(Action::Replace), None]
        );
        assert!(!events.applying);

        let hook = json!({"resource": {"addr": LATER_ADDRESS}, "action": "create"});
        assert!(parse(&[json!({"type": "apply_start", "hook": hook})]).applying);
    }

    #[test]
    fn errors_are_attributed_by_address_then_file_then_text() {
        let events = parse(&[
            error(json!({"summary": "a", "detail": "sdkv2_case2", "address": "sdkv2_case0.this"})),
            error(json!({"summary": "b", "range": {"filename": "framework_case1.tf", "start": {"line": 1}}})),
            error(json!({"summary": "in sdkv2_case2.this"})),
            error(json!({"summary": "sdkv2_case9"})),
            json!({"type": "diagnostic", "diagnostic": {"severity": "warning", "summary": "c"}}),
        ]);
        let errors: Vec<_> = events.cases.iter().map(|case| case.errors.join("|")).collect();
        assert_eq!(errors, ["a: sdkv2_case2", "b", "in sdkv2_case2.this"]);
        assert_eq!(events.stray_errors, ["sdkv2_case9"]);
    }
}
