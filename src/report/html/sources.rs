//! The reproducers on the page. A file that several findings have, such as the Go harness, is there once.

use crate::results::{Finding, Results};
use crate::sorted::{Sort, SortedMap};

/// A shorter file is not worth a link to follow.
const LEAST_SHARED_BYTES: usize = 400;

/// Names and texts, sorted. A file's position is its anchor.
pub struct SharedFiles<'a>(pub Vec<(&'a str, &'a str)>);

pub struct Sources<'a> {
    pub own: Vec<(&'a str, String)>,
    /// Each with its position among the shared files.
    pub shared: Vec<(&'a str, usize)>,
}

impl<'a> SharedFiles<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut uses = SortedMap::<_, usize>::new();
        for (name, text) in results.findings.iter().chain(&results.fixed).flat_map(|finding| &finding.reproducers) {
            *uses.get_or_default((name.as_str(), text.as_str())) += 1;
        }
        uses.retain(|(_, text), count| *count > 1 && text.len() >= LEAST_SHARED_BYTES);
        Self(uses.keys().copied().collect())
    }

    pub fn sources(&self, finding: &'a Finding) -> Sources<'a> {
        let mut sources = Sources { own: Vec::new(), shared: Vec::new() };
        for (name, text) in &finding.reproducers {
            match self.0.binary_search(&(name.as_str(), text.as_str())) {
                Ok(position) => sources.shared.push((name.as_str(), position)),
                Err(_) => sources.own.push((name.as_str(), text.clone())),
            }
        }
        // The diverging step's files come before those of the steps that lead to it.
        sources.own.order_by_key(|(name, _)| name.contains('/'));
        sources
    }
}
