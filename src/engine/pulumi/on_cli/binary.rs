//! Finds the binary of the Pulumi CLI, and asks which release it is.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::engine::EngineError;
use crate::engine::child::{command_without_settings, output_of, tail};
use crate::engine::locate::locate;

const REMEDY: &str =
    "install the Pulumi CLI (https://www.pulumi.com/docs/install/), or give the path of its binary to --engine";

#[derive(Clone, Debug)]
pub struct PulumiBinary {
    pub(super) path: PathBuf,
    version: String,
}

impl PulumiBinary {
    pub fn is_installed(name_or_path: &Path) -> bool {
        locate(name_or_path, REMEDY).is_ok()
    }

    pub fn find(name_or_path: &Path) -> Result<Self, EngineError> {
        let path = locate(name_or_path, REMEDY)?;
        let refuse = |cause: &dyn fmt::Display| EngineError(format!("cannot use {}: {cause}", path.display()));
        let home = tempfile::tempdir().map_err(|error| refuse(&error))?;
        let mut command = command_without_settings(&path);
        command.arg("version").env("PULUMI_HOME", home.path()).env("PULUMI_SKIP_UPDATE_CHECK", "true");
        let (_, printed) = output_of(&mut command, 1.0).map_err(|error| refuse(&error))?;
        match printed.lines().map(str::trim).find(|line| line.starts_with("v3.")) {
            Some(version) => Ok(Self { version: version.into(), path }),
            None => Err(refuse(&format!("its `version` names no release of Pulumi 3:\n{}", tail(&printed)))),
        }
    }
}

/// Such as "Pulumi v3.256.0".
impl fmt::Display for PulumiBinary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pulumi {}", self.version)
    }
}
