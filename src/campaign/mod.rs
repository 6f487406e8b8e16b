//! Campaigns: many generated cases, boiled down to a few minimal findings.

pub mod calibration;
mod finding;
mod minimize;
mod source;
mod tally;
mod workers;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub use finding::{Finding, FindingId};
pub use minimize::{Minimal, Target, minimize};
pub use source::Source;
pub use tally::Counts;
pub use workers::{Progress, Workers};

use crate::cause::analyse;
use crate::engine::{EngineError, Engines, Pair, Setup};
use tally::Tally;

/// When a campaign stops generating cases.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Cases(u64),
    Time(Duration),
}

pub struct Campaign<'a> {
    pub source: &'a Source,
    pub limit: Limit,
    pub jobs: usize,
    pub setup: &'a Setup,
    /// The real pair on which to confirm each finding.
    pub confirm_on: Option<&'a Setup>,
}

/// All that a campaign found. Every report is a view of this.
pub struct Results {
    pub seed: u64,
    pub pair: Pair,
    pub confirmed_on: Option<Pair>,
    /// Spent generating, running and explaining cases; not building or shrinking.
    pub elapsed: Duration,
    pub counts: Counts,
    /// Worst first.
    pub findings: Vec<Finding>,
}

impl Campaign<'_> {
    pub fn run(&self, progress: &dyn Progress) -> Result<Results, EngineError> {
        let mut workers = Workers::start(self.setup, self.jobs)?;
        let started = Instant::now();
        let tally = self.search(&mut workers, progress)?;
        let elapsed = started.elapsed();

        let mut findings = finding::from_tally(&tally, self.source, &mut workers, progress)?;
        drop(workers);
        let confirmed_on = self.confirm_on.or(Some(self.setup).filter(|setup| setup.lineup.is_real()));
        if let Some(setup) = confirmed_on {
            progress.begin("confirming", None);
            finding::confirm(&mut findings, &mut setup.start()?)?;
        }
        Ok(Results {
            seed: self.source.seed,
            pair: self.setup.lineup.pair.clone(),
            confirmed_on: confirmed_on.map(|setup| setup.lineup.pair.clone()),
            elapsed,
            counts: tally.counts,
            findings,
        })
    }

    fn search(&self, workers: &mut Workers, progress: &dyn Progress) -> Result<Tally, EngineError> {
        progress.begin("searching", Some(self.limit));
        let numbers = Numbers::new(self.limit, self.jobs);
        let tallies = workers.each(|engines| {
            let mut tally = Tally::default();
            while let Some(chunk) = numbers.take(engines) {
                let searched = self.search_chunk(chunk.clone(), engines, &mut tally);
                searched.inspect_err(|_| numbers.stop())?;
                progress.advance(chunk.end - chunk.start);
            }
            Ok(tally)
        })?;
        Ok(tallies.into_iter().fold(Tally::default(), Tally::merge))
    }

    fn search_chunk(
        &self,
        chunk: std::ops::Range<u64>,
        engines: &mut Engines,
        tally: &mut Tally,
    ) -> Result<(), EngineError> {
        let batch_size = engines.batch_size();
        for start in chunk.clone().step_by(batch_size) {
            let numbers = start..chunk.end.min(start + batch_size as u64);
            let generated = numbers.clone().map(|number| self.source.case(number));
            let (cases, validity): (Vec<_>, Vec<_>) =
                generated.map(|generated| (generated.case, generated.meant_valid)).unzip();
            for ((number, traces), (case, meant_valid)) in
                numbers.zip(engines.run(&cases)?).zip(cases.iter().zip(validity))
            {
                let analysis = traces.ok().map(|traces| analyse(case, &traces, engines.quirks));
                tally.add(number, self.source.resource_index(number), case, meant_valid, analysis.as_ref());
            }
        }
        Ok(())
    }
}

/// Hands out case numbers to workers until the limit is reached.
struct Numbers {
    next: AtomicU64,
    end: AtomicU64,
    deadline: Option<Instant>,
    /// Keeps a short campaign from landing on one worker.
    max_chunk: u64,
}

impl Numbers {
    fn new(limit: Limit, jobs: usize) -> Self {
        let (end, deadline) = match limit {
            Limit::Cases(count) => (count, None),
            Limit::Time(time) => (u64::MAX, Instant::now().checked_add(time)),
        };
        Self {
            next: AtomicU64::new(0),
            end: AtomicU64::new(end),
            deadline,
            max_chunk: end.div_ceil(jobs as u64).max(1),
        }
    }

    fn take(&self, engines: &Engines) -> Option<std::ops::Range<u64>> {
        let size = if engines.are_models() { 64 } else { 3 * engines.batch_size() as u64 }.min(self.max_chunk);
        let start = self.next.fetch_add(size, Ordering::Relaxed);
        let end = self.end.load(Ordering::Relaxed).min(start.saturating_add(size));
        // The first chunk always runs, so that even the shortest campaign compares something.
        let in_time = start == 0 || self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        (start < end && in_time).then_some(start..end)
    }

    fn stop(&self) {
        self.end.store(0, Ordering::Relaxed);
    }
}
