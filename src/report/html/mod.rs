//! `report.html`: one page that needs nothing else. Its markup, style and script are in `templates/`.

mod comparison;
mod excerpt;
mod finding;
mod overview;
mod plot;
mod sources;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::markup::printable_lines;
use super::{facts, resources};
use crate::oracle::Severity;
use crate::results::{Finding, Results, Row};
use finding::{Entry, Status};
use overview::{FeatureUse, Matrix, Verdict};
use plot::Plot;
use sources::SharedFiles;

const STYLE: &str = include_str!("../../../templates/report.css");
const SCRIPT: &str = include_str!("../../../templates/report.js");

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    results: &'a Results,
    verdict: Verdict,
    matrix: Matrix,
    plot: Plot<'a>,
    sections: Vec<Section<'a>>,
    by_resource: Vec<Vec<&'a Row<'a>>>,
    features: Vec<FeatureUse>,
    shared: &'a SharedFiles<'a>,
}

struct Section<'a> {
    heading: String,
    meaning: &'static str,
    entries: Vec<Entry<'a>>,
}

pub fn html(results: &Results) -> String {
    let (shared, rows) = (SharedFiles::of(results), results.rows());
    let page = Page {
        results,
        verdict: Verdict::of(results),
        matrix: Matrix::of(results),
        plot: Plot::of(results),
        sections: sections(results, &shared),
        by_resource: resources::by_resource(&rows),
        features: overview::features(results),
        shared: &shared,
    };
    // The template escapes markup, and leaves control characters as they are.
    printable_lines(&page.render().expect("it is written to memory")) + "\n"
}

/// The page may load nothing, and may run no style or script but its own.
fn content_policy() -> String {
    let [style, script] = [STYLE, SCRIPT].map(|source| BASE64_STANDARD.encode(Sha256::digest(source)));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

/// What is new or fixed, and then the rest by severity.
fn sections<'a>(results: &'a Results, shared: &SharedFiles<'a>) -> Vec<Section<'a>> {
    let section = |heading: String, meaning, mut findings: Vec<&'a Finding>| {
        findings.sort_by_key(|finding| (!finding.conditions.is_empty(), finding.id.severity, finding.class));
        Section { heading, meaning, entries: findings.into_iter().map(|one| Entry::of(one, results, shared)).collect() }
    };
    let (new, old): (Vec<_>, Vec<_>) = results.findings.iter().partition(|finding| finding.new);
    let (conditional, old): (Vec<_>, Vec<_>) = old.into_iter().partition(|finding| !finding.conditions.is_empty());
    let mut sections = vec![
        section("new".into(), "Neither known nor accepted", new),
        section("fixed".into(), "Shown only by the other bridge", results.fixed.iter().collect()),
    ];
    for &severity in Severity::VARIANTS {
        let findings = old.iter().copied().filter(|finding| finding.id.severity == severity);
        sections.push(section(severity.to_string(), meaning(severity), findings.collect()));
    }
    sections.push(section(
        "conditional".into(),
        "Each needs something that the provider's files do not say",
        conditional,
    ));
    sections.retain(|section| !section.entries.is_empty());
    sections
}

fn meaning(severity: Severity) -> &'static str {
    match severity {
        Severity::Crash => "The provider panics",
        Severity::Replace => "A resource is destroyed where Terraform would not destroy it",
        Severity::Leak => "A secret shows",
        Severity::Action => "An update is lost or needless, or a replacement does not happen",
        Severity::Failure => "A step fails on one side only, or stored inputs fail Check",
        Severity::Value => "The provider, a program or a preview sees another value",
        Severity::Advisory => "Only raw config differs, or the order of stored inputs",
    }
}
