//! The bridge's own fixes of run-time bugs, and how to tell which of them a divergence belongs to.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::campaign::Minimal;
use crate::case::Op;
use crate::generate::{Feature, features_of};
use crate::oracle::Oracle;
use crate::quirk::{Location, Quirk, Release};
use crate::schema::Sdk;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fix {
    pub pull_request: u32,
    pub title: String,
    pub last_bad: Release,
    pub first_good: Release,
    pub location: Location,
    pub scope: Scope,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// No comparison with Terraform could show the bug, for this reason.
    Outside(String),
    /// One could, but no campaign can, for this reason. It counts as a miss.
    Unreachable(String),
    Shows(Signs),
}

/// What tells a fix's own divergences from those of the other fixes in the same release.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    pub trigger: String,
    sdk: Option<Sdk>,
    ops: Vec<Op>,
    oracles: Vec<Oracle>,
    message: Option<String>,
    pub quirk: Option<Quirk>,
    #[serde(default)]
    features: Vec<Feature>,
    #[serde(default)]
    without: Vec<Feature>,
}

impl Fix {
    /// Oldest first.
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct List {
            fix: Vec<Fix>,
        }
        static ALL: LazyLock<List> =
            LazyLock::new(|| toml::from_str(include_str!("../../corpus/fixes.toml")).expect("a test reads it"));
        &ALL.fix
    }

    /// The release with the bug and the one with the fix. Among a given few, it is the nearest on each side.
    pub fn releases(&self, among: &[Release]) -> Option<[Release; 2]> {
        if among.is_empty() {
            return Some([self.last_bad, self.first_good]);
        }
        let bad = among.iter().filter(|&&release| release <= self.last_bad).max()?;
        Some([*bad, *among.iter().filter(|&&release| release >= self.first_good).min()?])
    }
}

impl Signs {
    /// Whether a divergence may turn out to have them once its case is shrunk.
    pub fn may_fit(&self, Minimal { case, traces, explained }: &Minimal) -> bool {
        let (divergence, step) = (&explained.divergence, &case.steps[explained.divergence.step]);
        let error = traces.pulumi.steps[divergence.step].error.as_deref().unwrap_or_default();
        self.sdk.is_none_or(|sdk| case.schema_of(step).sdk == sdk)
            && self.ops.contains(&step.op)
            && self.oracles.contains(&divergence.oracle())
            && self.message.as_ref().is_none_or(|message| error.contains(message))
            && self.quirk.is_none_or(|quirk| explained.causes.contains(quirk))
            && Feature::set_of(&self.features).is_subset(features_of(case))
    }

    /// A shrunk case has only the features that its divergence needs.
    pub fn fit(&self, shrunk: &Minimal) -> bool {
        self.may_fit(shrunk) && Feature::set_of(&self.without).is_disjoint(features_of(&shrunk.case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fix_is_listed_once_between_two_releases_and_has_an_example_if_it_can_show() {
        for (index, fix) in Fix::all().iter().enumerate() {
            let number = fix.pull_request;
            assert!(fix.last_bad < fix.first_good, "{number}");
            assert!(Fix::all()[..index].iter().all(|earlier| earlier.pull_request != number), "{number}");
            let example = format!("{}/corpus/fixes/{number}.json", env!("CARGO_MANIFEST_DIR"));
            assert_eq!(std::fs::exists(example).unwrap(), matches!(fix.scope, Scope::Shows(_)), "{number}");
        }
    }

    #[test]
    fn a_release_that_is_not_at_hand_gives_way_to_the_nearest_on_its_side() {
        let fix = Fix::all().iter().find(|fix| fix.pull_request == 3395).unwrap();
        let releases = |minors: &[u16]| {
            let among = Vec::from_iter(minors.iter().map(|&minor| Release { minor, patch: 0 }));
            fix.releases(&among).map(|pair| pair.map(|release| release.minor))
        };
        assert_eq!(releases(&[]), Some([125, 126]));
        assert_eq!(releases(&[120, 124, 127, 137]), Some([124, 127]));
        assert_eq!(releases(&[127, 137]), None);
    }
}
