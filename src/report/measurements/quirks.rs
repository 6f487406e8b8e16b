//! The list of quirks, and which of them a bridge still has.

use std::cmp::Reverse;

use serde::Serialize;

use crate::case::Class;
use crate::cause::witnesses;
use crate::measure::quirks::Measurement;
use crate::measure::witness_check::{Checked, Status};
use crate::oracle::Severity;
use crate::quirk::{Kind, Location, Quirk, QuirkSet, Release};
use crate::report::about;
use crate::report::page::{Page, style_of};
use crate::results::known_urgency;
use crate::sorted::Sort;

#[derive(Serialize)]
pub struct Entry {
    #[serde(skip)]
    quirk: Quirk,
    name: &'static str,
    title: &'static str,
    kind: &'static str,
    class: Class,
    inherent: bool,
    releases: Vec<Release>,
    harm: Severity,
    location: &'static Location,
    messages: &'static [String],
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

/// Bugs first, and of those the most urgent.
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
            quirk,
            name: quirk.name(),
            title: &about.title,
            kind: (&about.kind).into(),
            class: about.class,
            inherent: about.kind == Kind::Inherent,
            releases: quirk.releases(),
            harm: about.harm,
            location: &about.location,
            messages: &about.messages,
            explanation: &about.explanation,
            advice: &about.advice,
            upstream: about.upstream.as_deref(),
            status: witnesses.iter().filter_map(|witness| witness.status).min(),
            witnesses,
        }
    };
    let mut entries: Vec<_> = quirks.iter().map(entry).collect();
    entries.order_by_key(|entry| {
        (
            entry.inherent,
            entry.quirk.about().kind != Kind::Bug,
            Reverse(known_urgency(entry.quirk)),
            entry.harm,
            entry.name,
        )
    });
    entries
}

/// Two lines for each.
pub fn overview(entries: &[Entry]) -> String {
    let mut page = Page::default();
    for entry in entries {
        let kind = if entry.quirk.about().kind == Kind::Bug { String::new() } else { format!(", {}", entry.kind) };
        page.styled(0, &format!("{} ({}{kind})", entry.name, entry.harm), &style_of(entry.harm));
        page.line(1, entry.title);
    }
    page.gap();
    page.line(0, "The most urgent come first. `bridgefuzz quirks NAME` says all that is known of one.");
    page.0
}

pub fn details(entries: &[Entry]) -> String {
    let mut page = Page::default();
    for entry in entries {
        page.styled(0, entry.title, &style_of(entry.harm));
        page.line(1, &format!("ID: {}", entry.name));
        page.lines(1, about::quirk(entry.quirk).iter().map(ToString::to_string));
        page.line(1, "Cases that show it, in bridgefuzz's repository:");
        page.lines(2, entry.witnesses.iter().map(|witness| &witness.path));
        page.gap();
    }
    page.0
}

pub fn check_text(entries: &[Entry], bridge: &str) -> String {
    let (mut page, mut totals) = (Page::default(), Vec::new());
    for status in [Status::Live, Status::Unclear, Status::Fixed] {
        let chosen: Vec<_> = entries.iter().filter(|entry| entry.status == Some(status)).collect();
        for entry in &chosen {
            let is_mixed = entry.witnesses.iter().any(|witness| witness.status != entry.status);
            let others = entry
                .witnesses
                .iter()
                .filter(|_| is_mixed)
                .filter_map(|witness| Some(format!("{} {}", witness.severity, witness.status?)));
            let but = others.reduce(|a, b| a + ", " + &b).map(|others| format!(" (by witness: {others})"));
            page.line(0, &format!("{status:<8} {}{}", entry.name, but.unwrap_or_default()));
        }
        totals.push(format!("{} {status}", chosen.len()));
    }
    page.gap();
    page.line(0, &format!("Quirks on {bridge}: {}", totals.join(", ")));
    page.0
}

/// How a bridge's quirks differ from those of a release, which are `theirs`.
pub fn measurement_text(bridge: &str, measurement: &Measurement, release: Release, theirs: QuirkSet) -> String {
    let (Measurement { quirks, witnesses, too_old, lost, unmatched }, mut page) = (measurement, Page::default());
    let (ran, has) = (witnesses - too_old - lost.len(), quirks.len());
    let same = if *quirks == theirs { "the same as" } else { "and differs from" };
    page.line(0, &format!("{bridge} ran {ran} of {witnesses} witnesses. It has {has} quirks, {same} {release}."));
    for (verb, changed) in [("no longer has", theirs - *quirks), ("now has", *quirks - theirs)] {
        page.lines(1, changed.iter().map(|quirk| format!("It {verb} {}: {}", quirk.name(), quirk.about().title)));
    }
    page.lines(1, unmatched.iter().map(|path| format!("No set of quirks explains what it does with {path}")));
    page.0
}
