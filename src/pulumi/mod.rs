//! Pulumi programs, and the Pulumi engine's steps, written once over a provider trait.

mod ignore;
mod program;
mod provider;
mod secrets;
mod steps;

pub use program::Program;
pub use provider::{Change, Diff, Failure, Provider, Reading, Record, Reply, Resource, Verdict};
pub use steps::{Entry, Lost, Stepped, run, run_step, run_upgraded};
