//! A bug as an issue for the bridge's tracker, ready to paste.

use super::about::{self, Fact, Told};
use super::commands;
use super::facts::{bridge_of, bridge_words, circumstances, engines_of, status, terraform_words};
use super::markup::{block, code, is_web_address, link, sentence, text};
use super::page::stack_lines;
use crate::results::{Bug, Finding, Results, json};

/// Enough for the message and its details.
const ERROR_LENGTH: usize = 1500;

/// It tells of one of the bug's findings, and names the others.
pub fn issue(bug: &Bug, finding: &Finding, results: &Results) -> String {
    let engines = engines_of(finding, results);
    let mut parts = vec![
        format!("# {}", text(&bug.title)),
        "## What happens".into(),
        format!("{} The two sides part in step {} of this case.", sentence(&finding.headline), finding.step),
    ];
    parts.extend(circumstances(finding, results).iter().map(|line| text(line)));
    parts.extend(evidence(finding, results));
    parts.push(format!(
        "Seen with {} and {} ({}).",
        text(&bridge_words(bridge_of(finding, results))),
        text(terraform_words(engines)),
        text(&status(finding, results))
    ));
    parts.extend(["## What is known".into(), fact_list(bug, results)]);

    let others = bug.findings.iter().filter(|other| other.id != finding.id);
    let others = others.map(|other| format!("- {} ({})", sentence(&other.headline), code(&other.id.to_string())));
    parts.extend(others.reduce(|all, one| all + "\n" + &one).map(|list| format!("It also does this:\n\n{list}")));

    parts.push("## To reproduce".into());
    let reproducer = |name: &str| finding.reproducers.iter().find(|(path, _)| path.as_str() == name);
    for (name, language) in [("Pulumi.yaml", "yaml"), ("main.tf", "hcl"), ("repro_test.go", "go")] {
        parts.extend(reproducer(name).map(|(_, source)| folded(name, &block(language, source))));
    }
    parts.push(folded("case.json", &block("json", &json(&finding.case))));
    parts.push(
        "The Go test runs with `go test -mod=mod` in the finding's folder, which has its harness. With bridgefuzz:"
            .into(),
    );
    parts.push(block("sh", &commands::replay_anywhere(finding, results)));
    parts.push(format!("Found by bridgefuzz as {}.", code(&finding.id.to_string())));
    parts.join("\n\n") + "\n"
}

/// The case with both sides' results, and a real bridge's whole error and stack.
pub(super) fn evidence(finding: &Finding, results: &Results) -> Vec<String> {
    let error = finding.error().filter(|_| engines_of(finding, results).bridge_is_real);
    let said = error.map(|error| [format!("{error:.ERROR_LENGTH$}")].into_iter().chain(stack_lines(&finding.stack())));
    let said = said.map(|lines| format!("The bridge says:\n\n{}", block("text", &Vec::from_iter(lines).join("\n"))));
    [block("text", &finding.outline.to_string())].into_iter().chain(said).collect()
}

pub(super) fn fact_list(bug: &Bug, results: &Results) -> String {
    let item = |Fact { label, value }| {
        let value = match value {
            Told::Quote(quoted) => code(&quoted),
            Told::Cited(words, address) => format!("{} {}", text(&words), link(&address)).trim_start().into(),
            Told::Source(place, address) if is_web_address(&address) => format!("[{}]({address})", text(&place)),
            Told::Words(words) | Told::Source(words, _) => text(&words),
        };
        format!("- **{label}:** {value}")
    };
    about::bug(bug, results).into_iter().map(item).collect::<Vec<_>>().join("\n")
}

/// `summary` is never a user's text.
pub(super) fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}
