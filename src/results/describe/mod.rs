//! From a campaign's harvest to its record. This is the last place that has cases and traces, so all that a report
//! says of one is put into words here.

mod mark;
mod outline;
mod site;
mod words;

use std::hash::{BuildHasher, Hash};

use fnv::FnvBuildHasher;

use mark::marks;
pub use mark::{Mark, Part, Side};
pub use outline::{Outline, outline};
pub use site::{Basis, Site};
pub use words::{Sentence, Span, harm_words, suffering};

use crate::campaign::{self, Campaign, Candidate, Group, Harvest, Limit, Minimal, Standing};
use crate::cause::{PanicSite, is_known};
use crate::engine::{Mishap, interrupt};
use crate::oracle::{Evidence, Severity};
use crate::reproduce::{self, Subject};
use crate::results::record::{LeadRecord, LeftOut};
use crate::results::{
    AuditFacts, Course, Departures, Ending, Exposures, FORMAT, Finding, FindingId, Incident, Record, Settings, accept,
    to_json,
};
use crate::schema;
use crate::shrink::shape;

/// What a record says of a campaign besides what the campaign itself knows.
#[derive(Default)]
pub struct Plan<'a> {
    pub accept: &'a [accept::Entry],
    pub canary: bool,
}

pub fn describe(campaign: &Campaign, plan: &Plan, harvest: Harvest) -> Record {
    let ending = match harvest.failure {
        _ if interrupt::requested() => Ending::Interrupted,
        Some(error) => Ending::EngineFailed(error.0),
        None => Ending::Complete,
    };
    let incident =
        |Mishap { engine, cause, case, repeats }| Incident { engine, cause, case: case.as_ref().map(to_json), repeats };
    let lead = |campaign::Lead { group, reach, candidates, exposures }| {
        let described = |candidate: Candidate| (candidate.precedence, finding(group, candidate, campaign));
        let exposures = Exposures::of(exposures, campaign.source.resources());
        LeadRecord {
            group: group.to_string(),
            reach,
            exposures,
            candidates: candidates.into_iter().map(described).collect(),
        }
    };
    Record {
        format: FORMAT,
        shard: campaign.shard,
        settings: settings(campaign, plan),
        course: Course {
            ending,
            seconds: harvest.elapsed.as_secs_f64(),
            counts: harvest.counts,
            incidents: harvest.mishaps.into_iter().map(incident).collect(),
            coverage: campaign.guide.map(|guide| guide.ground().into()),
        },
        leads: harvest.leads.into_iter().map(lead).collect(),
    }
}

fn settings(campaign: &Campaign, plan: &Plan) -> Settings {
    let source = campaign.source;
    let (cases, seconds) = match campaign.limit {
        Limit::Cases(count) => (Some(count), None),
        Limit::Time(time) => (None, Some(time.as_secs_f64())),
    };
    let left_out = |left: &schema::LeftOut| LeftOut { name: left.name.to_string(), reason: left.reason.to_string() };
    Settings {
        version: env!("CARGO_PKG_VERSION").into(),
        seed: source.seed,
        engines: campaign.setup.into(),
        departures: Departures::of(campaign.setup),
        confirmed_on: campaign.confirmer().map(Into::into),
        cases,
        seconds,
        sdk: source.settings.sdk,
        focus: source.settings.focus,
        features: source.settings.features.iter().collect(),
        dynamic_bridge: source.settings.dynamic_bridge,
        guided: campaign.guide.is_some(),
        resources: source.resources().iter().map(|resource| resource.name.to_string()).collect(),
        left_out: source.audit.iter().flat_map(|audit| &audit.left_out).map(left_out).collect(),
        audit: source.audit.as_ref().map(|audit| AuditFacts {
            tokens: audit.resources.iter().map(|resource| resource.token.clone()).collect(),
            settable_fields: audit.settable_fields(),
            notes: audit.notes.clone(),
            gaps: audit.gaps(),
            upgrade: audit.upgrade(),
            breaks: audit.breaks(),
            crossings: audit.crossings(),
            tried_on: campaign
                .court
                .as_ref()
                .and_then(|court| Some((court.setup.lineup.linked.as_ref()?.to_string(), court.setup.into()))),
        }),
        schema: short_hash(
            source.resources().iter().map(|resource| (&resource.schema, &resource.older)).collect::<Vec<_>>(),
        ),
        corpus: short_hash(&source.stored),
        accept: plan.accept.to_vec(),
        canary: plan.canary,
    }
}

