//! What the translator works out once for a release of the provider, whichever step or trial asks.
//!
//! Upstream: none (a cache of results for one provider release).

use std::sync::Arc;

use crate::case::{Misdeclared, Role};
use crate::provider::sdkv2::Complaints;
use crate::pulumi::Reply;
use crate::quirk::SwitchedMemo;
use crate::schema::Naming;
use crate::value::{Properties, Value};

/// The old inputs, the new ones, and what is foreseen of those.
type CheckedInputs = (Option<Properties>, Properties, Option<Properties>);

pub struct Release {
    pub naming: Arc<Naming>,
    pub checks: SwitchedMemo<CheckedInputs, Reply<Properties>>,
    /// What SDKv2 holds against inputs that have their defaults.
    pub complaints: SwitchedMemo<Properties, Reply<Complaints>>,
    pub configs: SwitchedMemo<Properties, Reply<Value>>,
    pub misdeclared: SwitchedMemo<Role, Vec<Misdeclared>>,
}

impl Release {
    pub fn new(naming: Naming) -> Self {
        Self {
            naming: Arc::new(naming),
            checks: Default::default(),
            complaints: Default::default(),
            configs: Default::default(),
            misdeclared: Default::default(),
        }
    }
}
