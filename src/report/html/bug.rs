//! One bug on the page.

use super::finding::Shown;
use super::sources::SharedFiles;
use crate::report::about::{self, Fact};
use crate::report::issue::issue;
use crate::report::todo::Task;
use crate::results::{Bug, Results, Status};

pub struct Entry<'a> {
    pub bug: &'a Bug<'a>,
    /// What is fixed in some cases is on the page twice, so its anchors need this.
    pub prefix: &'static str,
    pub kind: &'static str,
    pub rank_reason: String,
    pub facts: Vec<Fact>,
    pub issue: String,
    pub findings: Vec<Shown<'a>>,
}

impl<'a> Entry<'a> {
    pub fn of(bug: &'a Bug<'a>, tasks: &[Task], results: &'a Results, shared: &SharedFiles<'a>) -> Self {
        let task = tasks.iter().find(|task| task.bug.id == bug.id && bug.status == Status::Known);
        Self {
            bug,
            prefix: if bug.status == Status::Fixed { "fixed-" } else { "" },
            kind: bug.kind().into(),
            rank_reason: task.map_or_else(|| about::rank_reason(bug, results), Task::reach),
            facts: about::bug(bug, results).into_iter().filter(|fact| fact.label != about::RANK).collect(),
            issue: issue(bug, bug.lead(), results),
            findings: bug.findings.iter().map(|finding| Shown::of(finding, results, shared)).collect(),
        }
    }
}
