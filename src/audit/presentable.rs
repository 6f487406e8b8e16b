//! A shrunk case, made to look more like one that a user would write.

use crate::case::Case;
use crate::schema::{Block, Type};
use crate::value::{Literal, Literals};

/// The case with a word for each required string that is empty, since a real provider would refuse that.
pub fn with_required_texts(case: &Case) -> Case {
    let mut filled = case.clone();
    for step in &mut filled.steps {
        let root = &case.schemas[step.schema].root;
        [&mut step.config, &mut step.writes].into_iter().for_each(|object| fill_object(root, object));
    }
    filled
}

fn fill_object(block: &Block, object: &mut Literals) {
    for (name, value) in object.iter_mut() {
        match (block.find(name), value.bare_mut()) {
            (Some(field), Literal::String(text)) if field.is_required() && text.is_empty() => *text = "example".into(),
            (Some(field), value) => fill(&field.ty, value),
            (None, _) => {}
        }
    }
}

fn fill(ty: &Type, value: &mut Literal) {
    match (ty, ty.element(), value.bare_mut()) {
        (Type::Object(block), _, Literal::Map(object)) => fill_object(block, object),
        (_, Some(element), Literal::List(items)) => items.iter_mut().for_each(|item| fill(element, item)),
        (_, Some(element), Literal::Map(entries)) => entries.values_mut().for_each(|item| fill(element, item)),
        _ => {}
    }
}
