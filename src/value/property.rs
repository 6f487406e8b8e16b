//! Values as Pulumi holds them.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Number, SECRET_KEY, Text, UNKNOWN_KEY, marker};

/// Immutable and cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Arc<[Property]>),
    Object(Properties),
    Secret(Arc<Property>),
    /// A flattened list that is empty rather than omitted. No real program can write this: it
    /// appears only while that inherent loss is switched off to find a divergence's cause.
    NoItem,
}

/// An object's entries, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Properties(Arc<[(Text, Property)]>);

impl Property {
    pub fn secret(inner: Self) -> Self {
        match inner {
            Self::Secret(_) => inner,
            plain => Self::Secret(Arc::new(plain)),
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
            Self::Array(items) => items,
            _ => &[],
        }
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
                Self::Array(items) => items.iter().any(|item| item.any(test)),
                Self::Object(entries) => entries.any(test),
                Self::Secret(inner) => inner.any(test),
                _ => false,
            }
    }

    pub fn has_secret(&self) -> bool {
        self.any(&mut |inner| matches!(inner, Self::Secret(_)))
    }

    pub fn without_secrets(&self) -> Self {
        match self.bare() {
            Self::Array(items) if self.has_secret() => Self::Array(items.iter().map(Self::without_secrets).collect()),
            Self::Object(entries) => Self::Object(entries.without_secrets()),
            other => other.clone(),
        }
    }
}

impl Properties {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &Property)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn find(&self, key: &str) -> Option<&Property> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The entry under a key, or null.
    pub fn get(&self, key: &str) -> &Property {
        self.find(key).unwrap_or(&Property::Null)
    }

    pub fn any(&self, test: &mut impl FnMut(&Property) -> bool) -> bool {
        self.iter().any(|(_, value)| value.any(test))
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

    pub fn without_secrets(&self) -> Self {
        if self.iter().any(|(_, value)| value.has_secret()) {
            self.filter_map(|_, value| Some(value.without_secrets()))
        } else {
            self.clone()
        }
    }
}

impl FromIterator<(Text, Property)> for Properties {
    fn from_iter<I: IntoIterator<Item = (Text, Property)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Self(entries.into())
    }
}

impl Serialize for Property {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::NoItem => serializer.serialize_none(),
            Self::Unknown => marker(serializer, UNKNOWN_KEY, &true),
            Self::Secret(inner) => marker(serializer, SECRET_KEY, inner),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(entries) => entries.serialize(serializer),
        }
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
