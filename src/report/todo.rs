//! What an audit asks its reader to do: the rows that need action, by bug.

use super::facts::{bridge_words, counted, terraform_words};
use crate::audit::Break;
use crate::campaign::Ruling;
use crate::case::Severity;
use crate::results::{Bug, Results, Row, harm_words};
use crate::sorted::Sort;

const RESOURCES_NAMED: usize = 3;

/// The resources are by name, the worst first.
pub struct Task<'a, 'b> {
    pub bug: &'b Bug<'a>,
    /// The worst, and how many of the resources that are named first suffer it.
    harm: (Severity, usize),
    /// With no assumption, or proven if rows were tried.
    pub certain: Vec<&'a str>,
    doubtful: Vec<&'a str>,
    are_tried: bool,
}

/// The most urgent first.
pub fn tasks<'a, 'b>(bugs: &'b [Bug<'a>], rows: &[Row<'a>]) -> Vec<Task<'a, 'b>> {
    let task = |bug: &'b Bug<'a>| {
        let mut own: Vec<_> = rows.iter().filter(|row| row.finding.bug() == bug.id && row.needs_action()).collect();
        let is_certain = |row: &Row| row.ruling().map_or(row.conditions.is_empty(), |ruling| ruling == Ruling::Proven);
        own.order_by_key(|row| (row.resource, !is_certain(row), row.finding.id.severity));
        own.dedup_by_key(|row| row.resource);
        // The best-known resources tend to have the shortest names.
        own.order_by_key(|row| {
            (!is_certain(row), row.finding.id.severity, std::cmp::Reverse(row.fields.len()), row.resource.len())
        });
        let names = |certain| own.iter().filter(|row| is_certain(row) == certain).map(|row| row.resource).collect();
        let worst = own.first()?;
        let severity = worst.finding.id.severity;
        Some(Task {
            bug,
            harm: (
                severity,
                own.iter()
                    .take_while(|row| (is_certain(row), row.finding.id.severity) == (is_certain(worst), severity))
                    .count(),
            ),
            certain: names(true),
            doubtful: names(false),
            are_tried: worst.trial.is_some(),
        })
    };
    let mut tasks: Vec<_> = bugs.iter().filter_map(task).collect();
    tasks.order_by_key(|task| task.certain.is_empty());
    tasks
}

impl Task<'_, '_> {
    /// Such as "The provider panics, on 5 resources. Worst: a, b, c".
    pub fn reach(&self) -> String {
        let ((harm, count), unsure) = (self.harm, if self.are_tried { "untested" } else { "under an assumption" });
        let names = if self.certain.is_empty() { &self.doubtful } else { &self.certain };
        let more = |count: usize, how: &str| if count > 0 { format!(", {count} more {how}") } else { String::new() };
        format!(
            "{}, {} {}{}{}. Worst: {}",
            harm_words(harm),
            if self.are_tried && !self.certain.is_empty() { "proven on" } else { "on" },
            counted(count, "resource", "resources"),
            more(names.len() - count, "with less harm"),
            if self.certain.is_empty() { format!(", all {unsure}") } else { more(self.doubtful.len(), unsure) },
            names[..names.len().min(RESOURCES_NAMED)].join(", ")
        )
    }

    pub fn advice(&self) -> &str {
        self.bug.quirk.map_or(super::resources::NO_ADVICE, |quirk| &quirk.about().advice)
    }
}

/// For the top of an audit's reports.
pub fn notes(results: &Results) -> Vec<String> {
    let Some(audit) = &results.settings.audit else { return Vec::new() };
    let rows = results.rows();
    let count = |test: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
    let (asking, conditional) =
        (count(&|row| row.needs_action()), count(&|row| row.needs_action() && !row.conditions.is_empty()));
    let mut lines = vec![format!(
        "{} to act on, {} of them conditional, and {} with nothing to do",
        counted(asking, "row", "rows"),
        indicatif::HumanCount(conditional as u64),
        indicatif::HumanCount((rows.len() - asking) as u64),
    )];
    lines.extend(audit.tried_on.iter().map(|(code, engines)| {
        let [proven, refuted, untested] = [Ruling::Proven, Ruling::Refuted, Ruling::Untested]
            .map(|ruling| count(&|row| row.ruling() == Some(ruling)));
        format!(
            "Rows tried on the code of {code}, with {} and {}: {proven} proven, {refuted} refuted, {untested} untested",
            bridge_words(&engines.bridge),
            terraform_words(engines)
        )
    }));
    lines
}

pub fn break_words(Break { resource, field, before, after }: &Break) -> String {
    format!("{resource}.{field}: \"{before}\" becomes \"{after}\"")
}
