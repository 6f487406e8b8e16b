//! Terraform's `ignore_changes`.
//!
//! Upstream: `processIgnoreChangesIndividual` in opentofu `internal/tofu/node_resource_abstract_instance.go`.

use crate::schema::{Block, Type};
use crate::sorted::Sort;
use crate::value::{Path, Segment, Value};

/// `wanted`, with the prior value at each path that both have. A map's key needs only the map.
/// An unknown map stays unknown. A wildcard stands for a path to each element.
pub fn ignore_changes(root: &Block, prior: &Value, wanted: &Value, paths: &[Path]) -> Value {
    if prior.is_null() {
        return wanted.clone();
    }
    let is_unknown_map = |path: &Path| {
        wanted.at(path).is_some_and(Value::is_unknown) && matches!(root.type_at(path), Some(Type::Map(_)))
    };
    paths
        .iter()
        .filter(|path| !is_unknown_map(path))
        .fold(wanted.clone(), |wanted, path| keep(prior, &wanted, path.segments()))
}

fn keep(prior: &Value, wanted: &Value, path: &[Segment]) -> Value {
    let Some((first, rest)) = path.split_first() else { return prior.clone() };
    let is_map = |value: &Value| matches!(value, Value::Map(_));
    match first {
        _ if first.is_wildcard() && matches!(wanted, Value::List(_)) => wanted.map_children(|index, _, inner| {
            prior.items().get(index).map_or_else(|| inner.clone(), |prior| keep(prior, inner, rest))
        }),
        Segment::Key(key) if rest.is_empty() && !wanted.is_unknown() && (is_map(prior) || is_map(wanted)) => {
            let others = wanted.entries().iter().filter(|(other, _)| other != key).cloned();
            let mut entries: Vec<_> = others.chain(prior.find(key).map(|value| (key.clone(), value.clone()))).collect();
            entries.order();
            if entries.is_empty() && wanted.is_null() { Value::Null } else { Value::Map(entries.into()) }
        }
        Segment::Key(key) => wanted.map_children(|_, name, inner| match prior.find(key) {
            Some(prior) if name == key => keep(prior, inner, rest),
            _ => inner.clone(),
        }),
        Segment::Index(position) => wanted.map_children(|index, _, inner| match prior.items().get(index) {
            Some(prior) if index == *position => keep(prior, inner, rest),
            _ => inner.clone(),
        }),
    }
}
