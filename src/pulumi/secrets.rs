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
