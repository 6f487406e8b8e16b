//! Matching the elements of two sets without trying every pair.
//!
//! Every relation between elements that the models use asks at least this: a string or number that
//! one element holds directly, and that is not a zero, is also in the other. Null and unknown
//! elements are exempt, and may match anything.

use std::hash::BuildHasher;

use fnv::FnvBuildHasher;

use super::Value;
use crate::sorted::Sort;

/// Up to here, trying every element is quicker.
const FEW: usize = 8;

pub struct Finder<'a> {
    items: &'a [Value],
    /// Each mark with the position of an element that has it, sorted.
    marked: Vec<(u64, usize)>,
    exempt: Vec<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(items: &'a [Value]) -> Self {
        let indexed = items.iter().enumerate().filter(|_| items.len() > FEW);
        let mut marked: Vec<_> =
            indexed.clone().flat_map(|(position, item)| marks(item).map(move |mark| (mark, position))).collect();
        marked.order();
        marked.dedup();
        let exempt = indexed.filter(|(_, item)| item.is_null() || item.is_unknown()).map(|(position, _)| position);
        Self { items, marked, exempt: exempt.collect() }
    }

    /// The elements that could match, with their positions. They come in order, exempt ones last.
    pub fn candidates(&self, wanted: &Value) -> impl Iterator<Item = (usize, &'a Value)> {
        let with_mark = |mark| {
            let from = &self.marked[self.marked.partition_point(|&(other, _)| other < mark)..];
            &from[..from.partition_point(|&(other, _)| other == mark)]
        };
        let rarest = (self.items.len() > FEW).then(|| marks(wanted).map(with_mark).min_by_key(|with| with.len()));
        let (all, marked, exempt) = match rarest.flatten() {
            Some(marked) => (0..0, marked, &self.exempt[..]),
            None => (0..self.items.len(), &[][..], &[][..]),
        };
        let positions = all.chain(marked.iter().map(|&(_, position)| position)).chain(exempt.iter().copied());
        positions.map(|position| (position, &self.items[position]))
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

fn marks(item: &Value) -> impl Iterator<Item = u64> {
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
    fn sets_correspond_only_if_both_are_covered() {
        let follows = |planned: &Value, actual: &Value| planned.get("n") == actual.get("n");
        let planned: Vec<_> = (1..=50).rev().map(|number| pair(number, Value::Unknown)).collect();
        assert!(correspond(&planned, &pairs(), follows));
        assert!(!correspond(&planned[1..], &pairs(), follows));
        assert!(!correspond(&planned, &pairs()[1..], follows));
    }
}
