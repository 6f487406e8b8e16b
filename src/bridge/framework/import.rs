//! Where deriving inputs from an imported framework resource goes wrong.
//!
//! Upstream: `extractSchemaInputs` in bridge `pkg/tfbridge/schema.go`.

use crate::bridge::Bridge;
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{Mode, Named, Type};
use crate::value::{Properties, Property};

pub fn survey_import(bridge: &Bridge, outputs: &Properties) -> Reply<()> {
    match has_nested_dynamic_object(bridge.root(), outputs) && bridge.switches.fires(Quirk::ImportPanicsOnDynamic) {
        true => Err(Failure::Panic("an object inside a dynamic value has no schema".into())),
        false => Ok(()),
    }
}

/// Only what could be an input is looked at, and nothing inside a secret.
fn has_nested_dynamic_object(named: Named, outputs: &Properties) -> bool {
    fn holds_object(value: &Property) -> bool {
        value.as_object().is_some() || value.items().iter().any(holds_object)
    }
    named.fields().filter(|field| field.field.presence.is_settable()).any(|field| {
        match (&field.field.ty, outputs.get(field.name), field.place.object()) {
            (Type::Dynamic, Property::Object(entries), _) => entries.iter().any(|(_, entry)| holds_object(entry)),
            (Type::Dynamic, other, _) => holds_object(other),
            (_, Property::Object(inner), Some(named)) => {
                field.field.mode != Mode::Plain && has_nested_dynamic_object(named, inner)
            }
            _ => false,
        }
    })
}
