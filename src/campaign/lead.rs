//! Leads: each group of divergences, with its examples shrunk.

use super::minimize::{NEVER_AGAIN, minimize_for};
use super::tally::{Bucket, Example};
use super::{Blame, Group, Minimal, Precedence, Rank, Reach, Repeats, Seen, Source, Target};
use crate::audit::{Condition, Resource};
use crate::case::Case;
use crate::engine::{EngineError, Engines};
use crate::sorted::{Sort, SortedMap};

pub struct Lead {
    pub group: Group,
    pub reach: Reach,
    /// Never empty.
    pub candidates: Vec<Candidate>,
    /// By the real resource's index.
    pub exposures: SortedMap<usize, Blame>,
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
    pub flaky: Option<Repeats>,
    pub(super) target: Target,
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
            flaky: None,
            target,
        };
        Self { group, reach, exposures, candidates: examples.into_iter().map(candidate).collect() }
    }

    /// Real engines are slow, so on them the first example that repeats is enough. If none does, the first is kept as
    /// it was seen.
    pub(super) fn shrunk_candidates(
        &self,
        source: &Source,
        engines: &mut Engines,
    ) -> Result<Vec<Candidate>, EngineError> {
        let (mut shrunk, mut as_seen) = (Vec::new(), self.candidates[0].clone());
        for (index, candidate) in self.candidates.iter().enumerate() {
            match candidate.shrunk_on(source, engines)? {
                Seen::Shown(candidate) if !engines.are_models() => return Ok(vec![candidate]),
                Seen::Shown(candidate) => shrunk.push(candidate),
                Seen::NotShown if index == 0 => as_seen.flaky = Some(NEVER_AGAIN),
                Seen::NotShown | Seen::CouldNotTell => {}
            }
        }
        Ok(if shrunk.is_empty() { vec![as_seen] } else { shrunk })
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

    /// What becomes of its original on these engines.
    pub(super) fn shrunk_on(&self, source: &Source, engines: &mut Engines) -> Result<Seen<Self>, EngineError> {
        let resource = self.resource(source).map(|(_, resource)| resource);
        Ok(match minimize_for(&self.original, resource, self.target, engines)? {
            Seen::Shown((minimal, repeats)) => {
                let trigger = self.target.trigger_in(&minimal.case, engines)?;
                Seen::Shown(Self { minimal, shrunk: true, trigger, flaky: repeats.if_flaky(), ..self.clone() })
            }
            Seen::NotShown => Seen::NotShown,
            Seen::CouldNotTell => Seen::CouldNotTell,
        })
    }
}
