//! Case in, trace out: on the models, on OpenTofu, and on a real bridge through the probe.

mod choice;
pub mod model;
mod probe;
mod tofu;

use std::path::PathBuf;

pub use choice::{BridgeChoice, Pair, TerraformChoice};
pub(crate) use probe::write_property_path;
pub(crate) use tofu::hcl;

use crate::case::{Case, PulumiTrace, TerraformTrace};
use crate::pulumi::{self, Failure, Lost, Provider};
use crate::quirk::{Fired, QuirkSet, Switches};
use crate::schema::{Naming, Schema, Sdk};
use crate::terraform;
use probe::{Probe, ProbeBinary, Refusal};
use tofu::Tofu;

/// An engine could not be set up or stopped working. It says nothing about any case.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(pub String);

/// What both sides did with a case.
#[derive(Clone, Debug)]
pub struct Traces {
    pub terraform: TerraformTrace,
    pub pulumi: PulumiTrace,
    /// The quirks that made a difference, if the translator ran rather than a real bridge.
    pub fired: Option<Fired>,
}

/// The chosen release of the bridge is too old for a case, and why.
#[derive(Clone, Debug)]
pub struct Unsupported(pub String);

/// A pair of engines that is built and located, ready for any number of workers to start.
pub struct Setup {
    pub pair: Pair,
    probe: Option<ProbeBinary>,
    tofu: Option<PathBuf>,
}

/// One worker's engines.
pub struct Engines {
    /// The translator's quirks, which also explain a real bridge's divergences.
    pub quirks: QuirkSet,
    bridge: Option<Probe>,
    tofu: Option<Tofu>,
}

impl Setup {
    pub fn prepare(pair: Pair) -> Result<Self, EngineError> {
        // OpenTofu is looked for first, since building the probe can take minutes.
        let tofu = match &pair.terraform {
            TerraformChoice::Model => None,
            TerraformChoice::Binary(binary) => Some(tofu::locate(binary)?),
        };
        let needs_probe = tofu.is_some() || pair.bridge.is_real();
        let probe = needs_probe.then(|| probe::build(&pair.bridge.source())).transpose()?;
        Ok(Self { pair, probe, tofu })
    }

    pub fn start(&self) -> Result<Engines, EngineError> {
        let bridge = self.probe.as_ref().filter(|_| self.pair.bridge.is_real()).map(Probe::start).transpose()?;
        let tofu = self.tofu.as_ref().zip(self.probe.as_ref()).map(|(binary, probe)| Tofu::start(binary, probe));
        Ok(Engines { quirks: self.pair.bridge.quirks(), bridge, tofu: tofu.transpose()? })
    }
}

impl Engines {
    pub fn models(quirks: QuirkSet) -> Self {
        Self { quirks, bridge: None, tofu: None }
    }

    /// How many cases to hand over at once: OpenTofu is slow to start.
    pub fn batch_size(&self) -> usize {
        if self.tofu.is_some() { 100 } else { 1 }
    }

    pub fn are_models(&self) -> bool {
        self.bridge.is_none() && self.tofu.is_none()
    }

    /// A result for each case, in order.
    pub fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Traces, Unsupported>>, EngineError> {
        let refusals = cases.iter().map(|case| self.unsupported(case)).collect::<Result<Vec<_>, _>>()?;
        let supported = cases.iter().zip(&refusals).filter(|(_, refusal)| refusal.is_none()).map(|(case, _)| case);
        let mut terraform = self.terraform(supported)?.into_iter();
        let results = cases.iter().zip(refusals).map(|(case, refusal)| {
            if let Some(refusal) = refusal {
                return Ok(Err(refusal));
            }
            let terraform = terraform.next().expect("there is a trace for each supported case");
            let (pulumi, fired) = self.pulumi(case)?;
            Ok(Ok(Traces { terraform, pulumi, fired }))
        });
        results.collect()
    }

    pub fn terraform<'a>(&mut self, cases: impl Iterator<Item = &'a Case>) -> Result<Vec<TerraformTrace>, EngineError> {
        let cases = cases.map(terraform::with_supplied_values);
        match &mut self.tofu {
            None => Ok(cases.map(|case| terraform::run(&case)).collect()),
            Some(tofu) => tofu.run(&cases.map(|case| case.into_owned()).collect::<Vec<_>>()),
        }
    }

    pub fn pulumi(&mut self, case: &Case) -> Result<(PulumiTrace, Option<Fired>), EngineError> {
        let Some(probe) = &mut self.bridge else {
            let (trace, fired) = model::pulumi(case, case.steps.len(), self.quirks);
            return Ok((trace, Some(fired)));
        };
        let trace = pulumi::run(case, case.steps.len(), probe, &Switches::new(QuirkSet::released()));
        Ok((trace.map_err(|Lost(reason)| EngineError(reason))?, None))
    }

    /// The bridge's names for a schema's fields.
    pub fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        let Some(probe) = &mut self.bridge else { return Ok(crate::bridge::naming(schema)) };
        match probe.begin(schema, &Default::default()) {
            Ok(naming) => Ok(Naming::clone(&naming)),
            Err(Failure::Error(reason) | Failure::Panic(reason) | Failure::Lost(reason)) => Err(EngineError(reason)),
        }
    }

    fn unsupported(&mut self, case: &Case) -> Result<Option<Unsupported>, EngineError> {
        let Some(probe) = &mut self.bridge else { return Ok(None) };
        let recent = |schema: &&Schema| schema.sdk == Sdk::Framework || schema.root.any(&|field| field.write_only);
        for schema in case.schemas.iter().filter(recent) {
            match probe.refusal(schema)? {
                Some(Refusal::Unsupported(reason)) => return Ok(Some(Unsupported(reason))),
                Some(Refusal::InvalidSchema(reason)) => {
                    return Err(EngineError(format!("the SDK refuses a schema: {reason}")));
                }
                None => {}
            }
        }
        Ok(None)
    }
}
