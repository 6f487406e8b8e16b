//! Which engine runs each side.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::probe::BridgeSource;
use super::pulumi::PulumiBinary;
use super::{ProviderModule, Repository};
use crate::quirk::{Profile, Quirk, QuirkSet, Release};

const MODEL: &str = "model";
const CLI: &str = "pulumi";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BridgeChoice {
    /// The translator with a profile's quirks, and any that are planted besides.
    Model {
        profile: Profile,
        planted: QuirkSet,
    },
    Real(BridgeSource),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerraformChoice {
    Model,
    /// A path, or a name to look for on `PATH`.
    Binary(PathBuf),
}

/// What takes Pulumi's steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EngineChoice {
    Model,
    /// A path, or a name to look for on `PATH`.
    Cli(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Pair {
    /// The Pulumi side: model, model@RELEASE, model@ideal, model+QUIRK, a release such as v3.137.0, or a checkout's directory
    #[arg(long, default_value = MODEL)]
    pub bridge: BridgeChoice,
    /// The Terraform side: model, tofu, terraform, or the path of a binary of either
    #[arg(long, default_value = MODEL)]
    pub terraform: TerraformChoice,
}

/// A pair, and the other bridges that its bridge is compared with.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Lineup {
    #[command(flatten)]
    pub pair: Pair,
    /// The Pulumi engine: model, pulumi, or the path of the CLI, which takes a real bridge [default: model; to confirm, pulumi if it is on PATH]
    #[arg(long)]
    pub engine: Option<EngineChoice>,
    /// Call new only what this other bridge does not show, and list what has been fixed since
    #[arg(long, value_name = "BRIDGE")]
    pub against: Option<BridgeChoice>,
    /// Let this older bridge run the first step, and call new only what its stored state brings about
    #[arg(long, value_name = "BRIDGE")]
    pub state_from: Option<BridgeChoice>,
    /// What a case suffers only because it upgrades its provider is told apart.
    #[arg(skip)]
    pub weighs_upgrades: bool,
    /// The real provider whose code the real engines can run.
    #[arg(skip)]
    pub linked: Option<ProviderModule>,
}

impl BridgeChoice {
    pub fn model(profile: Profile) -> Self {
        Self::Model { profile, planted: QuirkSet::default() }
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    /// The real bridge that this is, or stands for.
    pub fn real(&self) -> Self {
        Self::Real(self.source())
    }

    pub(crate) fn source(&self) -> BridgeSource {
        match self {
            Self::Real(source) => source.clone(),
            Self::Model { .. } => BridgeSource::Release(self.release()),
        }
    }

    /// The release that this is or stands for. A checkout is taken to be near the newest.
    pub fn release(&self) -> String {
        match self {
            Self::Real(BridgeSource::Release(release)) => release.clone(),
            Self::Model { profile: Profile::Release(release), .. } => release.to_string(),
            _ => Release::newest().to_string(),
        }
    }

    /// The release that a real bridge is. A checkout is one if it is at that tag, unchanged.
    pub fn exact_release(&self) -> Option<Release> {
        match self {
            Self::Real(BridgeSource::Release(release)) => release.parse().ok(),
            Self::Real(BridgeSource::Checkout(directory)) => Repository::at(directory).release(),
            Self::Model { .. } => None,
        }
    }

    /// Its own, or that of the nearest release that has been measured.
    pub fn profile(&self) -> Profile {
        match self {
            Self::Model { profile, .. } => *profile,
            Self::Real(_) => Profile::Release(Release::nearest(&self.release())),
        }
    }

    pub fn expected_quirks(&self) -> QuirkSet {
        self.profile().quirks()
    }

    /// The quirks that the translator runs with, as far as they are known without running a real bridge.
    pub fn quirks(&self) -> QuirkSet {
        match self {
            Self::Model { profile, planted } => profile.quirks() | *planted,
            Self::Real(_) => self.expected_quirks(),
        }
    }

    /// Whether some real bridge is meant to behave as this does.
    pub fn has_real_twin(&self) -> bool {
        !matches!(self, Self::Model { profile, planted } if *profile == Profile::Ideal || !planted.is_empty())
    }

    /// Reads what follows `model`: nothing, `@PROFILE`, and any number of `+QUIRK`.
    fn parse_model(suffix: &str) -> Result<Self, String> {
        let mut parts = suffix.split('+');
        let profile = parts.next().and_then(|part| part.strip_prefix('@')).map(str::parse).transpose()?;
        let planted = parts.map(|name| Quirk::try_from(name.to_owned())).collect::<Result<_, _>>()?;
        Ok(Self::Model { profile: profile.unwrap_or_default(), planted })
    }
}

impl EngineChoice {
    pub fn installed() -> Self {
        Self::Cli(CLI.into())
    }
}

impl Pair {
    /// The pair with each model replaced by its real counterpart.
    pub fn real(&self) -> Self {
        let terraform = match &self.terraform {
            TerraformChoice::Model => TerraformChoice::Binary("tofu".into()),
            binary => binary.clone(),
        };
        Self { bridge: self.bridge.real(), terraform }
    }
}

impl Lineup {
    /// The bridge of `--against` stays a model if no real one stands for it but the bridge itself, since a bridge
    /// that is compared with itself has no regressions.
    pub fn real(&self) -> Self {
        let pair = self.pair.real();
        let other = |bridge: &BridgeChoice| match bridge.has_real_twin() && bridge.real() != pair.bridge {
            true => bridge.real(),
            false => bridge.clone(),
        };
        Self {
            against: self.against.as_ref().map(other),
            state_from: self.state_from.as_ref().map(BridgeChoice::real),
            pair,
            ..self.clone()
        }
    }

    /// The engines that confirm its findings: [`Self::real`], with the CLI too if none was chosen and it is installed.
    pub fn confirming(&self) -> Self {
        let installed = || PulumiBinary::is_installed(CLI.as_ref()).then(EngineChoice::installed);
        Self { engine: self.engine.clone().or_else(installed), ..self.real() }
    }

    pub fn cli(&self) -> Option<&Path> {
        if let Some(EngineChoice::Cli(binary)) = &self.engine { Some(binary) } else { None }
    }

    pub fn is_real(&self) -> bool {
        *self == self.real()
    }

    pub fn are_models(&self) -> bool {
        self.pair.terraform == TerraformChoice::Model && !self.bridges().any(BridgeChoice::is_real)
    }

    pub fn bridges(&self) -> impl Iterator<Item = &BridgeChoice> {
        [&self.pair.bridge].into_iter().chain(&self.against).chain(&self.state_from)
    }

    /// Whether [`Self::real`] asks the same question.
    pub fn check_confirmable(&self) -> Result<(), String> {
        match self.state_from.as_ref().filter(|older| !older.has_real_twin()) {
            Some(older) => Err(format!("--confirm needs a real bridge for --state-from {older}, and there is none")),
            None => Ok(()),
        }
    }

    /// As it can run. The CLI cannot call the translator, and the translator keeps its state in a form of its own.
    pub fn checked(mut self) -> Result<Self, String> {
        if self.cli().is_some() {
            if let Some(model) = self.bridges().find(|bridge| !bridge.has_real_twin()) {
                return Err(format!("the Pulumi CLI needs a real bridge, and none stands for {model}"));
            }
            let bridges = [&mut self.pair.bridge].into_iter().chain(&mut self.against).chain(&mut self.state_from);
            bridges.for_each(|bridge| *bridge = bridge.real());
        }
        match &self.state_from {
            Some(older) if older.is_real() != self.pair.bridge.is_real() => Err(format!(
                "--bridge {} cannot read the state of --state-from {older}: give two real bridges, or two models",
                self.pair.bridge
            )),
            _ => Ok(self),
        }
    }
}

impl From<Pair> for Lineup {
    fn from(pair: Pair) -> Self {
        Self { pair, engine: None, against: None, state_from: None, weighs_upgrades: false, linked: None }
    }
}

impl FromStr for BridgeChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix(MODEL) {
            Some(suffix) if suffix.is_empty() || suffix.starts_with(['@', '+']) => Self::parse_model(suffix),
            _ if BridgeSource::is_release(text) => Ok(Self::Real(BridgeSource::Release(text.into()))),
            _ if Path::new(text).join("go.mod").is_file() => Ok(Self::Real(BridgeSource::Checkout(text.into()))),
            _ => {
                Err(format!("expected {MODEL}, a release such as {}, or a directory with a go.mod", Release::newest()))
            }
        }
    }
}

impl FromStr for TerraformChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if text == MODEL { Self::Model } else { Self::Binary(text.into()) })
    }
}

impl FromStr for EngineChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if text == MODEL { Self::Model } else { Self::Cli(text.into()) })
    }
}

impl fmt::Display for BridgeChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model { profile, planted } => {
                f.write_str(MODEL)?;
                if *profile != Profile::default() {
                    write!(f, "@{profile}")?;
                }
                planted.iter().try_for_each(|quirk| write!(f, "+{}", quirk.name()))
            }
            Self::Real(source) => source.fmt(f),
        }
    }
}

impl fmt::Display for TerraformChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model => f.write_str(MODEL),
            Self::Binary(binary) => binary.display().fmt(f),
        }
    }
}
