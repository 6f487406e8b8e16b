//! Pulumi programs, and the Pulumi engine's steps, written once over a provider trait.

mod provider;

pub use provider::{Change, Diff, Failure, Provider, Reading, Record, Reply, Resource, Verdict};
