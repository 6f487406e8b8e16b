//! Results kept by their arguments. Values are shared, so most comparisons are of pointers, and
//! searching a short list is quicker than hashing.

use std::cell::RefCell;
use std::collections::VecDeque;

/// Beyond this many, the oldest result is forgotten.
const CAPACITY: usize = 32;

pub struct Memo<Key, T>(RefCell<VecDeque<(Key, T)>>);

impl<Key: PartialEq, T: Clone> Memo<Key, T> {
    /// The result for the key, worked out only if there is none yet.
    pub fn recall(&self, key: Key, work: impl FnOnce(&Key) -> T) -> T {
        self.recall_if(key, |_| true, work)
    }

    /// Like [`Self::recall`], passing over the results that no longer hold.
    pub fn recall_if(&self, key: Key, holds: impl Fn(&T) -> bool, work: impl FnOnce(&Key) -> T) -> T {
        if let Some((_, known)) = self.0.borrow().iter().rev().find(|(other, known)| holds(known) && *other == key) {
            return known.clone();
        }
        let result = work(&key);
        let mut results = self.0.borrow_mut();
        if results.len() == CAPACITY {
            results.pop_front();
        }
        results.push_back((key, result.clone()));
        result
    }
}

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}
