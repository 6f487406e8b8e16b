//! Matching the elements of two sets without trying every pair.
//!
//! Every relation between elements that the models use asks at least this of what one element holds:
//!
//! - A string or number that it holds directly, and that is not a zero, is also in the other.
//! - So is one in the first item of a collection that it holds, unless the other has nothing in that collection.
//! - A boolean that it holds directly is not the opposite in the other.
//!
//! Null and unknown elements are exempt, and may match anything.

use std::hash::BuildHasher;

use fnv::FnvBuildHasher;

use super::Value;
use crate::sorted::{Sort, SortedMap};

/// Up to here, trying every element is quicker.
const FEW: usize = 8;
const WORD: usize = u64::BITS as usize;

pub struct Finder<'a> {
    items: &'a [Value],
    /// Each mark with the position of an element that has it, sorted.
    marked: Vec<(Mark, usize)>,
    /// For each field with a boolean and each value, one bit for each element that has it there.
    flagged: SortedMap<(&'a str, bool), Vec<u64>>,
    exempt: Vec<usize>,
}

/// A hash, with the position of the element's child that it is inside of, if it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Direct(u64),
    Inside(usize, u64),
    NothingInside(usize),
}

impl<'a> Finder<'a> {
    pub fn new(items: &'a [Value]) -> Self {
        let mut finder = Self { items, marked: Vec::new(), flagged: SortedMap::new(), exempt: Vec::new() };
        for (position, item) in items.iter().enumerate().filter(|_| items.len() > FEW) {
            finder.exempt.extend((item.is_null() || item.is_unknown()).then_some(position));
            finder.marked.extend(hashes(item).map(|hash| (Mark::Direct(hash), position)));
            for (index, child) in fields(item).enumerate() {
                let inside = child.children().flat_map(hashes).map(|hash| Mark::Inside(index, hash));
                let is_bare = child.children().next().is_none_or(|first| first.is_null() || first.is_unknown());
                finder
                    .marked
                    .extend(inside.chain(is_bare.then_some(Mark::NothingInside(index))).map(|mark| (mark, position)));
            }
            for flag in flags(item) {
                finder.flagged.get_or_insert_with(flag, || vec![0; items.len().div_ceil(WORD)])[position / WORD] |=
                    1 << (position % WORD);
            }
        }
        finder.marked.order();
        finder.marked.dedup();
        finder
    }

    /// The elements that could match, with their positions. They come in order, exempt ones last.
    pub fn candidates(&self, wanted: &Value) -> impl Iterator<Item = (usize, &'a Value)> {
        let narrowed = (self.items.len() > FEW).then(|| self.narrowed(wanted)).flatten();
        let all = 0..if narrowed.is_some() { 0 } else { self.items.len() };
        all.chain(narrowed.unwrap_or_default()).map(|position| (position, &self.items[position]))
    }

    fn narrowed(&self, wanted: &Value) -> Option<Vec<usize>> {
        let direct = hashes(wanted).map(|hash| [self.with(Mark::Direct(hash)), &[]]);
        let inside = fields(wanted).enumerate().flat_map(|(index, child)| {
            let marks = child.items().iter().take(1).flat_map(hashes).map(move |hash| Mark::Inside(index, hash));
            marks.map(move |mark| [self.with(mark), self.with(Mark::NothingInside(index))])
        });
        let rarest = direct.chain(inside).min_by_key(|[with, bare]| with.len() + bare.len());
        let marked =
            |lists: [&[(Mark, usize)]; 2]| Vec::from_iter(lists.into_iter().flatten().map(|&(_, position)| position));
        let count = rarest.map_or(usize::MAX, |[with, bare]| with.len() + bare.len());
        let by_flags =
            (count > FEW).then(|| self.not_opposed(wanted)).flatten().filter(|by_flags| by_flags.len() < count);
        let mut positions = by_flags.or_else(|| rarest.map(marked))?;
        positions.order();
        positions.dedup();
        positions.retain(|position| self.exempt.binary_search(position).is_err());
        Some([positions, self.exempt.clone()].concat())
    }

    fn with(&self, mark: Mark) -> &[(Mark, usize)] {
        let from = &self.marked[self.marked.partition_point(|&(other, _)| other < mark)..];
        &from[..from.partition_point(|&(other, _)| other == mark)]
    }

