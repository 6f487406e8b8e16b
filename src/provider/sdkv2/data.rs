//! Values as the SDK holds them inside, read from a state, a config or the resource code's writes.

use std::borrow::Cow;

use super::identity::{Identity, Source, identify};
use crate::provider::Fault;
use crate::schema::{Block, Field, ID, Type, untyped};
use crate::value::{NullType, Number, Phase, Text, Value};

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

pub fn has_id(state: &Value) -> bool {
    matches!(state.get(ID), Value::String(id) if !id.is_empty())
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

    fn or_zero(self, ty: &Type) -> Self {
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

    fn unique(mut members: Vec<(Identity, Self)>) -> Self {
        members.sort_by_key(|(identity, _)| *identity);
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

/// The top-level fields of a state. A state without an ID counts as empty.
pub fn from_state(root: &Block, state: &Value) -> Result<Vec<Data>, Fault> {
    let state = if has_id(state) { state } else { &Value::Null };
    root.fields.iter().enumerate().map(|(index, field)| stored(&field.ty, state.field(index), false)).collect()
}

/// What the SDK keeps of a value that the resource code sets: every null becomes a zero.
pub fn from_write(ty: &Type, value: &Value) -> Result<Data, Fault> {
    Ok(stored(ty, value, true)?.or_zero(ty))
}

pub fn identity_of(element: &Type, value: &Value) -> Result<Identity, Fault> {
    identify(element, &from_write(element, value)?, Source::State)
}

fn stored(ty: &Type, value: &Value, written: bool) -> Result<Data, Fault> {
    let inner = |ty, value| if written { from_write(ty, value) } else { stored(ty, value, false) };
    let items = |element| value.items().iter().map(move |item| inner(element, item));
    Ok(match ty {
        _ if value.is_null() => Data::Absent,
        Type::List(element) => {
            Data::List(items(element).map(|item| Ok(item?.in_list(element))).collect::<Result<_, Fault>>()?)
        }
        Type::Set(element) => {
            let mut items = items(element).collect::<Result<Vec<_>, _>>()?;
            if written && items.iter().any(Data::is_absent) {
                return Err(Fault::panic("the resource code set an element that holds nothing"));
            }
            items.retain(|item| !item.is_absent());
            Data::set(element, items)?
        }
        Type::Map(element) => {
            map(element, &if **element == Type::Float { value.rounded() } else { value.clone() }, written)?
        }
        Type::Object(block) => {
            let fields = block.fields.iter().enumerate().map(|(index, field)| {
                inner(&field.ty, if written { value.get(&field.name) } else { value.field(index) })
            });
            Data::filled(block, fields.collect::<Result<_, _>>()?)
        }
        scalar_type => Data::Scalar(scalar(scalar_type, value)?),
    })
}

fn map(element: &Type, value: &Value, zero_nulls: bool) -> Result<Data, Fault> {
    let entries = value.entries().iter().filter(|(_, value)| zero_nulls || !value.is_null());
    let entries = entries.map(|(key, value)| match value {
        _ if !element.is_scalar() => Err(Fault::panic("the SDK cannot read a map of collections")),
        Value::Null => Ok((key.clone(), zero_scalar(element))),
        // The floats of a config's map keep their digits until they are stored.
        value if *element == Type::Float => Ok((key.clone(), value.clone())),
        value => Ok((key.clone(), scalar(element, value)?)),
    });
    Ok(Data::Map(entries.collect::<Result<_, _>>()?))
}

fn scalar(ty: &Type, value: &Value) -> Result<Value, Fault> {
    match (ty, value) {
        (Type::Int, Value::Number(number)) if number.as_i64().is_none() => {
            Err(Fault::panic(format!("the SDK cannot read {number} as an int")))
        }
        (Type::Float, Value::Number(number)) => Ok(Value::Number(number.rounded())),
        _ => Ok(value.clone()),
    }
}

/// The top-level fields of what the SDK takes for a config: the proposed state when it plans, and
/// the planned state when it applies.
pub fn from_config(root: &Block, config: &Value, phase: Phase) -> Result<Vec<Data>, Fault> {
    root.fields.iter().enumerate().map(|(index, field)| wanted_field(field, config.field(index), phase)).collect()
}

pub fn default_of(field: &Field) -> Option<Value> {
    scalar(&field.ty, &untyped(field.default.as_ref()?, Phase::Apply)).ok()
}

fn wanted_field(field: &Field, value: &Value, phase: Phase) -> Result<Data, Fault> {
    let unset = value.is_null()
        || (field.is_block() && value.is_empty_collection())
        || (phase == Phase::Apply && value.is_unknown() && field.ty.is_scalar());
    if unset { Ok(default_of(field).map_or(Data::Absent, Data::Scalar)) } else { wanted(&field.ty, value, phase) }
}

fn wanted(ty: &Type, value: &Value, phase: Phase) -> Result<Data, Fault> {
    let holds_unknown = || value.children().any(Value::is_unknown);
    Ok(match ty {
        _ if value.is_null() => Data::Absent,
        _ if ty.is_scalar() => Data::Scalar(scalar(ty, value)?),
        _ if value.is_unknown() => Data::Pending(Pending::Whole),
        Type::Object(block) => {
            let fields = from_config(block, value, phase)?;
            if fields.iter().all(Data::is_absent) { Data::Absent } else { Data::Object(fields) }
        }
        Type::Map(element) if phase == Phase::Apply => {
            map(element, &value.rewrite(&|value| value.is_unknown().then_some(Value::Null)), false)?
        }
        _ if holds_unknown() => Data::Pending(Pending::Element),
        Type::Map(element) => map(element, value, false)?,
        Type::Set(element) => wanted_set(element, value, phase)?,
        _ => {
            let element = ty.element().unwrap_or(ty);
            Data::List(value.items().iter().map(|item| wanted(element, item, phase)).collect::<Result<_, _>>()?)
        }
    })
}

fn wanted_set(element: &Type, set: &Value, phase: Phase) -> Result<Data, Fault> {
    let mut members = Vec::with_capacity(set.items().len());
    // Of elements with one identity the SDK reads the last, so that one goes first.
    for (index, item) in set.items().iter().enumerate().rev() {
        let data = wanted(element, item, phase)?;
        let identity = identify(element, &data, Source::Config)?;
        let tentative = phase == Phase::Preview && matches!(element, Type::Object(_)) && !item.is_wholly_known();
        members.push((if tentative { identity.tentative(index) } else { identity }, data));
    }
    Ok(Data::unique(members))
}

/// Stands for a made-up element of the wrong type. SDKv2 has no other use for a typed null.
fn mistyped() -> Value {
    Value::TypedNull(NullType::new(&"mistyped".into()))
}
