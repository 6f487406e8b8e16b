//! A pool of threads, each with engines of its own.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Limit;
use crate::engine::{EngineError, Engines, Mishap, Setup};
use crate::sorted::Sort;

const UNPOISONED: &str = "a worker's panic ends the run";

/// Where long work reports how far it is.
pub trait Progress: Sync {
    /// Starts a stage, and ends the one before.
    fn begin(&self, stage: &'static str, limit: Option<Limit>);
    fn advance(&self, done: u64);
}

pub struct Workers {
    pool: ThreadPool,
    /// One for each thread, so no lock is ever waited for.
    engines: Vec<Mutex<Engines>>,
}

impl Workers {
    pub fn start(setup: &Setup, jobs: usize) -> Result<Self, EngineError> {
        let pool = ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|error| EngineError(format!("cannot start {jobs} threads: {error}")))?;
        let engines = pool.broadcast(|_| setup.start().map(Mutex::new)).into_iter().collect::<Result<_, _>>()?;
        Ok(Self { pool, engines })
    }

    pub fn take_mishaps(&mut self) -> Vec<Mishap> {
        self.engines.iter_mut().flat_map(|engines| engines.get_mut().expect(UNPOISONED).take_mishaps()).collect()
    }

    /// Takes no type of closure, so that the pool's code is compiled once.
    fn broadcast(&mut self, work: &(dyn Fn(usize, &mut Engines) + Sync)) {
        self.pool.broadcast(|thread| work(thread.index(), &mut self.engines[thread.index()].lock().expect(UNPOISONED)));
    }

    /// Runs `work` once on every worker.
    pub fn each<T: Send>(
        &mut self,
        work: impl Fn(&mut Engines) -> Result<T, EngineError> + Sync,
    ) -> Result<Vec<T>, EngineError> {
        let results: Vec<_> = self.engines.iter().map(|_| Mutex::new(None)).collect();
        self.broadcast(&|worker, engines| *results[worker].lock().expect(UNPOISONED) = Some(work(engines)));
        results.into_iter().filter_map(|result| result.into_inner().expect(UNPOISONED)).collect()
    }

    /// Shares out the items, and returns their results in order.
    pub fn map<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&mut Engines, &I) -> Result<T, EngineError> + Sync,
    ) -> Result<Vec<T>, EngineError> {
        let next = AtomicUsize::new(0);
        let shares = self.each(|engines| {
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < items.len());
            let share = indexes.map(|index| Ok((index, work(engines, &items[index])?))).collect::<Result<Vec<_>, _>>();
            share.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
        })?;
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.order_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
