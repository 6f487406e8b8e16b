//! Values as Terraform and its providers hold them.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{NullType, Number, Path, Segment, TYPED_NULL_KEY, Text, UNKNOWN_KEY, marker, set_order};

/// Immutable and cheap to clone.
///
/// An object that conforms to a schema has all of its block's fields, in the block's order, and a
/// set is in Terraform's order, so `==` ignores the order in which either was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(Text),
    List(Arc<[Value]>),
    Set(Arc<[Value]>),
    /// Sorted by key.
    Map(Arc<[(Text, Value)]>),
    /// Sorted by name.
    Object(Arc<[(Text, Value)]>),
    /// A list in a dynamic attribute, where `List` stands for a tuple. Only a bridge makes one.
    DynamicList(Arc<[Value]>),
    /// A null that has a type, in a dynamic attribute.
    TypedNull(NullType),
}

impl Value {
    /// A set as Terraform builds one: sorted, and without repeats of known elements.
    pub fn set(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        set_order::sort(&mut items);
        items.dedup_by(|a, b| a == b && a.is_wholly_known());
        Self::Set(items.into())
    }

    /// A set in Terraform's order that keeps its repeats, which a bridge can hand a provider.
    pub fn set_with_repeats(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        set_order::sort(&mut items);
        Self::Set(items.into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null | Self::TypedNull(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub fn is_wholly_known(&self) -> bool {
        !self.any(&mut Self::is_unknown)
    }

    pub fn is_empty_collection(&self) -> bool {
        match self {
            Self::List(items) | Self::Set(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Terraform's equality, under which an unknown equals nothing.
    pub fn surely_equals(&self, other: &Self) -> bool {
        (self.is_null() && other.is_null()) || (self == other && self.is_wholly_known())
    }

    /// Whether this value, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Map(entries) | Self::Object(entries) => entries.iter().any(|(_, value)| value.any(test)),
                other => other.items().iter().any(|item| item.any(test)),
            }
    }

    /// The elements of a list or set; nothing for any other value.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Set(items) | Self::DynamicList(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map or object; nothing for any other value.
    pub fn entries(&self) -> &[(Text, Self)] {
        match self {
            Self::Map(entries) | Self::Object(entries) => entries,
            _ => &[],
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|(_, value)| value))
    }

    pub fn find(&self, key: &str) -> Option<&Self> {
        let entries = self.entries();
        let index = entries.binary_search_by(|(name, _)| name.as_str().cmp(key)).ok()?;
        Some(&entries[index].1)
    }

    /// The entry under a key, or null.
    pub fn get(&self, key: &str) -> &Self {
        self.find(key).unwrap_or(&Self::Null)
    }

    /// The value of a conforming object's field by position; null if the object is.
    pub fn field(&self, index: usize) -> &Self {
        self.entries().get(index).map_or(&Self::Null, |(_, value)| value)
    }

    /// The value at a path. Sets have no positions, so no path leads into one.
    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.segments().iter().try_fold(self, |value, segment| match (segment, value) {
            (Segment::Index(index), Self::List(items)) => items.get(*index),
            (Segment::Index(_), _) => None,
            (Segment::Key(key), _) => value.find(key),
        })
    }

    /// The same kind of value with each child replaced. `change` gets its position and, in a map or
    /// object, its key.
    pub fn map_children(&self, mut change: impl FnMut(usize, &str, &Self) -> Self) -> Self {
        let items = self.items().iter().enumerate();
        let entries = self.entries().iter().enumerate();
        let entry = |(index, (key, value)): (usize, &(Text, Self))| (key.clone(), change(index, key, value));
        match self {
            Self::Map(_) => Self::Map(entries.map(entry).collect()),
            Self::Object(_) => Self::Object(entries.map(entry).collect()),
            Self::List(_) => Self::List(items.map(|(index, item)| change(index, "", item)).collect()),
            Self::DynamicList(_) => Self::DynamicList(items.map(|(index, item)| change(index, "", item)).collect()),
            Self::Set(_) => Self::set(items.map(|(index, item)| change(index, "", item))),
            leaf => leaf.clone(),
        }
    }

    /// Replaces every value for which `replace` has an answer, sharing all that is left alone.
    pub fn rewrite(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        if let Some(replacement) = replace(self) {
            replacement
        } else if self.any(&mut |inner| replace(inner).is_some()) {
            self.map_children(|_, _, child| child.rewrite(replace))
        } else {
            self.clone()
        }
    }

    /// The object with one field replaced.
    pub fn with(&self, name: &str, value: &Self) -> Self {
        self.map_children(|_, key, old| if key == name { value } else { old }.clone())
    }

    /// What is left after every number has been through a double.
    pub fn rounded(&self) -> Self {
        self.rewrite(&|value| match value {
            Self::Number(number) => Some(number.rounded()).filter(|near| near != number).map(Self::Number),
            _ => None,
        })
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Unknown => marker(serializer, UNKNOWN_KEY, &true),
            Self::TypedNull(ty) => marker(serializer, TYPED_NULL_KEY, &ty.to_json()),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::List(items) | Self::Set(items) | Self::DynamicList(items) => items.serialize(serializer),
            Self::Map(entries) | Self::Object(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}
