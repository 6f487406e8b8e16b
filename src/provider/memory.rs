//! A provider's replies, remembered for one case. Terraform, the translator and each trial in the
//! search for causes mostly send the same requests.
//!
//! Upstream: none (a cache of the provider's replies for one case).

use std::mem;
use std::rc::Rc;

use super::framework::{NullState, Precision};
use super::{Applied, Fault, Plan, PlanRequest, ProviderModel};
use crate::case::{Calls, Fail, Script};
use crate::schema::Schema;
use crate::value::{Literals, Memo, Value};

/// It knows schemas and writes by their addresses, so it must not serve a second case.
#[derive(Default)]
pub struct Memory {
    pub(super) validations: Memo<(*const Schema, Value), Result<(), Fault>>,
    pub(super) plans: Replies<PlanRequest, Plan>,
    /// By prior state, planned state and config.
    pub(super) applies: Replies<[Value; 3], Applied>,
    pub(super) reads: Replies<Value, Value>,
}

/// Each with the calls that it made to the resource code.
type Replies<Request, Reply> = Memo<(Setting, Request), (Result<Reply, Fault>, Calls)>;

/// All that a reply depends on besides its request.
#[derive(PartialEq)]
pub(super) struct Setting {
    schema: *const Schema,
    writes: Option<*const Literals>,
    fail: Option<Fail>,
    timeout: Option<u32>,
    has_private: bool,
    precision: Precision,
    null_state: NullState,
}

impl ProviderModel<'_> {
    pub(super) fn recall<Request: PartialEq, Reply: Clone>(
        &mut self,
        replies: fn(&Memory) -> &Replies<Request, Reply>,
        request: Request,
        work: impl FnOnce(&mut Self, &Request) -> Result<Reply, Fault>,
    ) -> Result<Reply, Fault> {
        // Without `..`, so that a new field cannot be left out of the setting unnoticed.
        let Self { schema, script, has_private, precision, null_state, calls: _, ref memory } = *self;
        let Script { writes, fail, timeout, role: _, json_encoded: _ } = script;
        let writes = (!writes.is_empty()).then_some(std::ptr::from_ref(writes));
        let (memory, setting) =
            (Rc::clone(memory), Setting { schema, writes, fail, timeout, has_private, precision, null_state });
        let (reply, calls) = replies(&memory).recall((setting, request), |(_, request)| {
            let earlier = mem::take(&mut self.calls);
            let reply = work(self, request);
            (reply, mem::replace(&mut self.calls, earlier))
        });
        self.calls.append(calls);
        reply
    }
}
