//! Values as Pulumi holds them.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::shared::Node;
use super::{
    Content, Literal, Literals, NullType, Number, SECRET_KEY, Segment, Shared, Text, UNKNOWN_KEY, compare_names,
    marker, position_of,
};
use crate::sorted::Sort;

/// Immutable and cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Shared<Property>),
    Object(Properties),
    Secret(Arc<Property>),
    /// An asset with this content.
    Asset(Text),
    /// The items of a flattened list that its one element cannot stand for: none, several, or an
    /// unknown one. Real Pulumi has no such value; it appears only while quirks are switched off.
    Unflattened(Shared<Property>),
    /// Likewise only while quirks are off: a null that keeps its type.
    TypedNull(NullType),
}

/// An object's entries, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Properties(pub(super) Shared<(Text, Property)>);

/// In the outputs, the delta from which the bridge recovers the provider's own state.
pub const RAW_STATE_KEY: &str = "__pulumi_raw_state_delta";

/// Whether the bridge keeps this key for its own notes.
pub fn is_bridge_key(key: &str) -> bool {
    matches!(key, "__defaults" | "__meta" | RAW_STATE_KEY)
}

impl Property {
    pub fn secret(inner: Self) -> Self {
        match inner {
            Self::Secret(_) => inner,
            plain => Self::Secret(Arc::new(plain)),
        }
    }

    /// A scalar literal, such as a default, as Pulumi holds it.
    pub fn scalar(literal: &Literal) -> Option<Self> {
        match literal {
            Literal::Bool(flag) => Some(Self::Bool(*flag)),
            Literal::Number(number) => Some(Self::Number(number.rounded())),
            Literal::String(text) => Some(Self::String(text.clone())),
            _ => None,
        }
    }

    /// A literal that is in Pulumi's names and shapes already.
    pub fn verbatim(literal: &Literal) -> Self {
        match literal {
            Literal::List(items) => Self::Array(items.iter().map(Self::verbatim).collect()),
            Literal::Map(entries) => Self::Object(Properties::verbatim(entries)),
            Literal::Secret(inner) => Self::secret(Self::verbatim(inner)),
            Literal::Unknown | Literal::Later(_) => Self::Unknown,
            scalar => Self::scalar(scalar).unwrap_or(Self::Null),
        }
    }

    /// Null, or its type's zero or empty value.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Null | Self::TypedNull(_) | Self::Bool(false) => true,
            Self::Unknown | Self::Bool(true) | Self::Asset(_) => false,
            Self::Number(number) => *number == Number::ZERO,
            Self::String(text) => text.is_empty(),
            Self::Array(items) | Self::Unflattened(items) => items.is_empty(),
            Self::Object(entries) => entries.iter().all(|(key, _)| is_bridge_key(key)),
            Self::Secret(inner) => inner.is_zero(),
        }
    }

    /// The value behind any secret marks on top.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Secret(inner) => inner.bare(),
            other => other,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) | Self::Unflattened(items) => items,
            _ => &[],
        }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_object(&self) -> Option<&Properties> {
        match self {
            Self::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entry of an object under a key, or null.
    pub fn get(&self, key: &str) -> &Self {
        self.as_object().map_or(&Self::Null, |entries| entries.get(key))
    }

    /// Whether this value, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(items) | Self::Unflattened(items) => items.iter().any(|item| item.any(test)),
                Self::Object(entries) => entries.any(test),
                Self::Secret(inner) => inner.any(test),
                _ => false,
            }
    }

    /// Like [`Self::any`], but only outside secret marks.
    pub fn shows(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || self.items().iter().any(|item| item.shows(test))
            || self.as_object().is_some_and(|entries| entries.iter().any(|(_, inner)| inner.shows(test)))
    }

    /// Every string in the value, secret or not.
    pub fn texts(&self) -> Vec<Text> {
        let mut texts = Vec::new();
        self.any(&mut |inner| {
            if let Self::String(text) = inner {
                texts.push(text.clone());
            }
            false
        });
        texts
    }

    pub fn has_secret(&self) -> bool {
        self.holds(Content::Secret)
    }

    pub fn without_secrets(&self) -> Self {
        if self.has_secret() { self.bare().map_children(Self::without_secrets) } else { self.clone() }
    }

    /// The same kind of value with each child replaced.
    pub fn map_children(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Array(items) => Self::Array(items.map_items(|_, item| change(item))),
            Self::Unflattened(items) => Self::Unflattened(items.map_items(|_, item| change(item))),
            Self::Object(entries) => Self::Object(entries.map(|_, value| change(value))),
            Self::Secret(inner) => Self::secret(change(inner)),
            leaf => leaf.clone(),
        }
    }

    /// The value at a path, behind any secret marks on the way.
    pub fn at(&self, path: &[Segment]) -> Option<&Self> {
        path.iter().try_fold(self.bare(), |value, segment| {
            Some(match segment {
                Segment::Key(key) => value.as_object()?.find(key)?.bare(),
                Segment::Index(index) => value.items().get(*index)?.bare(),
            })
        })
    }
}

