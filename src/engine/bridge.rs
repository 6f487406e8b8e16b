//! One bridge, modelled or real, as the Pulumi side of a case.

use std::borrow::Cow;

use super::probe::{Probe, ProbeBinary, Refusal};
use super::{EngineError, Mishap, RealEngine, Skipped, interrupt, model};
use crate::case::{Case, Op, PulumiTrace};
use crate::pulumi::{self, Failure, Lost, Provider};
use crate::quirk::{QuirkSet, Switches};
use crate::schema::{Naming, Schema, Sdk};

/// A probe that loses this many cases in a row is broken whatever the case.
const LOSSES_IN_A_ROW: usize = 10;

pub(super) type Ran = Result<(PulumiTrace, Option<QuirkSet>), Skipped>;

pub(super) struct Bridge {
    /// The translator's quirks, which also explain a real bridge's divergences.
    pub quirks: QuirkSet,
    pub probe: Option<Probe>,
    /// The canary's fault.
    pub loses_updates: bool,
    losses: usize,
}

impl Bridge {
    pub(super) fn model(quirks: QuirkSet) -> Self {
        Self { quirks, probe: None, loses_updates: false, losses: 0 }
    }

    pub(super) fn start(quirks: QuirkSet, binary: Option<&ProbeBinary>) -> Result<Self, EngineError> {
        Ok(Self { probe: binary.map(Probe::start).transpose()?, ..Self::model(quirks) })
    }

    /// With `first`, that bridge runs the first step, and this one takes over what it stored.
    pub(super) fn run(
        &mut self,
        case: &Case,
        mut first: Option<&mut Self>,
        mishaps: &mut Vec<Mishap>,
    ) -> Result<Ran, EngineError> {
        let shown = if self.loses_updates { Cow::Owned(without_updates(case)) } else { Cow::Borrowed(case) };
        let mut attempt = || match self.attempt(&shown, first.as_deref_mut()) {
            Ok(ran) => Ok(Ok(ran)),
            Err(Lost(cause)) => {
                let restarted =
                    self.restart_if_broken()? | first.as_mut().map_or(Ok(false), |first| first.restart_if_broken())?;
                if restarted { Ok(Err(cause)) } else { Err(EngineError(cause)) }
            }
        };
        let cause = match attempt()? {
            Ok(ran) => {
                self.losses = 0;
                return Ok(ran);
            }
            Err(cause) => cause,
        };
        let again = attempt()?;
        self.losses = if again.is_err() { self.losses + 1 } else { 0 };
        if self.losses == LOSSES_IN_A_ROW {
            return Err(EngineError(format!("the bridge failed on {LOSSES_IN_A_ROW} cases in a row: {cause}")));
        }
        mishaps.push(Mishap { engine: RealEngine::Bridge, cause, case: Some(case.clone()), repeats: again.is_err() });
        Ok(again.unwrap_or_else(|cause| Err(Skipped::Lost(cause))))
    }

    fn attempt(&mut self, case: &Case, first: Option<&mut Self>) -> Result<Ran, Lost> {
        let Some(probe) = &mut self.probe else {
            return Ok(Ok(match first {
                Some(first) => (model::upgraded(case, first.quirks, self.quirks), None),
                None => {
                    let (trace, fired) = model::pulumi(case, case.steps.len(), self.quirks);
                    (trace, Some(fired).filter(|_| !self.loses_updates))
                }
            }));
        };
        let mut first =
            first.map(|first| first.probe.as_mut().expect("a real bridge takes state only from a real one"));
        if let Some(reason) = too_old(probe, &case.schemas)? {
            return Ok(Err(Skipped::Unsupported(reason)));
        }
        if let (Some(first), Some(step)) = (&mut first, case.steps.first())
            && let Some(reason) = too_old(first, [case.schema_of(step)])?
        {
            return Ok(Err(Skipped::Unsupported(reason)));
        }
        // The engine is today's, whatever the bridge.
        let switches = Switches::new(QuirkSet::released());
        let trace = match first {
            None => pulumi::run(case, case.steps.len(), probe, &switches),
            Some(first) => pulumi::run_upgraded(case, (first, &switches), (probe, &switches)),
        };
        Ok(Ok((trace?, None)))
    }

    fn restart_if_broken(&mut self) -> Result<bool, EngineError> {
        if interrupt::requested() {
            return Err(EngineError::interrupted());
        }
        self.probe.as_mut().map_or(Ok(false), Probe::restart_if_broken)
    }

    /// The bridge's names for a schema's fields.
    pub(super) fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        let Some(probe) = &mut self.probe else { return Ok(crate::bridge::naming(schema)) };
        match probe.begin(schema, &Default::default()) {
            Ok(naming) => Ok(Naming::clone(&naming)),
            Err(Failure::Error(reason) | Failure::Panic(reason) | Failure::Lost(reason)) => Err(EngineError(reason)),
        }
    }
}

/// Why the probe's release cannot run one of the schemas.
fn too_old<'a>(probe: &mut Probe, schemas: impl IntoIterator<Item = &'a Schema>) -> Result<Option<String>, Lost> {
    let recent = |schema: &&Schema| schema.sdk == Sdk::Framework || schema.root.any(&|field| field.write_only);
    for schema in schemas.into_iter().filter(recent) {
        match probe.refusal(schema).map_err(|error| Lost(error.0))? {
            Some(Refusal::Unsupported(reason)) => return Ok(Some(reason)),
            Some(Refusal::InvalidSchema(reason)) => return Err(Lost(format!("the SDK refuses a schema: {reason}"))),
            None => {}
        }
    }
    Ok(None)
}

/// The case as a bridge sees it that misses every edit to the program.
fn without_updates(case: &Case) -> Case {
    let mut case = case.clone();
    for index in 1..case.steps.len() {
        if let [earlier, step] = &mut case.steps[index - 1..=index]
            && (earlier.op, step.op, earlier.schema) == (Op::Up, Op::Up, step.schema)
        {
            step.config = earlier.config.clone();
        }
    }
    case
}
