//! `summary.json`.

use serde::Serialize;
use strum::VariantArray;

use super::about;
use super::coverage::CoverageSummary;
use super::files::{case_path, incident_path};
use crate::audit::{Break, Gap, Upgrade};
use crate::campaign::Ruling;
use crate::campaign::{Repeats, Shard, Standing};
use crate::case::{Class, NotCompared};
use crate::engine::RealEngine;
use crate::generate::Feature;
use crate::oracle::{Oracle, Severity};
use crate::quirk::{Location, Quirk, Release};
use crate::results::{
    Basis, Bug, Departures, Ending, EngineNames, FORMAT, FieldName, Finding, FindingId, GoTest, Incident, LeftOut,
    RealAxes, Results, Row, Spread, accept,
};
use crate::sorted::{SortedMap, SortedSet};

#[derive(Serialize)]
pub struct Summary<'a> {
    format: u32,
    seed: u64,
    bridge: &'a str,
    terraform: &'a str,
    /// Of the binary that judged or confirmed, if one did.
    terraform_version: Option<&'a str>,
    /// Of the Pulumi CLI, likewise.
    pulumi_version: Option<&'a str>,
    /// In the search, and in the confirmation if there was one.
    real: RealAxes,
    confirmed_on: Option<RealAxes>,
    departures: Option<&'a Departures>,
    against: Option<&'a str>,
    state_from: Option<&'a str>,
    shard: Option<Shard>,
    /// Why it ended early.
    partial: Option<&'a str>,
    canary: bool,
    cases: u64,
    compared: u64,
    not_compared: SortedMap<NotCompared, u64>,
    undecided: u64,
    diverged: u64,
    unexplained: u64,
    model_mistakes: ModelMistakes,
    unrepeatable: usize,
    meant_valid: u64,
    compared_to_last_step: u64,
    seconds: f64,
    mean_fields: f64,
    mean_steps: f64,
    classes: &'a SortedMap<Class, u64>,
    features: SortedMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Resources<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<CoverageSummary<'a>>,
    bugs: Vec<BugSummary<'a>>,
    findings: Vec<FindingSummary<'a>>,
    fixed: Vec<FindingSummary<'a>>,
    unused_accepts: &'a [accept::Entry],
    incidents: Vec<IncidentSummary<'a>>,
}

#[derive(Serialize)]
struct ModelMistakes {
    cases: u64,
    findings: usize,
}

#[derive(Serialize)]
struct Resources<'a> {
    in_scope: usize,
    reached: usize,
    unreached: Vec<&'a str>,
    left_out: &'a [LeftOut],
    settable_fields: usize,
    reached_fields: usize,
    notes: &'a [String],
    missing: &'a [Gap],
    exposures: Vec<Exposure<'a>>,
    tried_on: Option<RealAxes>,
    upgrade: Option<UpgradeSummary<'a>>,
}

#[derive(Serialize)]
struct UpgradeSummary<'a> {
    of: Upgrade,
    safe: Option<bool>,
    breaks: &'a [Break],
}

#[derive(Serialize)]
struct Exposure<'a> {
    resource: &'a str,
    token: Option<&'a str>,
    finding: &'a FindingId,
    fields: &'a SortedSet<FieldName>,
    conditions: &'a [String],
    needs_action: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    trial: Option<Ruling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<String>,
}

#[derive(Serialize)]
struct BugSummary<'a> {
    id: &'a str,
    title: String,
    kind: &'static str,
    findings: Vec<&'a FindingId>,
    location: Option<Location>,
    location_basis: Option<Basis>,
    since: Option<Release>,
    fixed_in: Option<Release>,
    new: bool,
    harm: Severity,
    rank_reason: String,
    messages: Vec<String>,
    exposed: Option<Spread>,
}

#[derive(Serialize)]
struct FindingSummary<'a> {
    id: &'a FindingId,
    oracle: Oracle,
    class: Class,
    severity: Severity,
    causes: Vec<&'a str>,
    standing: Standing,
    new: bool,
    confirmed: Option<bool>,
    shrunk: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    untyped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    flaky: Option<Repeats>,
    hits: u64,
    first_case: u64,
    case: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a accept::Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<&'a FindingId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    go_test: Option<GoTest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    conditions: &'a [String],
}

#[derive(Serialize)]
struct IncidentSummary<'a> {
    engine: RealEngine,
    cause: &'a str,
    repeats: bool,
    case: Option<String>,
}

