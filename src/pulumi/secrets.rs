//! How the engine keeps secrets that it hides from a provider.

use crate::value::{Properties, Property};

/// The reply with a secret mark wherever the request had one under the same key. It follows
/// objects inward, and marks an array whole.
pub fn mark_like(reply: &Properties, request: &Properties) -> Properties {
    if !request.iter().any(|(_, value)| value.has_secret()) {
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

/// The reply with a secret mark on each entry that still shows a text that the request kept secret.
pub fn mark_by_text(reply: &Properties, request: &Properties) -> Properties {
    let is_secret = |text: &Property| {
        request.any(&mut |value| matches!(value, Property::Secret(inner) if inner.any(&mut |inner| inner == text)))
    };
    let shows_secret =
        |value: &Property| value.shows(&|shown| matches!(shown, Property::String(_)) && is_secret(shown));
    reply.filter_map(|key, value| {
        let moved = request.find(key).is_none() && shows_secret(value);
        Some(if moved { Property::secret(value.clone()) } else { value.clone() })
    })
}
