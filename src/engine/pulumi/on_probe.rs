//! The engine's steps on a real bridge, which may die at any of them.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use super::{Nature, OnTranslator, PulumiSide};
use crate::case::{Case, Misdeclared, NotCompared, PulumiTrace, Role, Script};
use crate::engine::probe::{Probe, ProbeBinary, Refusal};
use crate::engine::{EngineError, Mishap, PulumiRan, Reached, RealEngine, Skipped, interrupt};
use crate::pulumi::{self, AsItIs, Failure, Lost, Provider};
use crate::quirk::{Profile, Switches};
use crate::schema::{Field, Naming, Packaging, Schema, Sdk};
use crate::value::{Properties, Property};

/// A probe that loses this many cases in a row is broken whatever the case.
const LOSSES_IN_A_ROW: usize = 10;

pub struct OnProbe {
    probe: Probe,
    /// An older bridge that runs the first step.
    older: Option<Probe>,
    model: OnTranslator,
    losses: usize,
}

impl PulumiSide for OnProbe {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<PulumiRan, EngineError> {
        let cause = match self.attempt_and_recover(case)? {
            Ok(ran) => {
                self.losses = 0;
                return Ok(ran);
            }
            Err(Lost(cause)) => cause,
        };
        let again = self.attempt_and_recover(case)?;
        self.losses = if again.is_err() { self.losses + 1 } else { 0 };
        if self.losses >= LOSSES_IN_A_ROW {
            return Err(EngineError(format!("the bridge failed on {LOSSES_IN_A_ROW} cases in a row: {cause}")));
        }
        mishaps.push(Mishap { engine: RealEngine::Bridge, cause, case: Some(case.clone()), repeats: again.is_err() });
        Ok(again.unwrap_or_else(|Lost(cause)| Err(Skipped { reason: NotCompared::BridgeLost, cause })))
    }

    fn under_engine_model(&mut self) -> &mut dyn PulumiSide {
        self
    }

    fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        let naming = self.probe.begin(schema, Script::plain());
        naming.map(|naming| Naming::clone(&naming)).map_err(|failure| EngineError(failure.into_message()))
    }

    fn model(&self) -> OnTranslator {
        self.model
    }

    fn nature(&self) -> Nature {
        Nature::Real
    }

    fn take_reached(&mut self) -> Result<Reached, EngineError> {
        self.probe.take_reached()
    }
}

/// A step's names, and the faults of its Pulumi schema.
type Described = (Arc<Naming>, Vec<Misdeclared>);

impl OnProbe {
    pub(crate) fn start(
        binary: &ProbeBinary,
        older: Option<&ProbeBinary>,
        model: OnTranslator,
    ) -> Result<Self, EngineError> {
        Ok(Self { probe: Probe::start(binary)?, older: older.map(Probe::start).transpose()?, model, losses: 0 })
    }

    /// A loss without a broken probe is no accident, and so is an error.
    fn attempt_and_recover(&mut self, case: &Case) -> Result<Result<PulumiRan, Lost>, EngineError> {
        [&mut self.probe].into_iter().chain(&mut self.older).try_for_each(Probe::restart_if_worn)?;
        let attempt = self.attempt(case);
        if let Err(Lost(cause)) = &attempt {
            if interrupt::requested() {
                return Err(EngineError::interrupted());
            }
            if !(self.probe.restart_if_broken()? | self.older.as_mut().map_or(Ok(false), Probe::restart_if_broken)?) {
                return Err(EngineError(cause.clone()));
            }
        }
        Ok(attempt)
    }

    fn attempt(&mut self, case: &Case) -> Result<PulumiRan, Lost> {
        let role = case.steps[0].op.role();
        if let Some(cause) = too_old(&mut self.probe, role, &case.schemas)? {
            return Ok(Err(Skipped { reason: NotCompared::BridgeTooOld, cause }));
        }
        if let (Some(older), Some(step)) = (&mut self.older, case.steps.first())
            && let Some(cause) = too_old(older, role, [case.schema_of(step)])?
        {
            return Ok(Err(Skipped { reason: NotCompared::BaselineTooOld, cause }));
        }
        // The engine is today's, whatever the bridge.
        let switches = &Switches::new(Profile::default().quirks());
        let older = self.older.as_mut().map(|older| (older, switches));
        Ok(Ok(read_asset_files(case, pulumi::run::<_, AsItIs>(case, older, (&mut self.probe, switches))?)))
    }

    /// For each step, up to one whose provider does not start.
    pub(super) fn describe(&mut self, case: &Case) -> Result<Vec<Described>, EngineError> {
        let mut described = Vec::new();
        for (index, step) in case.steps.iter().enumerate() {
            let probe = self.older.as_mut().filter(|_| index == 0).unwrap_or(&mut self.probe);
            match probe.begin(case.schema_of(step), step.script()) {
                Ok(naming) => described.push((naming, probe.finish().misdeclared)),
                Err(Failure::Lost(cause)) => return Err(EngineError(cause)),
                Err(_) => break,
            }
        }
        Ok(described)
    }

    /// Whether the bridge's Check refuses a resource's stored inputs.
    pub(super) fn refuses(&mut self, schema: &Schema, inputs: &Properties) -> Result<bool, EngineError> {
        let inputs = inputs.without_secrets();
        match self.probe.begin(schema, Script::plain()).and_then(|_| self.probe.check(Some(&inputs), &inputs)) {
            Err(Failure::Lost(cause)) => Err(EngineError(cause)),
            checked => Ok(checked.is_err()),
        }
    }
}

pub(super) fn read_asset_files(case: &Case, mut trace: PulumiTrace) -> PulumiTrace {
    if case.schemas.iter().any(|schema| schema.root.any(&Field::is_asset)) {
        for view in trace.steps.iter_mut().map(|step| &mut step.view) {
            let shown = [view.state.as_mut(), view.inputs.as_mut(), view.preview.as_mut().map(|it| &mut it.outputs)];
            shown.into_iter().flatten().for_each(|shown| *shown = shown.map(|_, value| with_files_read(value)));
        }
    }
    trace
}

/// Terraform is given an asset's text in place of a path, so the file that the bridge made of one stands for its text.
fn with_files_read(value: &Property) -> Property {
    let is_asset_file = |path: &&Path| {
        path.starts_with(env::temp_dir())
            && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("pulumi-asset-"))
    };
    let file = value.as_text().map(|text| Path::new(text.as_str())).filter(is_asset_file);
    match file.and_then(|file| fs::read_to_string(file).ok()) {
        Some(text) => Property::String(text.into()),
        None => value.map_children(with_files_read),
    }
}

/// Why the probe's release cannot run one of the schemas.
fn too_old<'a>(
    probe: &mut Probe,
    role: Role,
    schemas: impl IntoIterator<Item = &'a Schema>,
) -> Result<Option<String>, Lost> {
    let recent = |schema: &&Schema| {
        schema.sdk == Sdk::Framework
            || schema.flags.typed
            || schema.flags.packaging != Packaging::Linked
            || schema.root.any(&|field| field.write_only)
    };
    for schema in schemas.into_iter().filter(recent) {
        match probe.refusal(schema, role).map_err(|error| Lost(error.0))? {
            Some(Refusal::Unsupported(reason)) => return Ok(Some(reason)),
            Some(Refusal::InvalidSchema(reason)) => return Err(Lost(format!("the SDK refuses a schema: {reason}"))),
            None => {}
        }
    }
    Ok(None)
}
