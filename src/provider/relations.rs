//! ConflictsWith, ExactlyOneOf and RequiredWith, as far as the two SDKs agree on them.
//!
//! Upstream: none (counterfactual choice of defaults that would break a relation).

use crate::schema::{Block, Field, Type};
use crate::sorted::SortedSet;
use crate::value::{Path, Segment, Value};

/// The value that a config gives the field at a path, if any.
pub fn given<'a>(config: &'a Value, path: &Path) -> Option<&'a Value> {
    config.at(path).filter(|value| !value.is_null())
}

/// The fields whose Pulumi-side default would break a relation if this config were given it.
/// Only fields that a relation can name are considered, in order.
pub fn withheld_defaults<'a>(root: &'a Block, config: &Value) -> Vec<&'a Field> {
    if !root.any(&|field| field.rules.references().next().is_some()) {
        return Vec::new();
    }
    let mut nameable = Vec::new();
    collect_nameable(root, &root.with_null_blocks(config), &Path::default(), &mut nameable);
    let named: SortedSet<_> = nameable.iter().flat_map(|nameable| nameable.field.rules.references()).collect();
    nameable.retain(|Nameable { path, field, .. }| named.contains(&path) || field.rules.references().next().is_some());
    let mut withheld = Vec::new();
    for index in 0..nameable.len() {
        let Nameable { field, present, .. } = nameable[index];
        if !present && field.bridged.supplies_value() {
            let before = broken(&nameable);
            nameable[index].present = true;
            if broken(&nameable) > before {
                nameable[index].present = false;
                withheld.push(field);
            }
        }
    }
    withheld
}

struct Nameable<'a> {
    path: Path,
    field: &'a Field,
    present: bool,
}

fn collect_nameable<'a>(block: &'a Block, object: &Value, path: &Path, found: &mut Vec<Nameable<'a>>) {
    for (index, field) in block.fields.iter().enumerate() {
        let (path, value) = (path.join(&field.name), object.field(index));
        match (&field.ty, field.ty.nested(), value) {
            (_, Some(inner), Value::Object(_)) => collect_nameable(inner, value, &path, found),
            (Type::List(_), Some(inner), Value::List(items)) if items.len() == 1 => {
                collect_nameable(inner, &items[0], &path.join(Segment::Index(0)), found);
            }
            _ => {}
        }
        found.push(Nameable { path, field, present: !value.is_null() });
    }
}

fn broken(fields: &[Nameable]) -> usize {
    let is_present = |path: &Path| fields.iter().any(|other| other.present && other.path == *path);
    let broken_by = |Nameable { path, field, present }: &Nameable| {
        let rules = &field.rules;
        let chosen = rules.exactly_one_of.iter().filter(|other| *other != path && is_present(other)).count();
        let mut count = if rules.exactly_one_of.is_empty() { 0 } else { (chosen + usize::from(*present)).abs_diff(1) };
        if *present {
            count += rules.conflicts_with.iter().filter(|other| is_present(other)).count();
            count += rules.required_with.iter().filter(|other| !is_present(other)).count();
        }
        count
    };
    fields.iter().map(broken_by).sum()
}
