//! Leads: each group of divergences, with its examples shrunk and confirmed.

use super::tally::{Bucket, Example};
use super::{Group, Minimal, Others, Precedence, Rank, Reach, Target, judge, minimize};
use crate::case::Case;
use crate::engine::{EngineError, Engines};

pub struct Lead {
    pub group: Group,
    pub reach: Reach,
    /// Empty if no example showed its divergence a second time.
    pub candidates: Vec<Candidate>,
}

/// An example on its way to standing for a finding.
#[derive(Clone)]
pub struct Candidate {
    pub precedence: Precedence,
    pub original: Case,
    pub minimal: Minimal,
    /// False if `minimal` is still the original.
    pub shrunk: bool,
    /// Whether the real bridge and real Terraform show it too, if they were asked.
    pub confirmed: Option<bool>,
    target: Target,
}

impl Lead {
    /// Starts from the examples as they were seen, so that there is something to report whatever happens.
    pub(super) fn new(group: Group, Bucket { reach, examples }: Bucket) -> Self {
        let candidate = |Example { precedence, target, seen }| Candidate {
            precedence,
            original: seen.case.clone(),
            minimal: seen,
            shrunk: false,
            confirmed: None,
            target,
        };
        Self { group, reach, candidates: examples.into_iter().map(candidate).collect() }
    }

    /// Real engines are slow, so on them the first example that repeats is enough.
    pub(super) fn shrunk_candidates(&self, engines: &mut Engines) -> Result<Vec<Candidate>, EngineError> {
        let mut shrunk = Vec::new();
        for candidate in &self.candidates {
            shrunk.extend(candidate.shrunk_on(engines)?);
            if !shrunk.is_empty() && !engines.are_models() {
                break;
            }
        }
        Ok(shrunk)
    }

    pub(super) fn keep_best(&mut self) {
        self.candidates.sort_by_cached_key(|candidate| (Rank::of(&candidate.minimal), candidate.precedence));
        self.candidates.truncate(1);
    }
}

impl Candidate {
    /// `None` if its original does not show the divergence on these engines.
    pub(super) fn shrunk_on(&self, engines: &mut Engines) -> Result<Option<Self>, EngineError> {
        let minimal = minimize(&self.original, self.target, engines)?;
        Ok(minimal.map(|minimal| Self { minimal, shrunk: true, ..self.clone() }))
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
