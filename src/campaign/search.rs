//! One worker's share of the search.

use super::counts::Numbered;
use super::numbers::Numbers;
use super::tally::Tally;
use super::{Judgement, Others, Progress, Source, judge};
use crate::case::Case;
use crate::engine::{EngineError, Engines, Mishap, Setup};
use crate::generate::features_of;
use crate::sorted::Sort;

/// As many as OpenTofu takes in one run.
const DOUBTS_PER_HEARING: usize = 100;
/// A campaign stays small even if its engines keep breaking.
pub(super) const MISHAPS_KEPT: usize = 100;

pub(super) struct Search<'a> {
    source: &'a Source,
    /// The real pair, if it should say whether the Terraform model is behind what has no cause.
    referee: Option<&'a Setup>,
    doubts: Vec<Doubt>,
    pub tally: Tally,
    pub mishaps: Vec<Mishap>,
}

/// A case with a divergence that has no cause, which waits for the referee.
struct Doubt {
    number: u64,
    case: Case,
    meant_valid: bool,
    judgement: Judgement,
}

impl<'a> Search<'a> {
    pub(super) fn new(source: &'a Source, referee: Option<&'a Setup>) -> Self {
        Self { source, referee, doubts: Vec::new(), tally: Tally::default(), mishaps: Vec::new() }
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
            self.hear_doubts()
        };
        let searched = search().inspect_err(|_| numbers.stop());
        self.note_mishaps(engines);
        for Doubt { number, case, meant_valid, judgement } in std::mem::take(&mut self.doubts) {
            self.count(number, &case, meant_valid, Some(&judgement));
        }
        searched
    }

    fn run_batch(&mut self, numbers: &[u64], engines: &mut Engines) -> Result<(), EngineError> {
        let generated = numbers.iter().map(|&number| self.source.case(number));
        let (cases, validity): (Vec<_>, Vec<_>) = generated.map(|made| (made.case, made.meant_valid)).unzip();
        let judged = judge(&cases, engines, Others::Run)?;
        self.note_mishaps(engines);
        for ((&number, judgement), (case, meant_valid)) in
            numbers.iter().zip(judged).zip(cases.into_iter().zip(validity))
        {
            match judgement {
                Ok(judgement) if self.referee.is_some() && judgement.has_unexplained() => {
                    self.doubts.push(Doubt { number, case, meant_valid, judgement });
                }
                judgement => self.count(number, &case, meant_valid, judgement.as_ref().ok()),
            }
        }
        if self.doubts.len() >= DOUBTS_PER_HEARING { self.hear_doubts() } else { Ok(()) }
    }

    /// Counts each doubted case as the real pair judges it.
    fn hear_doubts(&mut self) -> Result<(), EngineError> {
        let Some(referee) = self.referee.filter(|_| !self.doubts.is_empty()) else { return Ok(()) };
        let mut engines = referee.start()?;
        let cases: Vec<_> = self.doubts.iter().map(|doubt| doubt.case.clone()).collect();
        let heard = judge(&cases, &mut engines, Others::Run)?;
        self.note_mishaps(&mut engines);
        for (doubt, real) in std::mem::take(&mut self.doubts).into_iter().zip(heard) {
            let judgement = real.unwrap_or(doubt.judgement);
            self.tally.counts.model_mistakes += u64::from(!judgement.has_unexplained());
            self.count(doubt.number, &doubt.case, doubt.meant_valid, Some(&judgement));
        }
        Ok(())
    }

    fn count(&mut self, number: u64, case: &Case, meant_valid: bool, judgement: Option<&Judgement>) {
        let resource = self.source.resource_of(number);
        self.tally.add(&Numbered { number, case, resource, meant_valid, features: features_of(case) }, judgement);
    }

    fn note_mishaps(&mut self, engines: &mut Engines) {
        self.mishaps.extend(engines.take_mishaps());
        keep_worst(&mut self.mishaps);
    }
}

pub(super) fn keep_worst(mishaps: &mut Vec<Mishap>) {
    mishaps.order_by_key(|mishap| (!mishap.repeats, mishap.engine));
    mishaps.truncate(MISHAPS_KEPT);
}
