//! Profiles: the sets of quirks that stand for a release, or for a bridge without bugs.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::{History, Kind, QuirkSet, Release};

const IDEAL: &str = "ideal";

static INHERENT: LazyLock<QuirkSet> =
    LazyLock::new(|| QuirkSet::all().iter().filter(|quirk| quirk.about().kind == Kind::Inherent).collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// One that has been measured.
    Release(Release),
    /// The inherent quirks and no others.
    Ideal,
}

impl Profile {
    pub fn quirks(self) -> QuirkSet {
        match self {
            Self::Release(release) => release.measured().quirks,
            Self::Ideal => *INHERENT,
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::Release(Release::newest())
    }
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(release) if History::built_in().0.contains_key(&release) => Ok(Self::Release(release)),
            _ if text == IDEAL => Ok(Self::Ideal),
            _ => Err(format!(
                "the models are model@{IDEAL} and one for each release from model@{} to model@{}",
                Release::oldest(),
                Release::newest()
            )),
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(release) => release.fmt(f),
            Self::Ideal => f.write_str(IDEAL),
        }
    }
}
