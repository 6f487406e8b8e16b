//! Cases on the real Pulumi CLI, against providers that the probe serves.
//!
//! Starting the CLI costs far more than a resource does, so each run takes the next step of many cases. Each case has
//! a provider of its own, and its entries in the stack are kept here between runs, so any run can be repeated with fewer.

mod binary;
mod events;
mod progress;
mod run;
mod stack;
mod workspace;
pub mod yaml;

use std::io;

pub use binary::PulumiBinary;
use progress::Progress;
use run::{Commands, Server};
pub use stack::token_of;
use workspace::Workspace;

use super::on_probe::read_asset_files;
use super::{Nature, OnProbe, OnTranslator, PulumiSide};
use crate::case::{Case, NotCompared, Op, Outcome, PulumiTrace};
use crate::engine::probe::ProbeBinary;
use crate::engine::{EngineError, Mishap, PulumiRan, RealEngine, Skipped, interrupt};
use crate::schema::{Naming, Schema};
use crate::sorted::SortedMap;

/// A batch takes some thirty runs of the CLI, whatever its size. The bridge's generator leaves a dozen
/// sockets open for each, until the probe is started again.
const CASES_PER_BATCH: usize = 250;

pub struct OnCli {
    binary: PulumiBinary,
    workspace: Workspace,
    /// The same bridge under the engine model.
    direct: OnProbe,
    server: Server,
    /// An older bridge that runs the first step.
    older: Option<Server>,
}

impl PulumiSide for OnCli {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<PulumiRan, EngineError> {
        Ok(self.run_all(&[case], mishaps)?.remove(0))
    }

    fn run_all(&mut self, cases: &[&Case], mishaps: &mut Vec<Mishap>) -> Result<Vec<PulumiRan>, EngineError> {
        let batches = cases.chunks(CASES_PER_BATCH).map(|batch| self.run_batch(batch, mishaps));
        Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn batch_size(&self) -> usize {
        CASES_PER_BATCH
    }

    fn under_engine_model(&mut self) -> &mut dyn PulumiSide {
        &mut self.direct
    }

    fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        self.direct.naming(schema)
    }

    fn model(&self) -> OnTranslator {
        self.direct.model()
    }

    fn nature(&self) -> Nature {
        Nature::Real
    }
}

impl OnCli {
    pub(crate) fn start(
        binary: &PulumiBinary,
        probe: &ProbeBinary,
        older: Option<&ProbeBinary>,
        model: OnTranslator,
    ) -> Result<Self, EngineError> {
        let broken = |error| unusable(binary, error);
        Ok(Self {
            binary: binary.clone(),
            workspace: Workspace::create(binary).map_err(broken)?,
            direct: OnProbe::start(probe, older, model)?,
            server: Server::start(probe).map_err(broken)?,
            older: older.map(Server::start).transpose().map_err(broken)?,
        })
    }

    fn run_batch(&mut self, cases: &[&Case], mishaps: &mut Vec<Mishap>) -> Result<Vec<PulumiRan>, EngineError> {
        self.restart_servers()?;
        let mut all = Vec::new();
        for (position, &case) in cases.iter().enumerate() {
            let forecast = self.direct.run(case, mishaps)?;
            let namings = if forecast.is_ok() { self.direct.describe(case)? } else { Vec::new() };
            all.push(forecast.map(|forecast| Progress::new(case, position, forecast, namings)));
        }
        loop {
            let mut waiting = SortedMap::<_, Vec<_>>::new();
            for progress in all.iter_mut().flatten() {
                if let Some(commands) = progress.next_commands() {
                    waiting
                        .get_or_default((commands, progress.steps.is_empty() && self.older.is_some()))
                        .push(progress);
                }
            }
            // Imports come first in their cases, and the steps after them can then join the others.
            let urgency = |((commands, _), group): &(_, Vec<_>)| (*commands == Commands::Import, group.len());
            let Some(((commands, _), group)) = waiting.into_iter().max_by_key(urgency) else { break };
            // An error in one case can end the run for all.
            let (lone, together): (Vec<_>, Vec<_>) =
                group.into_iter().partition(|progress| progress.is_likely_to_fail());
            for group in lone.into_iter().map(|progress| vec![progress]).chain([together]) {
                self.advance(commands, group, mishaps)?;
            }
        }
        let trace = |Progress { case, steps, skipped, .. }| {
            skipped.map_or_else(|| Ok(read_asset_files(case, PulumiTrace { steps })), Err)
        };
        Ok(all.into_iter().map(|progress| trace(progress?)).collect())
    }

