//! The hash by which the SDK tells set elements apart.
//!
//! Only which elements collide matters, so this is not the SDK's checksum. Missing fields hash as
//! zeros, and computed-only ones not at all. But an element in which nothing is set hashes as
//! nothing, so an empty block in a config never matches its own zero-filled state.
//!
//! A provider's own hash covers just the fields that it chooses.
//!
//! Upstream: `SerializeResourceForHash` in sdk `helper/schema/serialize.go`.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;

use super::data::{Data, zero_scalar};
use crate::provider::Fault;
use crate::schema::{Block, Type};
use crate::value::Value;

/// From here on the SDK prints a float with an exponent, and an int without.
const FIRST_WITH_EXPONENT: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(u64);

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    State,
    Config,
}

impl Identity {
    /// An element that holds an unknown matches no other.
    pub fn tentative(self, position: usize) -> Self {
        let mut hasher = FnvHasher::with_key(self.0);
        position.hash(&mut hasher);
        Self(hasher.finish())
    }
}

pub fn identify(element: &Type, data: &Data, source: Source) -> Result<Identity, Fault> {
    let mut digest = Digest { hasher: FnvHasher::default(), source };
    digest.element(element, data)?;
    Ok(Identity(digest.hasher.finish()))
}

struct Digest {
    hasher: FnvHasher,
    source: Source,
}

impl Digest {
    fn element(&mut self, ty: &Type, data: &Data) -> Result<(), Fault> {
        match (ty, data) {
            (Type::Object(block), _) if block.fields.iter().any(|field| field.behaviours.in_hash) => {
                let mut hashed = block.fields.iter().enumerate().filter(|(_, field)| field.behaviours.in_hash);
                hashed.try_for_each(|(index, field)| self.value(&field.ty, data.at(index)))?
            }
            (Type::Object(block), Data::Object(fields)) => self.object(block, fields)?,
            (Type::String, Data::Absent) => self.value(ty, data)?,
            (_, Data::Absent | Data::NullMap) | (Type::Map(_), Data::Pending(_)) => {}
            _ => self.value(ty, data)?,
        }
        self.hasher.write_u8(b'>');
        Ok(())
    }

    fn object(&mut self, block: &Block, fields: &[Data]) -> Result<(), Fault> {
        let all_computed = !block.fields.iter().any(|field| field.presence.is_settable());
        let mut counted =
            block.fields.iter().zip(fields).filter(|(field, _)| all_computed || field.presence.is_settable());
        counted.try_for_each(|(field, data)| self.value(&field.ty, data))
    }

    fn value(&mut self, ty: &Type, data: &Data) -> Result<(), Fault> {
        let element = ty.element().unwrap_or(ty);
        self.hasher.write_u8(b'(');
        match data {
            Data::Scalar(Value::Unknown) if *ty != Type::String => zero_scalar(ty).hash(&mut self.hasher),
            Data::Scalar(value) => value.hash(&mut self.hasher),
            Data::Absent if ty.is_scalar() => zero_scalar(ty).hash(&mut self.hasher),
            Data::List(items) => items.iter().try_for_each(|item| self.element(element, item))?,
            Data::Set(members) => members.iter().for_each(|(identity, _)| identity.hash(&mut self.hasher)),
            Data::Map(entries) => {
                for (key, value) in entries {
                    key.hash(&mut self.hasher);
                    self.map_value(element, value)?;
                }
            }
            Data::Absent | Data::NullMap | Data::Pending(_) | Data::Object(_) => {}
        }
        self.hasher.write_u8(b')');
        Ok(())
    }

    fn map_value(&mut self, ty: &Type, value: &Value) -> Result<(), Fault> {
        value.hash(&mut self.hasher);
        // A config holds a whole float as an int.
        let spelt_as_int = *ty == Type::Float && self.source == Source::Config;
        match value {
            Value::Bool(_) => return Err(Fault::panic("the SDK cannot hash a map of bools")),
            Value::Number(number)
                if spelt_as_int && number.as_i64().is_some_and(|whole| whole.unsigned_abs() >= FIRST_WITH_EXPONENT) =>
            {
                self.hasher.write_u8(b'e')
            }
            _ => {}
        }
        Ok(())
    }
}
