//! Which releases have which quirks. `bridgefuzz measure` writes this to `corpus/releases.json`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Profile, Quirk, QuirkSet, Release};
use crate::sorted::SortedMap;

static BUILT_IN: LazyLock<History> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../corpus/releases.json")).expect("the tests read corpus/releases.json")
});

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct History(pub SortedMap<Release, Measured>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measured {
    pub quirks: QuirkSet,
    pub pins: Pins,
}

/// What a Go module needs in order to compile against a release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    pub go: String,
    /// The version of Pulumi's fork of SDKv2, if the release uses one.
    pub sdk_fork: Option<String>,
    pub tags: Vec<BuildTag>,
}

/// These adapt the Go in `probe/` to older releases. `probe/main.go` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BuildTag {
    HostInPkg,
    NoFramework,
    PlanResourceChange,
}

/// Measured releases in a row that have a quirk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub first: Release,
    pub last: Release,
}

#[derive(Clone, Copy)]
pub struct Lifetime {
    /// If this is the oldest release that was measured, the quirk may be older still.
    pub since: Release,
    pub fixed_in: Option<Release>,
}

/// Inherent quirks are left out, since every release has them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "what `bridgefuzz measure` writes")]
struct Stored {
    releases: SortedMap<Release, Pins>,
    quirks: SortedMap<Quirk, Vec<Span>>,
}

impl History {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn releases(&self) -> impl DoubleEndedIterator<Item = Release> {
        self.0.keys().copied()
    }

    /// The newest release that is not after this version, or else the oldest.
    pub fn nearest(&self, version: &str) -> Option<Release> {
        let not_after = |release: &Release| Release::place_of(version).is_none_or(|place| (*release, true) <= place);
        self.releases().rfind(not_after).or_else(|| self.releases().next())
    }

    /// Oldest first.
    pub fn spans(&self, quirk: Quirk) -> Vec<Span> {
        let all: Vec<_> =
            self.0.iter().map(|(&release, measured)| (release, measured.quirks.contains(quirk))).collect();
        let runs = all.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        runs.map(|run| Span { first: run[0].0, last: run[run.len() - 1].0 }).collect()
    }
}

impl Release {
    pub fn oldest() -> Self {
        BUILT_IN.releases().next().expect("some release has been measured")
    }

    /// The one whose quirks the default translator has.
    pub fn newest() -> Self {
        BUILT_IN.releases().next_back().expect("some release has been measured")
    }

    /// The measured release that stands for a version.
    pub fn nearest(version: &str) -> Self {
        BUILT_IN.nearest(version).expect("some release has been measured")
    }

    /// Panics unless it is in the built-in history.
    pub fn measured(self) -> &'static Measured {
        &BUILT_IN.0[&self]
    }
}

impl Quirk {
    /// The measured releases that have it, oldest first. A past fault has none.
    pub fn releases(self) -> Vec<Release> {
        BUILT_IN.releases().filter(|release| release.measured().quirks.contains(self)).collect()
    }

    /// Its latest run of releases. A past fault has none.
    pub fn lifetime(self) -> Option<Lifetime> {
        let Span { first, last } = BUILT_IN.spans(self).pop()?;
        Some(Lifetime { since: first, fixed_in: BUILT_IN.releases().find(|&release| release > last) })
    }

    /// The newest release that has it, or today's for a past fault.
    pub fn newest_release(self) -> Release {
        self.releases().pop().unwrap_or_else(Release::newest)
    }

    /// The quirks of the bridge on which its witnesses show it.
    pub fn witnessed_among(self) -> QuirkSet {
        self.newest_release().measured().quirks | self
    }
}

impl From<Stored> for History {
    fn from(Stored { releases, quirks }: Stored) -> Self {
        let inherent = Profile::Ideal.quirks();
        let measured = releases.into_iter().map(|(release, pins)| {
            let covers = |span: &Span| (span.first..=span.last).contains(&release);
            let own = quirks.iter().filter(|(_, spans)| spans.iter().any(covers)).map(|(&quirk, _)| quirk);
            (release, Measured { quirks: own.collect::<QuirkSet>() | inherent, pins })
        });
        Self(measured.collect())
    }
}

impl From<History> for Stored {
    fn from(history: History) -> Self {
        let measurable = (!Profile::Ideal.quirks()).iter();
        Self {
            quirks: measurable.map(|quirk| (quirk, history.spans(quirk))).collect(),
            releases: history.0.into_iter().map(|(release, measured)| (release, measured.pins)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(releases: &[(&str, bool)]) -> History {
        let measured = |&(release, has): &(&str, bool)| {
            let own: QuirkSet = has.then_some(Quirk::OldDefaultKept).into_iter().collect();
            let pins = Release::newest().measured().pins.clone();
            (release.parse().unwrap(), Measured { quirks: own | Profile::Ideal.quirks(), pins })
        };
        History(releases.iter().map(measured).collect())
    }

    #[test]
    fn a_version_takes_the_newest_release_that_is_not_after_it() {
        let history = history(&[("v3.120.0", true), ("v3.136.0", true), ("v3.137.0", true)]);
        for (version, nearest) in [
            ("v3.60.0", "v3.120.0"),
            ("v3.135.2", "v3.120.0"),
            ("v3.136.0", "v3.136.0"),
            ("v3.137.0-0.20260801000000-0123456789ab", "v3.136.0"),
            ("v3.1000.0", "v3.137.0"),
        ] {
            assert_eq!(history.nearest(version).unwrap().to_string(), nearest, "{version}");
        }
    }

    #[test]
    fn a_quirk_that_comes_back_has_two_spans_and_survives_the_file() {
        let history = history(&[("v3.9.0", true), ("v3.10.0", true), ("v3.10.1", false), ("v3.11.0", true)]);
        let stored = serde_json::to_value(&history).unwrap();
        let spans =
            serde_json::json!([{"first": "v3.9.0", "last": "v3.10.0"}, {"first": "v3.11.0", "last": "v3.11.0"}]);
        assert_eq!(stored["quirks"]["old-default-kept"], spans);
        assert!(serde_json::from_value::<History>(stored).unwrap().0 == history.0);
    }

    #[test]
    fn the_built_in_file_is_as_it_would_be_written() {
        let stored: serde_json::Value = include_str!("../../corpus/releases.json").parse().unwrap();
        assert_eq!(serde_json::to_value(&*BUILT_IN).unwrap(), stored, "run `bridgefuzz measure` on every release");
    }
}
