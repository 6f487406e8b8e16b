//! Fuzzing and differential testing of the Pulumi Terraform bridge.
//!
//! The product is the `bridgefuzz` command. `docs/architecture.md` explains the modules.

mod audit;
mod bridge;
mod campaign;
mod case;
mod cause;
mod cli;
mod engine;
mod explain;
mod generate;
#[doc(hidden)]
pub mod harness;
#[cfg(test)]
mod laws;
mod measure;
mod oracle;
mod proposal;
mod provider;
mod pulumi;
mod quirk;
mod report;
mod reproduce;
mod results;
mod schema;
mod shrink;
mod sorted;
mod terraform;
mod value;

pub use cli::main;
