//! Times when a real engine died, hung or printed rubbish, and was started again.

use serde::{Deserialize, Serialize};

use crate::case::Case;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum RealEngine {
    #[strum(serialize = "the bridge")]
    Bridge,
    #[strum(serialize = "the bridge of --against")]
    Baseline,
    #[strum(serialize = "Terraform")]
    Terraform,
    #[strum(serialize = "the Pulumi CLI")]
    Pulumi,
}

#[derive(Clone, Debug)]
pub struct Mishap {
    pub engine: RealEngine,
    pub cause: String,
    /// The case that was running; none if many were, and each then ran well.
    pub case: Option<Case>,
    /// It happened again on a fresh engine, so the case is lost.
    pub repeats: bool,
}

impl Mishap {
    /// For a command that writes no report.
    pub fn warning(&self) -> String {
        format!("warning: the run of {} broke: {}", self.engine, self.cause)
    }
}