    /// Takes the next step of every case in the group, and divides the group until a failure has only one to blame.
    fn advance(
        &mut self,
        commands: Commands,
        mut group: Vec<&mut Progress>,
        mishaps: &mut Vec<Mishap>,
    ) -> Result<(), EngineError> {
        let mut first_loss = None;
        while !group.is_empty() {
            let hands_over = group[0].steps.is_empty() && self.older.is_some();
            let server = self.older.as_mut().filter(|_| hands_over).unwrap_or(&mut self.server);
            let run = server.run(&self.workspace, commands, &group).and_then(|run| {
                let last = run.last();
                // A run that fails before it asks the bridge anything has a program or a schema that the CLI cannot use.
                match last.output.succeeded || last.seen.iter().any(|seen| seen.asked || seen.panic.is_some()) {
                    true => Ok(run),
                    false => Err(io::Error::other(last.output.events.errors().join("\n"))),
                }
            });
            if interrupt::requested() {
                return Err(EngineError::interrupted());
            }
            match run {
                Ok(run) if run.last().output.succeeded || group.len() == 1 => {
                    for (position, progress) in group.drain(..).enumerate() {
                        progress.finish_step(&run, position);
                        self.complete_step(progress, hands_over)?;
                    }
                }
                run if group.len() > 1 => {
                    let is_named = |progress: &&mut Progress| {
                        run.as_ref().is_ok_and(|run| run.last().output.events.blames(&progress.provider))
                    };
                    let part = group.iter().position(is_named).map(|named| vec![group.remove(named)]);
                    let part = part.unwrap_or_else(|| group.split_off(group.len() / 2));
                    self.advance(commands, part, mishaps)?;
                }
                run => {
                    let cause = run.err().map(|error| error.to_string()).unwrap_or_default();
                    self.workspace = Workspace::create(&self.binary).map_err(|error| unusable(&self.binary, error))?;
                    self.restart_servers()?;
                    if let Some(cause) = first_loss.replace(cause) {
                        let (engine, case) = (RealEngine::Pulumi, Some(group[0].case.clone()));
                        group[0].skipped = Some(Skipped { reason: NotCompared::PulumiLost, cause: cause.clone() });
                        mishaps.push(Mishap { engine, cause, case, repeats: true });
                        return Ok(());
                    }
                }
            }
        }
        mishaps.extend(first_loss.map(|cause| Mishap {
            engine: RealEngine::Pulumi,
            cause,
            case: None,
            repeats: false,
        }));
        Ok(())
    }

    /// Adds to the latest step what the CLI has no say in.
    fn complete_step(&mut self, progress: &mut Progress, hands_over: bool) -> Result<(), EngineError> {
        let (step, resource) = (&progress.case.steps[progress.steps.len() - 1], progress.resource());
        let taken = progress.steps.last_mut().expect("a step has been taken");
        if let Some(resource) = resource.as_ref().filter(|_| matches!(step.op, Op::Refresh | Op::Import))
            && taken.outcome == Outcome::Ok
        {
            taken.view.inputs_rejected = self.direct.refuses(progress.case.schema_of(step), &resource.inputs)?;
        }
        taken.view.handover = resource.filter(|_| hands_over).map(Box::new);
        Ok(())
    }

    fn restart_servers(&mut self) -> Result<(), EngineError> {
        let mut servers = [&mut self.server].into_iter().chain(&mut self.older);
        servers.try_for_each(Server::restart).map_err(|error| unusable(&self.binary, error))
    }
}

fn unusable(binary: &PulumiBinary, error: io::Error) -> EngineError {
    EngineError(format!("{binary} fails even without a case: {error}"))
}
