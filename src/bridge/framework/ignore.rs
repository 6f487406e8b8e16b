//! The bridge's own `ignoreChanges`, which comes on top of the engine's.
//!
//! Upstream: `ApplyIgnoreChanges` in bridge `unstable/propertyvalue/ignore_changes.go`.

use crate::value::{Path, Properties, Property, Segment};

/// The inputs with what the outputs have, or lack, at each path whose parent both have.
pub fn copy_outputs(outputs: &Properties, inputs: &Properties, paths: &[Path]) -> Properties {
    let outputs = Property::Object(outputs.clone());
    let copied = paths.iter().fold(Property::Object(inputs.clone()), |inputs, path| {
        copy(Some(&outputs), Some(&inputs), path.segments()).unwrap_or(inputs)
    });
    copied.as_object().cloned().unwrap_or_default()
}

fn copy(output: Option<&Property>, input: Option<&Property>, path: &[Segment]) -> Option<Property> {
    match (path, output, input) {
        ([], ..) => output.cloned(),
        ([Segment::Key(key), rest @ ..], Some(Property::Object(outputs)), Some(Property::Object(inputs))) => {
            Some(Property::Object(inputs.with(key, copy(outputs.find(key), inputs.find(key), rest))))
        }
        ([Segment::Index(index), rest @ ..], Some(Property::Array(outputs)), Some(Property::Array(inputs)))
            if *index < outputs.len().min(inputs.len()) =>
        {
            let mut items = inputs.to_vec();
            items[*index] = copy(outputs.get(*index), inputs.get(*index), rest)?;
            Some(Property::Array(items.into()))
        }
        ([first, rest @ ..], Some(Property::Array(outputs)), Some(Property::Array(inputs))) if first.is_wildcard() => {
            let items = inputs.iter().enumerate().map(|(index, item)| match outputs.get(index) {
                Some(output) => copy(Some(output), Some(item), rest),
                None => Some(item.clone()),
            });
            Some(Property::Array(items.collect::<Option<_>>()?))
        }
        _ => input.cloned(),
    }
}
