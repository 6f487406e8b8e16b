//! The list of quirks, and which of them a bridge still has.

use serde::Serialize;

use super::terminal::Page;
use crate::campaign::witness_check::{Checked, Status};
use crate::case::Class;
use crate::cause::witnesses;
use crate::oracle::Severity;
use crate::quirk::{Profile, Quirk, QuirkSet};

#[derive(Serialize)]
pub struct Entry {
    name: &'static str,
    class: Class,
    inherent: bool,
    releases: &'static [Profile],
    explanation: &'static str,
    advice: &'static str,
    upstream: Option<&'static str>,
    witnesses: Vec<WitnessEntry>,
    /// Live if any witness is, and fixed only if all are.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

#[derive(Serialize)]
struct WitnessEntry {
    severity: Severity,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

/// Worst first.
pub fn list(quirks: QuirkSet, checked: &[Checked]) -> Vec<Entry> {
    let entry = |quirk: Quirk| {
        let about = quirk.about();
        let witnesses = witnesses(quirk).map(|witness| WitnessEntry {
            status: checked
                .iter()
                .find(|one| (one.quirk, one.severity) == (quirk, witness.severity))
                .map(|one| one.status),
            severity: witness.severity,
            path: witness.path,
        });
        let witnesses: Vec<_> = witnesses.collect();
        Entry {
            name: quirk.name(),
            class: about.class,
            inherent: about.inherent,
            releases: about.releases,
            explanation: about.explanation,
            advice: about.advice,
            upstream: about.upstream,
            status: witnesses.iter().filter_map(|witness| witness.status).min(),
            witnesses,
        }
    };
    let mut entries: Vec<_> = quirks.iter().map(entry).collect();
    entries.sort_by_key(|entry| {
        (entry.witnesses.is_empty(), entry.witnesses.first().map(|worst| worst.severity), entry.name)
    });
    entries
}

pub fn text(entries: &[Entry]) -> String {
    let mut page = Page::default();
    for entry in entries {
        let scope = match entry.releases {
            _ if entry.inherent => "inherent".to_owned(),
            [] => "past fault".to_owned(),
            releases => releases.iter().map(Profile::to_string).collect::<Vec<_>>().join(", "),
        };
        page.line(0, &format!("{} ({}, {scope})", entry.name, entry.class));
        page.lines(1, [entry.explanation, &format!("advice: {}", entry.advice)]);
        page.lines(1, entry.upstream.map(|link| format!("upstream: {link}")));
        page.lines(1, entry.witnesses.iter().map(|witness| format!("{}: {}", witness.severity, witness.path)));
        page.gap();
    }
    page.0
}

pub fn check_text(entries: &[Entry], bridge: &str) -> String {
    let (mut page, mut totals) = (Page::default(), Vec::new());
    for status in [Status::Live, Status::Unclear, Status::Fixed] {
        let chosen: Vec<_> = entries.iter().filter(|entry| entry.status == Some(status)).collect();
        for entry in &chosen {
            let others = entry.witnesses.iter().filter(|witness| witness.status != entry.status);
            let others = others.filter_map(|witness| Some(format!("{} {}", witness.severity, witness.status?)));
            let but = others.reduce(|a, b| a + ", " + &b).map(|others| format!(" (but {others})"));
            page.line(0, &format!("{status:<8} {}{}", entry.name, but.unwrap_or_default()));
        }
        totals.push(format!("{} {status}", chosen.len()));
    }
    page.gap();
    page.line(0, &format!("Quirks on {bridge}: {}", totals.join(", ")));
    page.0
}
