//! Engines that are built and located, ready for any number of workers to start.

use std::path::PathBuf;

use super::probe::{self, Extra, Probe, ProbeBinary};
use super::pulumi::{OnCli, OnProbe, OnTranslator, PulumiBinary, PulumiSide, Sabotaged};
use super::terraform::tofu::Tofu;
use super::terraform::{Model, TerraformBinary};
use super::{BridgeChoice, BridgeSource, CodeMap, EngineError, Engines, Lineup, TerraformChoice};
use crate::quirk::{Pins, QuirkSet, Release};

#[derive(Clone)]
pub struct Setup {
    pub lineup: Lineup,
    built: Vec<Built>,
    /// With the probe that serves its providers.
    terraform: Option<(TerraformBinary, ProbeBinary)>,
    cli: Option<PulumiBinary>,
    /// A probe that counts its coverage, in place of the bridge's own.
    counting: Option<ProbeBinary>,
    loses_updates: bool,
}

#[derive(Clone)]
struct Built {
    bridge: BridgeChoice,
    binary: ProbeBinary,
    /// The release that a checkout is at.
    tag: Option<Release>,
    measured: Option<QuirkSet>,
}

impl Setup {
    /// Until they are measured, real bridges have the quirks of the nearest release that has been.
    pub fn unmeasured(lineup: impl Into<Lineup>) -> Result<Self, EngineError> {
        Self::beside(lineup.into(), Vec::new())
    }

    /// Other engines, which share the probes that these have.
    pub fn another(&self, lineup: Lineup) -> Result<Self, EngineError> {
        Self::beside(lineup, self.built.clone())
    }

    /// The same with the canary's fault planted in the bridge.
    pub fn sabotaged(&self) -> Self {
        Self { loses_updates: true, counting: None, ..self.clone() }
    }

    /// The same with a real bridge that counts what each case reaches, and the map of what there is to reach.
    pub fn counting(&self) -> Result<(Self, CodeMap), EngineError> {
        let bridge = self.lineup.pair.bridge.source();
        let binary = probe::build(&bridge, Extra::Counters)?;
        let against = self.lineup.against.as_ref().filter(|against| against.is_real()).map(BridgeChoice::source);
        let sources = against
            .map(|against| Ok::<_, EngineError>([probe::bridge_sources(&bridge)?, probe::bridge_sources(&against)?]))
            .transpose()?;
        let map = CodeMap::new(
            Probe::start(&binary)?.blocks()?,
            sources.as_ref().map(|[ours, theirs]| [ours.as_path(), theirs]),
        )?;
        Ok((Self { counting: Some(binary), ..self.clone() }, map))
    }

    /// Finds out at once, since building a probe can take minutes.
    pub fn check_terraform(terraform: &TerraformChoice) -> Result<Option<TerraformBinary>, EngineError> {
        match terraform {
            TerraformChoice::Model => Ok(None),
            TerraformChoice::Binary(binary) => TerraformBinary::find(binary).map(Some),
        }
    }

    fn beside(lineup: Lineup, mut built: Vec<Built>) -> Result<Self, EngineError> {
        let binary = Self::check_terraform(&lineup.pair.terraform)?;
        let cli = lineup.cli().map(PulumiBinary::find).transpose()?;
        // A checkout is built only once, however many parts it plays.
        let mut probe_for = |bridge: BridgeChoice| match built.iter().find(|built| built.bridge == bridge) {
            Some(built) => Ok(built.binary.clone()),
            None => probe::build(&bridge.source(), lineup.linked.as_ref().map_or(Extra::None, Extra::Provider))
                .inspect(|binary| {
                    built.push(Built { tag: bridge.exact_release(), bridge, binary: binary.clone(), measured: None })
                }),
        };
        for bridge in lineup.bridges().filter(|bridge| bridge.is_real()) {
            probe_for(bridge.clone())?;
        }
        let server = binary.is_some().then(|| probe_for(lineup.pair.bridge.real())).transpose()?;
        Ok(Self { lineup, built, terraform: binary.zip(server), cli, counting: None, loses_updates: false })
    }

    fn built(&self, bridge: &BridgeChoice) -> Option<&Built> {
        self.built.iter().find(|built| built.bridge == *bridge)
    }

