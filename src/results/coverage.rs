//! How much of a real bridge a guided campaign reached.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::to_json;
use crate::campaign::Ground;
use crate::engine::CodeBlock;
use crate::sorted::{Sort, SortedMap};

#[derive(Clone, Serialize, Deserialize)]
pub struct Coverage {
    /// In the order of the source, each with whether it was reached.
    blocks: Vec<(CodeBlock, bool)>,
    /// Against another real bridge, the files that differ in no statement that is counted.
    pub changed_elsewhere: Option<Vec<String>>,
    /// Cases that reach all that was reached, for a later campaign to start from.
    pub kept: Vec<Json>,
}

/// A number of statements, and how many of them were reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Share {
    pub statements: u32,
    pub reached: u32,
}

/// Neighbouring changed blocks of a function, of which all were reached or none.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Stretch<'a> {
    pub file: &'a str,
    pub function: &'a str,
    pub first_line: u32,
    pub last_line: u32,
    pub reached: bool,
}

impl From<Ground> for Coverage {
    fn from(Ground { mut blocks, changed_elsewhere, kept }: Ground) -> Self {
        blocks.order_by(|(a, _), (b, _)| (&a.file, a.first_line).cmp(&(&b.file, b.first_line)));
        Self { blocks, changed_elsewhere, kept: kept.iter().map(to_json).collect() }
    }
}

impl Coverage {
    /// Of the bridge's run-time code.
    pub fn whole(&self) -> Share {
        self.blocks.iter().filter(|(block, _)| block.is_run_time()).fold(Share::default(), Share::with)
    }

    /// Of what differs from the other bridge, if there is one.
    pub fn changed(&self) -> Option<Share> {
        let changed = self.blocks.iter().filter(|(block, _)| block.changed);
        self.changed_elsewhere.as_ref().map(|_| changed.fold(Share::default(), Share::with))
    }

    /// The run-time code by file, and each file by function.
    pub fn files(&self) -> SortedMap<&str, (Share, SortedMap<&str, Share>)> {
        let mut files = SortedMap::<_, (Share, SortedMap<_, Share>)>::new();
        for counted @ (block, _) in self.blocks.iter().filter(|(block, _)| block.is_run_time()) {
            let (file, functions) = files.get_or_default(block.file.as_str());
            let function = functions.get_or_default(block.function.as_str());
            (*file, *function) = (file.with(counted), function.with(counted));
        }
        files
    }

    pub fn changes(&self) -> Vec<Stretch<'_>> {
        let is_alike = |(a, a_reached): &(CodeBlock, bool), (b, b_reached): &(CodeBlock, bool)| {
            (&a.file, &a.function, a.changed, a_reached) == (&b.file, &b.function, b.changed, b_reached)
        };
        let runs = self.blocks.chunk_by(is_alike).filter(|run| run[0].0.changed);
        runs.map(|run| Stretch {
            file: &run[0].0.file,
            function: &run[0].0.function,
            first_line: run[0].0.first_line,
            last_line: run.iter().map(|(block, _)| block.last_line).max().unwrap_or_default(),
            reached: run[0].1,
        })
        .collect()
    }

    /// False if the other was counted on other code.
    pub(super) fn merge(&mut self, other: Self) -> bool {
        if !self.blocks.iter().map(|(block, _)| block).eq(other.blocks.iter().map(|(block, _)| block)) {
            return false;
        }
        self.blocks.iter_mut().zip(other.blocks).for_each(|((_, ours), (_, theirs))| *ours |= theirs);
        for case in other.kept {
            if !self.kept.contains(&case) {
                self.kept.push(case);
            }
        }
        true
    }
}

impl Share {
    fn with(self, (block, reached): &(CodeBlock, bool)) -> Self {
        let reached = self.reached.saturating_add(if *reached { block.statements } else { 0 });
        Self { statements: self.statements.saturating_add(block.statements), reached }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four blocks of two statements each, of which the last three have changed.
    fn coverage(reached: [bool; 4]) -> Coverage {
        let block = |line: u32| CodeBlock {
            file: "pkg/tfbridge/a.go".into(),
            function: "f".into(),
            first_line: line,
            last_line: line,
            statements: 2,
            changed: line > 1,
        };
        let blocks = (1..).map(block).zip(reached).collect();
        Ground { blocks, changed_elsewhere: Some(Vec::new()), kept: Vec::new() }.into()
    }

    #[test]
    fn shards_together_have_reached_what_either_did() {
        let mut whole = coverage([true, false, false, false]);
        assert!(whole.merge(coverage([false, true, false, false])));
        assert_eq!(
            (whole.whole(), whole.changed()),
            (Share { statements: 8, reached: 4 }, Some(Share { statements: 6, reached: 2 }))
        );
        let changes = Vec::from_iter(whole.changes().iter().map(|it| (it.first_line, it.last_line, it.reached)));
        assert_eq!(changes, [(2, 2, true), (3, 4, false)]);

        let mut other = coverage([true; 4]);
        other.blocks.pop();
        assert!(!whole.merge(other));
    }
}
