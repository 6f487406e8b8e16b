//! Leads: each group of divergences, with its examples shrunk and confirmed.

use super::minimize::minimize_for;
use super::tally::{Bucket, Example};
use super::{Exposure, Group, Minimal, Others, Precedence, Rank, Reach, Source, Target, judge};
use crate::audit::{Condition, Resource};
use crate::case::Case;
use crate::engine::{EngineError, Engines};
use crate::sorted::{Sort, SortedMap};

pub struct Lead {
    pub group: Group,
    pub reach: Reach,
    /// Empty if no example showed its divergence a second time.
    pub candidates: Vec<Candidate>,
    /// By the real resource's index.
    pub exposures: SortedMap<usize, Exposure>,
}

/// An example on its way to standing for a finding.
#[derive(Clone)]
pub struct Candidate {
    pub precedence: Precedence,
    pub original: Case,
    pub minimal: Minimal,
    /// False if `minimal` is still the original.
    pub shrunk: bool,
    /// For a divergence without a cause, the least of its case that still shows any such.
    pub trigger: Option<Case>,
    /// Whether the real bridge and real Terraform show it too, if they were asked.
    pub confirmed: Option<bool>,
    target: Target,
}

impl Lead {
    /// Starts from the examples as they were seen, so that there is something to report whatever happens.
    pub(super) fn new(group: Group, Bucket { reach, examples, exposures }: Bucket) -> Self {
        let candidate = |Example { precedence, target, seen }| Candidate {
            precedence,
            original: seen.case.clone(),
            minimal: seen,
            shrunk: false,
            trigger: None,
            confirmed: None,
            target,
        };
        Self { group, reach, exposures, candidates: examples.into_iter().map(candidate).collect() }
    }

    /// Real engines are slow, so on them the first example that repeats is enough.
    pub(super) fn shrunk_candidates(
        &self,
        source: &Source,
        engines: &mut Engines,
    ) -> Result<Vec<Candidate>, EngineError> {
        let mut shrunk = Vec::new();
        for candidate in &self.candidates {
            shrunk.extend(candidate.shrunk_on(source, engines)?);
            if !shrunk.is_empty() && !engines.are_models() {
                break;
            }
        }
        Ok(shrunk)
    }

    pub(super) fn keep_best(&mut self, source: &Source) {
        self.candidates.order_by_cached_key(|candidate| (candidate.rank(source), candidate.precedence));
        self.candidates.truncate(1);
    }
}

impl Candidate {
    /// The real resource that its case is for.
    pub fn resource<'s>(&self, source: &'s Source) -> Option<(usize, &'s Resource)> {
        source.resource_of(self.precedence.number)
    }

    pub fn conditions(&self, source: &Source) -> Vec<Condition> {
        self.resource(source).map(|(_, resource)| resource.conditions(&self.minimal.case)).unwrap_or_default()
    }

    pub fn rank(&self, source: &Source) -> Rank {
        Rank::of(&self.minimal, !self.conditions(source).is_empty())
    }

    /// `None` if its original does not show the divergence on these engines.
    pub(super) fn shrunk_on(&self, source: &Source, engines: &mut Engines) -> Result<Option<Self>, EngineError> {
        let minimal =
            minimize_for(&self.original, self.resource(source).map(|(_, resource)| resource), self.target, engines)?;
        let Some(minimal) = minimal else { return Ok(None) };
        let trigger = self.target.trigger_in(&minimal.case, engines)?;
        Ok(Some(Self { minimal, shrunk: true, trigger, ..self.clone() }))
    }
}

/// Asks the real pair for each candidate's divergence: the same oracle, step, path and severity. One
/// that holds is reported with the real traces.
pub(super) fn confirm(candidates: &mut [&mut Candidate], real: &mut Engines) -> Result<(), EngineError> {
    let cases: Vec<_> = candidates.iter().map(|candidate| candidate.minimal.case.clone()).collect();
    for (candidate, judgement) in candidates.iter_mut().zip(judge(&cases, real, Others::Run)?) {
        let Ok(judgement) = judgement else { continue };
        let (target, minimal) = (candidate.target, &mut candidate.minimal);
        let shown = judgement.sightings.iter().find(|sighting| {
            target.allows(sighting.standing) && sighting.explained.divergence.is_like(&minimal.explained.divergence)
        });
        if let Some(sighting) = shown {
            minimal.explained.divergence = sighting.explained.divergence.clone();
            minimal.traces = judgement.traces(sighting.standing).clone();
        }
        candidate.confirmed = Some(shown.is_some());
    }
    Ok(())
}
