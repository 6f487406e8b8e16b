//! Values as Terraform and its providers hold them.

use serde::{Serialize, Serializer};

use super::shared::Node;
use super::{
    Content, NullType, Number, Path, Segment, Shared, TYPED_NULL_KEY, Text, UNKNOWN_KEY, marker, position_of, set_order,
};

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
    List(Shared<Value>),
    Set(Shared<Value>),
    /// Sorted by key.
    Map(Shared<(Text, Value)>),
    /// Sorted by name.
    Object(Shared<(Text, Value)>),
    /// A list in a dynamic attribute, where `List` stands for a tuple. Only a bridge makes one.
    DynamicList(Shared<Value>),
    /// A null that has a type, in a dynamic attribute.
    TypedNull(NullType),
}

impl Value {
    /// A set as Terraform builds one: sorted, and without repeats of known elements.
    pub fn set(items: impl IntoIterator<Item = Self>) -> Self {
        Self::set_of(items.into_iter().collect())
    }

    /// [`Self::set`], sharing the items if they are in order already.
    pub fn set_of(items: Shared<Self>) -> Self {
        let items = set_order::sorted(items);
        let is_repeat = |a: &Self, b: &Self| a == b && a.is_wholly_known();
        if !items.windows(2).any(|pair| is_repeat(&pair[0], &pair[1])) {
            return Self::Set(items);
        }
        let mut items = items.to_vec();
        items.dedup_by(|a, b| is_repeat(a, b));
        Self::Set(items.into())
    }

    /// A set in Terraform's order that keeps its repeats, which a bridge can hand a provider.
    pub fn set_with_repeats(items: impl IntoIterator<Item = Self>) -> Self {
        Self::set_of_with_repeats(items.into_iter().collect())
    }

    pub fn set_of_with_repeats(items: Shared<Self>) -> Self {
        Self::Set(set_order::sorted(items))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null | Self::TypedNull(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub fn is_wholly_known(&self) -> bool {
        !self.holds(Content::Unknown)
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
        Some(&entries[position_of(entries, key, |(name, _)| name)?].1)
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
        match self {
            Self::Map(entries) | Self::Object(entries) => {
                let entries = entries.map_entries(|index, key, value| change(index, key, value));
                if matches!(self, Self::Map(_)) { Self::Map(entries) } else { Self::Object(entries) }
            }
            Self::List(items) | Self::Set(items) | Self::DynamicList(items) => {
                let items = items.map_items(|index, item| change(index, "", item));
                match self {
                    Self::List(_) => Self::List(items),
                    Self::DynamicList(_) => Self::DynamicList(items),
                    _ => Self::set_of(items),
                }
            }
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
        if !self.holds(Content::LongNumber) {
            return self.clone();
        }
        self.rewrite(&|value| match value {
            Self::Number(number) => Some(number.rounded()).filter(|near| near != number).map(Self::Number),
            _ => None,
        })
    }
}

impl Node for Value {
    fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::List(a), Self::List(b)) | (Self::Set(a), Self::Set(b)) => a.is_copy_of(b),
            (Self::Map(a), Self::Map(b)) | (Self::Object(a), Self::Object(b)) => a.is_copy_of(b),
            _ => self == other,
        }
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
