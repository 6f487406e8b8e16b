//! From untyped literals to values of a schema's types.

use super::{Block, Problem, Type};
use crate::value::{Literal, Literals, Path, Phase, Value};

/// The value that a literal spells. Whatever does not fit the type is kept untyped rather than
/// lost, since a real engine may hand a provider anything.
fn shape(ty: &Type, literal: &Literal) -> Value {
    match (ty, literal.bare()) {
        (Type::List(element) | Type::Set(element), Literal::List(items)) => {
            let items = items.iter().map(|item| shape(element, item));
            match ty {
                Type::Set(_) => Value::set_with_repeats(items),
                _ => Value::List(items.collect()),
            }
        }
        (Type::Map(element), Literal::Map(entries)) => {
            let entries = entries.iter().map(|(key, value)| (key.clone(), shape(element, value)));
            Value::Map(entries.collect())
        }
        (Type::Object(block), Literal::Map(entries)) => shape_object(block, entries),
        (_, other) => untyped(other, Phase::Apply),
    }
}

/// The object that the literals spell, with every field of the block.
pub fn shape_object(block: &Block, literals: &Literals) -> Value {
    block.object(|_, field| literals.get(&field.name).map_or(Value::Null, |literal| shape(&field.ty, literal)))
}

/// The value of a literal that has no schema: lists and objects all the way down.
pub fn untyped(literal: &Literal, phase: Phase) -> Value {
    match literal.during(phase) {
        Literal::Null => Value::Null,
        Literal::Unknown | Literal::Later(_) | Literal::Secret(_) => Value::Unknown,
        Literal::TypedNull(ty) => Value::TypedNull(ty.clone()),
        Literal::Bool(flag) => Value::Bool(*flag),
        Literal::Number(number) => Value::Number(number.clone()),
        Literal::String(text) => Value::String(text.clone()),
        Literal::List(items) => Value::List(items.iter().map(|item| untyped(item, phase)).collect()),
        Literal::Map(entries) => {
            Value::Object(entries.iter().map(|(key, value)| (key.clone(), untyped(value, phase))).collect())
        }
    }
}

/// Checks that a literal has exactly a type's shape. `path` is where the literal stands.
pub fn fit(ty: &Type, literal: &Literal, path: &mut Path) -> Result<(), Problem> {
    match (ty, literal.bare()) {
        (Type::Dynamic, _)
        | (_, Literal::Null | Literal::Unknown)
        | (Type::String, Literal::String(_))
        | (Type::Bool, Literal::Bool(_))
        | (Type::Float, Literal::Number(_)) => Ok(()),
        (Type::Int, Literal::Number(number)) if number.as_i64().is_some() => Ok(()),
        (Type::List(element) | Type::Set(element), Literal::List(items)) => {
            let mut items = items.iter().enumerate();
            items.try_for_each(|(index, item)| path.within(index, |path| fit(element, item, path)))
        }
        (Type::Map(element), Literal::Map(entries)) => {
            entries.iter().try_for_each(|(key, value)| path.within(key, |path| fit(element, value, path)))
        }
        (Type::Object(block), Literal::Map(entries)) => block.fit(entries, path),
        _ => Err(Problem::new(path, format!("expected a value of type {}", super::json::type_name(ty)))),
    }
}

impl Block {
    /// Checks that each literal is a field of the block and has its type.
    pub fn fit(&self, literals: &Literals, path: &mut Path) -> Result<(), Problem> {
        literals.iter().try_for_each(|(name, literal)| {
            path.within(name, |path| match self.find(name) {
                Some(field) => fit(&field.ty, literal, path),
                None => Err(Problem::new(path, "the schema has no such field")),
            })
        })
    }
}
