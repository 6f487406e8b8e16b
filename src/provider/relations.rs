//! ConflictsWith, ExactlyOneOf and RequiredWith, as far as the two SDKs agree on them.
//!
//! Upstream: none (counterfactual choice of defaults that would break a relation).

use crate::schema::{Block, Field, Type};
use crate::sorted::SortedMap;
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
    // For each path, the fields whose relations it can make or break.
    let mut concerned = SortedMap::<&Path, Vec<usize>>::new();
    for (index, Nameable { path, field, .. }) in nameable.iter().enumerate() {
        field
            .rules
            .references()
            .filter(|other| *other != path)
            .for_each(|other| concerned.get_or_default(other).push(index));
        concerned.get_or_default(path).push(index);
    }
    let mut is_present: SortedMap<_, _> = nameable.iter().map(|nameable| (&nameable.path, nameable.present)).collect();
    let mut withheld = Vec::new();
    for Nameable { path, field, .. } in nameable.iter().filter(|it| !it.present && it.field.bridged.supplies_value()) {
        let mut concerned = concerned.get(&path).cloned().unwrap_or_default();
        concerned.dedup();
        let all_broken =
            |is_present: &_| concerned.iter().map(|&index| broken(&nameable[index], is_present)).sum::<usize>();
        let before = all_broken(&is_present);
        is_present.insert(path, true);
        if all_broken(&is_present) > before {
            is_present.insert(path, false);
            withheld.push(*field);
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

/// How many of a field's relations are broken.
fn broken(Nameable { path, field, .. }: &Nameable, is_present: &SortedMap<&Path, bool>) -> usize {
    let (is_present, rules) = (|path: &Path| is_present.get(&path) == Some(&true), &field.rules);
    let chosen = rules.exactly_one_of.iter().filter(|other| *other != path && is_present(other)).count();
    let mut count =
        if rules.exactly_one_of.is_empty() { 0 } else { (chosen + usize::from(is_present(path))).abs_diff(1) };
    if is_present(path) {
        count += rules.conflicts_with.iter().filter(|other| is_present(other)).count();
        count += rules.required_with.iter().filter(|other| !is_present(other)).count();
    }
    count
}
