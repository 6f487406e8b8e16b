//! Terraform and Pulumi side by side, step by step.

use serde_json::Value as Json;

use super::excerpt::Excerpt;
use crate::case::CallKind;
use crate::report::markup::unambiguous;
use crate::results::{Finding, Part, Side};
use crate::sorted::SortedSet;

/// Enough of an error for its cause and the top of its stack.
const ERROR_LENGTH: usize = 600;

pub struct Step<'a> {
    pub op: &'a str,
    /// The config, and whatever else the case says of the step.
    pub asked: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: String,
    /// Terraform's, then Pulumi's.
    pub cells: [Excerpt; 2],
}

pub fn steps(finding: &Finding) -> Vec<Step<'_>> {
    let steps = finding.outline.steps.iter().enumerate().map(|(index, outline)| {
        let (op, asked) = outline.asked.split_once([' ', ',']).unwrap_or((&outline.asked, ""));
        let rows = parts(finding, index).into_iter().map(|part| Row {
            label: label(part),
            cells: [Side::Terraform, Side::Pulumi].map(|side| cell(finding, side, index, part)),
        });
        let program = outline.program.as_ref().map(|program| Row {
            label: "program".into(),
            cells: ["—", &unambiguous(program)].map(|text| Excerpt::of_words(text, false)),
        });
        Step { op, asked: unambiguous(asked.trim_start()), rows: program.into_iter().chain(rows).collect() }
    });
    steps.collect()
}

/// The result and the state, what is marked, and what may explain another result.
fn parts(finding: &Finding, index: usize) -> SortedSet<Part> {
    let values = |part| [Side::Terraform, Side::Pulumi].map(|side| value(finding, side, index, part));
    let mut parts: SortedSet<_> =
        finding.marks.iter().filter(|mark| mark.step == index).map(|mark| mark.part).collect();
    if parts.contains(&Part::Result) {
        let given = [Part::CallConfig(CallKind::Plan), Part::CallPrior(CallKind::Plan)];
        parts
            .extend(given.into_iter().filter(|&part| matches!(values(part), [Some(one), Some(other)] if one != other)));
    }
    parts.extend([Part::Result, Part::State].into_iter().filter(|&part| values(part) != [None, None]));
    parts
}

fn label(part: Part) -> String {
    match part {
        Part::Result => "result".into(),
        Part::CallConfig(kind) => format!("{kind} call: raw config"),
        Part::CallPrior(kind) => format!("{kind} call: prior state"),
        Part::CallPlan(kind) => format!("{kind} call: plan"),
        Part::Preview => "preview".into(),
        Part::Changes => "changes shown".into(),
        Part::State => "state".into(),
        Part::Inputs => "stored inputs".into(),
        Part::Messages => "messages".into(),
    }
}

fn value(finding: &Finding, side: Side, index: usize, part: Part) -> Option<&Json> {
    let step = if side == Side::Terraform { &finding.terraform } else { &finding.pulumi }["steps"].get(index)?;
    let call = |kind: CallKind| step["calls"].as_array()?.iter().find(|call| call["call"] == kind.to_string());
    match part {
        Part::Result => Some(step),
        Part::CallConfig(kind) => call(kind)?.get("config"),
        Part::CallPrior(kind) => call(kind)?.get("prior"),
        Part::CallPlan(kind) => call(kind)?.get("plan"),
        Part::Preview if side == Side::Terraform => step.get("preview"),
        Part::Preview => step["preview"].get("outputs"),
        Part::Changes => step["preview"].get("changes").filter(|_| side == Side::Pulumi),
        Part::State => step.get("state"),
        Part::Inputs => step.get("inputs"),
        Part::Messages => step.get("messages"),
    }
}

fn cell(finding: &Finding, side: Side, index: usize, part: Part) -> Excerpt {
    let mark = finding.marks.iter().find(|mark| (mark.side, mark.step, mark.part) == (side, index, part));
    let path = mark.map(|mark| mark.path.as_ref().map_or(&[][..], |path| path.segments()));
    match (value(finding, side, index, part), part) {
        (Some(step), Part::Result) => result(step, mark.is_some()),
        (Some(value), _) => Excerpt::of_json(value, path),
        (None, Part::CallConfig(_) | Part::CallPrior(_) | Part::CallPlan(_)) => {
            Excerpt::of_words("not called", mark.is_some())
        }
        (None, Part::Result) => Excerpt::of_words("not reached", mark.is_some()),
        (None, _) => Excerpt::of_words("—", mark.is_some()),
    }
}

fn result(step: &Json, marked: bool) -> Excerpt {
    let word = step["action"].as_str().or(step["outcome"].as_str()).unwrap_or_default();
    let mut excerpt = Excerpt::of_words(if word == "none" { "no change" } else { word }, marked);
    if let Some(error) = step["error"].as_str().map(str::trim) {
        let rest = if error.chars().count() > ERROR_LENGTH { "…" } else { "" };
        excerpt.after = format!("\n{error:.ERROR_LENGTH$}{rest}");
    }
    excerpt
}