impl<'a> Summary<'a> {
    pub fn of(results: &'a Results) -> Self {
        let (settings, course, counts) = (&results.settings, &results.course, &results.course.counts);
        let used = |feature: &Feature| (feature.to_string(), counts.features.get(feature).copied().unwrap_or(0));
        let exposure = |row: Row<'a>| Exposure {
            resource: row.resource,
            token: row.token,
            finding: &row.finding.id,
            fields: row.fields,
            conditions: row.conditions,
            needs_action: row.needs_action(),
            trial: row.ruling(),
            reason: row.trial.and_then(|trial| trial.reason.as_deref()),
            proof: super::resources::proof_path(&row),
        };
        let summed_up = |findings: &'a [Finding]| findings.iter().map(|one| FindingSummary::of(one, results)).collect();
        Self {
            format: FORMAT,
            seed: settings.seed,
            bridge: &settings.engines.bridge,
            terraform: &settings.engines.terraform,
            terraform_version: settings.confirmed_on.as_ref().unwrap_or(&settings.engines).terraform_version.as_deref(),
            pulumi_version: settings.confirmed_on.as_ref().unwrap_or(&settings.engines).pulumi_version.as_deref(),
            real: settings.engines.real_axes(),
            confirmed_on: settings.confirmed_on.as_ref().map(EngineNames::real_axes),
            departures: settings.departures.as_ref(),
            against: settings.engines.against.as_deref(),
            state_from: settings.engines.state_from.as_deref(),
            shard: results.shard,
            partial: match &course.ending {
                Ending::Complete => None,
                Ending::Interrupted => Some("interrupted"),
                Ending::EngineFailed(cause) => Some(cause),
            },
            canary: settings.canary,
            coverage: course.coverage.as_ref().map(CoverageSummary::of),
            cases: counts.cases,
            compared: counts.compared,
            not_compared: counts.not_compared(),
            undecided: counts.undecided,
            diverged: counts.diverged,
            unexplained: counts.unexplained,
            model_mistakes: ModelMistakes { cases: counts.model_mistakes, findings: results.refuted },
            unrepeatable: results.unrepeatable,
            meant_valid: counts.meant_valid,
            compared_to_last_step: counts.finished,
            seconds: course.seconds,
            mean_fields: counts.mean(counts.fields),
            mean_steps: counts.mean(counts.steps),
            classes: &counts.classes,
            features: Feature::VARIANTS.iter().map(used).collect(),
            resources: settings.audit.as_ref().map(|audit| Resources {
                in_scope: settings.resources.len(),
                reached: counts.reached.len(),
                unreached: results.unreached(),
                left_out: &settings.left_out,
                settable_fields: audit.settable_fields,
                reached_fields: counts.fields_reached.len(),
                notes: &audit.notes,
                missing: &audit.gaps,
                exposures: results.rows().into_iter().map(exposure).collect(),
                tried_on: audit
                    .tried_on
                    .as_ref()
                    .map(|(_, engines)| RealAxes { provider: true, ..engines.real_axes() }),
                upgrade: audit.upgrade.map(|of| UpgradeSummary {
                    of,
                    safe: results.upgrade_is_safe(),
                    breaks: &audit.breaks,
                }),
            }),
            bugs: results.bugs().into_iter().map(|bug| BugSummary::of(bug, results)).collect(),
            findings: summed_up(&results.findings),
            fixed: summed_up(&results.fixed),
            unused_accepts: &results.unused_accepts,
            incidents: course.incidents.iter().enumerate().map(IncidentSummary::of).collect(),
        }
    }
}

impl<'a> BugSummary<'a> {
    fn of(bug: Bug<'a>, results: &Results) -> Self {
        let (location, location_basis) = bug.site().map(|site| (site.location, site.basis)).unzip();
        let lifetime = bug.quirk.and_then(Quirk::lifetime);
        Self {
            id: bug.id,
            kind: bug.kind().into(),
            findings: bug.findings.iter().map(|finding| &finding.id).collect(),
            location,
            location_basis,
            since: lifetime.map(|lifetime| lifetime.since),
            fixed_in: lifetime.and_then(|lifetime| lifetime.fixed_in),
            new: bug.is_new(),
            harm: bug.harm,
            rank_reason: about::rank_reason(&bug, results),
            messages: about::messages(&bug, results),
            title: bug.title,
            exposed: bug.spread,
        }
    }
}

impl<'a> FindingSummary<'a> {
    fn of(finding: &'a Finding, results: &'a Results) -> Self {
        Self {
            id: &finding.id,
            oracle: finding.oracle,
            class: finding.class,
            severity: finding.id.severity,
            causes: finding.causes.iter().map(|cause| cause.name.as_str()).collect(),
            standing: finding.standing,
            new: finding.new,
            confirmed: finding.confirmed,
            shrunk: finding.shrunk,
            untyped: finding.untyped,
            flaky: finding.flaky,
            hits: finding.reach.hits,
            first_case: finding.reach.first_case,
            case: case_path(finding),
            accepted: finding.accepted.as_ref(),
            same_as: finding.same_as.as_ref(),
            go_test: finding.go_test,
            resource: results.resource_names(&finding.resource).pop(),
            conditions: &finding.conditions,
            resources: results.resource_names(&finding.reach.resources),
        }
    }
}

impl<'a> IncidentSummary<'a> {
    fn of((index, incident): (usize, &'a Incident)) -> Self {
        let case = incident.case.as_ref().map(|_| incident_path(index));
        Self { engine: incident.engine, cause: &incident.cause, repeats: incident.repeats, case }
    }
}
