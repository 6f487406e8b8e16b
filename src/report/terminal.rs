//! The report that `run` and `merge` print.

use std::path::Path;

use console::Style;
use indicatif::HumanCount;

use super::facts::{self, counted};
use super::page::{Page, style_of};
use super::sections::sections;
use super::sheet::Sheet;
use super::verdict::{Tone, Verdict};
use super::{about, commands, resources, todo};
use crate::results::{Bug, Results, Status};

// With these, a report that has nothing new stays within 40 lines.
const KNOWN_SHOWN: usize = 5;
const FIXED_SHOWN: usize = 3;
const WARNINGS_SHOWN: usize = 3;
const ROWS_SHOWN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Short,
    Full,
}

/// `out` is the folder that the results were written to.
pub fn campaign_text(results: &Results, out: &Path, detail: Detail) -> String {
    let (mut page, verdict, bugs) = (Page::default(), Verdict::of(results), results.bugs());
    add_verdict(&mut page, &verdict);
    page.line(0, &facts::title(results));
    match detail {
        Detail::Short => add_short(&mut page, &verdict, &bugs, results, out),
        Detail::Full => add_full(&mut page, &verdict, &bugs, results, out),
    }

    page.gap();
    let warnings = facts::warnings(results);
    let shown = if detail == Detail::Full { warnings.len() } else { WARNINGS_SHOWN };
    let rest = (warnings.len() > shown).then(|| format!("{} more are in report.md.", warnings.len() - shown));
    for warning in warnings.into_iter().take(shown).chain(rest) {
        page.styled(0, &format!("Warning: {warning}"), &Style::new().yellow());
    }
    // The first line has scrolled away by now.
    if detail == Detail::Full || bugs.iter().any(Bug::is_new) {
        add_verdict(&mut page, &verdict);
    }
    if let Some(first) = bugs.first().filter(|_| detail == Detail::Short) {
        page.line(0, &format!("One bug in full: {}", commands::show(first.id, out)));
        page.line(0, &format!("All of them: {}, or run with --full", out.join("report.html").display()));
    }
    page.0
}

fn add_verdict(page: &mut Page, verdict: &Verdict) {
    let style = match verdict.tone {
        Tone::Clean => Style::new().green(),
        Tone::News => Style::new().red(),
        Tone::Exposed | Tone::Partial => Style::new().yellow(),
    };
    page.styled(0, &verdict.words, &style.bold());
}

fn add_short(page: &mut Page, verdict: &Verdict, bugs: &[Bug], results: &Results, out: &Path) {
    page.line(0, &facts::extent(results));
    page.lines(0, &verdict.notes);
    page.lines(0, facts::audit_scope(results).into_iter().map(|(heading, _)| heading));
    if results.settings.audit.is_some() {
        let table = out.join(resources::FILE);
        page.line(0, &format!("By resource: {}. report.md says what the audit could not check", table.display()));
    }

    for bug in bugs.iter().filter(|bug| bug.is_new()) {
        page.gap();
        page.0 += &Sheet::of(bug, results).text(0, out);
    }

    let fixed = results.fixed_bugs();
    if !fixed.is_empty() {
        page.heading(&format!("Fixed ({}):", portion(FIXED_SHOWN, fixed.len())));
    }
    for bug in fixed.iter().take(FIXED_SHOWN) {
        let is_partly = bug.findings.iter().any(|finding| results.is_partly_fixed(finding));
        page.line(1, &format!("{}{}: {}", bug.id, if is_partly { " (in some cases)" } else { "" }, bug.title));
    }

    let breaks = results.breaks();
    if !breaks.is_empty() {
        page.heading(&format!("Programs must change ({}):", portion(KNOWN_SHOWN, breaks.len())));
        page.lines(1, breaks.iter().take(KNOWN_SHOWN).map(todo::break_words));
    }
    // Held against another bridge, what is known is only listed.
    if results.settings.audit.is_some() && !results.settings.engines.has_baseline() {
        return add_tasks(page, bugs, results);
    }

    let known: Vec<_> = bugs.iter().filter(|bug| bug.is_real_bug() && bug.status == Status::Known).collect();
    if !known.is_empty() {
        page.heading(&format!("Known bugs, most urgent first ({}):", portion(KNOWN_SHOWN, known.len())));
    }
    for (bug, rank) in known.iter().take(KNOWN_SHOWN).zip(1..) {
        page.styled(0, &format!("{rank}. {}", bug.title), &style_of(bug.harm));
        page.line(0, &format!("   {}: {}", bug.id, about::rank_reason(bug, results)));
    }
}

fn add_tasks(page: &mut Page, bugs: &[Bug], results: &Results) {
    let mut tasks = todo::tasks(bugs, &results.rows());
    tasks.retain(|task| task.bug.status == Status::Known);
    if !tasks.is_empty() {
        page.heading(&format!("What to fix, most urgent first ({}):", portion(KNOWN_SHOWN, tasks.len())));
    }
    for (task, rank) in tasks.iter().take(KNOWN_SHOWN).zip(1..) {
        page.styled(0, &format!("{rank}. {}", task.bug.title), &style_of(task.bug.harm));
        page.line(0, &format!("   {}: {}", task.bug.id, task.reach()));
        page.line(0, &format!("   {}", task.advice()));
    }
}

fn portion(most: usize, all: usize) -> String {
    if all > most { format!("{most} of {all}") } else { all.to_string() }
}

fn add_full(page: &mut Page, verdict: &Verdict, bugs: &[Bug], results: &Results, out: &Path) {
    page.lines(0, &verdict.notes);
    page.lines(0, facts::coverage(results));
    for (heading, details) in facts::resources(results) {
        page.line(0, &heading);
        page.lines(1, details);
    }
    add_classes(page, results);
    let fixed = results.fixed_bugs();
    for section in sections(bugs, &fixed, results) {
        page.heading(&format!("== {} ({}) ==", section.heading, section.bugs.len()));
        for bug in section.bugs {
            page.gap();
            page.0 += &Sheet::of(bug, results).whole_text(out);
        }
    }
    add_rows(page, results);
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
    let (shown, all) = (&rows[..rows.len().min(ROWS_SHOWN)], counted(rows.len(), "row", "rows"));
    page.heading(&format!("By resource: the first {} of the {all} in {}", shown.len(), resources::FILE));
    for rows in resources::by_resource(shown) {
        page.line(1, rows[0].resource);
        for row in rows {
            page.line(2, &format!("{}: {} [{}]", resources::fields(row), resources::happening(row), row.finding.id));
            page.line(3, resources::advice(row));
        }
    }
}
