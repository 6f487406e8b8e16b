//! What a run of the engines says of one divergence.

use std::fmt;

use serde::{Deserialize, Serialize};

/// It has no conversion to `bool` or `Option`, so that each caller decides what an engine's failure means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seen<T> {
    Shown(T),
    /// The engines ran the case, and it does not diverge in that way.
    NotShown,
    /// An engine broke on the case, or cannot run it.
    CouldNotTell,
}

/// How often a case showed its divergence when it was run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repeats {
    pub shown: usize,
    pub runs: usize,
}

impl Repeats {
    pub fn if_flaky(self) -> Option<Self> {
        (self.shown < self.runs).then_some(self)
    }
}

impl fmt::Display for Repeats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shown in {} of {} reruns", self.shown, self.runs)
    }
}
