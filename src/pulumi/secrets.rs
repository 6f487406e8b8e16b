//! How the engine keeps secrets that it hides from a provider.
//!
//! Upstream: `annotateSecrets` in pulumi `pkg/resource/plugin/provider_plugin.go`.
//! Upstream: `stepExecutor.continueExecuteStep` in pulumi `pkg/resource/deploy/step_executor.go`.

use fnv::FnvHashSet;

use crate::schema::{ID, Named, NamedField};
use crate::value::{Content, Properties, Property, Text};

/// The reply with a secret mark wherever the request had one under the same key. It follows
/// objects inward, and marks an array whole.
pub fn mark_like(reply: &Properties, request: &Properties) -> Properties {
    if !request.holds(Content::Secret) {
        return reply.clone();
    }
    reply.filter_map(|key, value| {
        Some(match (value, request.get(key)) {
            (Property::Object(inner), Property::Object(asked)) => Property::Object(mark_like(inner, asked)),
            (_, asked) if asked.has_secret() => Property::secret(value.clone()),
            _ => value.clone(),
        })
    })
}

/// The top-level fields that the Pulumi schema calls secret. A language's SDK marks their inputs, and asks the engine to
/// mark their outputs.
pub fn declared(root: Named) -> Vec<Text> {
    let is_secret = |field: &NamedField| (field.field.sensitive || field.field.write_only) && field.name != ID;
    root.fields().filter(is_secret).map(|field| field.name.clone()).collect()
}

/// After every step, an output is secret if the program asks for that, or if the input of its name is.
pub fn mark_outputs(outputs: &Properties, inputs: &Properties, asked: &[Text]) -> Properties {
    let is_secret = |name: &Text| asked.contains(name) || matches!(inputs.get(name), Property::Secret(_));
    outputs.map(|name, output| if is_secret(name) { Property::secret(output.clone()) } else { output.clone() })
}

/// The reply with a secret mark on each entry that still shows a text that was secret before.
pub fn mark_by_text(reply: &Properties, before: &Properties) -> Properties {
    if !before.holds(Content::Secret) {
        return reply.clone();
    }
    let mut secrets = FnvHashSet::default();
    before.any(&mut |value| {
        if let Property::Secret(inner) = value {
            secrets.extend(inner.texts());
        }
        false
    });
    reply.filter_map(|_, value| {
        let bared =
            value.shows(&|shown| matches!(shown, Property::String(text) if !text.is_empty() && secrets.contains(text)));
        Some(if bared { Property::secret(value.clone()) } else { value.clone() })
    })
}
