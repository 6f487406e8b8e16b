//! How a state, a config and the resource code's writes become the SDK's data.
//!
//! Upstream: `MapFieldReader.ReadField` in sdk `helper/schema/field_reader_map.go`.
//! Upstream: `ConfigFieldReader.ReadField` in sdk `helper/schema/field_reader_config.go`.

use super::data::{Data, Pending, zero_scalar};
use super::identity::{Identity, Source, identify};
use super::stateless::EmptyBlocks;
use crate::provider::Fault;
use crate::schema::{Block, Field, ID, Type, untyped};
use crate::value::{Content, Phase, Value};

pub fn has_id(state: &Value) -> bool {
    matches!(state.get(ID), Value::String(id) if !id.is_empty())
}

pub fn refuse_null_elements(config: &Value) -> Result<(), Fault> {
    let has_one =
        config.holds(Content::NullElement) && config.any(&mut |value| value.items().iter().any(Value::is_null));
    if has_one { Err(Fault::error("a list or set holds a null")) } else { Ok(()) }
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
        _ if !element.is_scalar() => Err(Fault::error("the SDK cannot read a map of collections")),
        Value::Null => Ok((key.clone(), zero_scalar(element))),
        // A config's map holds whole floats as ints, which keep their digits until they are stored.
        Value::Number(number) if *element == Type::Float && number.as_i64().is_some() => {
            Ok((key.clone(), value.clone()))
        }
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
    Wish { phase, empty_blocks: EmptyBlocks::Unset }.fields(root, config)
}

/// Like [`from_config`], for the arguments of a data source.
pub fn from_arguments(root: &Block, config: &Value, empty_blocks: EmptyBlocks) -> Result<Vec<Data>, Fault> {
    Wish { phase: Phase::Preview, empty_blocks }.fields(root, config)
}

/// The SDK never asks a collection for its default.
pub fn default_of(field: &Field) -> Option<Value> {
    scalar(&field.ty, &untyped(field.default.as_ref().filter(|_| field.ty.is_scalar())?, Phase::Apply)).ok()
}

/// How a config is read.
#[derive(Clone, Copy)]
struct Wish {
    phase: Phase,
    empty_blocks: EmptyBlocks,
}

impl Wish {
    fn fields(self, block: &Block, config: &Value) -> Result<Vec<Data>, Fault> {
        block.fields.iter().enumerate().map(|(index, field)| self.field(field, config.field(index))).collect()
    }

    fn field(self, field: &Field, value: &Value) -> Result<Data, Fault> {
        let unset = value.is_null()
            || (field.is_block() && value.is_empty_collection() && self.empty_blocks == EmptyBlocks::Unset)
            || (self.phase == Phase::Apply && value.is_unknown() && field.ty.is_scalar());
        if unset { Ok(default_of(field).map_or(Data::Absent, Data::Scalar)) } else { self.value(&field.ty, value) }
    }

    fn value(self, ty: &Type, value: &Value) -> Result<Data, Fault> {
        let holds_unknown = || value.children().any(Value::is_unknown);
        Ok(match ty {
            _ if value.is_null() => Data::Absent,
            _ if ty.is_scalar() => Data::Scalar(scalar(ty, value)?),
            _ if value.is_unknown() => Data::Pending(Pending::Whole),
            Type::Object(block) => {
                let fields = self.fields(block, value)?;
                if fields.iter().all(Data::is_absent) { Data::Absent } else { Data::Object(fields) }
            }
            Type::Map(element) if self.phase == Phase::Apply => {
                map(element, &value.rewrite(&|value| value.is_unknown().then_some(Value::Null)), false)?
            }
            Type::Map(_) if !value.is_wholly_known() => Data::Pending(Pending::Element),
            _ if holds_unknown() => Data::Pending(Pending::Element),
            Type::Map(element) => map(element, value, false)?,
            Type::Set(element) => self.set(element, value)?,
            _ => {
                let element = ty.element().unwrap_or(ty);
                Data::List(value.items().iter().map(|item| self.item(element, item)).collect::<Result<_, _>>()?)
            }
        })
    }

    /// A null scalar or map that a plan has left in a list or set is there all the same, and reads as a zero.
    fn item(self, element: &Type, item: &Value) -> Result<Data, Fault> {
        let is_there = element.is_scalar() || matches!(element, Type::Map(_));
        if item.is_null() && is_there { Ok(Data::zero(element)) } else { self.value(element, item) }
    }

    fn set(self, element: &Type, set: &Value) -> Result<Data, Fault> {
        let mut members = Vec::with_capacity(set.items().len());
        // Of elements with one identity the SDK reads the last, so that one goes first.
        for (index, item) in set.items().iter().enumerate().rev() {
            let data = self.item(element, item)?;
            let identity = identify(element, &data, Source::Config)?;
            let tentative =
                self.phase == Phase::Preview && matches!(element, Type::Object(_)) && !item.is_wholly_known();
            members.push((if tentative { identity.tentative(index) } else { identity }, data));
        }
        Ok(Data::unique(members))
    }
}
