//! A step's Pulumi program, with its preview and its apply in one value.
//!
//! Upstream: none (stands for the program a user would write).

use super::{Program, typing};
use crate::case::{Case, Op, PulumiTrace, Step};
use crate::quirk::{Profile, Quirk, Switches};
use crate::schema::Named;
use crate::value::{Literal, Literals, Path, Phase, Properties, Property};

/// Literals have no assets, so here one is a map with only this key, which no map in a case can have.
const ASSET_KEY: &str = "$unknown";

/// The content of an asset among the inputs.
pub fn asset(entries: &Literals) -> Option<&Literal> {
    entries.get(ASSET_KEY)
}

/// The inputs under their Pulumi names, with a `Later` for each that the preview does not know.
pub fn inputs(root: Named, config: &Literals) -> Literals {
    let during = |phase| written(phase, |program| program.object(root, config));
    both_objects(&during(Phase::Preview), &during(Phase::Apply))
}

/// The provider's settings, as the language's SDK sends them.
pub fn settings(root: Named, step: &Step) -> Literals {
    let sent = written(Phase::Apply, |program| program.settings(root, step));
    sent.iter().map(|(name, value)| (name.clone(), literal(value))).collect()
}

/// The Pulumi path for a Terraform path.
pub fn path(root: Named, path: &Path) -> Path {
    written(Phase::Apply, |program| program.path(root, path))
}

/// Whether a language with types would refuse the step's program before the bridge saw it.
pub fn is_untyped(root: Named, step: &Step) -> bool {
    let inputs = || written(Phase::Apply, |program| program.object(root, &step.config));
    step.op.has_config() && step.op != Op::Import && step.stored.is_none() && !typing::fits(root, &inputs())
}

/// The same of any step up to `last`.
pub fn needs_untyped_program(case: &Case, trace: &PulumiTrace, last: usize) -> bool {
    // A bridge that fails as it starts gives no names.
    let named =
        case.steps.iter().zip(&trace.steps).take(last + 1).filter(|(_, taken)| !taken.view.naming.fields.is_empty());
    named.into_iter().any(|(step, taken)| {
        !taken.view.naming.has_namesakes
            && is_untyped(Named { block: &case.schema_of(step).root, naming: &taken.view.naming }, step)
    })
}

fn written<T>(phase: Phase, write: impl FnOnce(Program) -> T) -> T {
    // That loss is the language's doing, and not the program's.
    write(Program { phase, switches: &Switches::new(Profile::Ideal.quirks() - Quirk::SecretHidesKnownParts) })
}

fn both_objects(preview: &Properties, apply: &Properties) -> Literals {
    preview.iter().map(|(key, value)| (key.clone(), both(value, apply.get(key)))).collect()
}

fn both(preview: &Property, apply: &Property) -> Literal {
    match (preview, apply) {
        (Property::Unknown, known) => Literal::Later(Box::new(literal(known))),
        (Property::Secret(inner), _) => Literal::Secret(Box::new(both(inner, apply.bare()))),
        (Property::Array(items), Property::Array(applied)) => {
            Literal::List(items.iter().zip(applied.iter()).map(|(item, applied)| both(item, applied)).collect())
        }
        (Property::Object(entries), Property::Object(applied)) => Literal::Map(both_objects(entries, applied)),
        _ => literal(preview),
    }
}

pub fn literal(property: &Property) -> Literal {
    match property {
        Property::Null | Property::TypedNull(_) => Literal::Null,
        Property::Unknown => Literal::Unknown,
        Property::Bool(flag) => Literal::Bool(*flag),
        Property::Number(number) => Literal::Number(number.clone()),
        Property::String(text) => Literal::String(text.clone()),
        Property::Asset(text) => Literal::Map([(ASSET_KEY.into(), Literal::String(text.clone()))].into()),
        Property::Array(items) | Property::Unflattened(items) => Literal::List(items.iter().map(literal).collect()),
        Property::Object(entries) => {
            Literal::Map(entries.iter().map(|(key, value)| (key.clone(), literal(value))).collect())
        }
        Property::Secret(inner) => Literal::Secret(Box::new(literal(inner))),
    }
}
