//! Pulumi programs, and the Pulumi engine's steps, written once over a provider trait.
//!
//! Upstream: none (a list of modules and exports).

mod counterfactual;
mod declared;
mod ignore;
mod program;
mod provider;
mod secrets;
mod stack;
mod steps;
mod typing;
pub mod written;

pub use counterfactual::{AsItIs, Counterfactual};
pub use declared::{Declaration, misdeclared};
pub use program::Program;
pub use provider::{Diff, Failure, Provider, Reading, Record, Reply, Resource, UpdateRequest, Verdict};
pub use secrets::declared as secret_names;
pub use stack::Stack;
pub use steps::{Lost, Stepped, canonical, run, run_step};
