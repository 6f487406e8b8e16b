//! Which engine runs each side.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use strum::VariantArray;

use super::probe::BridgeSource;
use crate::quirk::{MODELLED_RELEASE, Profile, Quirk, QuirkSet};

const MODEL: &str = "model";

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

#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Pair {
    /// The Pulumi side: model, model@RELEASE, model@ideal, model+QUIRK, a release such as v3.137.0, or a checkout's directory
    #[arg(long, default_value = MODEL)]
    pub bridge: BridgeChoice,
    /// The Terraform side: model, tofu, or the path of a binary
    #[arg(long, default_value = MODEL)]
    pub terraform: TerraformChoice,
}

/// A pair, and the other bridges that its bridge is compared with.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Lineup {
    #[command(flatten)]
    pub pair: Pair,
    /// Call new only what this other bridge does not show, and list what has been fixed since
    #[arg(long, value_name = "BRIDGE")]
    pub against: Option<BridgeChoice>,
    /// Let this older bridge run the first step, and call new only what its stored state brings about
    #[arg(long, value_name = "BRIDGE")]
    pub state_from: Option<BridgeChoice>,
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
            Self::Real(BridgeSource::Checkout(_)) | Self::Model { profile: Profile::Ideal, .. } => {
                MODELLED_RELEASE.into()
            }
            Self::Model { profile, .. } => profile.to_string(),
        }
    }

    /// The quirks that this bridge is known to have.
    pub fn profile(&self) -> Profile {
        match self {
            Self::Model { profile, .. } => *profile,
            Self::Real(_) => Profile::nearest(&self.release()),
        }
    }

    /// The quirks that the translator runs with, to be this bridge or to explain it.
    pub fn quirks(&self) -> QuirkSet {
        match self {
            Self::Model { profile, planted } => planted.iter().fold(profile.quirks(), QuirkSet::with),
            Self::Real(_) => self.profile().quirks(),
        }
    }

    /// Reads what follows `model`: nothing, `@PROFILE`, and any number of `+QUIRK`.
    fn parse_model(suffix: &str) -> Result<Self, String> {
        let mut parts = suffix.split('+');
        let profile = match parts.next().and_then(|part| part.strip_prefix('@')) {
            None => Profile::default(),
            Some(name) => name.parse().map_err(|_| {
                let models: Vec<_> = Profile::VARIANTS.iter().map(|profile| format!("{MODEL}@{profile}")).collect();
                format!("the models are {}", models.join(", "))
            })?,
        };
        let quirk = |name: &str| name.parse().map_err(|_| format!("`bridgefuzz quirks --all` lists no `{name}`"));
        Ok(Self::Model { profile, planted: parts.map(quirk).collect::<Result<Vec<Quirk>, _>>()?.into_iter().collect() })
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
    pub fn real(&self) -> Self {
        let real = |bridge: &Option<BridgeChoice>| bridge.as_ref().map(BridgeChoice::real);
        Self { pair: self.pair.real(), against: real(&self.against), state_from: real(&self.state_from) }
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

    /// The translator keeps its state in a form of its own.
    pub fn check(&self) -> Result<(), String> {
        match &self.state_from {
            Some(older) if older.is_real() != self.pair.bridge.is_real() => Err(format!(
                "--bridge {} cannot read the state of --state-from {older}: give two real bridges, or two models",
                self.pair.bridge
            )),
            _ => Ok(()),
        }
    }
}

impl From<Pair> for Lineup {
    fn from(pair: Pair) -> Self {
        Self { pair, against: None, state_from: None }
    }
}

impl FromStr for BridgeChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix(MODEL) {
            Some(suffix) if suffix.is_empty() || suffix.starts_with(['@', '+']) => Self::parse_model(suffix),
            _ if BridgeSource::is_release(text) => Ok(Self::Real(BridgeSource::Release(text.into()))),
            _ if Path::new(text).join("go.mod").is_file() => Ok(Self::Real(BridgeSource::Checkout(text.into()))),
            _ => Err(format!("expected {MODEL}, a release such as {MODELLED_RELEASE}, or a directory with a go.mod")),
        }
    }
}

impl FromStr for TerraformChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if text == MODEL { Self::Model } else { Self::Binary(text.into()) })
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
