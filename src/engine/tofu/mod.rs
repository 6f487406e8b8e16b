//! Cases on OpenTofu, against providers that the probe serves.
//!
//! Starting OpenTofu costs far more than a resource does, so each run takes the next step of many
//! cases. Their states are kept here between runs, which makes any run safe to repeat with fewer.

mod address;
mod events;
mod expression;
pub(crate) mod hcl;
mod locate;
mod run;
mod state;
mod step;

use std::path::Path;

pub(crate) use locate::locate;
use run::{Entry, Report, Run, Runner, Stray};
use state::Instance;

use super::probe::ProbeBinary;
use super::{EngineError, Mishap, RealEngine};
use crate::case::{Case, Op, Outcome, Step, TerraformStep, TerraformTrace};

/// Larger runs are no faster, since OpenTofu rewrites the whole state after each resource.
const CASES_PER_RUN: usize = 128;

pub(crate) struct Tofu {
    runner: Runner,
}

/// A case, and how far it has got.
struct Progress<'a> {
    case: &'a Case,
    steps: Vec<TerraformStep>,
    state: Option<Instance>,
}

impl Tofu {
    /// `binary` is a path from [`locate`].
    pub(crate) fn start(binary: &Path, probe: &ProbeBinary) -> Result<Self, EngineError> {
        let mut tofu = Self { runner: Runner::start(binary, probe)? };
        tofu.check_health()?;
        Ok(tofu)
    }

    /// A trace for each case, in order.
    pub(crate) fn run(
        &mut self,
        cases: &[Case],
        mishaps: &mut Vec<Mishap>,
    ) -> Result<Vec<TerraformTrace>, EngineError> {
        let mut all: Vec<_> = cases.iter().map(|case| Progress { case, steps: Vec::new(), state: None }).collect();
        while let Some(op) = most_wanted(&all) {
            let group = all.iter_mut().filter(|progress| progress.next_op() == Some(op));
            self.advance(op, group.take(CASES_PER_RUN).collect(), mishaps)?;
        }
        Ok(all.into_iter().map(|progress| TerraformTrace { steps: progress.steps }).collect())
    }

    /// Takes the next step of every case in the group.
    fn advance(&mut self, op: Op, group: Vec<&mut Progress>, mishaps: &mut Vec<Mishap>) -> Result<(), EngineError> {
        let (known, mut first_crash) = (mishaps.len(), None);
        self.bisect(op, group, &mut first_crash, mishaps)?;
        if let Some(cause) = first_crash.filter(|_| mishaps.len() == known) {
            mishaps.push(Mishap { engine: RealEngine::Terraform, cause, case: None, repeats: false });
        }
        Ok(())
    }

    /// Halves the group until a failure that names no case has only one to blame.
    fn bisect(
        &mut self,
        op: Op,
        mut group: Vec<&mut Progress>,
        first_crash: &mut Option<String>,
        mishaps: &mut Vec<Mishap>,
    ) -> Result<(), EngineError> {
        while !group.is_empty() {
            let entries: Vec<_> = group.iter().map(|progress| progress.entry()).collect();
            let Run { applied, stray, mut reports } = self.runner.run(op, &entries)?;

            // Dropping the cases that were named may take a stray error with them, but only before the
            // apply: after it, every case looks finished.
            if let Some(stray) = stray.filter(|_| applied || !reports.iter().any(Report::failed)) {
                let is_first_crash = matches!(stray, Stray::Crash(_)) && first_crash.is_none();
                if let (Stray::Crash(printed), true) = (&stray, is_first_crash) {
                    *first_crash = Some(printed.clone());
                    self.check_health()?;
                }
                if group.len() > 1 {
                    let half = group.split_off(group.len() / 2);
                    self.bisect(op, half, first_crash, mishaps)?;
                    continue;
                }
                match stray {
                    Stray::Crash(_) if is_first_crash => continue,
                    Stray::Errors(errors) => reports[0].events.errors.extend(errors),
                    Stray::Crash(cause) => {
                        reports[0].seen.panic = Some(cause.clone());
                        let case = Some(group[0].case.clone());
                        mishaps.push(Mishap { engine: RealEngine::Terraform, cause, case, repeats: true });
                    }
                }
                self.check_health()?;
            }

            let mut unfinished = Vec::new();
            for (progress, report) in group.into_iter().zip(reports) {
                if applied || report.failed() {
                    progress.finish_step(report, applied)?;
                } else {
                    unfinished.push(progress);
                }
            }
            group = unfinished;
        }
        Ok(())
    }

    /// Runs no case at all, so that a broken setup is never blamed on one.
    fn check_health(&mut self) -> Result<(), EngineError> {
        let cause = match self.runner.run(Op::Up, &[])?.stray {
            Some(Stray::Errors(errors)) => errors.join("\n"),
            Some(Stray::Crash(printed)) => printed,
            None => return Ok(()),
        };
        Err(EngineError(format!("OpenTofu fails even without a case: {cause}")))
    }
}

/// The op that the most cases need next.
fn most_wanted(all: &[Progress]) -> Option<Op> {
    let demand = |op| all.iter().filter(|progress| progress.next_op() == Some(op)).count();
    // Imports come first in their cases, and the steps after them can then join the others.
    if demand(Op::Import) > 0 {
        return Some(Op::Import);
    }
    [Op::Refresh, Op::Up].into_iter().filter(|&op| demand(op) > 0).max_by_key(|&op| demand(op))
}

impl Progress<'_> {
    fn next_step(&self) -> Option<&Step> {
        let alive = self.steps.last().is_none_or(|step| step.outcome == Outcome::Ok);
        self.case.steps.get(self.steps.len()).filter(|_| alive)
    }

    fn next_op(&self) -> Option<Op> {
        self.next_step().map(|step| step.op)
    }

    fn entry(&self) -> Entry<'_> {
        let step = &self.case.steps[self.steps.len()];
        Entry { schema: self.case.schema_of(step), step, prior: self.state.as_ref() }
    }

    fn finish_step(&mut self, report: Report, applied: bool) -> Result<(), EngineError> {
        let Entry { schema, step, .. } = self.entry();
        let traced = step::trace_step(step.op, &schema.root, &report, applied)?;
        self.steps.push(traced);
        self.state = report.state;
        Ok(())
    }
}
