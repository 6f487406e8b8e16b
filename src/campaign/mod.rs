//! Campaigns: many generated cases, boiled down to a few minimal ones.

mod blame;
mod confirm;
mod counts;
mod fitted;
mod guide;
mod judge;
mod lead;
mod learn;
mod minimize;
mod numbers;
mod search;
mod seen;
mod source;
mod tally;
mod trial;
mod workers;

use std::time::{Duration, Instant};

pub use blame::{Blame, Preference, is_fitted};
pub use counts::Counts;
pub use guide::{Ground, Guide};
pub use judge::{Judgement, Others, Sighting, Standing, judge};
pub use lead::{Candidate, Lead};
pub use learn::learn_patterns;
pub use minimize::{Minimal, Target, minimize};
pub use numbers::{Limit, Numbers, Shard};
pub use search::judge_and_learn;
pub use seen::{Repeats, Seen};
pub use source::Source;
pub use tally::{EXAMPLES, Group, Precedence, Rank, Reach};
pub use trial::{Court, Ruling, Trial};
pub use workers::{Progress, Workers};

use crate::engine::{EngineError, Mishap, Setup, interrupt};
use crate::sorted::Sort;
use search::Search;
use tally::Tally;

pub struct Campaign<'a> {
    pub source: &'a Source,
    pub limit: Limit,
    pub shard: Option<Shard>,
    pub jobs: usize,
    pub setup: &'a Setup,
    /// The real pair on which to confirm each finding.
    pub confirm_on: Option<&'a Setup>,
    /// Where an audit's rows are tried, if the provider's code is linked.
    pub court: Option<Court<'a>>,
    /// If the bridge counts its coverage, and that is to steer the search.
    pub guide: Option<&'a Guide>,
}

/// What a campaign brings in.
#[derive(Default)]
pub struct Harvest {
    /// Spent generating, running and explaining cases; not building or shrinking.
    pub elapsed: Duration,
    pub counts: Counts,
    pub leads: Vec<Lead>,
    pub mishaps: Vec<Mishap>,
    /// What ended it early.
    pub failure: Option<EngineError>,
}

impl Campaign<'_> {
    /// An error means that it could not start. One that comes later is part of the harvest.
    pub fn run(&self, progress: &dyn Progress) -> Result<Harvest, EngineError> {
        let mut workers = Workers::start(self.setup, self.jobs)?;
        let mut harvest = self.search(&mut workers, progress)?;
        if harvest.failure.is_none() {
            harvest.failure = self.refine(&mut harvest.leads, &mut workers, progress).err();
            harvest.mishaps.extend(workers.take_mishaps());
        }
        drop(workers);
        if let Some(real) = self.confirmer().filter(|_| harvest.failure.is_none()) {
            progress.begin("confirming", None);
            harvest.failure = self.confirm(&mut harvest.leads, real, &mut harvest.mishaps).err();
        }
        if let Some(court) = self.court.as_ref().filter(|_| harvest.failure.is_none()) {
            harvest.failure = self.try_rows(&mut harvest.leads, court, progress).err();
        }
        search::keep_worst(&mut harvest.mishaps);
        Ok(harvest)
    }

    /// The real pair that has the last word, if there is one.
    pub fn confirmer(&self) -> Option<&Setup> {
        self.confirm_on.or(Some(self.setup).filter(|setup| setup.lineup.is_real()))
    }

    /// With a real bridge and the Terraform model, the real pair can tell the model's mistakes from the bridge's.
    fn referee(&self) -> Option<&Setup> {
        let lineup = &self.setup.lineup;
        self.confirm_on.filter(|_| lineup.pair.bridge.is_real() && !lineup.is_real())
    }

    /// The search alone, with nothing shrunk or confirmed.
    pub fn search(&self, workers: &mut Workers, progress: &dyn Progress) -> Result<Harvest, EngineError> {
        let (shard, stored) = (self.shard.unwrap_or(Shard::WHOLE), self.source.stored.len() as u64);
        progress.begin("searching", Some(self.limit.of_shard(shard, stored)));
        let (started, numbers) = (Instant::now(), Numbers::of_shard(self.limit, self.jobs, shard, stored));
        let shares = workers.each(|engines| {
            let mut search = Search::new(self.source, self.guide, self.referee());
            search.tally.asks_of_upgrade = self.source.audit.as_ref().is_some_and(|audit| audit.upgrade().is_some());
            let failure = search.run(&numbers, engines, progress).err();
            Ok((search, failure))
        })?;

        let (mut harvest, mut tally) = (Harvest { elapsed: started.elapsed(), ..Harvest::default() }, Tally::default());
        for (search, failure) in shares {
            tally.merge(search.tally);
            harvest.mishaps.extend(search.mishaps);
            harvest.failure = harvest.failure.or(failure);
        }
        if harvest.failure.is_none() {
            self.fit(tally.counts.cases, workers, progress)?.into_iter().for_each(|fitted| tally.merge(fitted));
        }
        harvest.counts = tally.counts;
        harvest.leads = tally.buckets.into_iter().map(|(group, bucket)| Lead::new(group, bucket)).collect();
        // If time runs out, the most pressing have been shrunk.
        harvest.leads.order_by_cached_key(|Lead { group, .. }| (group.standing, group.severity, group.to_string()));
        Ok(harvest)
    }

    fn refine(&self, leads: &mut [Lead], workers: &mut Workers, progress: &dyn Progress) -> Result<(), EngineError> {
        self.shrink(leads, workers, progress)?;
        self.trace_exposures(leads, workers, progress)?;
        // A shard keeps them all, since other shards' examples decide which count.
        if self.shard.is_none() {
            leads.iter_mut().for_each(|lead| lead.keep_best(self.source));
        }
        Ok(())
    }

    fn trace_exposures(
        &self,
        leads: &mut [Lead],
        workers: &mut Workers,
        progress: &dyn Progress,
    ) -> Result<(), EngineError> {
        let exposures = leads.iter_mut().flat_map(|lead| lead.exposures.iter_mut());
        let mut untraced: Vec<_> =
            exposures.filter(|(_, exposure)| exposure.seen.is_empty() && exposure.needed.is_empty()).collect();
        if untraced.is_empty() {
            return Ok(());
        }
        progress.begin("finding the fields", Some(Limit::Cases(untraced.len() as u64)));
        let traced = workers.map(&untraced, |engines, (index, exposure)| {
            let (_, _, number) = exposure.preference;
            progress.advance(1);
            exposure.trace(self.source.case(number).case, &self.source.resources()[**index], engines)
        })?;
        untraced.iter_mut().zip(traced).for_each(|((_, exposure), traced)| **exposure = traced);
        Ok(())
    }

    fn shrink(&self, leads: &mut [Lead], workers: &mut Workers, progress: &dyn Progress) -> Result<(), EngineError> {
        progress.begin("shrinking", Some(Limit::Cases(leads.len() as u64)));
        let shrunk = workers.map(leads, |engines, lead| {
            // The models mostly shrink everything in a second or two, which an interrupt can wait for.
            let stopped = interrupt::requested() && !engines.are_models();
            let shrunk =
                if stopped { Err(EngineError::interrupted()) } else { lead.shrunk_candidates(self.source, engines) };
            progress.advance(1);
            Ok(shrunk)
        })?;
        let mut outcome = Ok(());
        for (lead, shrunk) in leads.iter_mut().zip(shrunk) {
            match shrunk {
                Ok(shrunk) => lead.candidates = shrunk,
                Err(error) => outcome = Err(error),
            }
        }
        outcome
    }
}