/// Small enough to survive a JSON reader that holds numbers as doubles.
fn short_hash(value: impl Hash) -> u64 {
    FnvBuildHasher::default().hash_one(value) >> 16
}

fn finding(group: Group, candidate: Candidate, campaign: &Campaign) -> Finding {
    // The reproducers pin the release that the traces come from.
    let setup = campaign.confirmer().filter(|_| candidate.confirmed == Some(true)).unwrap_or(campaign.setup);
    let lineup = &setup.lineup;
    let Minimal { case, traces, explained } = &candidate.minimal;
    let divergence = &explained.divergence;
    let [id, mut former_id] = [explained.panic, None].map(|panic| identify(group, &candidate.minimal, panic));
    if divergence.evidence == Evidence::InputsRejected {
        former_id.severity = Severity::Failure;
    }
    let [bridge, searched] = [lineup, &campaign.setup.lineup].map(|lineup| {
        lineup.against.as_ref().filter(|_| group.standing == Standing::Fixed).unwrap_or(&lineup.pair.bridge)
    });
    let (expected, (release, pins)) = (campaign.setup.expected_quirks(searched), setup.pins(bridge));
    let resource = candidate.resource(campaign.source).map(|(index, _)| index);
    let older =
        lineup.state_from.as_ref().filter(|_| group.standing == Standing::OldState).map(|older| older.release());
    let subject = Subject {
        id: &id.to_string(),
        case,
        traces,
        divergence,
        release: &release,
        pins: &pins,
        state_from: older.as_deref(),
    };
    let named = |file: reproduce::File| (file.name.try_into().expect("reproducers have plain names"), file.text);
    Finding {
        reproducers: reproduce::files(&subject).into_iter().map(named).collect(),
        former_id: Some(former_id).filter(|former| *former != id),
        id,
        standing: group.standing,
        oracle: divergence.oracle(),
        class: explained.class(),
        causes: explained.causes.iter().map(Into::into).collect(),
        known: group.quirk().is_some_and(|quirk| expected.contains(quirk))
            && is_known(explained.causes, group.severity, expected),
        confirmed: candidate.confirmed,
        shrunk: candidate.shrunk,
        untyped: candidate.minimal.is_untyped(),
        flaky: candidate.flaky,
        rank: candidate.rank(campaign.source),
        site: Some(Site::of(case, traces, divergence)),
        trigger: candidate.trigger.as_ref().map(shape),
        resource,
        conditions: candidate.conditions(campaign.source).iter().map(ToString::to_string).collect(),
        exposures: Exposures::default(),
        headline: suffering(divergence),
        step: divergence.step,
        path: divergence.path.clone(),
        marks: marks(case, traces, divergence),
        outline: if resource.is_some() {
            outline(case, traces).with_programs(case, traces)
        } else {
            outline(case, traces)
        },
        case: to_json(case),
        original: to_json(&candidate.original),
        terraform: to_json(&traces.terraform),
        pulumi: to_json(&traces.pulumi),
        reach: Default::default(),
        new: false,
        accepted: None,
        same_as: None,
        go_test: None,
    }
}

/// Without a cause, the oracle, the shrunk case's shape and the place of any panic say which divergences are one.
fn identify(group: Group, minimal: &Minimal, panic: Option<PanicSite>) -> FindingId {
    let Some(quirk) = group.quirk() else {
        let from = if group.standing == Standing::OldState { "old state " } else { "" };
        let mut hasher = fnv::FnvHasher::default();
        let message =
            minimal.traces.pulumi.steps[minimal.explained.divergence.step].error.as_deref().unwrap_or_default();
        let at = panic.map(|site| format!(" at {}", site.lasting_name(message))).unwrap_or_default();
        let described = format!("{from}{} {}{at}", minimal.explained.divergence.oracle(), shape(&minimal.case));
        std::hash::Hasher::write(&mut hasher, described.as_bytes());
        return FindingId::unexplained(std::hash::Hasher::finish(&hasher) as u32, group.severity);
    };
    FindingId::caused(quirk, group.severity)
}
