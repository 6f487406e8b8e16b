//! A finding as a bug report, ready to paste.

use std::path::Path;

use super::facts::{bridge_of, engines_of, reach, replay_command_for, status};
use super::markup::{block, code, link, sentence, text};
use crate::results::{Cause, Finding, Results, json};

pub fn description(finding: &Finding, results: &Results) -> String {
    let reproducer = |name: &str| finding.reproducers.iter().find(|(path, _)| path.as_str() == name);
    let resource = reach(finding, results)
        .map(|reach| format!(" The schema is a part of {}. The provider's own code was not run.", text(&reach)));
    let mut parts = vec![
        format!("# {}", sentence(&finding.headline)),
        format!(
            "Bridge {} against Terraform {}: {}.",
            code(bridge_of(finding, results)),
            code(&engines_of(finding, results).terraform),
            text(&status(finding, results))
        ),
        format!("## What happens\n\nThe two sides part in step {}.{}", finding.step, resource.unwrap_or_default()),
        block("text", &finding.outline.to_string()),
        "## Cause".into(),
    ];
    parts.extend(finding.causes.iter().map(cause));
    parts.extend(finding.causes.is_empty().then(|| "None is known.".into()));
    parts.push("## To reproduce".into());
    for (name, language) in [("Pulumi.yaml", "yaml"), ("main.tf", "hcl"), ("repro_test.go", "go")] {
        parts.extend(reproducer(name).map(|(_, source)| folded(name, &block(language, source))));
    }
    parts.push(folded("case.json", &block("json", &json(&finding.case))));
    let replay = replay_command_for(Path::new("case.json"), finding, results);
    parts.push(block("sh", &format!("go test -mod=mod  # in the finding's folder\n{replay}")));
    parts.push(format!("Found by bridgefuzz as {}.", code(&finding.id.to_string())));
    parts.join("\n\n") + "\n"
}

pub(super) fn cause(cause: &Cause) -> String {
    let lines = [
        Some(format!("- Cause{}: {}", if cause.inherent { " (inherent)" } else { "" }, text(&cause.explanation))),
        Some(format!("- What to do: {}", text(&cause.advice))),
        cause.upstream.as_deref().map(|address| format!("- Upstream: {}", link(address))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// `summary` is never a user's text.
pub(super) fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}
