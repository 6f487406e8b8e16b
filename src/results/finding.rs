//! A finding, with all that any report shows of it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strum::VariantArray;

use super::{Exposures, Mark, Outline, Sentence, Site, accept};
use crate::campaign::{Rank, Reach, Repeats, Standing};
use crate::case::{Class, Frame};
use crate::oracle::{Oracle, Severity};
use crate::quirk::{Kind, Quirk};
use crate::value::Path;

/// `NAME.SEVERITY`: the same from run to run, and safe as a folder's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FindingId {
    pub severity: Severity,
    /// A quirk's, or `unexplained-HASH`.
    name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub id: FindingId,
    /// Its ID in the first release, which an accept list may still have. That did not tell crashes apart by their
    /// place, and called it a failure if stored inputs fail Check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_id: Option<FindingId>,
    pub standing: Standing,
    pub oracle: Oracle,
    pub class: Class,
    pub causes: Vec<Cause>,
    /// The bridge is known to have its quirk, and to do this much harm with it.
    pub known: bool,
    /// Whether the real bridge and real Terraform show it too, if they were asked.
    pub confirmed: Option<bool>,
    /// False if its case is still as it was generated.
    pub shrunk: bool,
    /// A language with types would refuse its program.
    #[serde(default)]
    pub untyped: bool,
    /// How often its case showed it when it was run again, unless that was every time.
    #[serde(default)]
    pub flaky: Option<Repeats>,
    pub rank: Rank,
    /// Without a cause, the shape of the least of its case that still diverges without one.
    #[serde(default)]
    pub trigger: Option<String>,
    /// Where in the bridge its traces point to. A shard of format 1 may lack it.
    #[serde(default)]
    pub site: Option<Site>,
    /// In an audit, the index of the resource that its case is for.
    pub resource: Option<usize>,
    /// What that case takes for granted. Each reads on from "only if".
    pub conditions: Vec<String>,
    pub headline: Sentence,
    /// Where the sides differ. The path has Terraform's names.
    pub step: usize,
    #[serde(deserialize_with = "path_or_whole")]
    pub path: Path,
    #[serde(default)]
    pub marks: Vec<Mark>,
    pub outline: Outline,
    pub case: Json,
    pub original: Json,
    pub terraform: Json,
    pub pulumi: Json,
    pub reproducers: Vec<(RelativePath, String)>,

    // The rest is filled in when leads are settled, or later.
    #[serde(skip)]
    pub reach: Reach,
    #[serde(skip)]
    pub exposures: Exposures,
    #[serde(skip)]
    pub new: bool,
    #[serde(skip)]
    pub accepted: Option<accept::Entry>,
    /// The worst finding with the same trigger or panic, which is likely the same bug.
    #[serde(skip)]
    pub same_as: Option<FindingId>,
    #[serde(skip)]
    pub go_test: Option<GoTest>,
}

/// What the catalogue says of a quirk.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cause {
    pub name: String,
    pub inherent: bool,
    pub explanation: String,
    pub advice: String,
    pub upstream: Option<String>,
}

/// What became of a finding's Go test on the real bridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GoTest {
    /// For the reason that it states, as it should.
    Failed,
    Passed,
    Broken,
}

/// A path that stays inside the folder that it starts from, on any system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RelativePath(String);

/// A divergence of a whole step has an empty path, which no case may spell.
fn path_or_whole<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Path, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.is_empty() { Ok(Path::default()) } else { text.parse().map_err(serde::de::Error::custom) }
}

impl Finding {
    pub fn answers_to(&self, id: &FindingId) -> bool {
        self.id == *id || self.former_id.as_ref() == Some(id)
    }

    /// Whether its cause is a bug that somebody can do something about.
    pub fn is_mendable(&self) -> bool {
        let is_mendable =
            |quirk: Quirk| quirk.about().kind == Kind::Bug && !quirk.about().advice.starts_with("Nothing");
        self.id.name().parse().map_or(true, is_mendable)
    }

    pub fn is_news(&self) -> bool {
        self.new && self.confirmed != Some(false)
    }

    /// The name that the findings of one bug have in common.
    pub fn bug(&self) -> &str {
        self.same_as.as_ref().unwrap_or(&self.id).name()
    }

    /// The cause that it is named after.
    pub fn quirk(&self) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.name == self.id.name)
    }

    /// Pulumi's error or panic in the step where the sides part.
    pub fn error(&self) -> Option<&str> {
        self.pulumi["steps"][self.step]["error"].as_str().map(str::trim)
    }

    /// Empty unless a real bridge panicked in that step.
    pub fn stack(&self) -> Vec<Frame> {
        Vec::deserialize(&self.pulumi["steps"][self.step]["stack"]).unwrap_or_default()
    }
}

impl From<Quirk> for Cause {
    fn from(quirk: Quirk) -> Self {
        let about = quirk.about();
        Self {
            name: quirk.name().into(),
            inherent: about.kind == Kind::Inherent,
            explanation: about.explanation.clone(),
            advice: about.advice.clone(),
            upstream: about.upstream.clone(),
        }
    }
}

impl FindingId {
    pub fn caused(quirk: Quirk, severity: Severity) -> Self {
        Self { severity, name: quirk.name().into() }
    }

    pub fn unexplained(hash: u32, severity: Severity) -> Self {
        Self { severity, name: format!("unexplained-{hash:08x}") }
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.name, self.severity)
    }
}

impl FromStr for FindingId {
    type Err = String;

    /// Any name will do, since a later release may have dropped the quirk.
    fn from_str(text: &str) -> Result<Self, String> {
        let (name, severity) = text.split_once('.').unwrap_or_default();
        let plain = !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        match Severity::VARIANTS.iter().find(|known| known.to_string() == severity) {
            Some(&severity) if plain => Ok(Self { severity, name: name.into() }),
            _ => Err(format!("{text:?} is not a finding's ID, such as \"old-default-kept.action\"")),
        }
    }
}

impl TryFrom<String> for FindingId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<FindingId> for String {
    fn from(id: FindingId) -> Self {
        id.to_string()
    }
}

impl RelativePath {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RelativePath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        let is_name = |part: &str| !part.is_empty() && !part.starts_with('.') && part.bytes().all(plain);
        if text.split('/').all(is_name) {
            Ok(Self(text))
        } else {
            Err(format!("{text:?} is not a plain relative path"))
        }
    }
}
