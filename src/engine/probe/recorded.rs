//! From the JSON that the probe records to values of a schema's types.

use serde::Deserialize;

use crate::case::{CallKind, Calls, Notes};
use crate::schema::{Block, shape_object, untyped};
use crate::value::{Literal, Phase, Value};

#[derive(Default, Deserialize)]
pub(crate) struct RecordedCalls(Vec<RecordedCall>);

#[derive(Deserialize)]
struct RecordedCall {
    call: CallKind,
    config: Literal,
    plan: Literal,
    prior: Literal,
    #[serde(default)]
    notes: Notes,
}

impl RecordedCalls {
    pub(super) fn append(&mut self, later: &mut Self) {
        self.0.append(&mut later.0);
    }

    pub(crate) fn typed(&self, root: &Block) -> Calls {
        let mut calls = Calls::default();
        for RecordedCall { call, config, plan, prior, notes } in &self.0 {
            let prior = match call {
                CallKind::Upgrade => untyped(prior, Phase::Apply),
                _ => recorded_object(root, prior),
            };
            calls.record_with(*call, [&recorded_object(root, config), &recorded_object(root, plan), &prior], *notes);
        }
        calls
    }
}

/// A whole config, plan or state, with its sets in canonical order.
pub(crate) fn recorded_object(root: &Block, recorded: &Literal) -> Value {
    match recorded {
        Literal::Map(entries) => shape_object(root, entries),
        other => untyped(other, Phase::Apply),
    }
}
