//! Asking the real bridge and real Terraform for each finding.

use super::minimize::NEVER_AGAIN;
use super::{Campaign, Candidate, Judgement, Lead, Others, Seen, judge};
use crate::engine::{EngineError, Engines, Mishap, Setup, Skipped};

impl Campaign<'_> {
    pub(super) fn confirm(
        &self,
        leads: &mut [Lead],
        real: &Setup,
        mishaps: &mut Vec<Mishap>,
    ) -> Result<(), EngineError> {
        let mut candidates: Vec<_> = leads.iter_mut().flat_map(|lead| &mut lead.candidates).collect();
        let cases: Vec<_> = candidates.iter().map(|candidate| candidate.minimal.case.clone()).collect();
        let mut engines = real.start()?;
        let outcome = judge(&cases, &mut engines, Others::Run).and_then(|judged| {
            let mut answers = candidates.iter_mut().zip(judged);
            answers.try_for_each(|(candidate, judged)| self.decide(candidate, &judged, &mut engines))
        });
        mishaps.extend(engines.take_mishaps());
        outcome
    }

    fn decide(
        &self,
        candidate: &mut Candidate,
        judged: &Result<Judgement, Skipped>,
        real: &mut Engines,
    ) -> Result<(), EngineError> {
        let (Ok(judgement), false) = (judged, candidate.target.is_left_open_by(judged)) else { return Ok(()) };
        let is_confirmed = candidate.adopt(judgement);
        let is_real = self.setup.lineup.pair.bridge.is_real();
        // Only a real bridge can give another answer to the same question. Its finding stands unless Terraform, or
        // the Pulumi engine, differs.
        let same_terraform = || judgement.own.terraform.silent() == candidate.minimal.traces.terraform.silent();
        let same_engine = self.setup.lineup.cli().is_some() || !real.uses_cli();
        let may_vary = is_real && same_engine && (self.referee().is_none() || same_terraform());
        candidate.confirmed = (is_confirmed || !may_vary).then_some(is_confirmed);

        // Shrinking against the Terraform model may have slid into one of its mistakes, or never begun.
        if is_real && (!is_confirmed || (!candidate.shrunk && self.referee().is_some())) {
            match candidate.shrunk_on(self.source, real)? {
                Seen::Shown(shrunk) => *candidate = Candidate { confirmed: Some(true), ..shrunk },
                Seen::NotShown if may_vary || is_confirmed => candidate.flaky = Some(NEVER_AGAIN),
                Seen::NotShown => {}
                Seen::CouldNotTell => candidate.confirmed = is_confirmed.then_some(true),
            }
        }
        Ok(())
    }
}

impl Candidate {
    /// Takes the real traces if they have its divergence: the same oracle, step, path and severity.
    fn adopt(&mut self, judgement: &Judgement) -> bool {
        let (target, minimal) = (self.target, &mut self.minimal);
        let shown = judgement.sightings.iter().find(|sighting| {
            target.allows(sighting.standing) && sighting.explained.divergence.is_like(&minimal.explained.divergence)
        });
        if let Some(sighting) = shown {
            minimal.explained.divergence = sighting.explained.divergence.clone();
            minimal.traces = judgement.traces(sighting.standing).clone();
        }
        shown.is_some()
    }
}
