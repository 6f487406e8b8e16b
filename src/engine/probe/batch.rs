//! The probe as a provider of many cases' resources to OpenTofu.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Process;
use super::process::{Fault, Request};
use super::recorded::RecordedCalls;
use crate::case::{Role, Script};
use crate::engine::EngineError;
use crate::schema::{SchemaJson, Sdk};
use crate::sorted::SortedMap;
use crate::value::{Literal, Path};

/// One case's resource in the next run.
#[derive(Serialize)]
pub(crate) struct Served<'a> {
    #[serde(rename = "type")]
    pub type_name: String,
    pub schema: SchemaJson,
    pub role: Role,
    pub script: Script<'a>,
    /// Plan no change, so that an import is only a Read.
    pub import: bool,
}

/// What a served resource saw during a run.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Observations {
    pub calls: RecordedCalls,
    /// The first two planned states.
    pub planned: Vec<Literal>,
    /// Where the first plan asked for a replacement.
    pub replace: Vec<Path>,
    /// OpenTofu accepted the config and went on to import.
    pub imported: bool,
    pub panic: Option<String>,
}

impl Process {
    /// Starts a provider for each SDK, and returns their entries for `TF_REATTACH_PROVIDERS`.
    pub(crate) fn listen(&mut self) -> Result<SortedMap<Sdk, Json>, EngineError> {
        Ok(self.exchange(&Request::Listen)?.into_result()?)
    }

    /// Replaces the providers' resources, and forgets what the old ones saw. A case about the provider's configuration
    /// gets a provider to itself, and the result has those providers' entries by the case's type.
    pub(crate) fn serve(&mut self, resources: &[Served]) -> Result<SortedMap<String, Json>, EngineError> {
        #[derive(Deserialize)]
        struct Serving {
            refusals: Vec<Option<Fault>>,
            providers: SortedMap<String, Json>,
        }
        let Serving { refusals, providers } = self.exchange(&Request::Serve { resources })?.into_result()?;
        match resources.iter().zip(refusals).find_map(|(resource, refusal)| Some((resource, refusal?))) {
            None => Ok(providers),
            Some((resource, fault)) => {
                let schema = serde_json::to_string(&resource.schema).expect("schemas have only string keys");
                Err(EngineError(format!("{}\nThe schema: {schema:.2000}", EngineError::from(fault))))
            }
        }
    }

    /// In the order in which the resources were served.
    pub(crate) fn collect(&mut self) -> Result<Vec<Observations>, EngineError> {
        Ok(self.exchange(&Request::Collect)?.into_result()?)
    }
}
