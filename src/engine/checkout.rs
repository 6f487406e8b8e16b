//! The git history of a checkout of the bridge.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::child::{output_of, tail};
use super::{BridgeChoice, BridgeSource, EngineError, probe};
use crate::quirk::Release;

/// The bridge's work tree is large.
const GIT_SIZE: f64 = 20.0;

pub struct Repository(PathBuf);

/// A work tree of its own, so that the user's stays as it is.
pub struct ScratchCopy(TempDir);

impl ScratchCopy {
    /// The bridge at a commit. It is that one until the next call.
    pub fn at(&self, commit: &str) -> Result<BridgeChoice, EngineError> {
        Repository::at(self.0.path()).git(&["checkout", "--quiet", "--force", "--detach", commit])?;
        Ok(BridgeChoice::Real(BridgeSource::Checkout(self.0.path().into())))
    }
}

impl Drop for ScratchCopy {
    fn drop(&mut self) {
        probe::forget(self.0.path());
    }
}

impl Repository {
    pub fn at(directory: &Path) -> Self {
        Self(directory.into())
    }

    /// The hash of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String, EngineError> {
        self.git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// The release whose tag is checked out, if nothing has been changed since.
    pub fn release(&self) -> Option<Release> {
        let tags = self.git(&["tag", "--points-at", "HEAD"]).ok()?;
        tags.lines().find_map(|tag| tag.parse().ok()).filter(|_| self.has_uncommitted_changes().is_ok_and(|has| !has))
    }

    pub fn has_uncommitted_changes(&self) -> Result<bool, EngineError> {
        Ok(!self.git(&["status", "--porcelain", "--untracked-files=no"])?.is_empty())
    }

    /// The commits after one hash and up to another, oldest first. A merge counts as one.
    pub fn commits_between(&self, older: &str, newer: &str) -> Result<Vec<String>, EngineError> {
        let range = format!("{older}..{newer}");
        let listed = self.git(&["rev-list", "--first-parent", "--ancestry-path", "--reverse", &range])?;
        Ok(listed.lines().map(Into::into).collect())
    }

    pub fn subject(&self, commit: &str) -> Result<String, EngineError> {
        self.git(&["log", "-1", "--no-show-signature", "--format=%s", commit])
    }

    pub fn scratch_copy(&self) -> Result<ScratchCopy, EngineError> {
        let folder = tempfile::Builder::new().prefix("bridgefuzz-").tempdir();
        let folder = folder.map_err(|error| EngineError(format!("cannot make a temporary folder: {error}")))?;
        self.git(&["clone", "--quiet", "--shared", "--no-checkout", ".", &folder.path().to_string_lossy()])?;
        Ok(ScratchCopy(folder))
    }

    fn git(&self, arguments: &[&str]) -> Result<String, EngineError> {
        let failed =
            |cause: &str| EngineError(format!("`git {}` failed in {}: {cause}", arguments.join(" "), self.0.display()));
        match output_of(Command::new("git").current_dir(&self.0).args(arguments), GIT_SIZE) {
            Ok((Some(0), printed)) => Ok(printed.trim().into()),
            Ok((_, printed)) => Err(failed(&tail(&printed))),
            Err(error) => Err(failed(&error.to_string())),
        }
    }
}
