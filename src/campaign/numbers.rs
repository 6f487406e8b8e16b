//! Which cases a campaign runs, and which worker gets them.

use std::fmt;
use std::iter::StepBy;
use std::ops::Range;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::engine::{Engines, interrupt};

/// When a campaign stops generating cases.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Cases(u64),
    Time(Duration),
}

/// Every `count`th case of a campaign. `index` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u16,
    pub count: u16,
}

impl Limit {
    /// The `stored` cases come on top of the generated ones.
    pub(super) fn of_shard(self, shard: Shard, stored: u64) -> Self {
        match self {
            Self::Cases(count) => Self::Cases(shard.share_of(count.saturating_add(stored))),
            time => time,
        }
    }
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// How many of a campaign's first `total` cases are this shard's.
    pub fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(u64::from(self.index) - 1).div_ceil(self.count.into())
    }

    pub(super) fn number(self, position: u64) -> u64 {
        position.saturating_mul(self.count.into()).saturating_add(u64::from(self.index) - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        shard.map(|(index, count)| Self { index, count }).ok_or_else(|| "expected K/N, with K from 1 to N".into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// Hands out case numbers to workers until the limit is reached.
pub struct Numbers {
    shard: Shard,
    next: AtomicU64,
    end: AtomicU64,
    deadline: Option<Instant>,
    /// These run whatever the time.
    assured: u64,
    /// Keeps a short campaign from landing on one worker.
    max_chunk: u64,
}

impl Numbers {
    pub fn new(limit: Limit, jobs: usize) -> Self {
        Self::of_shard(limit, jobs, Shard::WHOLE, 0)
    }

    /// The `stored` cases come first, and do not count toward the limit.
    pub(super) fn of_shard(limit: Limit, jobs: usize, shard: Shard, stored: u64) -> Self {
        let (end, deadline) = match limit.of_shard(shard, stored) {
            Limit::Cases(count) => (count, None),
            Limit::Time(time) => (u64::MAX, Instant::now().checked_add(time)),
        };
        Self {
            shard,
            next: AtomicU64::new(0),
            end: AtomicU64::new(end),
            deadline,
            // Even the shortest campaign compares something.
            assured: shard.share_of(stored).max(1),
            max_chunk: end.div_ceil(jobs as u64).max(1),
        }
    }

    pub fn take(&self, engines: &Engines) -> Option<StepBy<Range<u64>>> {
        let batch = engines.batch_size() as u64;
        let size = match self.deadline {
            _ if engines.are_models() => 64,
            // A whole batch takes the CLI a minute.
            Some(deadline) if engines.uses_cli() => {
                deadline.saturating_duration_since(Instant::now()).as_secs().clamp(8, batch)
            }
            None if engines.uses_cli() => batch,
            _ => 3 * batch,
        };
        let size = size.min(self.max_chunk);
        let start = self.next.fetch_add(size, Ordering::Relaxed);
        let end = self.end.load(Ordering::Relaxed).min(start.saturating_add(size));
        let in_time = start < self.assured || self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        let numbers = self.shard.number(start)..self.shard.number(end);
        (start < end && in_time && !interrupt::requested()).then(|| numbers.step_by(self.shard.count.into()))
    }

    pub fn stop(&self) {
        self.end.store(0, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quirk::QuirkSet;
    use crate::sorted::Sort;

    #[test]
    fn shards_share_out_every_number_once() {
        let engines = Engines::models(QuirkSet::default());
        for (cases, count) in [(1, 4), (7, 3), (200, 1), (1000, 7)] {
            let mut taken = Vec::new();
            for index in 1..=count {
                let numbers = Numbers::of_shard(Limit::Cases(cases), 2, Shard { index, count }, 5);
                taken.extend(std::iter::from_fn(|| numbers.take(&engines)).flatten());
            }
            taken.order();
            assert_eq!(taken, (0..cases + 5).collect::<Vec<_>>());
        }
    }
}
