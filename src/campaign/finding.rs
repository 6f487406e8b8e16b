//! Findings: each distinct divergence once, with its smallest case.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::Hasher;

use super::tally::{Bucket, Group, Rank, Tally};
use super::{Limit, Minimal, Progress, Source, Workers, minimize};
use crate::case::Case;
use crate::cause::witnesses;
use crate::engine::{EngineError, Engines};
use crate::oracle::{self, Severity};
use crate::quirk::Quirk;
use crate::shrink::shape;

/// The same from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FindingId {
    pub severity: Severity,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A hash of the oracle and of the shrunk case's shape.
    Unexplained(u32),
    Caused(Quirk),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: FindingId,
    pub minimal: Minimal,
    /// The generated case that it was shrunk from.
    pub original: Case,
    /// The number of cases that showed it.
    pub hits: u64,
    /// Whether the real bridge and real Terraform show it too, if they were asked.
    pub confirmed: Option<bool>,
    /// The real resources whose cases showed it, by index.
    pub resources: BTreeSet<usize>,
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin {
            Origin::Caused(quirk) => write!(f, "{}.{}", quirk.name(), self.severity),
            Origin::Unexplained(hash) => write!(f, "unexplained-{hash:08x}.{}", self.severity),
        }
    }
}

impl Finding {
    pub fn quirk(&self) -> Option<Quirk> {
        match self.id.origin {
            Origin::Caused(quirk) => Some(quirk),
            Origin::Unexplained(_) => None,
        }
    }

    /// It has no cause, or a severity that its quirk is not known to have.
    pub fn is_new(&self) -> bool {
        self.quirk().is_none_or(|quirk| witnesses(quirk).all(|witness| witness.severity != self.id.severity))
    }

    fn rank(&self) -> Rank {
        Rank::of(&self.minimal.case, &self.minimal.explained)
    }
}

/// Worst first.
pub fn from_tally(
    tally: &Tally,
    source: &Source,
    workers: &mut Workers,
    progress: &dyn Progress,
) -> Result<Vec<Finding>, EngineError> {
    let mut buckets: Vec<_> = tally.buckets.iter().collect();
    buckets.sort_by_key(|(_, bucket)| &bucket.examples);
    progress.begin("shrinking", Some(Limit::Cases(buckets.len() as u64)));
    let shrunk = workers.map(&buckets, |engines, (group, bucket)| {
        shrink_bucket(group, bucket, source, engines).inspect(|_| progress.advance(1))
    })?;

    let mut findings: BTreeMap<FindingId, Finding> = BTreeMap::new();
    for mut finding in shrunk.into_iter().flatten() {
        if let Some(mut other) = findings.remove(&finding.id) {
            if other.rank() <= finding.rank() {
                std::mem::swap(&mut finding, &mut other);
            }
            finding.hits += other.hits;
            finding.resources.extend(other.resources);
        }
        findings.insert(finding.id, finding);
    }
    Ok(without_bystanders(findings.into_values().collect()))
}

fn shrink_bucket(
    group: &Group,
    bucket: &Bucket,
    source: &Source,
    engines: &mut Engines,
) -> Result<Option<Finding>, EngineError> {
    let mut best: Option<Finding> = None;
    for example in &bucket.examples {
        let original = source.case(example.number).case;
        let Some(minimal) = minimize(&original, example.target, engines)? else { continue };
        let origin = match group {
            Group::Caused(quirk, _) => Origin::Caused(*quirk),
            Group::Unexplained { oracle, .. } => {
                let mut hasher = fnv::FnvHasher::default();
                hasher.write(format!("{oracle} {}", shape(&minimal.case)).as_bytes());
                Origin::Unexplained(hasher.finish() as u32)
            }
        };
        let id = FindingId { severity: minimal.explained.divergence.severity, origin };
        let finding =
            Finding { id, minimal, original, hits: bucket.hits, confirmed: None, resources: bucket.resources.clone() };
        best = best.into_iter().chain([finding]).min_by_key(Finding::rank);
        if !engines.are_models() {
            break;
        }
    }
    Ok(best)
}

/// Where a quirk was only ever one of several causes, and another of them does as much harm alone,
/// the harm is that other one's, and is reported there.
fn without_bystanders(mut findings: Vec<Finding>) -> Vec<Finding> {
    let sole: Vec<_> = findings
        .iter()
        .filter(|finding| finding.minimal.explained.causes.len() == 1)
        .map(|finding| finding.id)
        .collect();
    findings.retain(|finding| {
        let causes = finding.minimal.explained.causes;
        let reported = |quirk| sole.contains(&FindingId { origin: Origin::Caused(quirk), ..finding.id });
        causes.len() < 2 || !causes.iter().any(reported)
    });
    findings
}

/// Asks the real pair for each finding's divergence: the same oracle, step, path and severity.
pub fn confirm(findings: &mut [Finding], engines: &mut Engines) -> Result<(), EngineError> {
    let cases: Vec<_> = findings.iter().map(|finding| finding.minimal.case.clone()).collect();
    for (finding, traces) in findings.iter_mut().zip(engines.run(&cases)?) {
        let Minimal { case, explained, .. } = &finding.minimal;
        finding.confirmed = traces.ok().map(|traces| {
            let real = oracle::compare(case, &traces.terraform, &traces.pulumi).divergences;
            real.iter().any(|real| real.is_like(&explained.divergence))
        });
    }
    Ok(())
}
