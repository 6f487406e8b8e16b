//! Finding a name among sorted entries.

use std::cmp::Ordering;

/// Up to here a scan is quicker than a search, since unequal lengths rule most names out.
const FEW: usize = 12;

/// The order of `str`. Names are short and part early, so a loop beats a call to `memcmp`.
pub fn compare_names(a: &str, b: &str) -> Ordering {
    a.bytes().zip(b.bytes()).find(|(a, b)| a != b).map_or_else(|| a.len().cmp(&b.len()), |(a, b)| a.cmp(&b))
}

/// The position of the first entry that has the name.
pub fn position_of<T>(sorted: &[T], name: &str, name_of: impl Fn(&T) -> &str) -> Option<usize> {
    if sorted.len() <= FEW {
        return sorted.iter().position(|entry| name_of(entry) == name);
    }
    let position = sorted.partition_point(|entry| compare_names(name_of(entry), name).is_lt());
    (name_of(sorted.get(position)?) == name).then_some(position)
}
