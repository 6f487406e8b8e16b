//! Terraform's conversion of a value to a type.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{Block, Field, Type};
use crate::sorted::Sort;
use crate::value::{Content, Number, Text, Value};

#[derive(Debug, thiserror::Error)]
#[error("a value cannot be converted to type {ty}")]
pub struct Mismatch {
    ty: super::json::TypeName,
    /// The innermost value that does not fit.
    pub value: Value,
}

/// Scalars convert through their text, which is normalised to NFC. Sets lose their repeats.
/// Objects lose the attributes that the type lacks, and get nulls for those that it adds.
pub fn convert(ty: &Type, value: &Value) -> Result<Value, Mismatch> {
    let mismatch = || Mismatch { ty: super::json::type_name(ty), value: value.clone() };
    Ok(match (ty, value) {
        (Type::Dynamic, _) => value.normalized(),
        (_, Value::Null | Value::TypedNull(_)) => Value::Null,
        (_, Value::Unknown) | (Type::Bool, Value::Bool(_)) | (Type::Int | Type::Float, Value::Number(_)) => {
            value.clone()
        }
        (Type::String, Value::String(text)) => Value::String(nfc(text)),
        (Type::String, Value::Number(number)) => Value::String(number.to_string().into()),
        (Type::String, Value::Bool(flag)) => Value::String(flag.to_string().into()),
        (Type::Int | Type::Float, Value::String(text)) => Value::Number(Number::parse(text).ok_or_else(mismatch)?),
        (Type::Bool, Value::String(text)) => match text.as_str() {
            "true" | "1" => Value::Bool(true),
            "false" | "0" => Value::Bool(false),
            _ => return Err(mismatch()),
        },
        (Type::List(element) | Type::Set(element), Value::List(items) | Value::Set(items)) => {
            let items = items.iter().map(|item| convert(element, item)).collect::<Result<_, _>>()?;
            if matches!(ty, Type::Set(_)) { Value::set_of(items) } else { Value::List(items) }
        }
        (Type::Map(element), Value::Map(entries) | Value::Object(entries)) => {
            let entries = entries.iter().map(|(key, value)| Ok((nfc(key), convert(element, value)?)));
            Value::Map(sorted(entries.collect::<Result<_, _>>()?).into())
        }
        (Type::Object(block), Value::Map(_) | Value::Object(_)) => block.convert(value)?,
        _ => return Err(mismatch()),
    })
}

impl Block {
    pub fn convert(&self, object: &Value) -> Result<Value, Mismatch> {
        self.try_object(|index, field| match object.entries().get(index) {
            Some((name, value)) if *name == field.name => convert(&field.ty, value),
            _ => convert(&field.ty, object.get(&field.name)),
        })
    }

    /// The object with an empty collection for every null block, as Terraform expects.
    pub fn with_empty_blocks(&self, object: &Value) -> Value {
        if !self.fields.iter().any(Field::is_block) {
            return object.clone();
        }
        self.rewrite(object, &|field, value| match value {
            Value::Null => Some(field.omitted()),
            _ => (!field.is_block()).then(|| value.clone()),
        })
    }

    /// The object with a null for every empty block collection, as both SDKs hold it inside.
    pub fn with_null_blocks(&self, object: &Value) -> Value {
        if !self.fields.iter().any(Field::is_block) {
            return object.clone();
        }
        self.rewrite(object, &|field, value| match field.is_block() {
            true => value.is_empty_collection().then_some(Value::Null),
            false => Some(value.clone()),
        })
    }

    /// The object as it may be planned or stored.
    pub fn without_write_only(&self, object: &Value) -> Value {
        if !self.any(&|field| field.write_only) {
            return object.clone();
        }
        self.rewrite(object, &|field, _| field.write_only.then_some(Value::Null))
    }
}

impl Value {
    /// The value with its strings and keys in NFC.
    pub fn normalized(&self) -> Self {
        if !self.holds(Content::NonAscii) {
            return self.clone();
        }
        self.rewrite(&|value| match value {
            Self::String(text) if !text.is_ascii() => Some(Self::String(nfc(text))),
            Self::Map(entries) | Self::Object(entries) if entries.iter().any(|(key, _)| !key.is_ascii()) => {
                let entries = sorted(entries.iter().map(|(key, value)| (nfc(key), value.normalized())).collect());
                Some(if matches!(value, Self::Map(_)) {
                    Self::Map(entries.into())
                } else {
                    Self::Object(entries.into())
                })
            }
            _ => None,
        })
    }
}

pub fn nfc(text: &Text) -> Text {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes { text.clone() } else { text.nfc().collect() }
}

fn sorted(mut entries: Vec<(Text, Value)>) -> Vec<(Text, Value)> {
    entries.order_by(|(a, _), (b, _)| a.cmp(b));
    entries.dedup_by(|(a, _), (b, _)| a == b);
    entries
}
