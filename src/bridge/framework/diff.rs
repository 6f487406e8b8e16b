//! What Diff makes of a plan.
//!
//! Upstream: `provider.DiffWithContext` in bridge `pkg/pf/tfbridge/provider_diff.go`.

use crate::bridge::{Bridge, Judgement, Kept, Planned, detail};
use crate::provider::Fault;
use crate::provider::framework::numbers::{Blur, blur};
use crate::provider::framework::values::{Types, same};
use crate::pulumi::{Reply, UpdateRequest, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::value::{Path, Value};

pub fn judge(bridge: &Bridge, change: &UpdateRequest<Kept>, planned: &Planned) -> Reply<Judgement> {
    let (switches, Planned { prior, plan, .. }) = (bridge.switches, planned);
    if let Some((old, new)) = of_other_kind(prior, &plan.state)
        && switches.fires(Quirk::DynamicTypeChangeFails)
    {
        let fault = Fault::error("values of different types cannot be compared");
        return Err(bridge.relay(if matches!(old, Value::String(_)) { fault.quoting(new) } else { fault }));
    }
    let verdict = if equal(switches, prior, &plan.state) {
        Verdict::Same
    } else if plan.replace.iter().any(|path| changes_at(switches, prior, &plan.state, path)) {
        Verdict::Replace
    } else {
        Verdict::Update
    };
    if !bridge.schema().flags.accurate_preview {
        return Ok((verdict, None));
    }
    let changes = detail::changes(bridge, change, planned, verdict)?;
    Ok((verdict, (verdict == Verdict::Replace || !changes.is_empty()).then_some(changes)))
}

fn equal(switches: &Switches, prior: &Value, planned: &Value) -> bool {
    let alike = same(prior, planned, Types::Compared)
        || (same(prior, planned, Types::Ignored) && switches.fires(Quirk::DynamicTypesNotCompared));
    alike && !never_settles(switches, planned)
}

/// A whole number beyond 64 bits is planned as its shortest decimal, but remembered as a double.
fn never_settles(switches: &Switches, planned: &Value) -> bool {
    blur(planned) == Blur::OnWire && switches.fires(Quirk::HugeNumberNeverSettles)
}

fn changes_at(switches: &Switches, prior: &Value, planned: &Value, path: &Path) -> bool {
    match (prior.at(path), planned.at(path)) {
        (Some(old @ Value::Object(_)), Some(new)) => !equal(switches, old, new),
        (Some(old), Some(new)) if old.is_null() && new.is_null() => {
            old != new && switches.fires(Quirk::TypeOfNullForcesReplace)
        }
        (Some(old), Some(new)) => !same(old, new, Types::Compared) || never_settles(switches, new),
        _ => true,
    }
}

/// The first part of a dynamic value that has turned into another kind of value, before and after.
fn of_other_kind<'a>(old: &'a Value, new: &'a Value) -> Option<(&'a Value, &'a Value)> {
    match (old, new) {
        _ if old.is_null() || new.is_null() || new.is_unknown() => None,
        (Value::List(old) | Value::DynamicList(old), Value::List(new) | Value::DynamicList(new)) => {
            old.iter().zip(new.iter()).find_map(|(old, new)| of_other_kind(old, new))
        }
        (Value::Object(entries), Value::Object(_)) => {
            entries.iter().find_map(|(key, old)| of_other_kind(old, new.get(key)))
        }
        _ => (std::mem::discriminant(old) != std::mem::discriminant(new)).then_some((old, new)),
    }
}
