//! Sorting, and sorted maps and sets, that are quick to compile.
//!
//! The standard sort is compiled anew for each place that calls it, and a B-tree for each type that it holds. Together
//! they made up over a quarter of this crate's machine code, nearly all of it for collections of a few entries.
//! `clippy.toml` keeps them out.

mod map;
mod set;

use std::cmp::Ordering;

pub use map::SortedMap;
pub use set::SortedSet;

/// Stable sorts that all share one compiled sort.
pub trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Works out each key once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        for (a, b) in swaps(self.len(), &mut |a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that sort so many items, given a way to compare two of them by position.
#[expect(clippy::disallowed_methods, reason = "this is the one compiled sort")]
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..length).all(|position| compare(position - 1, position).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    // Each cycle of the permutation is walked once, and leaves its places pointing at themselves.
    let mut swaps = Vec::with_capacity(length);
    for start in 0..length {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "they are the reference")]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn they_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let pairs: Vec<_> = (0..length).map(|position| (random.u8(..20), position)).collect();
            let (mut ours, mut cached, mut theirs) = (pairs.clone(), pairs.clone(), pairs.clone());
            ours.order_by_key(|pair| pair.0);
            cached.order_by_cached_key(|pair| pair.0);
            theirs.sort_by_key(|pair| pair.0);
            assert_eq!((&ours, &cached), (&theirs, &theirs));

            let (first, rest) = pairs.split_at(length / 2);
            let mut ours: SortedMap<_, _> = first.iter().copied().collect();
            let mut theirs: BTreeMap<_, _> = first.iter().copied().collect();
            for &(key, value) in rest {
                assert_eq!(ours.insert(key, value), theirs.insert(key, value));
                assert_eq!(ours.remove(&(key / 2)), theirs.remove(&(key / 2)));
            }
            assert!(ours.iter().eq(&theirs));

            let keys = || pairs.iter().map(|pair| pair.0);
            assert!(SortedSet::from_iter(keys()).iter().eq(&BTreeSet::from_iter(keys())));
        }
    }
}
