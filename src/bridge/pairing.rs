//! Which element of one array goes with which of another.

use std::cmp::Reverse;

use crate::quirk::{Quirk, Switches};
use crate::schema::Type;
use crate::value::Property;

/// For each of `these`, its partner among `those`. Objects in a set pair up by likeness, best
/// match first; anything else pairs by position.
pub fn partners<'a>(
    ty: &Type,
    these: &[Property],
    those: &'a [Property],
    switches: &Switches,
) -> Vec<Option<&'a Property>> {
    let by_position = || (0..these.len()).map(|index| those.get(index)).collect();
    let objects = these.iter().chain(those).all(|item| item.as_object().is_some());
    if !matches!(ty, Type::Set(_)) || !objects || these.len().max(those.len()) < 2 {
        return by_position();
    }
    let mut pairs: Vec<_> = (0..these.len()).flat_map(|this| (0..those.len()).map(move |that| (this, that))).collect();
    pairs.sort_by_cached_key(|&(this, that)| Reverse(likeness(&these[this], &those[that])));
    let (mut partners, mut taken) = (vec![None; these.len()], vec![false; those.len()]);
    for (this, that) in pairs {
        if partners[this].is_none() && !taken[that] {
            (partners[this], taken[that]) = (Some(&those[that]), true);
        }
    }
    switches.distort(Quirk::SetsPairedByPosition, partners, |_| by_position())
}

/// A shared key counts one, and three if its values agree too.
fn likeness(this: &Property, that: &Property) -> usize {
    let entries = this.as_object().into_iter().flat_map(|entries| entries.iter());
    let shared = entries.filter_map(|(key, value)| Some((value, that.as_object()?.find(key)?)));
    shared.map(|(a, b)| if same(a, b) { 3 } else { 1 }).sum()
}

/// Pulumi's equality, under which a null entry is a missing one.
pub fn same(a: &Property, b: &Property) -> bool {
    match (a, b) {
        (Property::Object(these), Property::Object(those)) => {
            these.iter().all(|(key, value)| same(value, those.get(key)))
                && those.iter().all(|(key, value)| value.is_null() || these.find(key).is_some())
        }
        (Property::Array(these), Property::Array(those)) => {
            these.len() == those.len() && these.iter().zip(those.iter()).all(|(a, b)| same(a, b))
        }
        _ => a == b,
    }
}
