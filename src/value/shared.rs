//! The children of a collection: shared between clones, and between a value and its revisions.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Serialize, Serializer};
use triomphe::{Arc, HeaderSlice};

use super::Text;
use super::content::{Contents, LazyContents};

/// An immutable slice. An empty one allocates nothing.
pub struct Shared<T>(Option<Arc<HeaderSlice<LazyContents, [T]>>>);

/// A value that has children of its own kind.
pub trait Node: Clone {
    /// A quick test that two values are equal. It may miss collections that were built apart.
    fn is_copy_of(&self, other: &Self) -> bool;
}

impl<T> Shared<T> {
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(this), Some(that)) => Arc::ptr_eq(this, that),
            (this, that) => this.is_none() && that.is_none(),
        }
    }

    /// What the children hold between them. `of_child` is asked only the first time.
    pub(super) fn contents(&self, of_child: impl Fn(&T) -> Contents) -> Contents {
        self.0.as_ref().map_or(Contents::NONE, |inner| inner.header.get(|| inner.slice.iter().map(of_child).collect()))
    }

    /// Takes no type of closure, so that it is compiled once for each type of child.
    fn of_length(length: usize, item: &mut dyn FnMut(usize) -> T) -> Self {
        Self((length > 0).then(|| Arc::from_header_and_iter(LazyContents::default(), (0..length).map(item))))
    }
}

impl<T: Clone> Shared<T> {
    /// A copy in which each child is replaced if `revise` has an answer. Without any, it is shared.
    fn revised(&self, revise: &mut dyn FnMut(usize, &T) -> Option<T>) -> Self {
        let revision = self.iter().enumerate().find_map(|(index, child)| Some((index, revise(index, child)?)));
        let Some((first, revision)) = revision else { return self.clone() };
        let mut revision = Some(revision);
        Self::of_length(self.len(), &mut |index| {
            let revision = match index.cmp(&first) {
                Ordering::Less => None,
                Ordering::Equal => revision.take(),
                Ordering::Greater => revise(index, &self[index]),
            };
            revision.unwrap_or_else(|| self[index].clone())
        })
    }
}

impl<N: Node> Shared<N> {
    pub fn map_items(&self, mut change: impl FnMut(usize, &N) -> N) -> Self {
        self.revised(&mut |index, old| Some(change(index, old)).filter(|new| !new.is_copy_of(old)))
    }
}

impl<N: Node> Shared<(Text, N)> {
    pub fn map_entries(&self, mut change: impl FnMut(usize, &Text, &N) -> N) -> Self {
        self.revised(&mut |index, (key, old)| {
            let new = change(index, key, old);
            (!new.is_copy_of(old)).then(|| (key.clone(), new))
        })
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |inner| &inner.slice)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<Vec<T>> for Shared<T> {
    fn from(children: Vec<T>) -> Self {
        Self((!children.is_empty()).then(|| Arc::from_header_and_vec(LazyContents::default(), children)))
    }
}

impl<T: Clone> From<&[T]> for Shared<T> {
    fn from(children: &[T]) -> Self {
        children.iter().cloned().collect()
    }
}

impl<T, const N: usize> From<[T; N]> for Shared<T> {
    fn from(children: [T; N]) -> Self {
        children.into_iter().collect()
    }
}

impl<T> FromIterator<T> for Shared<T> {
    fn from_iter<I: IntoIterator<Item = T>>(children: I) -> Self {
        let mut children = children.into_iter();
        match children.size_hint() {
            (least, Some(most)) if least == most => {
                Self::of_length(least, &mut |_| children.next().expect("the iterator gave its length"))
            }
            (least, most) => {
                let mut gathered = Vec::with_capacity(most.unwrap_or(least));
                gathered.extend(children);
                gathered.into()
            }
        }
    }
}

impl<T: Eq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.is_copy_of(other) || **self == **other
    }
}

impl<T: Eq> Eq for Shared<T> {}

impl<T: Ord> Ord for Shared<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_copy_of(other) { Ordering::Equal } else { (**self).cmp(other) }
    }
}

impl<T: Ord> PartialOrd for Shared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Hash> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}
