//! Case in, trace out: on the models, on OpenTofu, and on a real bridge through the probe.

mod probe;
mod tofu;

/// An engine could not be set up or stopped working. It says nothing about any case.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(pub String);
