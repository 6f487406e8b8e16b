//! One step of a case.

use serde::{Deserialize, Serialize};

use super::{Outcome, RESOURCE_ID};
use crate::schema::{ID, Schema, Sdk};
use crate::value::{Literal, Literals, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Op {
    Up,
    Refresh,
    Import,
    Destroy,
    Lookup,
    Configure,
}

/// What a schema's fields are the fields of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Resource,
    DataSource,
    ProviderConfig,
}

/// How the provider's create, update, read or delete returns an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Fail {
    /// Having changed nothing.
    Early,
    /// Having set its ID and stored its plan.
    Late,
    /// With neither a result nor an error, as only a provider that is written on the bare protocol can.
    Silently,
}

/// A resource as a Pulumi stack holds it, in Pulumi's names and shapes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "stored inputs and outputs")]
pub struct StackEntry {
    pub inputs: Literals,
    pub outputs: Literals,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step")]
pub struct Step {
    pub op: Op,
    #[serde(default)]
    pub schema: usize,
    /// In Terraform's shape. It may be invalid on purpose.
    #[serde(default)]
    pub config: Literals,
    /// Top-level values that the provider sets in this step's create, update or read.
    #[serde(default)]
    pub writes: Literals,
    #[serde(default)]
    pub ignore_changes: Vec<Path>,
    pub fail: Option<Fail>,
    /// The minutes that the user allows a create or an update.
    pub timeout: Option<u32>,
    /// Pulumi's outputs lose their raw state delta first.
    #[serde(default)]
    pub without_raw_state: bool,
    /// The refresh that Terraform makes before every plan, and Pulumi only if it is asked to.
    #[serde(default)]
    pub automatic: bool,
    /// The program sends each setting that is not a string as JSON.
    #[serde(default)]
    pub json_encoded: bool,
    /// What Pulumi has in its stack in place of taking the step.
    pub stored: Option<Box<StackEntry>>,
}

/// All that a step tells the provider.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Script<'case> {
    #[serde(skip)]
    pub role: Role,
    pub writes: &'case Literals,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail: Option<Fail>,
    #[serde(skip)]
    pub timeout: Option<u32>,
    /// A real bridge has to guess this.
    #[serde(skip)]
    pub json_encoded: bool,
}

impl Op {
    pub fn role(self) -> Role {
        match self {
            Self::Up | Self::Refresh | Self::Import | Self::Destroy => Role::Resource,
            Self::Lookup => Role::DataSource,
            Self::Configure => Role::ProviderConfig,
        }
    }

    pub fn has_config(self) -> bool {
        !matches!(self, Self::Refresh | Self::Destroy)
    }
}

impl StackEntry {
    /// What a create stores for a config of plain fields, whose names and values are the same in Pulumi.
    pub fn mirroring(schema: &Schema, config: &Literals) -> Self {
        let (mut inputs, mut outputs) = (config.clone(), config.clone());
        outputs.insert(ID.into(), RESOURCE_ID.into());
        if schema.version > 0 {
            outputs.insert("__meta".into(), format!(r#"{{"schema_version":"{}"}}"#, schema.version).as_str().into());
        }
        if schema.sdk == Sdk::Sdkv2 {
            inputs.insert("__defaults".into(), Literal::List(Vec::new()));
        }
        Self { inputs, outputs }
    }
}

impl Step {
    pub fn new(op: Op, config: Literals) -> Self {
        Self {
            op,
            schema: 0,
            config,
            writes: Literals::new(),
            ignore_changes: Vec::new(),
            fail: None,
            timeout: None,
            without_raw_state: false,
            automatic: false,
            json_encoded: false,
            stored: None,
        }
    }

    pub fn script(&self) -> Script<'_> {
        Script {
            role: self.op.role(),
            writes: &self.writes,
            fail: self.fail,
            timeout: self.timeout,
            json_encoded: self.json_encoded,
        }
    }

    /// Its rarer keys, in words.
    pub fn rare_traits(&self) -> Vec<String> {
        let flag = |set: bool, words: &str| set.then(|| words.to_owned());
        let traits = [
            self.fail.map(|when| format!("provider fails {when}")),
            self.timeout.map(|minutes| format!("timeout {minutes}m")),
            flag(self.without_raw_state, "without raw state"),
            flag(self.automatic, "by Terraform alone"),
            flag(self.json_encoded, "sent as JSON"),
            flag(self.stored.is_some(), "Pulumi starts from stored state"),
        ];
        traits.into_iter().flatten().collect()
    }

    /// Whether a case goes on after the step has ended so.
    pub fn survives(&self, outcome: Outcome) -> bool {
        outcome == Outcome::Ok || (outcome == Outcome::Error && self.fail.is_some())
    }
}

impl Script<'static> {
    /// For a resource that does nothing but echo.
    pub fn plain() -> Self {
        static NO_WRITES: Literals = Literals::new();
        Self { role: Role::Resource, writes: &NO_WRITES, fail: None, timeout: None, json_encoded: false }
    }
}
