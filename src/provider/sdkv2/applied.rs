//! What the resource code finds when it reads the state through the SDK's edits, and so stores.
//!
//! Upstream: `ResourceData.State` in sdk `helper/schema/resource_data.go`.
//! Upstream: `DiffFieldReader.ReadField` in sdk `helper/schema/field_reader_diff.go`.

use super::change::{FieldDiff, Key, To};
use super::data::{Data, zero_scalar};
use crate::provider::Fault;
use crate::schema::{Block, Type};
use crate::sorted::SortedMap;
use crate::value::Value;

/// The SDK gathers a set's edited elements from a Go map, so either of two that collide may stay.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Forward,
    Backward,
}

pub fn state(root: &Block, stored: &[Data], change: &FieldDiff, order: Order) -> Result<Vec<Data>, Fault> {
    let fields = root.fields.iter().enumerate().map(|(index, field)| {
        let change = change.at(index);
        // An unknown scalar or list is left out, but an unknown set or map reads as empty.
        match (&field.ty, change.to()) {
            (Type::Set(_) | Type::Map(_), _)
            | (_, None | Some(To::Value(_) | To::Blank | To::Size(_) | To::Removed)) => {
                read(&field.ty, &stored[index], change, order)
            }
            (_, Some(To::Unknown)) => Ok(Data::Absent),
        }
    });
    fields.collect()
}

fn read(ty: &Type, old: &Data, change: &FieldDiff, order: Order) -> Result<Data, Fault> {
    Ok(match ty {
        _ if change.is_empty() => old.reread(ty).into_owned(),
        Type::Object(block) => {
            let fields = block
                .fields
                .iter()
                .enumerate()
                .map(|(index, field)| read(&field.ty, old.at(index), change.at(index), order));
            Data::filled(block, fields.collect::<Result<_, _>>()?)
        }
        Type::List(element) => list(element, old, change, order)?,
        Type::Set(element) => set(element, old, change, order)?.unwrap_or_else(|| old.reread(ty).into_owned()),
        Type::Map(element) => map(element, old, change),
        scalar_type => Data::Scalar(scalar(scalar_type, change)),
    })
}

fn scalar(ty: &Type, change: &FieldDiff) -> Value {
    match change.to() {
        Some(To::Value(value)) if *ty == Type::Float => value.rounded(),
        Some(To::Value(value)) => value.clone(),
        _ => zero_scalar(ty),
    }
}

fn list(element: &Type, old: &Data, change: &FieldDiff, order: Order) -> Result<Data, Fault> {
    let size = match (change.to(), old.size()) {
        (Some(To::Size(size)), _) => *size,
        (Some(_), _) => 0,
        (None, Some(size)) => size,
        (None, None) => return Ok(Data::Absent),
    };
    let items = (0..size).map(|index| Ok(read(element, old.at(index), change.at(index), order)?.in_list(element)));
    Ok(Data::List(items.collect::<Result<_, Fault>>()?))
}

/// `None` if the edits say nothing, so that the stored set stands.
fn set(element: &Type, old: &Data, change: &FieldDiff, order: Order) -> Result<Option<Data>, Fault> {
    let mut items = Vec::new();
    for (key, change) in &change.inner {
        let Key::Member(identity) = key else { continue };
        // The size of a list or set is no sign of life here, though that of a map is.
        if change.any(element, &|ty, to| *to != To::Removed && !ty.is_sequence()) {
            match read(element, old.member(*identity).unwrap_or(&Data::Absent), change, order)? {
                Data::Absent => return Err(Fault::panic("the SDK lost an element of a set")),
                item => items.push(item),
            }
        }
    }
    if order == Order::Backward {
        items.reverse();
    }
    if items.is_empty() && change.edit.is_none() { Ok(None) } else { Data::set(element, items).map(Some) }
}

fn map(element: &Type, old: &Data, change: &FieldDiff) -> Data {
    if old.is_absent() && change.inner.is_empty() {
        return Data::Absent;
    }
    let mut entries: SortedMap<_, _> = old.entries().iter().cloned().collect();
    for (key, change) in &change.inner {
        match key {
            Key::Entry(key) if change.to() == Some(&To::Removed) => entries.remove(key),
            Key::Entry(key) => entries.insert(key.clone(), scalar(element, change)),
            _ => None,
        };
    }
    Data::Map(entries.into_iter().collect())
}
