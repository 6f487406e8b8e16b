//! What can differ between the two sides.

use serde::Serialize;

/// Names what differed in a divergence, and what the generator can be steered toward.
#[derive(
    serde::Deserialize,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    clap::ValueEnum,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    Null,
    Default,
    Cardinality,
    Set,
    Unknown,
    Number,
    Name,
    Secret,
    Other,
}