impl Properties {
    /// See [`Property::verbatim`].
    pub fn verbatim(entries: &Literals) -> Self {
        entries.iter().map(|(key, value)| (key.clone(), Property::verbatim(value))).collect()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &Property)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn find(&self, key: &str) -> Option<&Property> {
        Some(&self.0[position_of(&self.0, key, |(name, _)| name)?].1)
    }

    /// The entry under a key, or null.
    pub fn get(&self, key: &str) -> &Property {
        self.find(key).unwrap_or(&Property::Null)
    }

    pub fn any(&self, test: &mut impl FnMut(&Property) -> bool) -> bool {
        self.iter().any(|(_, value)| value.any(test))
    }

    /// The same keys with new values.
    pub fn map(&self, mut change: impl FnMut(&Text, &Property) -> Property) -> Self {
        Self(self.0.map_entries(|_, key, value| change(key, value)))
    }

    /// The same keys with new values, less those for which `change` has none.
    pub fn filter_map(&self, mut change: impl FnMut(&Text, &Property) -> Option<Property>) -> Self {
        Self(self.iter().filter_map(|(key, value)| Some((key.clone(), change(key, value)?))).collect())
    }

    /// The entries with one of them set, or removed.
    pub fn with(&self, key: &Text, value: Option<Property>) -> Self {
        let others = self.0.iter().filter(|(name, _)| name != key).cloned();
        others.chain(value.map(|value| (key.clone(), value))).collect()
    }

    /// The entries without those, at any depth, for which `unwanted` holds.
    pub fn without(&self, unwanted: &impl Fn(&str, &Property) -> bool) -> Self {
        fn inside(value: &Property, unwanted: &impl Fn(&str, &Property) -> bool) -> Property {
            match value {
                Property::Object(entries) => Property::Object(entries.without(unwanted)),
                other => other.map_children(|child| inside(child, unwanted)),
            }
        }
        let holds_one = |entries: &Self| entries.iter().any(|(key, value)| unwanted(key, value));
        if !holds_one(self) && !self.any(&mut |value| value.as_object().is_some_and(holds_one)) {
            return self.clone();
        }
        self.filter_map(|key, value| (!unwanted(key, value)).then(|| inside(value, unwanted)))
    }

    /// The entries that a user sees: all but the bridge's own.
    pub fn visible(&self) -> Self {
        fn inside(value: &Property) -> Property {
            match value {
                Property::Object(entries) => Property::Object(entries.visible()),
                _ if value.holds(Content::BridgeKey) => value.map_children(inside),
                _ => value.clone(),
            }
        }
        if !self.holds(Content::BridgeKey) {
            return self.clone();
        }
        self.filter_map(|key, value| (!is_bridge_key(key)).then(|| inside(value)))
    }

    pub fn without_secrets(&self) -> Self {
        if self.holds(Content::Secret) { self.map(|_, value| value.without_secrets()) } else { self.clone() }
    }
}

impl FromIterator<(Text, Property)> for Properties {
    fn from_iter<I: IntoIterator<Item = (Text, Property)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl From<Vec<(Text, Property)>> for Properties {
    fn from(mut entries: Vec<(Text, Property)>) -> Self {
        entries.order_by(|(a, _), (b, _)| compare_names(a, b));
        Self(entries.into())
    }
}

impl Node for Property {
    fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(a), Self::Array(b)) => a.is_copy_of(b),
            (Self::Object(a), Self::Object(b)) => a.0.is_copy_of(&b.0),
            _ => self == other,
        }
    }
}

impl Serialize for Property {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::TypedNull(_) => serializer.serialize_none(),
            Self::Unknown => marker(serializer, UNKNOWN_KEY, &true),
            Self::Secret(inner) => marker(serializer, SECRET_KEY, inner),
            Self::Asset(content) => marker(serializer, "$asset", content),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::Array(items) | Self::Unflattened(items) => items.serialize(serializer),
            Self::Object(entries) => entries.serialize(serializer),
        }
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
