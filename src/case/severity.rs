//! What a divergence does to a user.

use serde::{Deserialize, Serialize};

/// Worst first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Crash,
    Replace,
    Leak,
    Action,
    Failure,
    Value,
    Advisory,
}
