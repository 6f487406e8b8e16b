//! The report that `run` and `merge` print.

use std::path::Path;

use console::Style;
use indicatif::HumanCount;

use super::markup::printable;
use super::{facts, resources};
use crate::oracle::Severity;
use crate::results::{Finding, Results};

const ROWS_SHOWN: usize = 12;

/// Lines, each made safe for a terminal.
#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    pub(super) fn line(&mut self, indent: usize, text: &str) {
        self.styled(indent, text, &Style::new());
    }

    /// The style shows only on a terminal, and not under `NO_COLOR`.
    pub(super) fn styled(&mut self, indent: usize, text: &str, style: &Style) {
        self.0 += &format!("{}{}\n", "  ".repeat(indent), style.apply_to(printable(text)));
    }

    pub(super) fn lines(&mut self, indent: usize, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.line(indent, line.as_ref()));
    }

    pub(super) fn gap(&mut self) {
        self.0.push('\n');
    }
}

pub(super) fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Crash | Severity::Replace | Severity::Leak => Style::new().bold().red(),
        Severity::Action | Severity::Failure => Style::new().bold().yellow(),
        Severity::Value | Severity::Advisory => Style::new().bold(),
    }
}

/// `out` is the folder that the results were written to.
pub fn campaign_text(results: &Results, out: &Path) -> String {
    let mut page = Page::default();
    page.styled(0, &facts::title(results), &Style::new().bold());
    page.lines(0, facts::coverage(results));
    add_classes(&mut page, results);
    for (index, (heading, details)) in facts::resources(results).into_iter().enumerate() {
        if index == 0 {
            page.gap();
        }
        page.line(0, &heading);
        page.lines(1, details);
    }

    let (in_full, listed): (Vec<_>, Vec<_>) =
        results.findings.iter().partition(|finding| facts::is_shown_in_full(finding, results));
    add_list(&mut page, "Not new:", listed, results);
    add_list(&mut page, "Fixed:", results.fixed.iter().collect(), results);
    let is_new_repeat = |finding: &Finding| finding.new && finding.same_as.is_some();
    in_full
        .iter()
        .filter(|finding| !is_new_repeat(finding))
        .for_each(|finding| add_finding(&mut page, finding, results, out));
    // Otherwise they would be lost among the known ones, far up the screen.
    if in_full.iter().any(|finding| !finding.new || is_new_repeat(finding)) {
        add_list(&mut page, "New:", in_full.into_iter().filter(|finding| finding.new).collect(), results);
    }

    add_rows(&mut page, results);
    page.gap();
    page.lines(0, facts::verdict(results));
    for warning in facts::warnings(results) {
        page.styled(0, &format!("Warning: {warning}"), &Style::new().yellow());
    }
    page.0
}

fn add_classes(page: &mut Page, results: &Results) {
    let classes = &results.course.counts.classes;
    if !classes.is_empty() {
        page.gap();
        page.line(0, &format!("{:<12} {:>10} {:>9}", "class", "cases", "findings"));
    }
    for (class, cases) in classes {
        let findings = results.findings.iter().filter(|finding| finding.class == *class).count();
        page.line(0, &format!("{class:<12} {:>10} {findings:>9}", HumanCount(*cases).to_string()));
    }
}

fn add_rows(page: &mut Page, results: &Results) {
    let rows = results.rows();
    if rows.is_empty() {
        return;
    }
    let shown = &rows[..rows.len().min(ROWS_SHOWN)];
    page.gap();
    let heading = format!(
        "By resource: the first {} of the {} rows in {}",
        shown.len(),
        HumanCount(rows.len() as u64),
        resources::FILE
    );
    page.styled(0, &heading, &Style::new().bold());
    for rows in resources::by_resource(shown) {
        page.line(1, rows[0].resource);
        for row in rows {
            page.line(2, &format!("{}: {} [{}]", resources::fields(row), resources::happening(row), row.finding.id));
            page.line(3, resources::advice(row));
        }
    }
}

fn add_list(page: &mut Page, heading: &str, findings: Vec<&Finding>, results: &Results) {
    if !findings.is_empty() {
        page.gap();
        page.styled(0, heading, &Style::new().bold());
    }
    page.lines(1, findings.iter().map(|finding| format!("{}: {}", finding.id, facts::status(finding, results))));
}

fn add_finding(page: &mut Page, finding: &Finding, results: &Results, out: &Path) {
    page.gap();
    page.styled(0, &format!("[{}] {}", finding.id.severity, finding.id), &style_of(finding.id.severity));
    page.lines(1, [finding.headline.to_string(), facts::status(finding, results)]);
    page.lines(1, finding.accepted.iter().map(|entry| format!("accepted: {} ({})", entry.reason, entry.link)));
    page.lines(1, finding.causes.is_empty().then_some("cause: none known"));
    for cause in &finding.causes {
        page.line(1, &format!("cause{}: {}", if cause.inherent { " (inherent)" } else { "" }, cause.explanation));
        page.line(1, &format!("advice: {}", cause.advice));
    }
    page.lines(1, facts::reach(finding, results).map(|reach| format!("resource: {reach}")));
    page.lines(1, finding.outline.to_string().lines());
    page.line(1, &facts::replay_command(finding, results, out));
}