    /// One boolean rules out only half of the elements, so all are applied at once, to a word of elements at a time.
    fn not_opposed(&self, wanted: &Value) -> Option<Vec<usize>> {
        let opposed =
            flags(wanted).filter_map(|(name, flag)| self.flagged.iter().find(|(key, _)| **key == (name, !flag)));
        let opposed = opposed
            .map(|(_, bits)| bits.clone())
            .reduce(|all, bits| all.iter().zip(bits).map(|(all, bits)| all | bits).collect())?;
        let words = opposed.into_iter().enumerate().filter(|&(_, word)| word != u64::MAX);
        let positions = words.flat_map(|(index, word)| {
            (0..WORD).filter(move |bit| word >> bit & 1 == 0).map(move |bit| index * WORD + bit)
        });
        Some(positions.take_while(|&position| position < self.items.len()).collect())
    }
}

/// Whether each of `these` matches one of `those`, and each of `those` is matched.
pub fn correspond(these: &[Value], those: &[Value], matches: impl Fn(&Value, &Value) -> bool) -> bool {
    let (finder, mut matched) = (Finder::new(those), vec![false; those.len()]);
    let all_match = these.iter().all(|this| {
        let mut found = false;
        for (position, that) in finder.candidates(this) {
            if !(found && matched[position]) && matches(this, that) {
                (found, matched[position]) = (true, true);
            }
        }
        found
    });
    all_match && !matched.contains(&false)
}

fn fields(item: &Value) -> impl Iterator<Item = &Value> {
    item.children().filter(move |_| matches!(item, Value::Object(_)))
}

fn flags(item: &Value) -> impl Iterator<Item = (&str, bool)> {
    item.entries()
        .iter()
        .filter_map(|(name, value)| if let Value::Bool(flag) = value { Some((name.as_str(), *flag)) } else { None })
}

fn hashes(item: &Value) -> impl Iterator<Item = u64> {
    item.children().chain([item]).filter_map(|value| match value {
        Value::String(text) if !text.is_empty() => Some(FnvBuildHasher::default().hash_one(text)),
        Value::Number(number) => Some(number.to_f64()).filter(|&double| double != 0.0).map(f64::to_bits),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(number: i64, name: Value) -> Value {
        Value::Object([("n".into(), Value::Number(number.into())), ("s".into(), name)].into())
    }

    fn pairs() -> Vec<Value> {
        (1..=50).map(|number| pair(number, Value::String("same".into()))).collect()
    }

    #[test]
    fn the_rarest_mark_narrows_the_candidates() {
        let items = [pairs(), vec![Value::Null]].concat();
        let finder = Finder::new(&items);
        let positions = |wanted: &Value| finder.candidates(wanted).map(|(position, _)| position).collect::<Vec<_>>();
        assert_eq!(positions(&items[7]), [7, 50]);
        assert_eq!(positions(&pair(99, Value::Null)), [50]);
        assert_eq!(positions(&pair(0, Value::Unknown)).len(), items.len());
    }

    #[test]
    fn booleans_and_nested_values_narrow_them_too() {
        let positions = |items: &[Value], wanted| {
            Vec::from_iter(Finder::new(items).candidates(&items[wanted]).map(|(position, _)| position))
        };
        let flags = |number: usize| {
            Value::Object((0..7).map(|bit| (format!("f{bit}").into(), Value::Bool(number >> bit & 1 == 1))).collect())
        };
        assert_eq!(positions(&Vec::from_iter((0..128).map(flags)), 77), [77]);

        let holder = |inner: Vec<Value>| Value::Object([("inner".into(), Value::List(inner.into()))].into());
        let nested =
            Vec::from_iter([holder(Vec::new())].into_iter().chain(pairs().into_iter().map(|pair| holder(vec![pair]))));
        assert_eq!(positions(&nested, 7), [0, 7]);
    }

    #[test]
    fn sets_correspond_only_if_both_are_covered() {
        let follows = |planned: &Value, actual: &Value| planned.get("n") == actual.get("n");
        let planned: Vec<_> = (1..=50).rev().map(|number| pair(number, Value::Unknown)).collect();
        assert!(correspond(&planned, &pairs(), follows));
        assert!(!correspond(&planned[1..], &pairs(), follows));
        assert!(!correspond(&planned, &pairs()[1..], follows));
    }
}
