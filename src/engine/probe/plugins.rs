//! The probe as the providers of many cases to the Pulumi CLI.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Process;
use super::process::{Fault, Request};
use super::property_json::Struct;
use super::recorded::RecordedCalls;
use crate::case::{Role, Script};
use crate::engine::EngineError;
use crate::schema::SchemaJson;

/// One case's provider in the next run.
#[derive(Serialize)]
pub(crate) struct Plugin<'a> {
    pub name: &'a str,
    pub schema: SchemaJson,
    pub role: Role,
    pub script: Script<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dynamic_bridge: Option<PathBuf>,
}

/// What the CLI does not tell of a provider's part in a run.
#[derive(Default, Deserialize)]
pub(crate) struct PluginObservations {
    pub calls: RecordedCalls,
    /// The outputs that it returned in a preview.
    pub previewed: Option<Struct>,
    /// The CLI got as far as a call about the case.
    pub asked: bool,
    pub configured: bool,
    pub panic: Option<Fault>,
}

impl Process {
    /// Ends the providers of the last run, and returns the ports of these.
    pub(crate) fn plug(&mut self, plugins: &[Plugin]) -> Result<Vec<u16>, EngineError> {
        #[derive(Deserialize)]
        struct Listening {
            port: u16,
            failure: Option<Fault>,
        }
        let listening: Vec<Listening> = self.exchange(&Request::Plug { plugins })?.into_result()?;
        listening
            .into_iter()
            .map(|Listening { port, failure }| failure.map_or(Ok(port), |fault| Err(fault.into())))
            .collect()
    }

    /// In the order in which the providers were plugged.
    pub(crate) fn collect_plugins(&mut self) -> Result<Vec<PluginObservations>, EngineError> {
        Ok(self.exchange(&Request::CollectPlugins)?.into_result()?)
    }
}
