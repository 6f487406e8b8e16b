//! One worker's share of the search.

use super::counts::Numbered;
use super::numbers::Numbers;
use super::tally::Tally;
use super::{Guide, Judgement, Others, Progress, Sighting, Source, Standing, judge};
use crate::case::{Case, NotCompared};
use crate::engine::{EngineError, Engines, Mishap, Setup, Skipped};
use crate::generate::features_of;
use crate::sorted::Sort;

/// As many as OpenTofu takes in one run.
const DISPUTES_PER_BATCH: usize = 100;
/// A campaign stays small even if its engines keep breaking.
pub(super) const MISHAPS_KEPT: usize = 100;

pub(super) struct Search<'a> {
    source: &'a Source,
    guide: Option<&'a Guide>,
    /// The real pair, if it should say whether the Terraform model is behind what has no cause.
    referee: Option<&'a Setup>,
    disputes: Vec<Dispute>,
    pub tally: Tally,
    pub mishaps: Vec<Mishap>,
}

/// A case with a divergence that has no cause, which waits for the referee.
struct Dispute {
    number: u64,
    case: Case,
    meant_valid: bool,
    judgement: Judgement,
}

impl<'a> Search<'a> {
    pub(super) fn new(source: &'a Source, guide: Option<&'a Guide>, referee: Option<&'a Setup>) -> Self {
        Self { source, guide, referee, disputes: Vec::new(), tally: Tally::default(), mishaps: Vec::new() }
    }

    /// What was counted before an error stays counted.
    pub(super) fn run(
        &mut self,
        numbers: &Numbers,
        engines: &mut Engines,
        progress: &dyn Progress,
    ) -> Result<(), EngineError> {
        let mut search = || {
            while let Some(chunk) = numbers.take(engines) {
                let chunk: Vec<_> = chunk.collect();
                chunk.chunks(engines.batch_size()).try_for_each(|batch| self.run_batch(batch, engines))?;
                progress.advance(chunk.len() as u64);
            }
            self.ask_referee()
        };
        let searched = search().inspect_err(|_| numbers.stop());
        self.note_mishaps(engines);
        for Dispute { number, case, meant_valid, judgement } in std::mem::take(&mut self.disputes) {
            self.count(number, &case, meant_valid, Ok(&judgement));
        }
        searched
    }

    fn run_batch(&mut self, numbers: &[u64], engines: &mut Engines) -> Result<(), EngineError> {
        let generated = numbers.iter().map(|&number| match self.guide {
            Some(guide) => guide.case(self.source, number),
            None => self.source.case(number),
        });
        let (cases, validity): (Vec<_>, Vec<_>) = generated.map(|made| (made.case, made.meant_valid)).unzip();
        let judged = judge_and_learn(&cases, engines, self.guide)?;
        self.note_mishaps(engines);
        for ((&number, judgement), (case, meant_valid)) in
            numbers.iter().zip(judged).zip(cases.into_iter().zip(validity))
        {
            match judgement {
                Ok(judgement) if self.referee.is_some() && judgement.has_unexplained() => {
                    self.disputes.push(Dispute { number, case, meant_valid, judgement });
                }
                Ok(judgement) => self.count(number, &case, meant_valid, Ok(&judgement)),
                Err(Skipped { reason, .. }) => {
                    let hides_news = reason == NotCompared::TerraformLost && may_be_news(&case, engines)?;
                    self.tally.counts.undecided += u64::from(hides_news);
                    self.count(number, &case, meant_valid, Err(reason));
                }
            }
        }
        if self.disputes.len() >= DISPUTES_PER_BATCH { self.ask_referee() } else { Ok(()) }
    }

    /// Counts each disputed case as the real pair judges it.
    fn ask_referee(&mut self) -> Result<(), EngineError> {
        let Some(referee) = self.referee.filter(|_| !self.disputes.is_empty()) else { return Ok(()) };
        let mut engines = referee.start()?;
        let cases: Vec<_> = self.disputes.iter().map(|dispute| dispute.case.clone()).collect();
        let answers = judge(&cases, &mut engines, Others::Run);
        self.note_mishaps(&mut engines);
        let answers = answers?;
        for (dispute, real) in std::mem::take(&mut self.disputes).into_iter().zip(answers) {
            // Only another answer from Terraform can overrule the model. An engine that broke has given none.
            let overrules = |real: &Judgement| {
                real.baseline_skipped.is_none()
                    && real.own.terraform.silent() != dispute.judgement.own.terraform.silent()
            };
            let judgement = real.ok().filter(overrules).unwrap_or(dispute.judgement);
            self.tally.counts.model_mistakes += u64::from(!judgement.has_unexplained());
            self.count(dispute.number, &dispute.case, dispute.meant_valid, Ok(&judgement));
        }
        Ok(())
    }

    fn count(&mut self, number: u64, case: &Case, meant_valid: bool, judged: Result<&Judgement, NotCompared>) {
        let (resource, first_step) = (self.source.resource_of(number), self.source.from_state.contains(&number).into());
        self.tally
            .add(&Numbered { number, case, resource, meant_valid, features: features_of(case), first_step }, judged);
    }

    fn note_mishaps(&mut self, engines: &mut Engines) {
        self.mishaps.extend(engines.take_mishaps());
        keep_worst(&mut self.mishaps);
    }
}

pub fn judge_and_learn(
    cases: &[Case],
    engines: &mut Engines,
    guide: Option<&Guide>,
) -> Result<Vec<Result<Judgement, Skipped>>, EngineError> {
    let Some(guide) = guide else { return judge(cases, engines, Others::Run) };
    let (judged, reached) = engines.watching(|engines| judge(cases, engines, Others::Run));
    cases.iter().zip(reached).for_each(|(case, reached)| guide.learn(case, reached));
    judged
}

/// Whether a case that real Terraform could not run shows something new against the model of it.
fn may_be_news(case: &Case, engines: &mut Engines) -> Result<bool, EngineError> {
    let judged = engines.with_terraform_model(|engines| judge(std::slice::from_ref(case), engines, Others::Run))?;
    let is_unusual = |sighting: &Sighting| sighting.standing < Standing::Usual;
    Ok(judged[0]
        .as_ref()
        .map_or(true, |judgement| judgement.has_unexplained() || judgement.sightings.iter().any(is_unusual)))
}

pub(super) fn keep_worst(mishaps: &mut Vec<Mishap>) {
    mishaps.order_by_key(|mishap| (!mishap.repeats, mishap.engine));
    mishaps.truncate(MISHAPS_KEPT);
}