    /// Such as "OpenTofu 1.11.5".
    pub fn terraform_version(&self) -> Option<String> {
        self.terraform.as_ref().map(|(binary, _)| binary.to_string())
    }

    /// Such as "Pulumi v3.256.0".
    pub fn cli_version(&self) -> Option<String> {
        self.cli.as_ref().map(ToString::to_string)
    }

    pub fn is_measured(&self, bridge: &BridgeChoice) -> bool {
        self.built(bridge).is_some_and(|built| built.measured.is_some())
    }

    pub fn set_measured(&mut self, bridge: &BridgeChoice, quirks: QuirkSet) {
        self.built.iter_mut().filter(|built| built.bridge == *bridge).for_each(|built| built.measured = Some(quirks));
    }

    /// Where a release's measurement is kept. A checkout may have changed by the next run.
    pub fn measurement_file(&self, bridge: &BridgeChoice) -> Option<PathBuf> {
        let is_release = matches!(bridge, BridgeChoice::Real(BridgeSource::Release(_)));
        self.built(bridge).filter(|_| is_release).map(|built| built.binary.beside("quirks.json"))
    }

    /// Those that the bridge has.
    pub fn quirks(&self, bridge: &BridgeChoice) -> QuirkSet {
        self.built(bridge).and_then(|built| built.measured).unwrap_or_else(|| bridge.quirks())
    }

    /// Those that are no news on it. Whatever an old release has is history, but a checkout or a new release is held
    /// to the newest that was measured.
    pub fn expected_quirks(&self, bridge: &BridgeChoice) -> QuirkSet {
        let is_old = Release::place_of(&bridge.release()).is_some_and(|place| place < (Release::newest(), true));
        if bridge.is_real() && is_old { self.quirks(bridge) } else { bridge.expected_quirks() }
    }

    /// The release that a reproducer for the bridge requires, and what it needs to compile against the bridge.
    pub fn pins(&self, bridge: &BridgeChoice) -> (String, Pins) {
        let built = self.built(bridge);
        let release = built.and_then(|built| built.tag).map_or_else(|| bridge.release(), String::from);
        let pins = built.and_then(|built| built.binary.pins());
        let pins = pins.unwrap_or_else(|| Release::nearest(&release).measured().pins.clone());
        (release, pins)
    }

    /// For calls to the real bridge one at a time.
    pub(crate) fn probe(&self) -> Result<Probe, EngineError> {
        let built = self.built(&self.lineup.pair.bridge).ok_or_else(|| EngineError("the bridge is a model".into()))?;
        Probe::start(&built.binary)
    }

    pub fn start(&self) -> Result<Engines, EngineError> {
        let Lineup { pair, against, state_from, .. } = &self.lineup;
        let own = |older: Option<_>| {
            let side = self.start_side(&pair.bridge, older, self.counting.as_ref().filter(|_| older.is_none()))?;
            Ok::<_, EngineError>(if self.loses_updates { Box::new(Sabotaged(side)) } else { side })
        };
        Ok(Engines {
            bridge: own(None)?,
            against: against.as_ref().map(|against| self.start_side(against, None, None)).transpose()?,
            upgraded: state_from.as_ref().map(|older| own(Some(older))).transpose()?,
            terraform: match &self.terraform {
                Some((binary, probe)) => Box::new(Tofu::start(binary, probe)?),
                None => Box::new(Model),
            },
            weighs_upgrades: self.lineup.weighs_upgrades,
            skips_cli: false,
            mishaps: Vec::new(),
            reached: None,
        })
    }

    fn start_side(
        &self,
        bridge: &BridgeChoice,
        older: Option<&BridgeChoice>,
        counting: Option<&ProbeBinary>,
    ) -> Result<Box<dyn PulumiSide>, EngineError> {
        let model = OnTranslator { quirks: self.quirks(bridge), older: older.map(|older| self.quirks(older)) };
        let binary = |bridge| self.built(bridge).map(|built| &built.binary);
        Ok(match (counting.or(binary(bridge)), &self.cli) {
            (Some(own), Some(cli)) => Box::new(OnCli::start(cli, own, older.and_then(binary), model)?),
            (Some(own), None) => Box::new(OnProbe::start(own, older.and_then(binary), model)?),
            (None, _) => Box::new(model),
        })
    }
}
