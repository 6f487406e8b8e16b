//! Beside the outputs, the bridge stores a delta from which the provider's own state can be made again. Before it
//! stores one, it recovers the state with it, and fails the operation if that is not the state that it began with.
//!
//! Upstream: `RawStateComputeDelta` in bridge `pkg/tfbridge/rawstate.go`.

use super::Bridge;
use crate::pulumi::{Failure, Reply};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place, Type, snake_case};
use crate::value::{Properties, Property, Text, Value};

pub const TIMEOUTS: &str = "timeouts";

/// How to get from an output back to the state.
enum Delta<'a> {
    /// The output is the state. An object is never taken so, since it could be a map or a block.
    Same,
    /// The output is of no use, and this is the state.
    Copy(&'a Value),
    /// A flattened list: no output is no item, and any other is the one item.
    Unflatten(Box<Delta<'a>>),
    Items(Vec<Delta<'a>>),
    /// With no members at all, each output is taken as it is, under the snake case of its name.
    Members(Vec<Member<'a>>),
}

struct Member<'a> {
    output: &'a Text,
    state: &'a Text,
    delta: Delta<'a>,
}

/// A state as JSON has it, where sets are lists and blocks are maps.
enum Recovered<'a> {
    Output(&'a Property),
    Copy(&'a Value),
    Items(Vec<Recovered<'a>>),
    Members(Vec<(Text, Recovered<'a>)>),
}

pub fn check_recovery(bridge: &Bridge, state: &Value, outputs: &Properties) -> Reply<()> {
    if !state.is_wholly_known() {
        return Ok(());
    }
    let (root, switches) = (bridge.root(), bridge.switches);
    // `None` if the delta does not even apply.
    let survives = |reserves_timeouts: bool| {
        let (whole, mut members) = (Property::Object(outputs.clone()), members(root, outputs, state, switches));
        let mut expected = state.clone();
        if reserves_timeouts {
            expected = set_timeouts_apart(&mut members, root, state, outputs, switches);
        }
        Delta::Members(members).recover(&whole).map(|recovered| recovered.is(&expected))
    };
    let has_timeouts = root.by_terraform_name(TIMEOUTS).or(root.by_pulumi_name(TIMEOUTS)).is_some();
    // The name is reserved for the sake of real timeouts, so it is only a quirk where that does harm.
    let survived = match has_timeouts.then(|| survives(true)) {
        Some(lost @ (None | Some(false)))
            if is_block_of_timeouts(root) || switches.fires(Quirk::TimeoutsNameReserved) =>
        {
            lost
        }
        _ => survives(false),
    };
    let (failure, whole) = ("the raw state cannot be recovered from the outputs", Property::Object(outputs.clone()));
    match survived {
        Some(true) => Ok(()),
        None if whole.has_secret() && switches.fires(Quirk::ErrorsQuoteSecrets) => {
            Err(Failure::Error(format!("{failure}: {}", serde_json::json!(outputs))))
        }
        _ => Err(Failure::Error(failure.into())),
    }
}

fn is_block_of_timeouts(root: Named) -> bool {
    root.by_terraform_name(TIMEOUTS).is_some_and(|field| field.name == TIMEOUTS && field.place.object().is_some())
}

/// SDKv2 adds a `timeouts` block to a state behind the schema's back, so the bridge asks no schema about that name.
/// Returns the state that it then expects to recover.
fn set_timeouts_apart<'a>(
    members: &mut Vec<Member<'a>>,
    root: Named,
    state: &'a Value,
    outputs: &'a Properties,
    switches: &Switches,
) -> Value {
    for member in members.iter_mut().filter(|member| member.state == TIMEOUTS) {
        if let Some(output) = outputs.find(member.output) {
            member.delta = timeouts_delta(output.bare(), state.get(TIMEOUTS), switches);
        }
    }
    if outputs.find(TIMEOUTS).is_none() {
        members.retain(|member| member.output != TIMEOUTS);
        return Value::Object(state.entries().iter().filter(|(name, _)| name != TIMEOUTS).cloned().collect());
    }
    match root.block.find(TIMEOUTS).map(|field| &field.ty) {
        // JSON has such a value inside an object that also gives its type.
        Some(Type::Dynamic) => {
            state.with(TIMEOUTS, &Value::Map([("value".into(), state.get(TIMEOUTS).clone())].into_iter().collect()))
        }
        _ => state.clone(),
    }
}

fn timeouts_delta<'a>(output: &'a Property, state: &'a Value, switches: &Switches) -> Delta<'a> {
    let without_members = Delta::Members(Vec::new());
    let is_enough = without_members.recover(output).is_some_and(|recovered| recovered.is(state));
    match state {
        Value::Object(_) | Value::Map(_) if !is_enough && !switches.fires(Quirk::PartialTimeoutsFail) => {
            Delta::Copy(state)
        }
        _ => without_members,
    }
}

fn members<'a>(named: Named<'a>, outputs: &Properties, state: &'a Value, switches: &Switches) -> Vec<Member<'a>> {
    let members = named.fields().zip(state.children()).map(|(field, value)| {
        let delta =
            outputs.find(field.name).map_or(Delta::Copy(value), |output| delta(field.place, output, value, switches));
        Member { output: field.name, state: &field.field.name, delta }
    });
    members.collect()
}

fn delta<'a>(place: Place<'a>, output: &Property, state: &'a Value, switches: &Switches) -> Delta<'a> {
    let output = output.bare();
    match (state, output, place.element(), place.object()) {
        _ if *place.ty == Type::Dynamic => Delta::Copy(state),
        _ if is_same_scalar(output, state) || matches!(output, Property::Asset(_)) => Delta::Same,
        (Value::List(items) | Value::Set(items), _, Some(element), _) => match (&items[..], output) {
            (_, Property::Array(outputs)) if outputs.len() == items.len() => Delta::Items(
                outputs.iter().zip(items.iter()).map(|(output, item)| delta(element, output, item, switches)).collect(),
            ),
            (_, Property::Array(_)) => Delta::Copy(state),
            ([], Property::Null) => Delta::Unflatten(Delta::Same.into()),
            ([_], Property::Null) if !switches.fires(Quirk::NullOneItemFails) => Delta::Copy(state),
            ([item], _) => Delta::Unflatten(delta(element, output, item, switches).into()),
            _ => Delta::Copy(state),
        },
        (Value::Map(entries), Property::Object(outputs), Some(element), _)
            if entries.len() == outputs.iter().count() =>
        {
            let member = |(key, value): &'a (Text, Value)| {
                Some(Member { output: key, state: key, delta: delta(element, outputs.find(key)?, value, switches) })
            };
            entries.iter().map(member).collect::<Option<_>>().map_or(Delta::Copy(state), Delta::Members)
        }
        (Value::Object(_), Property::Object(outputs), _, Some(named)) => {
            Delta::Members(members(named, outputs, state, switches))
        }
        _ => Delta::Copy(state),
    }
}

fn is_same_scalar(output: &Property, state: &Value) -> bool {
    match (output, state) {
        (Property::Null, Value::Null) => true,
        (Property::Bool(a), Value::Bool(b)) => a == b,
        (Property::String(a) | Property::Asset(a), Value::String(b)) => a == b,
        (Property::Number(a), Value::Number(b)) => a == b,
        _ => false,
    }
}

impl<'a> Delta<'a> {
    /// `None` if the delta does not fit the output.
    fn recover(&self, output: &'a Property) -> Option<Recovered<'a>> {
        Some(match (self, output.bare()) {
            (Self::Copy(state), _) => Recovered::Copy(state),
            (Self::Same, Property::Object(_)) => return None,
            (Self::Same, Property::Array(items)) => {
                Recovered::Items(items.iter().map(|item| self.recover(item)).collect::<Option<_>>()?)
            }
            (Self::Same, scalar) => Recovered::Output(scalar),
            (Self::Unflatten(_), Property::Null) => Recovered::Items(Vec::new()),
            (Self::Unflatten(inner), item) => Recovered::Items(vec![inner.recover(item)?]),
            (Self::Items(deltas), Property::Array(items)) => Recovered::Items(
                deltas.iter().zip(items.iter()).map(|(delta, item)| delta.recover(item)).collect::<Option<_>>()?,
            ),
            (Self::Members(members), Property::Object(outputs)) if members.is_empty() => {
                let entries =
                    outputs.iter().map(|(name, output)| Some((snake_case(name).into(), Self::Same.recover(output)?)));
                Recovered::Members(entries.collect::<Option<_>>()?)
            }
            (Self::Members(members), Property::Object(outputs)) => {
                let entries = members
                    .iter()
                    .map(|member| Some((member.state.clone(), member.delta.recover(outputs.get(member.output))?)));
                Recovered::Members(entries.collect::<Option<_>>()?)
            }
            (Self::Items(_) | Self::Members(_), _) => return None,
        })
    }
}

impl Recovered<'_> {
    fn is(&self, state: &Value) -> bool {
        match (self, state) {
            (Self::Output(output), _) => is_same_scalar(output, state),
            (Self::Copy(copy), _) => *copy == state,
            (Self::Items(these), Value::List(those) | Value::Set(those)) => {
                these.len() == those.len() && these.iter().zip(those.iter()).all(|(this, that)| this.is(that))
            }
            (Self::Members(these), Value::Map(those) | Value::Object(those)) => {
                these.len() == those.len()
                    && these.iter().all(|(name, this)| state.find(name).is_some_and(|that| this.is(that)))
            }
            _ => false,
        }
    }
}
