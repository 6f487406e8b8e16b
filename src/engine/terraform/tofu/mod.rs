//! Cases on OpenTofu or HashiCorp Terraform, against providers that the probe serves.
//!
//! Starting OpenTofu costs far more than a resource does, so each run takes the next step of many
//! cases. Their states are kept here between runs, which makes any run safe to repeat with fewer.

mod address;
mod events;
mod expression;
pub(crate) mod hcl;
mod run;
mod state;
mod step;

use run::{Entry, Report, Run, Runner, Stray, run_as};
use state::Instance;

use super::{TerraformBinary, TerraformSide};
use crate::case::{Case, NotCompared, Op, Role, Step, TerraformStep, TerraformTrace};
use crate::engine::probe::ProbeBinary;
use crate::engine::{EngineError, Mishap, RealEngine, Skipped};
use crate::terraform::with_supplied_values;

/// Larger runs are no faster, since OpenTofu rewrites the whole state after each resource.
const CASES_PER_RUN: usize = 128;
const CASES_PER_BATCH: usize = 100;

pub(crate) struct Tofu {
    binary: TerraformBinary,
    runner: Runner,
}

/// A case, and how far it has got.
struct Progress<'a> {
    case: &'a Case,
    steps: Vec<TerraformStep>,
    state: Option<Instance>,
    /// A run with no other case in it has broken once.
    broke_alone: bool,
    skipped: Option<Skipped>,
}

impl TerraformSide for Tofu {
    fn run(
        &mut self,
        cases: &[&Case],
        mishaps: &mut Vec<Mishap>,
    ) -> Result<Vec<Result<TerraformTrace, Skipped>>, EngineError> {
        let cases: Vec<_> = cases.iter().map(|case| with_supplied_values(case)).collect();
        let start = |case| Progress {
            case,
            steps: Vec::new(),
            state: None,
            broke_alone: false,
            skipped: self.binary.refusal(case),
        };
        let mut all: Vec<_> = cases.iter().map(AsRef::as_ref).map(start).collect();
        while let Some(op) = most_wanted(&all) {
            let group = all.iter_mut().filter(|progress| progress.next_op() == Some(op));
            self.advance(op, group.take(CASES_PER_RUN).collect(), mishaps)?;
        }
        Ok(all
            .into_iter()
            .map(|Progress { steps, skipped, .. }| skipped.map_or(Ok(TerraformTrace { steps }), Err))
            .collect())
    }

    fn is_real(&self) -> bool {
        true
    }

    fn batch_size(&self) -> usize {
        CASES_PER_BATCH
    }
}

impl Tofu {
    pub(crate) fn start(binary: &TerraformBinary, probe: &ProbeBinary) -> Result<Self, EngineError> {
        let mut tofu = Self { binary: binary.clone(), runner: Runner::start(&binary.path, probe)? };
        tofu.check_health()?;
        Ok(tofu)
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
                if let (Stray::Crash(printed), None) = (&stray, &first_crash) {
                    *first_crash = Some(printed.clone());
                    self.check_health()?;
                }
                if group.len() > 1 {
                    let half = group.split_off(group.len() / 2);
                    self.bisect(op, half, first_crash, mishaps)?;
                    continue;
                }
                match stray {
                    Stray::Errors(errors) => {
                        self.check_health()?;
                        reports[0].events.errors.extend(errors);
                    }
                    Stray::Crash(_) if !std::mem::replace(&mut group[0].broke_alone, true) => continue,
                    Stray::Crash(cause) => {
                        self.check_health()?;
                        let case = Some(group[0].case.clone());
                        group[0].skipped = Some(Skipped { reason: NotCompared::TerraformLost, cause: cause.clone() });
                        mishaps.push(Mishap { engine: RealEngine::Terraform, cause, case, repeats: true });
                        return Ok(());
                    }
                }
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
        Err(EngineError(format!("{} fails even without a case: {cause}", self.binary)))
    }
}

/// The op that the most cases need next.
fn most_wanted(all: &[Progress]) -> Option<Op> {
    let demand = |op| all.iter().filter(|progress| progress.next_op() == Some(op)).count();
    // Imports come first in their cases, and the steps after them can then join the others.
    if demand(Op::Import) > 0 {
        return Some(Op::Import);
    }
    [Op::Lookup, Op::Configure, Op::Refresh, Op::Up]
        .into_iter()
        .filter(|&op| demand(op) > 0)
        .max_by_key(|&op| demand(op))
}

impl Progress<'_> {
    fn next_step(&self) -> Option<&Step> {
        let alive = self.skipped.is_none()
            && self
                .case
                .steps
                .iter()
                .zip(&self.steps)
                .next_back()
                .is_none_or(|(step, taken)| step.survives(taken.outcome));
        self.case.steps.get(self.steps.len()).filter(|_| alive)
    }

    fn next_op(&self) -> Option<Op> {
        self.next_step().map(|step| run_as(step.op))
    }

    fn entry(&self) -> Entry<'_> {
        let step = &self.case.steps[self.steps.len()];
        Entry { schema: self.case.schema_of(step), step, prior: self.state.as_ref() }
    }

    fn finish_step(&mut self, report: Report, applied: bool) -> Result<(), EngineError> {
        let Entry { schema, step, .. } = self.entry();
        let traced = step::trace_step(step, schema, &report, applied)?;
        let state = report.state.filter(|_| step.op.role() == Role::Resource);
        self.steps.push(traced);
        (self.state, self.broke_alone) = (state, false);
        Ok(())
    }
}
