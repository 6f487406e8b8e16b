//! Behaviours: the few things that real providers' own code does again and again, as data.
//!
//! `provider/` models each of them, and `probe/provider/` has the same in Go.

use serde::{Deserialize, Serialize};

use super::{Field, Packaging, Schema};
use crate::value::{Path, Text};

/// What the provider's code does for one field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Behaviours {
    /// SDKv2: the field's default comes from a function, so validation sees it, and a collection may have one.
    pub default_is_func: bool,
    /// SDKv2: it is declared as required. Such a default makes it optional to Terraform, but the bridge sees the flag.
    pub is_declared_required: bool,
    pub diff_suppress: Option<Sameness>,
    pub state_func: Option<StateFunc>,
    /// SDKv2: the hash of the set around this field covers only the fields that have this.
    pub in_hash: bool,
    pub semantic_equality: Option<Sameness>,
    pub on_plan: Option<PlanRule>,
    pub on_read: Option<ReadHabit>,
}

/// When a provider takes a new value for the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sameness {
    /// They differ only in the case of ASCII letters.
    Case,
    /// They spell the same JSON.
    Json,
    /// The config no longer has a value.
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StateFunc {
    Lower,
}

/// What SDKv2's `CustomizeDiff`, or the framework's `ModifyPlan`, does to a top-level field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule")]
pub struct PlanRule {
    #[serde(rename = "do")]
    pub effect: PlanEffect,
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// The top-level field that the condition is about, or that is copied. The default is the field itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PlanEffect {
    Replace,
    /// Plans the field as unknown.
    Compute,
    /// Plans the field as it is in the state.
    Clear,
    Reject,
    /// Plans the field as another one.
    Copy,
}

/// Neither holds when a resource is created.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Condition {
    Changes,
    /// A number gets smaller, a string shorter, or true becomes false.
    Shrinks,
}

/// What every read does to a top-level field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReadHabit {
    Lower,
    Reverse,
    Drop,
}

/// One thing that a state upgrader does to a top-level field of older state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a change to older state")]
pub struct Migration {
    pub field: Text,
    #[serde(rename = "do")]
    pub change: StateChange,
    /// The old name of a field that is renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StateChange {
    /// Reads the value as the new type.
    Keep,
    Rename,
    /// Puts a value in a list.
    Wrap,
    /// Takes a list's first item, or null.
    Unwrap,
    Drop,
    /// Fails unless the field has a value.
    Require,
}

impl Field {
    /// Whether the provider has code of its own for it, or the bridge gives it another type.
    pub fn is_treated_specially(&self) -> bool {
        self.behaviours != Behaviours::default() || self.bridged.pulumi_type.is_some()
    }

    /// Its behaviours and its rarer overrides, each as its key in a case with any value that is not a name.
    pub fn rare_traits(&self) -> Vec<String> {
        let (own, bridged) = (&self.behaviours, &self.bridged);
        let flag = |set: bool, key: &str| set.then(|| key.to_owned());
        let traits = [
            flag(own.default_is_func, "default_func"),
            flag(own.is_declared_required, "declared required"),
            own.diff_suppress.map(|sameness| format!("diff_suppress {sameness}")),
            own.state_func.map(|function| format!("state_func {function}")),
            flag(own.in_hash, "in_hash"),
            own.semantic_equality.map(|sameness| format!("semantic_equality {sameness}")),
            own.on_plan.as_ref().map(|rule| format!("on_plan {}", rule.effect)),
            own.on_plan.as_ref().and_then(|rule| rule.condition).map(|condition| format!("if {condition}")),
            own.on_read.map(|habit| format!("on_read {habit}")),
            flag(bridged.from_env, "from_env"),
            bridged.pulumi_type.map(|ty| format!("Pulumi type {ty}")),
            flag(bridged.is_id, "is_id"),
            flag(bridged.output_default.is_some(), "output_default"),
        ];
        traits.into_iter().flatten().collect()
    }
}

impl Schema {
    /// Likewise for the whole resource.
    pub fn rare_traits(&self) -> Vec<String> {
        let flags = [
            (self.private_state, "private_state"),
            (self.timeouts, "timeouts"),
            (self.flags.delete_before_replace, "delete_before_replace"),
            (self.flags.typed, "typed"),
            (self.flags.raw_state_delta, "raw_state_delta"),
            (self.flags.packaging == Packaging::Muxed, "muxed"),
            (self.flags.packaging == Packaging::Dynamic, "dynamic bridge"),
        ];
        flags.into_iter().filter(|(set, _)| *set).map(|(_, name)| name.to_owned()).collect()
    }
}

impl Sameness {
    pub fn holds(self, old: &str, new: &str) -> bool {
        let json = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        match self {
            Self::Case => old.eq_ignore_ascii_case(new),
            Self::Json => json(old).is_some_and(|old| Some(old) == json(new)),
            Self::Removed => !old.is_empty() && new.is_empty(),
        }
    }
}

impl StateFunc {
    pub fn apply(self, text: &str) -> Text {
        match self {
            Self::Lower => text.to_ascii_lowercase().into(),
        }
    }
}
