//! Titles for bugs that the catalogue does not have.

use serde_json::Value as Json;

use super::{Basis, Finding, harm_words};
use crate::case::Severity;

const FIELDS_NAMED: usize = 3;
const PANIC_LENGTH: usize = 60;

/// The harm, the step and the shape of the fields, such as "A value differs on refresh of an SDKv2
/// resource with set(block), string".
pub fn unexplained(finding: &Finding) -> String {
    if let Some(site) = finding.site.as_ref().filter(|site| site.basis == Basis::Stack) {
        let panic = finding.error().and_then(|error| error.lines().next()).unwrap_or_default();
        return format!("The bridge panics in {}: {panic:.PANIC_LENGTH$}", site.location.function);
    }
    let (case, step) = (&finding.case, &finding.case["steps"][finding.step]);
    let schema = &case["schemas"][step["schema"].as_u64().unwrap_or(0) as usize];
    let when = match step["op"].as_str() {
        Some("up") if finding.step == 0 => "create",
        Some("up") | None => "update",
        Some(op) => op,
    };
    let sdk = schema["sdk"].as_str().or(case["sdk"].as_str());
    let resource = if sdk == Some("framework") { "a Plugin Framework" } else { "an SDKv2" };
    let subject = match when {
        "lookup" => "data source",
        "configure" => "provider",
        _ => "resource",
    };
    format!("{} on {when} of {resource} {subject} with {}", harm(finding), fields(finding))
}

fn harm(finding: &Finding) -> &'static str {
    let [terraform, pulumi] = [&finding.terraform, &finding.pulumi].map(|trace| &trace["steps"][finding.step]);
    let is_ok = |step: &Json| step["outcome"] == "ok";
    match finding.id.severity {
        Severity::Action if terraform["action"] == "replace" => "A replacement is missed",
        Severity::Action if terraform["action"] == "none" => "A needless change is made",
        Severity::Action => "A change is lost",
        Severity::Failure if !is_ok(pulumi) => "Only Pulumi fails",
        Severity::Failure if !is_ok(terraform) => "Only Terraform fails",
        Severity::Failure => "Invalid inputs are stored",
        severity => harm_words(severity),
    }
}

/// A line of the outline is `NAME: TYPE, TRAITS`. Shrinking makes the names meaningless.
fn fields(finding: &Finding) -> String {
    let declared = finding.outline.schema_lines.iter().filter_map(|line| Some(line.split_once(": ")?.1));
    let mut types = Vec::new();
    for ty in declared.filter_map(|traits| traits.split(", ").next()) {
        if !types.contains(&ty) {
            types.push(ty);
        }
    }
    if types.is_empty() { "no fields".into() } else { types[..types.len().min(FIELDS_NAMED)].join(", ") }
}
