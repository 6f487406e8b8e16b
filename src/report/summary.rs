//! `summary.json`.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use super::Report;
use crate::campaign::Finding;
use crate::case::Class;
use crate::generate::Feature;
use crate::oracle::{Oracle, Severity};
use crate::quirk::QuirkSet;

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Summary<'a> {
    format: u32,
    seed: u64,
    bridge: String,
    terraform: String,
    cases: u64,
    compared: u64,
    diverged: u64,
    meant_valid: u64,
    compared_to_last_step: u64,
    seconds: f64,
    mean_fields: f64,
    mean_steps: f64,
    classes: &'a BTreeMap<Class, u64>,
    features: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Resources<'a>>,
    findings: Vec<FindingSummary<'a>>,
}

#[derive(Serialize)]
struct Resources<'a> {
    in_scope: usize,
    reached: usize,
    unreached: Vec<&'a str>,
    left_out: Vec<LeftOutSummary<'a>>,
}

#[derive(Serialize)]
struct LeftOutSummary<'a> {
    name: &'a str,
    reason: String,
}

#[derive(Serialize)]
struct FindingSummary<'a> {
    id: String,
    oracle: Oracle,
    class: Class,
    severity: Severity,
    causes: QuirkSet,
    new: bool,
    confirmed: Option<bool>,
    hits: u64,
    case: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<&'a str>,
}

impl<'a> Summary<'a> {
    pub fn of(report: &'a Report) -> Self {
        let (results, counts) = (report.results, &report.results.counts);
        let used = |feature: &Feature| (feature.to_string(), counts.features.get(feature).copied().unwrap_or(0));
        let left_out =
            report.left_out.iter().map(|left| LeftOutSummary { name: &left.name, reason: left.reason.to_string() });
        Self {
            format: FORMAT,
            seed: results.seed,
            bridge: results.pair.bridge.to_string(),
            terraform: results.pair.terraform.to_string(),
            cases: counts.cases,
            compared: counts.compared,
            diverged: counts.diverged,
            meant_valid: counts.meant_valid,
            compared_to_last_step: counts.finished,
            seconds: results.elapsed.as_secs_f64(),
            mean_fields: counts.mean(counts.fields),
            mean_steps: counts.mean(counts.steps),
            classes: &counts.classes,
            features: Feature::VARIANTS.iter().map(used).collect(),
            resources: (!report.resources.is_empty()).then(|| Resources {
                in_scope: report.resources.len(),
                reached: counts.reached.len(),
                unreached: report.unreached(),
                left_out: left_out.collect(),
            }),
            findings: results.findings.iter().map(|finding| FindingSummary::of(finding, report)).collect(),
        }
    }
}

impl<'a> FindingSummary<'a> {
    fn of(finding: &'a Finding, report: &'a Report) -> Self {
        let explained = &finding.minimal.explained;
        Self {
            id: finding.id.to_string(),
            oracle: explained.divergence.oracle(),
            class: explained.class(),
            severity: finding.id.severity,
            causes: explained.causes,
            new: finding.is_new(),
            confirmed: finding.confirmed,
            hits: finding.hits,
            case: super::folder::case_path(finding.id),
            resources: report.resource_names(&finding.resources),
        }
    }
}
