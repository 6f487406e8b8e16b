//! State as it passes from one release to another: JSON, in which only a dynamic attribute has a type.
//!
//! Upstream: `Server.UpgradeResourceState` in framework `internal/fwserver/server_upgraderesourcestate.go`.
//! Upstream: `ValueFromJSONWithOpts` in plugin-go `tftypes/value_json.go`.

use super::numbers::map_long_numbers;
use super::values::{for_caller, without_write_only};
use crate::case::CallKind;
use crate::provider::migration::migrate;
use crate::provider::{Fault, ProviderModel, as_json, with_exponents};
use crate::schema::{Block, Type, convert, untyped};
use crate::value::{Literal, NullType, Number, Phase, Value};

const TYPE_KEY: &str = "type";
const VALUE_KEY: &str = "value";

/// How a null that has no type is written where a dynamic value belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DynamicNull {
    Bare,
    Wrapped,
}

pub fn state_json(block: &Block, object: &Value, nulls: DynamicNull) -> Value {
    object.map_children(|index, _, value| match &block.fields[index].ty {
        Type::Dynamic => wrap(value, nulls),
        Type::Object(inner) => state_json(inner, value, nulls),
        // No collection holds anything dynamic.
        _ => as_json(value),
    })
}

/// Reads the state of another release, through the upgrader if its version is older. `spelt` is the
/// same JSON, with the text of each number whose spelling will show.
pub fn upgrade_json(provider: &mut ProviderModel, version: u32, json: &Value, spelt: &Value) -> Result<Value, Fault> {
    let root = &provider.schema.root;
    let upgrading = version < provider.schema.version;
    if upgrading {
        provider.calls.record(CallKind::Upgrade, &Value::Null, &Value::Null, json);
    }
    let state = match is_stripped(provider, version, json) {
        _ if upgrading => read_object(root, &migrate(provider.schema, spelt, |value| wrap(value, DynamicNull::Bare))?)?,
        true => read_object(root, &map_long_numbers(spelt, Number::rounded))?,
        false => read_object(root, spelt)?,
    };
    Ok(for_caller(root, &if upgrading { without_write_only(root, &state) } else { state }))
}

/// The JSON with its numbers spelt as Terraform hands them to the provider.
pub fn respelt(provider: &ProviderModel, version: u32, json: &Value) -> Value {
    if is_stripped(provider, version, json) {
        with_exponents(&provider.schema.root, json, &|_| true)
    } else {
        json.clone()
    }
}

/// Terraform strips removed attributes itself, and the JSON that it rewrites holds doubles.
fn is_stripped(provider: &ProviderModel, version: u32, json: &Value) -> bool {
    version >= provider.schema.version && has_removed_field(&provider.schema.root, json)
}

fn has_removed_field(block: &Block, json: &Value) -> bool {
    fn inside(ty: &Type, json: &Value) -> bool {
        match ty {
            Type::Object(block) => has_removed_field(block, json),
            _ => ty.element().is_some_and(|element| json.children().any(|child| inside(element, child))),
        }
    }
    json.entries().iter().any(|(name, value)| block.find(name).is_none_or(|field| inside(&field.ty, value)))
}

fn wrap(value: &Value, nulls: DynamicNull) -> Value {
    if *value == Value::Null && nulls == DynamicNull::Bare {
        return Value::Null;
    }
    let content = if *value == Value::Null { Value::Null } else { content(value, nulls) };
    Value::Object([(TYPE_KEY.into(), type_json(value)), (VALUE_KEY.into(), content)].into())
}

fn content(value: &Value, nulls: DynamicNull) -> Value {
    match value {
        Value::Null => wrap(value, nulls),
        Value::TypedNull(_) => Value::Null,
        Value::DynamicList(items) => Value::List(items.iter().map(|item| content(item, nulls)).collect()),
        other => other.map_children(|_, _, child| content(child, nulls)),
    }
}

fn type_json(value: &Value) -> Value {
    let name = |name: &str| Value::String(name.into());
    let members = || value.map_children(|_, _, child| type_json(child));
    match value {
        Value::Null | Value::Unknown => name("dynamic"),
        Value::Bool(_) => name("bool"),
        Value::Number(_) => name("number"),
        Value::String(_) => name("string"),
        Value::TypedNull(ty) => Literal::try_from(ty.to_json()).map_or(Value::Null, |ty| untyped(&ty, Phase::Apply)),
        Value::DynamicList(items) => {
            Value::List([name("list"), type_json(items.first().unwrap_or(&Value::Null))].into())
        }
        Value::List(_) | Value::Set(_) => Value::List([name("tuple"), members()].into()),
        Value::Map(_) | Value::Object(_) => Value::List([name("object"), members()].into()),
    }
}

/// The dynamic value that has this type and this content.
fn unwrap(ty: &Value, content: &Value) -> Value {
    let (kind, members) = match ty.items() {
        [kind, members] => (kind, members),
        _ => (ty, &Value::Null),
    };
    match (if let Value::String(kind) = kind { kind.as_str() } else { "" }, content) {
        ("dynamic", _) => Value::Null,
        (_, Value::Null) => Value::TypedNull(NullType::new(&serde_json::json!(ty))),
        ("list", _) => Value::DynamicList(content.items().iter().map(|item| unwrap(members, item)).collect()),
        ("tuple", _) => {
            Value::List(members.children().zip(content.items()).map(|(ty, item)| unwrap(ty, item)).collect())
        }
        _ => content.map_children(|_, key, child| unwrap(members.get(key), child)),
    }
}

/// Attributes that the schema lacks are dropped, and those that it adds are null.
fn read_object(block: &Block, json: &Value) -> Result<Value, Fault> {
    block.try_object(|_, field| read(&field.ty, json.get(&field.name)))
}

fn read(ty: &Type, json: &Value) -> Result<Value, Fault> {
    let items = |element| json.items().iter().map(|item| read(element, item)).collect::<Result<_, _>>();
    Ok(match (ty, json) {
        (_, Value::Null) => Value::Null,
        (Type::Dynamic, _) => match json.entries() {
            [(first, ty), (second, content)] if first == TYPE_KEY && second == VALUE_KEY => unwrap(ty, content),
            _ => return Err(Fault::error("the state of a dynamic attribute has no type")),
        },
        (Type::String, Value::String(_)) => json.clone(),
        (Type::Bool, Value::Number(number)) if matches!(number.as_i64(), Some(0 | 1)) => {
            Value::Bool(*number != Number::ZERO)
        }
        (Type::List(element), Value::List(_)) => Value::List(items(element)?),
        (Type::Set(element), Value::List(_)) => Value::Set(items(element)?),
        (Type::Map(element), Value::Object(entries)) => {
            let entries = entries.iter().map(|(key, value)| Ok((key.clone(), read(element, value)?)));
            Value::Map(entries.collect::<Result<_, Fault>>()?)
        }
        (Type::Object(block), Value::Object(_)) => read_object(block, json)?,
        (Type::Int | Type::Float, _) | (_, Value::List(_) | Value::Object(_)) => convert(ty, json)?,
        _ => convert(ty, json).map_err(|mismatch| Fault::from(mismatch).quoting(json))?,
    })
}
