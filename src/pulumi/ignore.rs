//! The engine's `ignoreChanges`.
//!
//! Upstream: `processIgnoreChanges` in pulumi `pkg/resource/deploy/step_generator.go`.

use crate::value::{Path, Properties, Property, Segment};

/// The new inputs with each path put back to what the old inputs have there, or lack.
/// A path through something that only one of them has is left alone.
pub fn reset(old: &Properties, new: &Properties, paths: &[Path]) -> Properties {
    let old = Property::Object(old.clone());
    let reset = paths.iter().fold(Property::Object(new.clone()), |new, path| reset_at(&old, &new, path.segments()).0);
    reset.as_object().cloned().unwrap_or_default()
}

/// Also tells whether the path fitted both. A wildcard stops at the first element in which it does not.
fn reset_at(old: &Property, new: &Property, path: &[Segment]) -> (Property, bool) {
    let is_collection = |value: &Property| matches!(value, Property::Object(_) | Property::Array(_));
    match (path, old, new) {
        ([], ..) => (old.clone(), true),
        (_, _, Property::Secret(new)) => {
            let (reset, fits) = reset_at(old.bare(), new, path);
            (Property::secret(reset), fits)
        }
        // What is taken out of a secret is one too.
        (_, Property::Secret(old), _) => {
            reset_at(&old.map_children(|child| Property::secret(child.clone())), new, path)
        }
        ([first, rest @ ..], Property::Array(olds), Property::Array(items)) => {
            let mut fits = true;
            let reset = items.iter().enumerate().map(|(index, item)| match olds.get(index) {
                Some(old) if fits && (first.is_wildcard() || *first == Segment::Index(index)) => {
                    let item;
                    (item, fits) = reset_at(old, &items[index], rest);
                    item
                }
                _ => item.clone(),
            });
            let reset = Property::Array(reset.collect());
            let reaches = match first {
                Segment::Index(index) => {
                    *index < olds.len().min(items.len()) || (rest.is_empty() && *index >= olds.len().max(items.len()))
                }
                Segment::Key(_) => olds.len() == items.len(),
            };
            (reset, fits && reaches)
        }
        ([Segment::Key(key)], _, Property::Object(entries)) => {
            (Property::Object(entries.with(key, old.as_object().and_then(|old| old.find(key)).cloned())), true)
        }
        ([Segment::Key(key), rest @ ..], Property::Object(old), Property::Object(entries)) => match entries.find(key) {
            Some(inner) => {
                let (inner, fits) = reset_at(old.get(key), inner, rest);
                (Property::Object(entries.with(key, Some(inner))), fits)
            }
            None => (new.clone(), old.find(key).is_none()),
        },
        ([first, ..], ..) => (new.clone(), !first.is_wildcard() && !is_collection(old) && !is_collection(new)),
    }
}
