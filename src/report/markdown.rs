//! `report.md`: a campaign's findings, bug by bug, for a step summary or a repository.

use super::description::{cause, folded};
use super::markup::{block, code, link, sentence, text};
use super::{facts, resources};
use crate::results::{Finding, Results, json};

/// A step summary holds 1 MiB.
const ROWS_SHOWN: usize = 200;

/// Its findings, worst first.
type Bug<'a> = Vec<&'a Finding>;

pub fn markdown(results: &Results) -> String {
    let mut parts = vec![format!("# {}", text(&facts::title(results)))];
    parts.extend(facts::warnings(results).iter().map(|warning| format!("> **Warning:** {}", text(warning))));
    let plain = facts::verdict(results).into_iter().chain(facts::coverage(results)).map(|line| (line, Vec::new()));
    let item = |(line, details): (String, Vec<String>)| {
        details.iter().fold(format!("- {}", text(&line)), |item, detail| format!("{item}\n  - {}", text(detail)))
    };
    parts.push(plain.chain(facts::resources(results)).map(item).collect::<Vec<_>>().join("\n"));

    let rows = results.rows();
    if !rows.is_empty() {
        let shown = &rows[..rows.len().min(ROWS_SHOWN)];
        parts.push(format!(
            "## By resource\n\nThe first {} of the {} rows in `{}`.",
            shown.len(),
            rows.len(),
            resources::FILE
        ));
        parts.extend(resources::tables(shown, "###"));
    }

    let is_inherent = |finding: &Finding| finding.quirk().is_some_and(|quirk| quirk.inherent);
    let chosen = |test: &dyn Fn(&Finding) -> bool| bugs(results.findings.iter().filter(|finding| test(finding)));
    let sections = [
        ("New findings", chosen(&|finding| finding.new)),
        ("Fixed", bugs(results.fixed.iter())),
        ("Known bugs", chosen(&|finding| !finding.new && !is_inherent(finding))),
        ("Losses that no bridge could avoid", chosen(&|finding| !finding.new && is_inherent(finding))),
    ];
    for (heading, bugs) in sections.iter().filter(|(_, bugs)| !bugs.is_empty()) {
        let in_full = facts::is_shown_in_full(bugs[0][0], results);
        parts.extend([format!("## {heading} ({})", bugs.len()), table(bugs, in_full, results)]);
        if in_full {
            parts.extend(bugs.iter().flat_map(|bug| details(bug, results)));
        }
    }
    parts.join("\n\n") + "\n"
}

/// In the order of their worst findings.
fn bugs<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Bug<'a>> {
    let mut bugs: Vec<Bug> = Vec::new();
    for finding in findings {
        match bugs.iter_mut().find(|bug| bug[0].bug() == finding.bug()) {
            Some(bug) => bug.push(finding),
            None => bugs.push(vec![finding]),
        }
    }
    bugs
}

fn table(bugs: &[Bug], linked: bool, results: &Results) -> String {
    let row = |bug: &Bug| {
        let (name, quirk) = (bug[0].id.name(), bug[0].quirk());
        let severity = |finding: &&Finding| {
            let partly =
                results.fixed.iter().any(|fixed| std::ptr::eq(fixed, *finding)) && results.is_partly_fixed(finding);
            format!("{}{}", finding.id.severity, if partly { " (in some cases)" } else { "" })
        };
        let cells = [
            if linked { format!("[{name}](#{name})") } else { name.into() },
            bug.iter().map(severity).collect::<Vec<_>>().join(", "),
            text(&quirk.map_or_else(|| bug[0].headline.to_string(), |quirk| quirk.explanation.clone())),
            quirk.and_then(|quirk| quirk.upstream.as_deref()).map(link).unwrap_or_default(),
        ];
        format!("| {} |", cells.join(" | "))
    };
    let head = ["| Name | Severities | What is wrong | Upstream |".to_owned(), "|---|---|---|---|".to_owned()];
    head.into_iter().chain(bugs.iter().map(row)).collect::<Vec<_>>().join("\n")
}

fn details(bug: &Bug, results: &Results) -> Vec<String> {
    let mut parts = vec![format!("### {}", bug[0].id.name())];
    parts.push(bug[0].quirk().map_or_else(|| "No known quirk causes this.".into(), cause));
    for finding in bug {
        parts.push(format!("**{}**: {}", finding.id.severity, sentence(&finding.headline)));
        let others = finding.causes.iter().filter(|cause| cause.name != finding.id.name());

        let notes = [
            Some(format!("{}: {}.", code(&finding.id.to_string()), text(&facts::status(finding, results)))),
            others
                .map(|cause| code(&cause.name))
                .reduce(|a, b| a + ", " + &b)
                .map(|names| format!("It also needs {names}.")),
            finding
                .accepted
                .as_ref()
                .map(|entry| format!("Accepted: {} ({}).", text(&entry.reason), link(&entry.link))),
            facts::reach(finding, results).map(|reach| format!("Resource: {}.", text(&reach))),
        ];
        parts.push(notes.into_iter().flatten().collect::<Vec<_>>().join(" "));
        parts.push(block("text", &finding.outline.to_string()));
        parts.push(folded("The case, for <code>bridgefuzz replay</code>", &block("json", &json(&finding.case))));
    }
    parts
}
