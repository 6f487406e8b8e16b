//! Where the result depends on the order in which the SDK walks a Go map. That takes set elements
//! which differ, but only in what their hash leaves out.
//!
//! Upstream: none (detects results that depend on Go's map order).

use super::applied::{self, Order};
use super::{diff, finish, intake};
use crate::provider::{Fault, ProviderModel};
use crate::schema::{Block, ID, Type};
use crate::value::{Content, Phase, Value};

/// Whether a stored set holds such elements, as it can once a release drops the field that told them apart.
pub fn reads_at_random(root: &Block, prior: &Value) -> bool {
    let read = |state: &Value| intake::from_state(root, state).ok();
    prior.holds(Content::OrderedSet) && hashes_in_part(root) && read(prior) != read(&with_sets_reversed(prior))
}

/// Whether this update edits two elements into such a pair.
pub fn updates_at_random(provider: &ProviderModel, prior: &Value, planned: &Value) -> bool {
    let root = &provider.schema.root;
    let results = || {
        let stored = intake::from_state(root, prior)?;
        let change = diff::between(
            root,
            &stored,
            &intake::from_config(root, planned, Phase::Apply)?,
            &Value::Null,
            false,
            Phase::Apply,
        );
        let result = |order| {
            let fields = applied::state(root, &stored, &change, order)?;
            finish(provider, fields, prior.get(ID).clone(), planned, Phase::Apply)
        };
        Ok::<_, Fault>((result(Order::Forward)?, result(Order::Backward)?))
    };
    hashes_in_part(root) && results().is_ok_and(|(forward, backward)| forward != backward)
}

fn hashes_in_part(root: &Block) -> bool {
    let unhashed = |block: &Block| block.any(&|field| !field.presence.is_settable() || field.behaviours.in_hash);
    root.any(&|field| matches!(field.ty, Type::Set(_)) && field.ty.innermost_block().is_some_and(unhashed))
}

fn with_sets_reversed(value: &Value) -> Value {
    match value {
        Value::Set(items) => Value::Set(items.iter().rev().map(with_sets_reversed).collect()),
        other => other.map_children(|_, _, child| with_sets_reversed(child)),
    }
}
