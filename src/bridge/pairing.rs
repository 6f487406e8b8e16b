//! Which element of one array goes with which of another.
//!
//! Upstream: `matchSetElements` in bridge `pkg/tfbridge/schema.go`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::quirk::{Quirk, Switches};
use crate::schema::Type;
use crate::sorted::{Sort, SortedMap, SortedSet};
use crate::value::{Property, Text};

/// The bridge sorts the possible pairs by likeness. Go keeps equals in order only up to this many.
const STABLY_SORTED: usize = 12;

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
    let partners = match (these.len() * those.len() > STABLY_SORTED).then(|| switches.luck()).flatten() {
        Some(luck) => pair_in_any_order(these, those, luck),
        None => pair_by_likeness(these, those),
    };
    switches.distort(Quirk::SetsPairedByPosition, partners, |_| by_position())
}

/// Takes the likest pair that is left, and of equals the first. Each of `these` waits its turn under
/// the best likeness that it can still hope for, so that most pairs are never scored.
fn pair_by_likeness<'a>(these: &[Property], those: &'a [Property]) -> Vec<Option<&'a Property>> {
    let index = Index::of(those);
    let hopes: Vec<_> = these.iter().map(|this| index.hope(this)).collect();
    let mut queue: BinaryHeap<_> = hopes.iter().zip(0..).map(|((hope, _), this)| (*hope, Reverse(this))).collect();
    let (mut partners, mut free) = (vec![None; these.len()], SortedSet::from_iter(0..those.len()));
    while let Some((hope, Reverse(this))) = queue.pop() {
        let score = |that: usize| likeness(&these[this], &those[that]);
        let fulfils = |that: &usize| free.contains(that) && score(*that) == hope;
        let (first_hope, agreeing) = &hopes[this];
        let is_first_try = *first_hope == hope && !agreeing.is_empty();
        let found =
            if is_first_try { Positions::in_all(agreeing).find(fulfils) } else { free.iter().copied().find(fulfils) };
        if let Some(that) = found {
            free.remove(&that);
            partners[this] = Some(&those[that]);
        } else if is_first_try {
            // By its next turn the perfect pairs are gone, and there are few left to score.
            queue.push((hope - 1, Reverse(this)));
        } else {
            queue.extend(free.iter().map(|&that| score(that)).max().map(|best| (best, Reverse(this))));
        }
    }
    partners
}

/// Positions as the words of a bit set that are not zero, each with its index. A boolean agrees in half of all objects.
#[derive(Default)]
struct Positions(Vec<(usize, u64)>);

impl Positions {
    const WORD: usize = u64::BITS as usize;

    /// In rising order.
    fn push(&mut self, position: usize) {
        let (index, bit) = (position / Self::WORD, 1 << (position % Self::WORD));
        match self.0.last_mut().filter(|(last, _)| *last == index) {
            Some((_, word)) => *word |= bit,
            None => self.0.push((index, bit)),
        }
    }

    fn in_all<'a>(sets: &'a [&Self]) -> impl Iterator<Item = usize> + 'a {
        let word_of = |set: &Self, index| {
            set.0.binary_search_by_key(&index, |(index, _)| *index).map_or(0, |found| set.0[found].1)
        };
        let indexes =
            sets.iter().min_by_key(|set| set.0.len()).into_iter().flat_map(|set| &set.0).map(|(index, _)| *index);
        let words =
            indexes.map(move |index| (index, sets.iter().fold(u64::MAX, |word, set| word & word_of(set, index))));
        words.filter(|(_, word)| *word != 0).flat_map(|(index, word)| {
            (0..Self::WORD).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * Self::WORD + bit)
        })
    }
}

/// Takes the likest pair that is left, and of equals any.
fn pair_in_any_order<'a>(
    these: &[Property],
    those: &'a [Property],
    mut luck: fastrand::Rng,
) -> Vec<Option<&'a Property>> {
    let mut pairs: Vec<_> = (0..these.len()).flat_map(|this| (0..those.len()).map(move |that| (this, that))).collect();
    luck.shuffle(&mut pairs);
    take_in_turn(pairs, these, those)
}

fn take_in_turn<'a>(
    mut pairs: Vec<(usize, usize)>,
    these: &[Property],
    those: &'a [Property],
) -> Vec<Option<&'a Property>> {
    pairs.order_by_cached_key(|&(this, that)| Reverse(likeness(&these[this], &those[that])));
    let (mut partners, mut taken) = (vec![None; these.len()], vec![false; those.len()]);
    for (this, that) in pairs {
        if partners[this].is_none() && !taken[that] {
            (partners[this], taken[that]) = (Some(&those[that]), true);
        }
    }
    partners
}

/// For each key and value, the positions of the objects that have them.
struct Index<'a>(SortedMap<&'a Text, SortedMap<Property, Positions>>);

impl<'a> Index<'a> {
    fn of(objects: &'a [Property]) -> Self {
        let mut index = Self(SortedMap::new());
        for (position, object) in objects.iter().enumerate() {
            for (key, value) in entries(object) {
                index.0.get_or_default(key).get_or_default(without_nulls(value)).push(position);
            }
        }
        index
    }

    /// The greatest likeness that an object could have, and for each of its values the objects that agree.
    fn hope(&self, object: &Property) -> (usize, Vec<&Positions>) {
        let shared = entries(object).filter_map(|(key, value)| Some(self.0.get(key)?.get(&without_nulls(value))));
        let agreeing: Vec<_> = shared.collect();
        let hope = agreeing.iter().map(|agreeing| weight(agreeing.is_some())).sum();
        (hope, agreeing.into_iter().flatten().collect())
    }
}

fn entries(object: &Property) -> impl Iterator<Item = (&Text, &Property)> {
    object.as_object().into_iter().flat_map(|entries| entries.iter())
}

/// Values that are the [`same`] are equal after this.
fn without_nulls(value: &Property) -> Property {
    match value {
        Property::Object(entries) => Property::Object(entries.without(&|_, value| value.is_null())),
        other => other.map_children(without_nulls),
    }
}

/// A shared key counts one, and three if its values agree too.
fn weight(values_agree: bool) -> usize {
    if values_agree { 3 } else { 1 }
}

fn likeness(this: &Property, that: &Property) -> usize {
    entries(this).filter_map(|(key, value)| Some(weight(same(value, that.as_object()?.find(key)?)))).sum()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn by_scoring_every_pair<'a>(these: &[Property], those: &'a [Property]) -> Vec<Option<&'a Property>> {
        let pairs = (0..these.len()).flat_map(|this| (0..those.len()).map(move |that| (this, that)));
        take_in_turn(pairs.collect(), these, those)
    }

    fn object(random: &mut fastrand::Rng, depth: usize) -> Property {
        let entries = ["a", "b", "c"].into_iter().filter_map(|key| {
            let value = match random.usize(..5) {
                0 => return None,
                1 => Property::Null,
                2 if depth > 0 => object(random, depth - 1),
                _ => Property::Number(random.i64(..).rem_euclid(3).into()),
            };
            Some((key.into(), value))
        });
        Property::Object(entries.collect())
    }

    #[test]
    fn the_likest_pairs_are_taken_first() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [these, those] =
                [(); 2].map(|()| Vec::from_iter((0..random.usize(..7)).map(|_| object(&mut random, 1))));
            assert_eq!(pair_by_likeness(&these, &those), by_scoring_every_pair(&these, &those));
        }
    }
}
