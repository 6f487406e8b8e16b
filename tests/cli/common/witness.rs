//! The witnesses in the corpus, and the bridges that show them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{bridgefuzz, corpus, json_lines};

/// A bridge that has a quirk.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum BridgeWith {
    /// The newest release that has it.
    Release(String),
    /// A past fault, by name.
    Planted(String),
}

impl BridgeWith {
    /// The value for `--bridge`.
    pub fn model(&self) -> String {
        match self {
            Self::Release(release) => format!("model@{release}"),
            Self::Planted(quirk) => format!("model+{quirk}"),
        }
    }
}

pub fn all_quirks() -> Vec<Value> {
    json_lines(&bridgefuzz().args(["quirks", "--all", "--json"]).assert().success().get_output().stdout)
}

pub fn witnesses_by_bridge() -> BTreeMap<BridgeWith, Vec<PathBuf>> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut by_bridge = BTreeMap::<_, Vec<_>>::new();
    for quirk in all_quirks() {
        let bridge = match quirk["releases"].as_array().unwrap().last() {
            Some(release) => BridgeWith::Release(text(release)),
            None => BridgeWith::Planted(text(&quirk["name"])),
        };
        let witnesses = quirk["witnesses"].as_array().unwrap().iter();
        by_bridge.entry(bridge).or_default().extend(witnesses.map(|one| corpus().join("..").join(text(&one["path"]))));
    }
    by_bridge
}

/// The quirk and the severity that a witness is named for.
pub fn testimony(file: &Path) -> (&str, &str) {
    file.file_stem().unwrap().to_str().unwrap().split_once('.').unwrap()
}

/// Whether a witness's replay shows them.
pub fn testifies(file: &Path, line: &Value) -> bool {
    let (quirk, severity) = testimony(file);
    let mut divergences = line["divergences"].as_array().unwrap().iter();
    divergences.any(|one| one["severity"] == severity && one["causes"].as_array().unwrap().contains(&quirk.into()))
}
