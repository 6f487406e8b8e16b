//! Profiles: the sets of quirks that stand for a release, or for a bridge without bugs.

use strum::VariantArray;

use super::{Kind, Quirk, QuirkSet};

/// The releases come first, oldest to newest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::VariantArray,
    strum::Display,
    strum::EnumString,
)]
pub enum Profile {
    #[strum(serialize = "v3.120.0")]
    V3_120,
    #[strum(serialize = "v3.136.0")]
    V3_136,
    #[default]
    #[strum(serialize = "v3.137.0")]
    V3_137,
    /// The inherent quirks and no others.
    #[strum(serialize = "ideal")]
    Ideal,
}

impl Profile {
    pub const RELEASES: &[Self] = &[Self::V3_120, Self::V3_136, Self::V3_137];

    pub fn quirks(self) -> QuirkSet {
        let holds = |quirk: &Quirk| match self {
            Self::Ideal => quirk.about().kind == Kind::Inherent,
            release => quirk.about().releases.contains(&release),
        };
        Quirk::VARIANTS.iter().copied().filter(holds).collect()
    }

    /// The newest profile that is not after this release, or else the oldest.
    pub fn nearest(release: &str) -> Self {
        let not_after = |profile: &&Self| version(&profile.to_string()) <= version(release);
        *Self::RELEASES.iter().rfind(not_after).unwrap_or(&Self::RELEASES[0])
    }
}

impl Quirk {
    /// The newest release that has it, or today's for a past fault.
    pub fn newest_release(self) -> Profile {
        self.about().releases.last().copied().unwrap_or_default()
    }

    /// The quirks that it is found among.
    pub fn habitat(self) -> QuirkSet {
        self.newest_release().quirks().with(self)
    }
}

impl<'de> serde::Deserialize<'de> for Profile {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl serde::Serialize for Profile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A key to order releases by. A pre-release, such as Go's name for a commit, precedes its release.
fn version(release: &str) -> (Vec<u64>, bool) {
    let numbers = release.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    (numbers.split('.').map_while(|number| number.parse().ok()).collect(), !release.contains('-'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quirk::MODELLED_RELEASE;

    #[test]
    fn a_release_takes_the_newest_profile_that_is_not_after_it() {
        let nearest = [
            ("v3.60.0", Profile::V3_120),
            ("v3.120.0", Profile::V3_120),
            ("v3.135.2", Profile::V3_120),
            ("v3.136.0", Profile::V3_136),
            ("v3.137.0-0.20260801000000-0123456789ab", Profile::V3_136),
            ("v3.137.0", Profile::V3_137),
            ("v3.1000.0", Profile::V3_137),
        ];
        for (release, profile) in nearest {
            assert_eq!(Profile::nearest(release), profile, "{release}");
        }
    }

    #[test]
    fn names_read_back() {
        assert_eq!(MODELLED_RELEASE.parse(), Ok(Profile::default()));
        assert!(Profile::VARIANTS.iter().all(|profile| profile.to_string().parse() == Ok(*profile)));
        assert!(Quirk::VARIANTS.iter().all(|quirk| quirk.name().parse() == Ok(*quirk)));
    }
}
