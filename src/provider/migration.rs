//! The resource's state upgrader, which edits the JSON of an older state.
//!
//! Upstream: none (a behaviour of the provider in a case).

use super::Fault;
use crate::schema::{Migration, Schema, StateChange, Type};
use crate::sorted::SortedMap;
use crate::value::{Text, Value};

/// `typed` gives a value the form that a dynamic attribute has in JSON.
pub fn migrate(schema: &Schema, json: &Value, typed: fn(&Value) -> Value) -> Result<Value, Fault> {
    if schema.upgrade.is_empty() {
        return Ok(json.clone());
    }
    let mut state: SortedMap<Text, Value> = json.entries().iter().cloned().collect();
    for Migration { field, change, from } in &schema.upgrade {
        let old = state.remove(from.as_ref().unwrap_or(field)).unwrap_or(Value::Null);
        let is_dynamic = schema.root.find(field).is_some_and(|field| field.ty == Type::Dynamic);
        let new = match (change, &old) {
            (StateChange::Require, Value::Null) => return Err(Fault::Error(format!("the upgrader needs {field}"))),
            (StateChange::Drop, _) => continue,
            (_, Value::Null) => old,
            (StateChange::Keep, _) if is_dynamic => typed(&old),
            (StateChange::Wrap, _) => Value::List([old].into()),
            (StateChange::Unwrap, Value::List(items)) => items.first().cloned().unwrap_or(Value::Null),
            _ => old,
        };
        state.insert(field.clone(), new);
    }
    Ok(Value::Object(state.into_iter().collect()))
}
