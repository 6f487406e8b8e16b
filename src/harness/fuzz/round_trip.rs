//! From Terraform's values to Pulumi's and back, with no provider in between.

use super::Law;
use crate::bridge::{Converter, naming};
use crate::case::{CallKind, Case, TerraformStep};
use crate::oracle::as_pulumi_can_show;
use crate::quirk::{QuirkSet, Switches};
use crate::results::json;
use crate::schema::{Named, Place, Schema};
use crate::terraform;
use crate::value::Value;

/// Every config, plan and state that Terraform has in the case comes back from Pulumi as it went.
pub fn values_come_back(case: &Case, quirks: QuirkSet) -> Law {
    let trace = terraform::run(&terraform::with_supplied_values(case));
    case.steps.iter().zip(&trace.steps).enumerate().try_for_each(|(index, (step, result))| {
        values(result)
            .try_for_each(|value| comes_back(case.schema_of(step), value, quirks))
            .map_err(|loss| format!("in step {index}, {loss}"))
    })
}

fn values(step: &TerraformStep) -> impl Iterator<Item = &Value> {
    let config = step.calls.get(CallKind::Plan).map(|call| &call.config);
    config.into_iter().chain(&step.view.preview).chain(&step.view.state).filter(|value| !value.is_null())
}

fn comes_back(schema: &Schema, value: &Value, quirks: QuirkSet) -> Law {
    let switches = Switches::new(quirks);
    let converter = Converter::new(schema, &switches);
    let lost = |how: String| format!("{} {how}", json(value));
    let outputs = converter.decode(value).map_err(|failure| lost(format!("has no outputs: {failure:?}")))?;
    let back = converter.encode(&outputs.without_secrets());
    let back = back.map_err(|failure| lost(format!("is refused as {}: {failure:?}", json(&outputs))))?;

    let root = Named { block: &schema.root, naming: &naming(schema) };
    // To both SDKs, a null list of blocks is an empty one.
    let shown = |value| blurred(root, &as_pulumi_can_show(root, Some(&schema.root.with_empty_blocks(value))));
    if shown(value) == shown(&back) {
        return Ok(());
    }
    Err(lost(format!("goes to Pulumi as {} and comes back as {}", json(&outputs), json(&back))))
}

/// Once flattened, a list whose one item is unknown is unknown as a whole. And a set's elements
/// merge if Pulumi cannot show how they differ.
fn blurred(named: Named, object: &Value) -> Value {
    fn at(place: Place, value: &Value) -> Value {
        match (place.object(), place.element()) {
            (Some(named), _) => blurred(named, value),
            _ if place.flattened && matches!(value.items(), [Value::Unknown]) => Value::Unknown,
            (_, Some(element)) => value.map_children(|_, _, child| at(element, child)),
            _ => value.clone(),
        }
    }
    object.map_children(|index, _, value| at(named.field(index).place, value))
}
