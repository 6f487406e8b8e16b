//! Case in, trace out: on the models, on OpenTofu, and on a real bridge through the probe.

mod bridge;
mod child;
mod choice;
pub mod go_test;
pub mod interrupt;
mod mishap;
pub mod model;
mod probe;
mod setup;
mod tofu;

pub use child::check_patience;
pub use choice::{BridgeChoice, Lineup, Pair, TerraformChoice};
pub use mishap::{Mishap, RealEngine};
#[cfg(test)]
pub(crate) use probe::release_sources;
pub(crate) use probe::{BridgeSource, write_property_path};
pub use setup::Setup;
pub(crate) use tofu::hcl;

use crate::case::{Case, PulumiTrace, TerraformTrace};
use crate::quirk::QuirkSet;
use crate::schema::{Naming, Schema};
use crate::terraform;
use bridge::Bridge;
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
}

/// Why a case has no traces.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Skipped {
    /// The chosen release of the bridge is too old for it.
    #[error("{0}")]
    Unsupported(String),
    /// It made the probe die, hang or print rubbish, twice.
    #[error("{0}")]
    Lost(String),
}

/// One worker's engines.
pub struct Engines {
    /// The translator's quirks, which also explain a real bridge's divergences.
    pub quirks: QuirkSet,
    bridge: Bridge,
    against: Option<Bridge>,
    state_from: Option<Bridge>,
    tofu: Option<Tofu>,
    mishaps: Vec<Mishap>,
}

impl EngineError {
    pub fn interrupted() -> Self {
        Self("interrupted".into())
    }
}

impl Engines {
    pub fn models(quirks: QuirkSet) -> Self {
        Self { quirks, bridge: Bridge::model(quirks), against: None, state_from: None, tofu: None, mishaps: Vec::new() }
    }

    /// The models that stand for these engines.
    pub fn modelled(&self) -> Self {
        let model = |bridge: &Option<Bridge>| bridge.as_ref().map(|bridge| Bridge::model(bridge.quirks));
        Self { against: model(&self.against), state_from: model(&self.state_from), ..Self::models(self.quirks) }
    }

    /// How many cases to hand over at once: OpenTofu is slow to start.
    pub fn batch_size(&self) -> usize {
        if self.tofu.is_some() { 100 } else { 1 }
    }

    pub fn are_models(&self) -> bool {
        let is_real = |bridge: &Bridge| bridge.probe.is_some();
        !is_real(&self.bridge) && !self.against.as_ref().is_some_and(is_real) && self.tofu.is_none()
    }

    /// Whether [`Self::run`] would only run the two models, as they are.
    pub fn runs_plain_models(&self) -> bool {
        self.bridge.probe.is_none() && !self.bridge.loses_updates && self.tofu.is_none()
    }

    /// A result for each case, in order.
    pub fn run(&mut self, cases: &[Case]) -> Result<Vec<Result<Traces, Skipped>>, EngineError> {
        let pulumi = cases.iter().map(|case| self.bridge.run(case, None, &mut self.mishaps));
        let pulumi = pulumi.collect::<Result<Vec<_>, _>>()?;
        let ran = cases.iter().zip(&pulumi).filter(|(_, ran)| ran.is_ok()).map(|(case, _)| case);
        let mut terraform = self.terraform(ran)?.into_iter();
        let mut paired = |(pulumi, _)| Traces {
            terraform: terraform.next().expect("there is a trace for each case that the bridge ran"),
            pulumi,
        };
        Ok(pulumi.into_iter().map(|ran| ran.map(&mut paired)).collect())
    }

    pub fn terraform<'a>(&mut self, cases: impl Iterator<Item = &'a Case>) -> Result<Vec<TerraformTrace>, EngineError> {
        match &mut self.tofu {
            None => Ok(cases.map(terraform::run).collect()),
            Some(tofu) => {
                let cases: Vec<_> = cases.map(|case| terraform::with_supplied_values(case).into_owned()).collect();
                tofu.run(&cases, &mut self.mishaps)
            }
        }
    }

    /// For callers to whom a case that cannot run is an error. The translator also tells which quirks fired.
    pub fn pulumi(&mut self, case: &Case) -> Result<(PulumiTrace, Option<QuirkSet>), EngineError> {
        self.bridge.run(case, None, &mut self.mishaps)?.map_err(|skipped| EngineError(skipped.to_string()))
    }

    /// The case on the bridge of `--against`, with that bridge's quirks, if there is one and it can run it.
    pub fn against(&mut self, case: &Case, own: &Traces) -> Result<Option<(Traces, QuirkSet)>, EngineError> {
        let Some(against) = &mut self.against else { return Ok(None) };
        let mut mishaps = Vec::new();
        let ran = against.run(case, None, &mut mishaps)?.ok();
        let of_baseline = |mishap| Mishap { engine: RealEngine::Baseline, ..mishap };
        self.mishaps.extend(mishaps.into_iter().map(of_baseline));
        Ok(ran.map(|(pulumi, _)| (Traces { terraform: own.terraform.clone(), pulumi }, against.quirks)))
    }

    /// The case with its first step on the bridge of `--state-from`, if there is one.
    pub fn upgraded(&mut self, case: &Case, own: &Traces) -> Result<Option<Result<Traces, Skipped>>, EngineError> {
        let Some(first) = &mut self.state_from else { return Ok(None) };
        let ran = self.bridge.run(case, Some(first), &mut self.mishaps)?;
        Ok(Some(ran.map(|(pulumi, _)| Traces { terraform: own.terraform.clone(), pulumi })))
    }

    /// The bridge's names for a schema's fields.
    pub fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        self.bridge.naming(schema)
    }

    /// Those since the last call.
    pub fn take_mishaps(&mut self) -> Vec<Mishap> {
        std::mem::take(&mut self.mishaps)
    }
}

/// Prints a line to standard error, which nobody need be reading.
pub fn note(line: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{line}").ok();
}
