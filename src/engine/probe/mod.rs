//! The Go probe: building it against a bridge, and talking to it over a pipe.

mod asker;
mod batch;
mod build;
mod go;
mod link;
mod module;
mod plugins;
mod process;
mod property_json;
mod property_path;
mod provider;
mod recorded;
mod repeats;
mod wire;

pub use asker::{Asker, ProviderChoice};
pub(crate) use batch::{Observations, Served};
pub(crate) use build::{
    BridgeSource, Extra, MODULE, ProbeBinary, bridge_sources, build, forget, in_module, probe_sources, write_file,
};
pub(crate) use go::Go;
pub use link::ProviderModule;
pub(crate) use plugins::{Plugin, PluginObservations};
pub(crate) use process::Process;
pub(crate) use property_json::{Struct, as_stored};
pub(crate) use property_path::{read as read_property_path, write as write_property_path};
pub(crate) use provider::{Probe, Refusal};
pub(crate) use recorded::recorded_object;
pub(crate) use wire::is_bookkeeping;
