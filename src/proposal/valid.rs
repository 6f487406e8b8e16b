//! Terraform's rule that a plan follows its config. SDKv2 is excused from it.
//!
//! Upstream: `AssertPlanValid` in opentofu `internal/plans/objchange/plan_valid.go`.

use crate::schema::{Block, Field, Mode, Presence, Type};
use crate::value::Value;

pub fn is_valid_plan(block: &Block, prior: &Value, config: &Value, planned: &Value) -> bool {
    config.is_null() == planned.is_null()
        && block.fields.iter().enumerate().all(|(index, field)| {
            let [prior, config, planned] =
                [prior, config, planned].map(|object| if object.is_unknown() { object } else { object.field(index) });
            planned == config || follows(field, prior, config, planned)
        })
}

fn follows(field: &Field, prior: &Value, config: &Value, planned: &Value) -> bool {
    if !field.is_block() {
        let kept = planned == prior && !prior.is_null() && !config.is_null();
        let computed = field.presence == Presence::Computed || (field.is_computed() && config.is_null());
        if kept || computed || (field.write_only && planned.is_null()) {
            return true;
        }
    }
    let Some(block) = field.ty.nested().filter(|_| field.mode != Mode::Plain) else { return false };
    if config.is_null() != planned.is_null() || planned.is_unknown() || (field.is_block() && config.is_unknown()) {
        return false;
    }
    let same_size = || !config.is_unknown() && config.children().count() == planned.children().count();
    match &field.ty {
        Type::Object(_) => is_valid_plan(block, prior, config, planned),
        // Elements of sets cannot be paired, so at most their number is checked.
        Type::Set(_) if field.is_block() => true,
        Type::Set(_) => match (known_size(config), known_size(planned)) {
            (None, _) => true,
            (Some(wanted), Some(size)) => wanted == size,
            (Some(wanted), None) => (1..=planned.items().len()).contains(&wanted),
        },
        Type::Map(_) => {
            let follows = |key, planned| Some(is_valid_plan(block, prior.get(key), config.find(key)?, planned));
            same_size() && planned.entries().iter().all(|(key, planned)| follows(key, planned) == Some(true))
        }
        _ => {
            let mut pairs = config.items().iter().zip(planned.items()).enumerate();
            same_size()
                && pairs.all(|(index, (config, planned))| {
                    is_valid_plan(block, prior.items().get(index).unwrap_or(&Value::Null), config, planned)
                })
        }
    }
}

/// Unknown elements may turn out to be repeats.
fn known_size(set: &Value) -> Option<usize> {
    (set.items().len() == 1 || set.is_wholly_known()).then(|| set.items().len())
}
