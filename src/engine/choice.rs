//! Which engine runs each side.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::probe::BridgeSource;
use crate::quirk::{MODELLED_RELEASE, QuirkSet};

const MODEL: &str = "model";
const IDEAL: &str = "ideal";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BridgeChoice {
    /// The translator with the quirks of the modelled release.
    Model,
    /// The translator with the inherent quirks and no others.
    Ideal,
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
    /// The Pulumi side: model, model@ideal, a release such as v3.137.0, or a checkout's directory
    #[arg(long, default_value = MODEL)]
    pub bridge: BridgeChoice,
    /// The Terraform side: model, tofu, or the path of a binary
    #[arg(long, default_value = MODEL)]
    pub terraform: TerraformChoice,
}

impl BridgeChoice {
    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    /// The real bridge that this is, or stands for.
    pub(super) fn source(&self) -> BridgeSource {
        match self {
            Self::Real(source) => source.clone(),
            Self::Model | Self::Ideal => BridgeSource::Release(MODELLED_RELEASE.into()),
        }
    }

    pub fn quirks(&self) -> QuirkSet {
        if *self == Self::Ideal { QuirkSet::inherent() } else { QuirkSet::released() }
    }
}

impl Pair {
    /// The pair with each model replaced by its real counterpart.
    pub fn real(&self) -> Self {
        let terraform = match &self.terraform {
            TerraformChoice::Model => TerraformChoice::Binary("tofu".into()),
            binary => binary.clone(),
        };
        Self { bridge: BridgeChoice::Real(self.bridge.source()), terraform }
    }

    pub fn is_real(&self) -> bool {
        *self == self.real()
    }

    /// The command-line arguments that choose this pair.
    pub fn arguments(&self) -> Vec<String> {
        let choices = [("--bridge", self.bridge.to_string()), ("--terraform", self.terraform.to_string())];
        let chosen = choices.into_iter().filter(|(_, choice)| choice != MODEL);
        chosen.flat_map(|(flag, choice)| [flag.to_owned(), choice]).collect()
    }
}

impl FromStr for BridgeChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('@') {
            _ if text == MODEL => Ok(Self::Model),
            Some((MODEL, MODELLED_RELEASE)) => Ok(Self::Model),
            Some((MODEL, IDEAL)) => Ok(Self::Ideal),
            Some((MODEL, _)) => Err(format!("the models are {MODEL}@{MODELLED_RELEASE} and {MODEL}@{IDEAL}")),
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
            Self::Model => f.write_str(MODEL),
            Self::Ideal => write!(f, "{MODEL}@{IDEAL}"),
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
