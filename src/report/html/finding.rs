//! One finding on the page.

use super::comparison::{self, Step};
use super::sources::{SharedFiles, Sources};
use crate::report::commands;
use crate::report::files::{folder_of, pretty};
use crate::report::page::stack_lines;
use crate::results::{Finding, Results};

pub struct Shown<'a> {
    pub finding: &'a Finding,
    pub folder: String,
    pub steps: Vec<Step<'a>>,
    pub stack: Vec<String>,
    pub replay: String,
    pub sources: Sources<'a>,
}

impl<'a> Shown<'a> {
    pub fn of(finding: &'a Finding, results: &'a Results, shared: &SharedFiles<'a>) -> Self {
        let mut sources = shared.sources(finding);
        sources.own.insert(0, ("case.json", pretty(&finding.case)));
        Self {
            finding,
            folder: folder_of(finding),
            steps: comparison::steps(finding),
            stack: stack_lines(&finding.stack()),
            replay: commands::replay_anywhere(finding, results),
            sources,
        }
    }
}
