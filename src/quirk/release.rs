//! The bridge's version numbers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A tag such as `v3.137.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Release {
    pub minor: u16,
    pub patch: u16,
}

impl Release {
    /// A key to order any version by. A pre-release, such as Go's name for a commit, precedes its release.
    pub fn place_of(version: &str) -> Option<(Self, bool)> {
        Some((version.split('-').next()?.parse().ok()?, !version.contains('-')))
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (minor, patch) = text.strip_prefix("v3.")?.split_once('.')?;
            Some(Self { minor: minor.parse().ok()?, patch: patch.parse().ok()? })
        };
        let exact = read().filter(|release| release.to_string() == text);
        exact.ok_or_else(|| format!("{text:?} is not a release, such as v3.137.0"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v3.{}.{}", self.minor, self.patch)
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}
