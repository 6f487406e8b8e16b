//! A pool of threads, each with engines of its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Limit;
use crate::engine::{EngineError, Engines, Setup};

/// Where long work reports how far it is.
pub trait Progress: Sync {
    /// Starts a stage, and ends the one before.
    fn begin(&self, stage: &'static str, limit: Option<Limit>);
    fn advance(&self, done: u64);
}

pub struct Workers {
    pool: ThreadPool,
    engines: Vec<Engines>,
}

impl Workers {
    pub fn start(setup: &Setup, jobs: usize) -> Result<Self, EngineError> {
        let pool = ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|error| EngineError(format!("cannot start {jobs} threads: {error}")))?;
        let engines = pool.install(|| (0..jobs).into_par_iter().map(|_| setup.start()).collect::<Result<_, _>>())?;
        Ok(Self { pool, engines })
    }

    /// Runs `work` once on every worker.
    pub fn each<T: Send>(
        &mut self,
        work: impl Fn(&mut Engines) -> Result<T, EngineError> + Sync,
    ) -> Result<Vec<T>, EngineError> {
        self.pool.install(|| self.engines.par_iter_mut().with_max_len(1).map(&work).collect())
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
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
