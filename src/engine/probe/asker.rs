//! A real provider that answers questions, by way of the probe.

use std::path::{self, Path, PathBuf};

use super::link::ProviderModule;
use super::process::{FaultKind, Process, Request};
use super::{Extra, ProbeBinary, build};
use crate::audit::{Answer, Question, Respondent};
use crate::engine::{BridgeChoice, EngineError, interrupt};
use crate::quirk::Profile;

/// A provider that hangs costs the whole of the probe's patience.
const MOST_RESTARTS: usize = 5;

/// The code of `--provider`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProviderChoice {
    Binary(PathBuf),
    Module(ProviderModule),
}

pub struct Asker {
    probe: ProbeBinary,
    /// `None` for the code that the probe is linked with.
    binary: Option<PathBuf>,
    process: Process,
    restarts: usize,
}

impl Asker {
    /// With the text of the provider's schema dump. Only a module needs the bridge.
    pub fn start(provider: &ProviderChoice, bridge: &BridgeChoice) -> Result<(Self, String), EngineError> {
        match provider {
            ProviderChoice::Module(module) => Self::open(build(&bridge.source(), Extra::Provider(module))?, None),
            ProviderChoice::Binary(binary) => {
                let absolute =
                    path::absolute(binary).map_err(|error| EngineError(format!("{}: {error}", binary.display())))?;
                Self::open(build(&BridgeChoice::model(Profile::default()).source(), Extra::None)?, Some(absolute))
            }
        }
    }

    pub fn another(&self) -> Result<Self, EngineError> {
        Ok(Self::open(self.probe.clone(), self.binary.clone())?.0)
    }

    fn open(probe: ProbeBinary, binary: Option<PathBuf>) -> Result<(Self, String), EngineError> {
        let mut process = Process::start(&probe)?;
        let opened = process.exchange(&Request::Open { binary: binary.as_deref() })?.into_result();
        let name = binary.as_deref().unwrap_or(Path::new("the linked provider")).display().to_string();
        let dump = opened.map_err(|fault| EngineError(format!("{name} gave no schema: {}", fault.text)))?;
        Ok((Self { probe, binary, process, restarts: 0 }, dump))
    }

    /// The text of a linked provider's mapping, if it has one.
    pub fn mapping(&mut self) -> Result<Option<String>, EngineError> {
        let text: String = self.process.exchange(&Request::Mapping)?.into_result()?;
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}

impl Respondent for Asker {
    fn ask(&mut self, question: &Question) -> Result<Option<Answer>, String> {
        match self.process.exchange(&Request::Ask { question }).map(|response| response.into_result()) {
            Ok(Ok(answer)) => Ok(Some(answer)),
            Ok(Err(fault)) if fault.kind == FaultKind::Probe => Err(fault.text),
            Ok(Err(_)) => Ok(None),
            Err(error) if interrupt::requested() || self.restarts == MOST_RESTARTS => Err(error.0),
            Err(_) => {
                *self = Self { restarts: self.restarts + 1, ..self.another().map_err(|error| error.0)? };
                Ok(None)
            }
        }
    }
}

impl std::str::FromStr for ProviderChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let path = Path::new(text);
        if path.is_file() {
            return Ok(Self::Binary(path.into()));
        } else if path.is_dir() {
            let module =
                [path.join("provider"), path.into()].into_iter().find(|folder| folder.join("go.mod").is_file());
            return Ok(Self::Module(ProviderModule::Checkout(
                module.ok_or("there is no provider/go.mod or go.mod in that folder")?,
            )));
        }
        let is_plain = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./_~+-".contains(&byte))
        };
        match text.split_once('@').filter(|(path, version)| is_plain(path) && is_plain(version)) {
            Some((path, version)) if version.starts_with('v') && version.matches('.').count() >= 2 => {
                Ok(Self::Module(ProviderModule::Release { path: path.into(), version: version.into() }))
            }
            Some(_) => Err("give an exact version, such as v3.4.0".into()),
            None => Err("it is no file, no folder, and no MODULE@VERSION".into()),
        }
    }
}
