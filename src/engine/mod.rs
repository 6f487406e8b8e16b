//! Case in, trace out: on the models, on OpenTofu, and on a real bridge through the probe.

mod checkout;
mod child;
mod choice;
mod code_map;
pub mod go_test;
pub mod interrupt;
mod locate;
mod mishap;
pub mod model;
mod probe;
mod pulumi;
mod setup;
mod terraform;

pub use checkout::{Repository, ScratchCopy};
pub use child::check_patience;
pub use choice::{BridgeChoice, EngineChoice, Lineup, Pair, TerraformChoice};
pub use code_map::{CodeBlock, CodeMap, Reached};
pub use mishap::{Mishap, RealEngine};
#[cfg(test)]
pub(crate) use probe::bridge_sources;
pub use probe::{Asker, ProviderChoice, ProviderModule};
pub(crate) use probe::{BridgeSource, MODULE, Probe, Struct, probe_sources, read_property_path, write_property_path};
pub(crate) use pulumi::{token_of, yaml};
pub use setup::Setup;
pub(crate) use terraform::tofu::hcl;

use crate::case::{Case, NotCompared, PulumiTrace, TerraformTrace};
use crate::quirk::QuirkSet;
use crate::schema::{Naming, Schema};
use pulumi::{Nature, OnTranslator, PulumiSide};
use terraform::TerraformSide;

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
#[error("{cause}")]
pub struct Skipped {
    pub reason: NotCompared,
    pub cause: String,
}

pub type Ran = Result<Traces, Skipped>;
pub type PulumiRan = Result<PulumiTrace, Skipped>;

/// One worker's engines.
pub struct Engines {
    terraform: Box<dyn TerraformSide>,
    bridge: Box<dyn PulumiSide>,
    against: Option<Box<dyn PulumiSide>>,
    /// The bridge again, taking over from that of `--state-from`.
    upgraded: Option<Box<dyn PulumiSide>>,
    /// A case with several releases of a provider is asked what it suffers without the upgrade too.
    pub weighs_upgrades: bool,
    /// Any real CLI is passed over for now.
    skips_cli: bool,
    mishaps: Vec<Mishap>,
    /// What each case has reached in the bridge, while somebody is [watching](Self::watching).
    reached: Option<Vec<Reached>>,
}

impl EngineError {
    pub fn interrupted() -> Self {
        Self("interrupted".into())
    }
}

impl Engines {
    pub fn models(quirks: QuirkSet) -> Self {
        let (terraform, bridge) = (Box::new(terraform::Model), Box::new(OnTranslator { quirks, older: None }));
        Self {
            terraform,
            bridge,
            against: None,
            upgraded: None,
            weighs_upgrades: false,
            skips_cli: false,
            mishaps: Vec::new(),
            reached: None,
        }
    }

    /// The models that stand for these engines.
    pub fn modelled(&self) -> Self {
        let [against, upgraded] =
            [&self.against, &self.upgraded].map(|side| side.as_ref().map(|side| Box::new(side.model()) as _));
        Self { against, upgraded, weighs_upgrades: self.weighs_upgrades, ..Self::models(self.quirks()) }
    }

    /// Does some work with the Terraform model in place of a real binary.
    pub fn with_terraform_model<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let real = std::mem::replace(&mut self.terraform, Box::new(terraform::Model));
        let result = work(self);
        self.terraform = real;
        result
    }

    /// Does some work with the engine model in place of the real CLI.
    pub fn with_engine_model<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let skipped = std::mem::replace(&mut self.skips_cli, true);
        let result = work(self);
        self.skips_cli = skipped;
        result
    }

    pub fn uses_cli(&self) -> bool {
        !self.skips_cli && self.bridge.batch_size() > 1
    }

    /// The translator's quirks, which also explain a real bridge's divergences.
    pub fn quirks(&self) -> QuirkSet {
        self.bridge.model().quirks
    }

    pub fn batch_size(&self) -> usize {
        self.terraform.batch_size().max(if self.skips_cli { 1 } else { self.bridge.batch_size() })
    }

    pub fn are_models(&self) -> bool {
        !self.terraform.is_real()
            && [&self.bridge].into_iter().chain(&self.against).all(|side| side.nature() != Nature::Real)
    }

    /// Whether [`Self::run`] would only run the two models, as they are.
    pub fn runs_plain_models(&self) -> bool {
        !self.terraform.is_real() && self.bridge.nature() == Nature::Model
    }

    /// A result for each case, in order.
    pub fn run(&mut self, cases: &[Case]) -> Result<Vec<Ran>, EngineError> {
        let pulumi = self.pulumi(&Vec::from_iter(cases))?;
        let ran: Vec<_> = cases.iter().zip(&pulumi).filter(|(_, ran)| ran.is_ok()).map(|(case, _)| case).collect();
        let mut terraform = self.terraform(&ran)?.into_iter();
        let paired = pulumi.into_iter().map(|pulumi| {
            Ok(Traces { pulumi: pulumi?, terraform: terraform.next().expect("it had each case that the bridge ran")? })
        });
        Ok(paired.collect())
    }

    pub fn terraform(&mut self, cases: &[&Case]) -> Result<Vec<Result<TerraformTrace, Skipped>>, EngineError> {
        self.terraform.run(cases, &mut self.mishaps)
    }

    pub fn pulumi(&mut self, cases: &[&Case]) -> Result<Vec<PulumiRan>, EngineError> {
        let bridge = in_use(&mut *self.bridge, self.skips_cli);
        let Some(reached) = &mut self.reached else { return bridge.run_all(cases, &mut self.mishaps) };
        let mut watched = |case| {
            let trace = bridge.run(case, &mut self.mishaps)?;
            reached.push(bridge.take_reached()?);
            Ok(trace)
        };
        cases.iter().map(|case| watched(case)).collect()
    }

    /// Does some work, and tells what each case that it ran has reached in a bridge that counts its coverage.
    pub fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Reached>) {
        self.reached = Some(Vec::new());
        (work(self), self.reached.take().unwrap_or_default())
    }

    /// The cases on the bridge of `--against`, if there is one, with that bridge's quirks.
    pub fn against(&mut self, cases: &[&Case]) -> Result<Option<(Vec<PulumiRan>, QuirkSet)>, EngineError> {
        let Some(against) = &mut self.against else { return Ok(None) };
        let mut mishaps = Vec::new();
        let as_baseline = |Skipped { reason, cause }| Skipped {
            reason: if reason.is_loss() { NotCompared::BaselineLost } else { NotCompared::BaselineTooOld },
            cause,
        };
        let ran = in_use(&mut **against, self.skips_cli).run_all(cases, &mut mishaps)?;
        self.mishaps.extend(mishaps.into_iter().map(|mishap| Mishap { engine: RealEngine::Baseline, ..mishap }));
        Ok(Some((ran.into_iter().map(|ran| ran.map_err(as_baseline)).collect(), against.model().quirks)))
    }

    /// The cases with their first step on the bridge of `--state-from`, if there is one.
    pub fn upgraded(&mut self, cases: &[&Case]) -> Result<Option<Vec<PulumiRan>>, EngineError> {
        let upgraded = self.upgraded.as_mut().map(|upgraded| in_use(&mut **upgraded, self.skips_cli));
        upgraded.map(|upgraded| upgraded.run_all(cases, &mut self.mishaps)).transpose()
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

fn in_use(side: &mut dyn PulumiSide, skips_cli: bool) -> &mut dyn PulumiSide {
    if skips_cli { side.under_engine_model() } else { side }
}

/// Prints a line to standard error, which nobody need be reading.
pub fn note(line: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{line}").ok();
}
