//! Configs that are written by rule, and not drawn at random.

use crate::generate::is_needed;
use crate::schema::{Block, Field, Sdk, Type};
use crate::value::{Literal, Literals, Text};

/// The names on the way to a field.
pub type Names = Vec<Text>;

/// Two values of a type, which differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sample {
    First,
    Second,
}

impl Sample {
    /// A string has digits, so that it can be read as a number by a release that has changed its type.
    pub(super) fn leaf(self, ty: &Type) -> Literal {
        let number = if self == Self::First { 1 } else { 2 };
        match ty {
            Type::Object(_) => Literal::Map(Literals::new()),
            Type::Bool => Literal::Bool(self == Self::First),
            Type::Int | Type::Float => Literal::Number(number.into()),
            _ => number.to_string().as_str().into(),
        }
    }

    /// As few elements as the field allows, with nothing in its objects.
    pub(super) fn of(self, field: &Field) -> Literal {
        match wrapped(&field.ty, self.leaf(field.ty.leaf())) {
            Literal::List(one) => Literal::List(vec![one[0].clone(); field.min_items.max(1)]),
            other => other,
        }
    }

    /// With a value for each field that is wanted, at any depth.
    pub(super) fn object(self, block: &Block, wanted: &dyn Fn(&[Text], &Field) -> bool) -> Literals {
        fn build(
            sample: Sample,
            block: &Block,
            names: &mut Names,
            wanted: &dyn Fn(&[Text], &Field) -> bool,
        ) -> Literals {
            let mut object = Literals::new();
            for field in block.declared() {
                names.push(field.name.clone());
                if wanted(names, field) {
                    let mut value = sample.of(field);
                    each_object(&field.ty, &mut value, &mut |inner, object| {
                        *object = build(sample, inner, names, wanted)
                    });
                    object.insert(field.name.clone(), value);
                }
                names.pop();
            }
            object
        }
        build(self, block, &mut Vec::new(), wanted)
    }
}

/// Inside one element of each collection.
pub(super) fn wrapped(ty: &Type, innermost: Literal) -> Literal {
    match ty {
        Type::List(element) | Type::Set(element) => Literal::List(vec![wrapped(element, innermost)]),
        Type::Map(element) => Literal::Map([("k".into(), wrapped(element, innermost))].into()),
        _ => innermost,
    }
}

/// What lies under a value's collections and markers.
pub(super) fn each_leaf(ty: &Type, value: &mut Literal, visit: &mut dyn FnMut(&mut Literal)) {
    match (ty.element(), value.bare_mut()) {
        (Some(element), Literal::List(items)) => items.iter_mut().for_each(|item| each_leaf(element, item, visit)),
        (Some(element), Literal::Map(map)) => map.values_mut().for_each(|item| each_leaf(element, item, visit)),
        (Some(_), _) => {}
        (None, leaf) => visit(leaf),
    }
}

/// The outermost objects in a value.
pub(super) fn each_object(ty: &Type, value: &mut Literal, visit: &mut dyn FnMut(&Block, &mut Literals)) {
    let Some(block) = ty.innermost_block() else { return };
    each_leaf(ty, value, &mut |leaf| {
        if let Literal::Map(object) = leaf {
            visit(block, object);
        }
    });
}

/// Each object in a config, the outer ones first, with the names on the way to it.
pub(super) fn all_objects(root: &Block, config: &mut Literals, visit: &mut dyn FnMut(&[Text], &Block, &mut Literals)) {
    fn walk(
        block: &Block,
        object: &mut Literals,
        names: &mut Names,
        visit: &mut dyn FnMut(&[Text], &Block, &mut Literals),
    ) {
        visit(names, block, object);
        for (name, value) in object.iter_mut() {
            names.push(name.clone());
            if let Some(field) = block.find(name) {
                each_object(&field.ty, value, &mut |inner, object| walk(inner, object, names, visit));
            }
            names.pop();
        }
    }
    walk(root, config, &mut Vec::new(), visit);
}

/// Adds whatever is required, at any depth.
pub(super) fn complete(root: &Block, config: &mut Literals, sdk: Sdk) {
    all_objects(root, config, &mut |_, block, object| {
        for field in block.declared().filter(|field| is_needed(field, sdk) && !field.bridged.supplies_value()) {
            object.get_or_insert_with(field.name.clone(), || Sample::First.of(field));
        }
    });
}

/// Gives a field a value, and each block on the way to it an element, unless they have one.
pub(super) fn set(root: &Block, config: &mut Literals, wanted: &[Text]) {
    all_objects(root, config, &mut |names, block, object| {
        let next = wanted.strip_prefix(names).and_then(<[Text]>::first);
        if let Some(field) = next.and_then(|name| block.find(name)).filter(|field| !is_given(object.get(&field.name))) {
            object.insert(field.name.clone(), Sample::First.of(field));
        }
    });
}

pub(super) fn is_given(value: Option<&Literal>) -> bool {
    match value.map(Literal::bare) {
        Some(Literal::List(items)) => !items.is_empty(),
        other => other.is_some_and(|value| *value != Literal::Null),
    }
}
