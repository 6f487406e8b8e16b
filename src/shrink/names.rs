//! Canonical names, so that two shrunk cases of one bug tend to be equal.

use super::reach::{self, Address, field_positions};
use super::shape::field_shape;
use super::size::{FIELD_NAMES, KEYS, TEXTS};
use super::{Cut, cut, visit};
use crate::case::Case;
use crate::schema::Type;
use crate::sorted::{Sort, SortedSet};
use crate::value::{Literal, Literals, Segment, Text};

/// All fields at once, in an order that their old names do not decide; then each by itself.
pub fn fields(case: &Case) -> Vec<Cut> {
    let mut all = Address::all(case);
    all.order_by_cached_key(|address| {
        (address.names().len(), address.fields(case).map(field_shape).collect::<Vec<_>>())
    });
    let free = FIELD_NAMES.into_iter().find(|name| all.iter().all(|address| address.name() != name));
    let singles = all.clone().into_iter().zip(free.into_iter().cycle());
    let singles = singles.map(|(address, name)| cut(move |case| rename_field(case, &address, &name.into())));
    [cut(move |case| rename_all(case, &all))].into_iter().chain(singles).collect()
}

/// Goes through names that no schema can have, in case a sibling still holds the new one. Nested
/// fields go first, while their addresses hold.
fn rename_all(case: &mut Case, outermost_first: &[Address]) {
    for (address, name) in outermost_first.iter().zip(FIELD_NAMES).rev() {
        rename_field(case, address, &format!("-{name}").into());
    }
    for address in Address::all(case).iter().rev() {
        if let Some(name) = address.name().strip_prefix('-') {
            rename_field(case, address, &name.into());
        }
    }
}

fn rename_field(case: &mut Case, address: &Address, new: &Text) {
    let migrations =
        case.schemas.iter_mut().flat_map(|schema| &mut schema.upgrade).filter(|_| address.parents().is_empty());
    let migrated = migrations.flat_map(|migration| migration.from.iter_mut().chain([&mut migration.field]));
    migrated.filter(|name| *name == address.name()).for_each(|name| *name = new.clone());
    let own = [Segment::from(new)];
    address.change_paths(case, |path| Some(path.before.iter().chain(&own).chain(path.after).cloned().collect()));
    address.change_objects(case, |_, object| rename_entry(object, address.name(), new));
    address.change_blocks(case, |fields| {
        let old = fields.iter_mut().filter(|field| field.name == *address.name() && !field.implicit);
        old.for_each(|field| field.name = new.clone());
    });
}

fn rename_entry(entries: &mut Literals, old: &Text, new: &Text) {
    if let Some(value) = entries.remove(old) {
        entries.insert(new.clone(), value);
    }
}

/// Each key of a map, in all maps at once.
pub fn keys(case: &Case) -> Vec<Cut> {
    let mut keys = SortedSet::new();
    visit::values(case, &mut |node| match (node.ty, node.literal) {
        (Type::Object(_), _) => {}
        (_, Literal::Map(entries)) => keys.extend(entries.keys().cloned()),
        _ => {}
    });
    let pairs = keys.iter().flat_map(|old| KEYS.map(|new| (old.clone(), Text::from(new))));
    pairs.map(|(old, new)| cut(move |case| rename_key(case, &old, &new))).collect()
}

fn rename_key(case: &mut Case, old: &Text, new: &Text) {
    reach::change_paths(case, |root, path| {
        let fields = field_positions(root, path);
        let segments = path.segments().iter().enumerate().map(|(position, segment)| {
            if *segment == old.into() && !fields.contains(&position) { new.into() } else { segment.clone() }
        });
        Some(segments.collect())
    });
    visit::values_mut(case, &|ty, literal| match (ty, literal) {
        (Type::Object(_), _) => {}
        (_, Literal::Map(entries)) => rename_entry(entries, old, new),
        _ => {}
    });
}

/// Swaps two of the simplest texts throughout, so that they appear in order.
pub fn texts(_: &Case) -> Vec<Cut> {
    let swaps = TEXTS[1..].windows(2).map(|pair| (Literal::from(pair[0]), Literal::from(pair[1])));
    let swap = |(one, other): (Literal, Literal)| {
        cut(move |case| {
            visit::values_mut(case, &|_, literal| {
                if *literal == one {
                    *literal = other.clone();
                } else if *literal == other {
                    *literal = one.clone();
                }
            });
        })
    };
    swaps.map(swap).collect()
}
