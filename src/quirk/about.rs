//! What the catalogue says of a quirk.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Quirk, Release};
use crate::case::{Class, Severity};
use crate::sorted::SortedMap;

/// In the order of the quirks.
static CATALOG: LazyLock<Vec<About>> = LazyLock::new(|| {
    let mut entries: SortedMap<String, About> =
        toml::from_str(include_str!("catalog.toml")).unwrap_or_else(|error| panic!("catalog.toml: {error}"));
    let mut take = |name| entries.remove(name).unwrap_or_else(|| panic!("catalog.toml lacks {name}"));
    let catalog = Quirk::VARIANTS.iter().map(|quirk| take(quirk.name())).collect();
    assert!(entries.is_empty(), "catalog.toml has entries for no quirk: {:?}", Vec::from_iter(entries.keys()));
    catalog
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    /// The trigger and the usual harm, in a user's words.
    pub title: String,
    pub kind: Kind,
    /// The class of a divergence that has no value to tell its class by, such as a crash.
    pub class: Class,
    /// What it usually does to a user. With other quirks or a rare schema it may do worse.
    pub harm: Severity,
    /// See [`Quirk::studied_in`].
    studied_in: Option<Release>,
    pub location: Location,
    /// The parts of the real bridge's errors and panics that do not vary.
    #[serde(default)]
    pub messages: Vec<String>,
    /// Those that no witness shows, since they come from an older release or from the Pulumi CLI itself.
    #[serde(default)]
    pub other_messages: Vec<String>,
    pub explanation: String,
    pub advice: String,
    pub upstream: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Bug,
    /// With the address of the upstream page that says so.
    ByDesign(String),
    /// No bridge could avoid it.
    Inherent,
}

/// A function in the bridge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Location {
    /// From the top of the bridge's repository.
    pub file: String,
    /// A method is `Type.Method`.
    pub function: String,
}

impl Quirk {
    pub fn about(self) -> &'static About {
        &CATALOG[self as usize]
    }

    /// The release that its location and its counts of exposed resources refer to.
    pub fn studied_in(self) -> Release {
        self.about().studied_in.unwrap_or_else(|| self.newest_release())
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::sorted::SortedSet;

    #[test]
    fn a_quirk_was_studied_in_a_release_that_has_it() {
        let mut released = Quirk::VARIANTS.iter().filter(|quirk| quirk.lifetime().is_some());
        assert_eq!(released.find(|quirk| !quirk.releases().contains(&quirk.studied_in())), None);
    }

    #[test]
    fn advice_that_changes_a_property_says_what_that_breaks() {
        let changes = |advice: &str| advice.contains("MaxItemsOne to false") || advice.contains("Name override");
        let mut advice =
            Quirk::VARIANTS.iter().map(|quirk| &quirk.about().advice).filter(|advice| changes(advice)).peekable();
        assert!(advice.peek().is_some());
        assert_eq!(advice.find(|advice| !advice.contains("breaks every program")), None);
    }

    #[test]
    fn every_quirk_has_a_short_title_of_its_own() {
        let titles: SortedSet<_> = CATALOG.iter().map(|about| about.title.to_lowercase()).collect();
        assert_eq!(titles.len(), Quirk::VARIANTS.len());
        assert!(titles.iter().all(|title| (20..=100).contains(&title.chars().count())), "{titles:?}");
    }
}
