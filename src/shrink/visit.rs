//! Every value in a case, with its type: in configs, writes and defaults.

use crate::case::Case;
use crate::schema::{Block, Field, Type};
use crate::value::{Literal, Literals};

pub struct Node<'a> {
    /// Dynamic wherever the schema says nothing.
    pub ty: &'a Type,
    pub literal: &'a Literal,
    /// Under a secret marker, or in a sensitive or write-only field.
    pub hidden: bool,
}

fn child_type<'a>(ty: &'a Type, key: &str) -> &'a Type {
    match ty {
        Type::Object(block) => field_type(block, key),
        other => other.element().unwrap_or(&Type::Dynamic),
    }
}

fn field_type<'a>(block: &'a Block, name: &str) -> &'a Type {
    block.find(name).map_or(&Type::Dynamic, |field| &field.ty)
}

fn hides(field: &Field) -> bool {
    field.sensitive || field.write_only
}

/// Parents first, and steps in order before the defaults.
pub fn values<'a>(case: &'a Case, visit: &mut impl FnMut(Node<'a>)) {
    for step in &case.steps {
        object(&case.schema_of(step).root, &step.config, false, visit);
        object(&case.schema_of(step).root, &step.writes, false, visit);
    }
    for schema in &case.schemas {
        schema.root.visit(&mut |field| {
            for default in field.default.iter().chain(&field.bridged.default) {
                value(&field.ty, default, hides(field), visit);
            }
        });
    }
}

fn object<'a>(block: &'a Block, entries: &'a Literals, hidden: bool, visit: &mut impl FnMut(Node<'a>)) {
    for (name, literal) in entries {
        value(field_type(block, name), literal, hidden || block.find(name).is_some_and(hides), visit);
    }
}

fn value<'a>(ty: &'a Type, literal: &'a Literal, hidden: bool, visit: &mut impl FnMut(Node<'a>)) {
    visit(Node { ty, literal, hidden });
    match (ty, literal) {
        (_, Literal::Secret(inner)) => value(ty, inner, true, visit),
        (_, Literal::Later(inner)) => value(ty, inner, hidden, visit),
        (Type::Object(block), Literal::Map(entries)) => object(block, entries, hidden, visit),
        (_, Literal::Map(entries)) => entries.values().for_each(|item| value(child_type(ty, ""), item, hidden, visit)),
        (_, Literal::List(items)) => items.iter().for_each(|item| value(child_type(ty, ""), item, hidden, visit)),
        _ => {}
    }
}

/// Children first, so that `change` never sees its own work.
pub fn values_mut(case: &mut Case, change: &impl Fn(&Type, &mut Literal)) {
    for step in &mut case.steps {
        for (name, literal) in step.config.iter_mut().chain(step.writes.iter_mut()) {
            value_mut(field_type(&case.schemas[step.schema].root, name), literal, change);
        }
    }
    for schema in &mut case.schemas {
        fields_mut(&mut schema.root, &mut |field| {
            for default in field.default.iter_mut().chain(&mut field.bridged.default) {
                value_mut(&field.ty, default, change);
            }
        });
    }
}

fn value_mut(ty: &Type, literal: &mut Literal, change: &impl Fn(&Type, &mut Literal)) {
    match literal {
        Literal::Secret(inner) | Literal::Later(inner) => value_mut(ty, inner, change),
        Literal::Map(entries) => {
            entries.iter_mut().for_each(|(key, item)| value_mut(child_type(ty, key), item, change))
        }
        Literal::List(items) => items.iter_mut().for_each(|item| value_mut(child_type(ty, ""), item, change)),
        _ => {}
    }
    change(ty, literal);
}

/// Every declared field at any depth, parents first.
pub fn fields_mut(block: &mut Block, change: &mut impl FnMut(&mut Field)) {
    for field in block.fields.iter_mut().filter(|field| !field.implicit) {
        change(field);
        if let Some(nested) = field.ty.innermost_block_mut() {
            fields_mut(nested, change);
        }
    }
}

/// The elements or entries behind any markers.
pub fn children_mut(literal: &mut Literal) -> Vec<&mut Literal> {
    match literal.bare_mut() {
        Literal::List(items) => items.iter_mut().collect(),
        Literal::Map(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    }
}
