//! What a provider could tell the engine if Pulumi's protocol had room for it.
//!
//! The search for causes switches an inherent loss off to see whether it is to blame. Only the translator can go on
//! from there, so none of this is part of [`Provider`].
//!
//! Upstream: none (counterfactual hooks that Pulumi's protocol lacks).

use super::{Provider, Reply, Resource};
use crate::value::Properties;

/// The defaults are Pulumi as it is.
pub trait Counterfactual<'case, P: Provider<'case>> {
    /// Tells what a preview's unknown inputs will be.
    fn foresee(_provider: &mut P, _inputs: &Properties) {}

    /// The resource as it should be stored when a step has left it as it was.
    fn restate(_provider: &mut P, _resource: &Resource<P::Private>) -> Reply<Option<Resource<P::Private>>> {
        Ok(None)
    }

    /// Whether no inputs that pass Check can be made from the state that was just read.
    fn excuses_inputs(_provider: &mut P) -> bool {
        false
    }
}

pub struct AsItIs;

impl<'case, P: Provider<'case>> Counterfactual<'case, P> for AsItIs {}
