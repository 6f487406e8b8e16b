//! The engine's `ignoreChanges`.
//!
//! Upstream: `processIgnoreChanges` in pulumi `pkg/resource/deploy/step_generator.go`.

use crate::value::{Path, Properties, Property, Segment};

/// The new inputs with each path put back to what the old inputs have there, or lack.
/// A path through something that only one of them has is left alone.
pub fn reset(old: &Properties, new: &Properties, paths: &[Path]) -> Properties {
    let old = Property::Object(old.clone());
    let reset = paths.iter().fold(Property::Object(new.clone()), |new, path| reset_at(&old, &new, path.segments()));
    reset.as_object().cloned().unwrap_or_default()
}

fn reset_at(old: &Property, new: &Property, path: &[Segment]) -> Property {
    match (path, old, new) {
        ([], _, _) => old.clone(),
        ([Segment::Key(key)], _, Property::Object(entries)) => {
            Property::Object(entries.with(key, old.as_object().and_then(|old| old.find(key)).cloned()))
        }
        ([Segment::Key(key), rest @ ..], Property::Object(old), Property::Object(entries)) => {
            Property::Object(entries.with(key, entries.find(key).map(|inner| reset_at(old.get(key), inner, rest))))
        }
        ([Segment::Index(position), rest @ ..], Property::Array(old), Property::Array(items)) => {
            let items = items.iter().enumerate().map(|(index, item)| match old.get(index) {
                Some(old) if index == *position => reset_at(old, item, rest),
                _ => item.clone(),
            });
            Property::Array(items.collect())
        }
        _ => new.clone(),
    }
}
