//! A step's Pulumi program, with its preview and its apply in one value.

use super::Subject;
use crate::engine::write_property_path;
use crate::pulumi::Program;
use crate::quirk::{Profile, Switches};
use crate::value::{Literal, Literals, Path, Phase, Properties, Property};

/// Literals have no assets, so here one is a map with only this key, which no map in a case can have.
const ASSET_KEY: &str = "$unknown";

/// The content of an asset among the inputs.
pub fn asset(entries: &Literals) -> Option<&Literal> {
    entries.get(ASSET_KEY)
}

/// The inputs under their Pulumi names, with a `Later` for each that the preview does not know.
pub fn inputs(subject: &Subject, index: usize) -> Literals {
    let config = &subject.case.steps[index].config;
    let during = |phase| subject.with_names(index, |root| written(phase, |program| program.object(root, config)));
    both_objects(&during(Phase::Preview), &during(Phase::Apply))
}

/// The step's `ignoreChanges`.
pub fn ignored(subject: &Subject, index: usize) -> Vec<String> {
    let paths = subject.case.steps[index].ignore_changes.iter();
    paths.map(|ignored| write_property_path(&path(subject, index, ignored))).collect()
}

/// The Pulumi path for a Terraform path.
pub fn path(subject: &Subject, index: usize, path: &Path) -> Path {
    subject.with_names(index, |root| written(Phase::Apply, |program| program.path(root, path)))
}

fn written<T>(phase: Phase, write: impl FnOnce(Program) -> T) -> T {
    write(Program { phase, switches: &Switches::new(Profile::Ideal.quirks()) })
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
