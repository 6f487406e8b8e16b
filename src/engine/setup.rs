//! Engines that are built and located, ready for any number of workers to start.

use std::path::PathBuf;

use super::bridge::Bridge;
use super::probe::{self, ProbeBinary};
use super::tofu::{self, Tofu};
use super::{BridgeChoice, EngineError, Engines, Lineup, TerraformChoice};

#[derive(Clone)]
pub struct Setup {
    pub lineup: Lineup,
    probes: Vec<(BridgeChoice, ProbeBinary)>,
    /// OpenTofu, and the probe that serves its providers.
    tofu: Option<(PathBuf, ProbeBinary)>,
    loses_updates: bool,
}

impl Setup {
    pub fn prepare(lineup: impl Into<Lineup>) -> Result<Self, EngineError> {
        Self::prepare_beside(lineup.into(), None)
    }

    /// Other engines, which share the probes that these have.
    pub fn prepare_another(&self, lineup: Lineup) -> Result<Self, EngineError> {
        Self::prepare_beside(lineup, Some(self))
    }

    /// The same with a fault planted in the bridge, which no quirk explains: it misses every update.
    pub fn sabotaged(&self) -> Self {
        Self { loses_updates: true, ..self.clone() }
    }

    /// Finds out at once, since building a probe can take minutes.
    pub fn check_terraform(terraform: &TerraformChoice) -> Result<Option<PathBuf>, EngineError> {
        match terraform {
            TerraformChoice::Model => Ok(None),
            TerraformChoice::Binary(binary) => tofu::locate(binary).map(Some),
        }
    }

    fn prepare_beside(lineup: Lineup, earlier: Option<&Self>) -> Result<Self, EngineError> {
        let binary = Self::check_terraform(&lineup.pair.terraform)?;
        // A checkout is built only once, however many parts it plays.
        let mut probes = earlier.map(|earlier| earlier.probes.clone()).unwrap_or_default();
        let mut probe_for = |bridge: BridgeChoice| match probes.iter().find(|(built, _)| *built == bridge) {
            Some((_, binary)) => Ok(binary.clone()),
            None => probe::build(&bridge.source()).inspect(|binary| probes.push((bridge, binary.clone()))),
        };
        for bridge in lineup.bridges().filter(|bridge| bridge.is_real()) {
            probe_for(bridge.clone())?;
        }
        let server = binary.is_some().then(|| probe_for(lineup.pair.bridge.real())).transpose()?;
        Ok(Self { lineup, probes, tofu: binary.zip(server), loses_updates: false })
    }

    pub fn start(&self) -> Result<Engines, EngineError> {
        let start = |choice: &BridgeChoice| {
            let binary = self.probes.iter().find(|(built, _)| built == choice).map(|(_, binary)| binary);
            Bridge::start(choice.quirks(), binary)
        };
        let mut bridge = start(&self.lineup.pair.bridge)?;
        bridge.loses_updates = self.loses_updates;
        Ok(Engines {
            quirks: bridge.quirks,
            bridge,
            against: self.lineup.against.as_ref().map(start).transpose()?,
            state_from: self.lineup.state_from.as_ref().map(start).transpose()?,
            tofu: self.tofu.as_ref().map(|(binary, probe)| Tofu::start(binary, probe)).transpose()?,
            mishaps: Vec::new(),
        })
    }
}
