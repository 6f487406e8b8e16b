//! The Pulumi-side defaults that a correct bridge leaves out.
//!
//! Upstream: none (counterfactual defaults that a correct bridge leaves out).

use super::Bridge;
use crate::provider::relations::withheld_defaults;
use crate::pulumi::Reply;
use crate::quirk::Quirk;
use crate::schema::Field;
use crate::value::{Properties, Value};

/// A preview cannot see what an unknown will be, so it may choose otherwise than the apply.
pub fn withheld<'case>(
    bridge: &Bridge<'case>,
    inputs: &Properties,
    config: impl Fn(&Properties) -> Reply<Value>,
) -> Reply<Vec<&'case Field>> {
    let root = &bridge.schema().root;
    let seen = withheld_defaults(root, &config(inputs)?);
    Ok(match bridge.foresight(inputs).and_then(|inputs| config(inputs).ok()) {
        Some(config) => bridge.switches.choose(Quirk::ApplyPlansAgain, seen, withheld_defaults(root, &config)),
        None => seen,
    })
}
