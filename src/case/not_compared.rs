//! Why a case, or the rest of one, says nothing about the bridge.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum NotCompared {
    #[strum(to_string = "SDKv2's result varies from run to run")]
    SdkVaries,
    #[strum(to_string = "Terraform refuses the config of an import, and Pulumi imports without one")]
    ImportConfigRefused,
    #[strum(to_string = "the bridge is too old for the schema")]
    BridgeTooOld,
    #[strum(to_string = "the other bridge is too old for the schema")]
    BaselineTooOld,
    #[strum(to_string = "Terraform is too old for the schema")]
    TerraformTooOld,
    #[strum(
        to_string = "HashiCorp Terraform plans an unknown element otherwise than OpenTofu, whose code the bridge uses"
    )]
    ProductsDiffer,
    #[strum(to_string = "the bridge broke twice")]
    BridgeLost,
    #[strum(to_string = "the other bridge broke twice")]
    BaselineLost,
    #[strum(to_string = "Terraform broke twice")]
    TerraformLost,
    #[strum(to_string = "the Pulumi CLI broke twice, or could not load the program")]
    PulumiLost,
    /// Only in shards from before the reasons were counted.
    #[strum(to_string = "the shard does not say why")]
    Unrecorded,
}

impl NotCompared {
    /// Whether an engine died, hung or printed rubbish.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::BridgeLost | Self::BaselineLost | Self::TerraformLost | Self::PulumiLost)
    }
}
