//! The bridge stores beside the outputs how to recover the provider's state from them, and tries that out.

use super::{Bridge, flattened};
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{Named, NamedField, Sdk, Type};
use crate::value::{Properties, Value};

pub const TIMEOUTS: &str = "timeouts";

pub fn check_recovery(bridge: &Bridge, state: &Value, outputs: &Properties) -> Reply<()> {
    let (root, sdk, switches) = (bridge.root(), bridge.schema().sdk, bridge.switches);
    let is_framework = sdk == Sdk::Framework;
    let misread = || root.fields().any(|field| is_misread_as_timeouts(field, outputs));
    let fails = state.is_wholly_known()
        && ((is_framework && misread() && switches.fires(Quirk::TimeoutsNameReserved))
            || (flattened::holds_null_item(sdk, root, state) && switches.fires(Quirk::NullOneItemFails))
            || (is_framework && has_unusual_timeout(root, state) && switches.fires(Quirk::PartialTimeoutsFail)));
    if fails { Err(Failure::Error("the raw state cannot be recovered from the outputs".into())) } else { Ok(()) }
}

/// The bridge takes whatever is called `timeouts`, on either side, for a block of timeouts.
fn is_misread_as_timeouts(field: NamedField, outputs: &Properties) -> bool {
    match (field.field.name == TIMEOUTS, field.name == TIMEOUTS, outputs.find(field.name)) {
        (true, true, Some(_)) => !matches!(field.field.ty, Type::Object(_) | Type::Map(_) | Type::Dynamic),
        (true, false, _) | (false, true, None) => true,
        _ => false,
    }
}

/// Whether a timeout is left out or renamed, so that its output alone does not give its state.
fn has_unusual_timeout(root: Named, state: &Value) -> bool {
    let timeouts = root.by_terraform_name(TIMEOUTS).and_then(|timeouts| timeouts.place.object());
    let mut timeouts = timeouts.into_iter().flat_map(Named::fields).zip(state.get(TIMEOUTS).children());
    timeouts.any(|(timeout, value)| value.is_null() || timeout.field.bridged.name.is_some())
}
