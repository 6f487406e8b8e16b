//! A campaign's results before its leads are settled into findings. A shard stores this.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Coverage, Exposures, Finding, accept};
use crate::audit::{Break, Gap, Upgrade};
use crate::campaign::{Counts, Precedence, Reach, Shard};
use crate::case::Class;
use crate::engine::{RealEngine, Setup};
use crate::generate::Feature;
use crate::quirk::{Quirk, QuirkSet, Release};
use crate::schema::{Problem, Sdk, read_own_document};
use crate::value::Path;

/// Of every JSON report.
pub const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(expecting = "a shard's results")]
pub struct Record {
    pub format: u32,
    pub shard: Option<Shard>,
    pub settings: Settings,
    pub course: Course,
    pub leads: Vec<LeadRecord>,
}

/// All that shards must have in common.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Of bridgefuzz. Another may generate other cases from the same seed.
    pub version: String,
    pub seed: u64,
    pub engines: EngineNames,
    pub confirmed_on: Option<EngineNames>,
    #[serde(default)]
    pub departures: Option<Departures>,
    pub cases: Option<u64>,
    pub seconds: Option<f64>,
    pub sdk: Option<Sdk>,
    pub focus: Option<Class>,
    pub features: Vec<Feature>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dynamic_bridge: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guided: bool,
    /// The real resources that the cases were made for, and those that were not in scope.
    pub resources: Vec<String>,
    pub left_out: Vec<LeftOut>,
    pub audit: Option<AuditFacts>,
    /// Hashes of the real resources' schemas, and of the stored cases.
    pub schema: u64,
    pub corpus: u64,
    pub accept: Vec<accept::Entry>,
    /// A planted fault was found, shrunk and reported before the campaign began.
    pub canary: bool,
}

/// What a real provider's files gave, and what they lacked.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditFacts {
    /// One for each resource.
    pub tokens: Vec<Option<String>>,
    pub settable_fields: usize,
    pub notes: Vec<String>,
    pub gaps: Vec<Gap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<Break>,
    /// How many cases an answer about the upgrade needs.
    #[serde(default)]
    pub crossings: u64,
    /// The provider's code, and the engines on which the rows were tried with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tried_on: Option<(String, EngineNames)>,
}

/// How the measured quirks of a checkout, or of a release that is not yet in the history, differ from a release's.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Departures {
    pub from: Release,
    pub fixed: Vec<String>,
    pub returned: Vec<String>,
}

/// A lineup, as the command line names it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineNames {
    pub bridge: String,
    pub terraform: String,
    /// Such as "OpenTofu 1.11.5", unless it is the model.
    #[serde(default)]
    pub terraform_version: Option<String>,
    /// Such as "Pulumi v3.256.0", unless the engine is the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pulumi_version: Option<String>,
    pub against: Option<String>,
    pub state_from: Option<String>,
    pub bridge_is_real: bool,
    pub all_are_models: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

/// How the campaign went.
#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    pub ending: Ending,
    /// Spent generating, running and explaining cases; not building or shrinking.
    pub seconds: f64,
    pub counts: Counts,
    pub incidents: Vec<Incident>,
    /// Of a guided campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Complete,
    Interrupted,
    EngineFailed(String),
}

/// A real engine died, hung or printed rubbish, and was started again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Incident {
    pub engine: RealEngine,
    pub cause: String,
    pub case: Option<Json>,
    /// It happened again on a fresh engine, so the case was not compared.
    pub repeats: bool,
}

/// A group of divergences, and the findings that its examples would make.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LeadRecord {
    pub group: String,
    pub reach: Reach,
    pub candidates: Vec<(Precedence, Finding)>,
    pub exposures: Exposures,
}

impl Departures {
    pub fn of(setup: &Setup) -> Option<Self> {
        let bridge = &setup.lineup.pair.bridge;
        let (has, expected) = (setup.quirks(bridge), setup.expected_quirks(bridge));
        let names = |quirks: QuirkSet| quirks.iter().map(Quirk::name).map(Into::into).collect();
        (bridge.is_real() && has != expected).then(|| Self {
            from: Release::newest(),
            fixed: names(expected - has),
            returned: names(has - expected),
        })
    }
}

impl From<&Setup> for EngineNames {
    fn from(setup: &Setup) -> Self {
        let lineup = &setup.lineup;
        Self {
            terraform_version: setup.terraform_version(),
            pulumi_version: setup.cli_version(),
            bridge: lineup.pair.bridge.to_string(),
            terraform: lineup.pair.terraform.to_string(),
            against: lineup.against.as_ref().map(ToString::to_string),
            state_from: lineup.state_from.as_ref().map(ToString::to_string),
            bridge_is_real: lineup.pair.bridge.is_real(),
            all_are_models: lineup.are_models(),
        }
    }
}

/// Which of a run's four axes were the real software, and not a model.
#[derive(Clone, Copy, Serialize)]
pub struct RealAxes {
    pub terraform: bool,
    pub bridge: bool,
    pub engine: bool,
    pub provider: bool,
}

impl EngineNames {
    pub fn real_axes(&self) -> RealAxes {
        RealAxes {
            terraform: self.terraform != "model",
            bridge: self.bridge_is_real,
            engine: self.pulumi_version.is_some(),
            provider: false,
        }
    }

    /// Whether the bridge is held against another, so that only a difference from that is new.
    pub fn has_baseline(&self) -> bool {
        self.against.is_some() || self.state_from.is_some()
    }
}

/// The text of a `shard.json`.
pub fn read_record(text: &str) -> Result<Record, Problem> {
    #[derive(Deserialize)]
    #[serde(expecting = "a shard's results")]
    struct Versioned {
        format: u32,
    }

    let Versioned { format } = read_own_document(text)?;
    if format != FORMAT {
        let cause = format!("this release of bridgefuzz reads format {FORMAT}, not {format}");
        return Err(Problem::new(&Path::key("format"), cause));
    }
    read_own_document(text)
}
