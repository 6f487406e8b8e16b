//! What a value holds at any depth. Most passes over a value concern something rare, so each
//! collection notes once which rare things are inside it.

use std::ops::BitOr;
use std::sync::atomic::{AtomicU16, Ordering};

use super::{Properties, Property, Value, is_bridge_key};

#[derive(Clone, Copy)]
pub enum Content {
    Unknown,
    /// An element or a map's entry that is null. In a Pulumi value, any null.
    NullElement,
    /// In a string or a key.
    NonAscii,
    /// A number that a double might not hold.
    LongNumber,
    /// A list or a set of more than one element.
    SeveralItems,
    /// A set of more than one element.
    OrderedSet,
    /// A typed null, or a list in a dynamic attribute.
    InnerType,
    Secret,
    BridgeKey,
}

#[derive(Clone, Copy)]
pub(super) struct Contents(u16);

/// Zero until the contents are first asked for.
#[derive(Default)]
pub(super) struct LazyContents(AtomicU16);

impl Contents {
    pub const NONE: Self = Self(0);

    fn has(self, content: Content) -> bool {
        self.0 & (1 << content as u16) != 0
    }
}

impl Content {
    fn when(self, condition: bool) -> Contents {
        Contents(u16::from(condition) << self as u16)
    }
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Self> for Contents {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::NONE, Self::bitor)
    }
}

impl LazyContents {
    pub fn get(&self, survey: impl FnOnce() -> Contents) -> Contents {
        const SURVEYED: u16 = 1 << 15;
        match self.0.load(Ordering::Relaxed) {
            0 => {
                let contents = survey();
                self.0.store(contents.0 | SURVEYED, Ordering::Relaxed);
                contents
            }
            known => Contents(known),
        }
    }
}

impl Value {
    /// Whether this value, or any inside it, is of the kind.
    pub fn holds(&self, content: Content) -> bool {
        self.contents().has(content)
    }

    fn contents(&self) -> Contents {
        match self {
            Self::Null | Self::Bool(_) => Contents::NONE,
            Self::Unknown => Content::Unknown.when(true),
            Self::TypedNull(_) => Content::InnerType.when(true),
            Self::Number(number) => Content::LongNumber.when(number.is_long()),
            Self::String(text) => Content::NonAscii.when(!text.is_ascii()),
            Self::List(items) | Self::Set(items) | Self::DynamicList(items) => {
                items.contents(|item| item.contents() | Content::NullElement.when(item.is_null()))
                    | Content::SeveralItems.when(items.len() > 1)
                    | Content::OrderedSet.when(items.len() > 1 && matches!(self, Self::Set(_)))
                    | Content::InnerType.when(matches!(self, Self::DynamicList(_)))
            }
            Self::Map(entries) | Self::Object(entries) => {
                entries.contents(|(key, value)| value.contents() | Content::NonAscii.when(!key.is_ascii()))
                    | Content::NullElement.when(matches!(self, Self::Map(_)) && self.children().any(Self::is_null))
            }
        }
    }
}

impl Property {
    /// Whether this value, or any inside it, is an unknown, a null, a secret or a bridge's key.
    pub fn holds(&self, content: Content) -> bool {
        self.contents().has(content)
    }

    fn contents(&self) -> Contents {
        match self {
            Self::Null => Content::NullElement.when(true),
            Self::Unknown => Content::Unknown.when(true),
            Self::Secret(inner) => inner.contents() | Content::Secret.when(true),
            Self::Array(items) | Self::Unflattened(items) => items.contents(Self::contents),
            Self::Object(entries) => entries.contents(),
            Self::Bool(_) | Self::Number(_) | Self::String(_) | Self::Asset(_) | Self::TypedNull(_) => Contents::NONE,
        }
    }
}

impl Properties {
    /// See [`Property::holds`].
    pub fn holds(&self, content: Content) -> bool {
        self.contents().has(content)
    }

    fn contents(&self) -> Contents {
        self.0.contents(|(key, value)| value.contents() | Content::BridgeKey.when(is_bridge_key(key)))
    }
}
