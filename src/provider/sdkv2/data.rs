//! Values as the SDK holds them inside.
//!
//! Upstream: `HCL2ValueFromFlatmap` in sdk `internal/configs/hcl2shim/flatmap.go`.

use std::borrow::Cow;

use super::identity::{Identity, Source, identify};
use crate::provider::Fault;
use crate::schema::{Block, Type};
use crate::sorted::Sort;
use crate::value::{NullType, Number, Text, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Not there. An object in which nothing is set is not there either.
    Absent,
    /// Never null. In a config it may be unknown.
    Scalar(Value),
    /// A collection in a config that cannot be read yet.
    Pending(Pending),
    List(Vec<Data>),
    /// Sorted by identity.
    Set(Vec<(Identity, Data)>),
    Map(Vec<(Text, Value)>),
    /// A null map in a stored list. It reads as empty, but has no size.
    NullMap,
    /// By field position. In a state none of them is absent.
    Object(Vec<Data>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pending {
    Whole,
    Element,
}

pub fn zero_scalar(ty: &Type) -> Value {
    match ty {
        Type::Bool => Value::Bool(false),
        Type::Int | Type::Float => Value::Number(Number::ZERO),
        _ => Value::String(Text::default()),
    }
}

impl Data {
    pub fn zero(ty: &Type) -> Self {
        match ty {
            Type::List(_) => Self::List(Vec::new()),
            Type::Set(_) => Self::Set(Vec::new()),
            Type::Map(_) => Self::Map(Vec::new()),
            Type::Object(_) => Self::Absent,
            scalar => Self::Scalar(zero_scalar(scalar)),
        }
    }

    /// What a list stores for this element.
    pub fn in_list(self, ty: &Type) -> Self {
        if self.is_absent() && matches!(ty, Type::Map(_)) { Self::NullMap } else { self.or_zero(ty) }
    }

    pub fn or_zero(self, ty: &Type) -> Self {
        if self.is_absent() { Self::zero(ty) } else { self }
    }

    /// An object as a state holds it: absent if all its fields are, and otherwise zero-filled.
    pub fn filled(block: &Block, fields: Vec<Self>) -> Self {
        if fields.iter().all(Self::is_absent) {
            return Self::Absent;
        }
        Self::Object(fields.into_iter().zip(&block.fields).map(|(data, field)| data.or_zero(&field.ty)).collect())
    }

    /// A set as a state holds it. Of elements with one identity, the first stays.
    pub fn set(element: &Type, items: impl IntoIterator<Item = Self>) -> Result<Self, Fault> {
        let items = items.into_iter().map(|item| Ok((identify(element, &item, Source::State)?, item)));
        Ok(Self::unique(items.collect::<Result<_, Fault>>()?))
    }

    pub fn unique(mut members: Vec<(Identity, Self)>) -> Self {
        members.order_by_key(|(identity, _)| *identity);
        members.dedup_by_key(|(identity, _)| *identity);
        Self::Set(members)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// A list's element or an object's field.
    pub fn at(&self, index: usize) -> &Self {
        match self {
            Self::List(items) | Self::Object(items) => items.get(index).unwrap_or(&Self::Absent),
            _ => &Self::Absent,
        }
    }

    pub fn members(&self) -> &[(Identity, Self)] {
        match self {
            Self::Set(members) => members,
            _ => &[],
        }
    }

    pub fn member(&self, identity: Identity) -> Option<&Self> {
        let members = self.members();
        Some(&members[members.binary_search_by_key(&identity, |(identity, _)| *identity).ok()?].1)
    }

    pub fn entries(&self) -> &[(Text, Value)] {
        match self {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Value> {
        let entries = self.entries();
        Some(&entries[entries.binary_search_by(|(other, _)| other.as_str().cmp(key)).ok()?].1)
    }

    pub fn scalar(&self) -> Option<&Value> {
        match self {
            Self::Scalar(value) => Some(value),
            _ => None,
        }
    }

    /// The size of a collection that is there.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Set(members) => Some(members.len()),
            Self::Map(entries) => Some(entries.len()),
            _ => None,
        }
    }

    fn holds_null_map(&self) -> bool {
        match self {
            Self::NullMap => true,
            Self::List(items) | Self::Object(items) => items.iter().any(Self::holds_null_map),
            other => other.members().iter().any(|(_, item)| item.holds_null_map()),
        }
    }

    /// Stored data as the SDK reads it back. A set element that holds a null map then has another
    /// identity than the one it is stored under.
    pub fn reread(&self, ty: &Type) -> Cow<'_, Self> {
        let element = ty.element().unwrap_or(ty);
        let inner = |item: &Self, ty| item.reread(ty).into_owned();
        Cow::Owned(match (self, ty) {
            _ if !self.holds_null_map() => return Cow::Borrowed(self),
            (Self::Object(fields), Type::Object(block)) => {
                Self::Object(fields.iter().zip(&block.fields).map(|(data, field)| inner(data, &field.ty)).collect())
            }
            (Self::List(items), _) => Self::List(items.iter().map(|item| inner(item, element)).collect()),
            (Self::Set(members), _) => Self::set(element, members.iter().map(|(_, item)| inner(item, element)))
                .expect("what could be hashed before still can"),
            _ => Self::zero(ty),
        })
    }

    pub fn to_value(&self, ty: &Type) -> Value {
        let element = ty.element().unwrap_or(ty);
        match (self, ty) {
            (_, Type::Object(block)) => block.object(|index, field| self.at(index).to_value(&field.ty)),
            (Self::Scalar(value), _) => value.clone(),
            (Self::List(items), _) => Value::List(items.iter().map(|item| item.to_value(element)).collect()),
            (Self::Set(members), _) => set_value(
                element,
                members.iter().filter(|(_, item)| !item.is_absent()).map(|(_, item)| item.to_value(element)).collect(),
                members.len(),
            ),
            (Self::Map(entries), _) => Value::Map(entries.as_slice().into()),
            _ => Value::Null,
        }
    }
}

/// A set from the elements that left a trace. If none did but the size says one, the SDK makes
/// up one in which all is null, or fails to if the element is a collection.
pub fn set_value(element: &Type, mut items: Vec<Value>, size: usize) -> Value {
    if items.is_empty() && size == 1 {
        items.push(if element.element().is_some() { mistyped() } else { Data::Absent.to_value(element) });
    }
    Value::set(items)
}

/// Stands for a made-up element of the wrong type. SDKv2 has no other use for a typed null.
fn mistyped() -> Value {
    Value::TypedNull(NullType::new(&"mistyped".into()))
}
