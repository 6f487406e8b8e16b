//! New values of a type. They have its shape, but need repair to be valid.

use super::around::Around;
use super::dice::Dice;
use super::validity::capacity;
use super::{Feature, name, scalar};
use crate::schema::{Block, Field, Mode, Type};
use crate::value::{Literal, Literals, NullType, Text};

const LENGTHS: [usize; 8] = [1, 1, 1, 1, 2, 2, 2, 3];
/// From 11 on, indexes sort otherwise as texts than as numbers.
const LONG_LENGTHS: [usize; 6] = [5, 5, 6, 8, 11, 13];
/// Deeper collections mostly hold one element, or values would grow exponentially.
const MAX_BRANCHING_DEPTH: usize = 3;

pub fn object(dice: &mut Dice, block: &Block, around: Around) -> Literals {
    let mut object = Literals::new();
    for field in block.fields.iter().filter(|field| around.may_configure(field)) {
        // Programs mostly leave to the provider what it can work out, and give it what it has code of its own for.
        let chance = match dice.weights().set_in_config {
            usual if field.is_computed() || field.behaviours.default_is_func => usual * 2 / 3,
            _ if field.is_treated_specially() => 90,
            usual => usual,
        };
        if dice.percent(chance) {
            object.insert(field.name.clone(), for_field(dice, field, around));
        } else if !field.is_block() && dice.uses(Feature::ExplicitNull) {
            object.insert(field.name.clone(), Literal::Null);
        }
        if around.depth == 0 {
            dice.next_field();
        }
    }
    object
}

pub fn for_field(dice: &mut Dice, field: &Field, around: Around) -> Literal {
    match &field.default {
        Some(default) if dice.percent(20) => default.clone(),
        _ if field.ty == Type::Dynamic && dice.uses(Feature::TypedNull) => {
            Literal::TypedNull(NullType::new(&dice.pick(&["string", "number", "bool"]).into()))
        }
        _ => bounded(dice, &field.ty, capacity(field), around.inside(field)),
    }
}

pub fn value(dice: &mut Dice, ty: &Type, around: Around) -> Literal {
    bounded(dice, ty, usize::MAX, around)
}

fn bounded(dice: &mut Dice, ty: &Type, capacity: usize, around: Around) -> Literal {
    match ty {
        Type::Dynamic => dynamic(dice, 2),
        Type::Object(_) if dice.percent(dice.weights().zero * 2 / 3) => empty(ty),
        Type::Object(block) => Literal::Map(object(dice, block, around)),
        Type::List(inner) | Type::Set(inner) | Type::Map(inner)
            if !around.in_long && capacity > 4 && dice.uses_rare(Feature::LongCollection) =>
        {
            let (length, around) = (dice.pick(&LONG_LENGTHS).min(capacity), Around { in_long: true, ..around });
            // The usual pools are too small to fill a set.
            let is_counted = inner.is_scalar() && dice.percent(70);
            let items = (0..length)
                .map(|index| if is_counted { scalar::nth(inner, index) } else { element(dice, inner, around) });
            match ty {
                Type::Map(_) => Literal::Map(name::letters().zip(items).collect()),
                _ => Literal::List(items.collect()),
            }
        }
        Type::List(inner) | Type::Set(inner) => {
            let length = length(dice, around).min(capacity);
            let mut items: Vec<_> = (0..length).map(|_| element(dice, inner, around)).collect();
            // A repeat takes no room in a set, unless the set is flattened or of blocks.
            let has_room =
                length < capacity || (matches!(ty, Type::Set(_)) && capacity > 1 && around.mode != Mode::Block);
            if length > 0 && has_room && dice.uses(Feature::DuplicateElement) {
                items.push(items[0].clone());
            }
            Literal::List(items)
        }
        Type::Map(inner) => Literal::Map((0..length(dice, around)).map(|_| entry(dice, inner, around)).collect()),
        _ => scalar::any(dice, ty),
    }
}

fn length(dice: &mut Dice, around: Around) -> usize {
    if !dice.percent(100 - dice.weights().zero * 2 / 3) {
        0
    } else if around.depth > MAX_BRANCHING_DEPTH {
        1 + usize::from(dice.percent(10))
    } else {
        dice.pick(&LENGTHS)
    }
}

/// An element of a list or set.
pub fn element(dice: &mut Dice, ty: &Type, around: Around) -> Literal {
    // In the framework, the objects that can be null are those without behaviour.
    if around.mode == Mode::Plain && dice.uses(Feature::NullElement) { Literal::Null } else { value(dice, ty, around) }
}

pub fn entry(dice: &mut Dice, ty: &Type, around: Around) -> (Text, Literal) {
    let null = !around.is_framework() && dice.uses(Feature::NullElement);
    (name::key(dice), if null { Literal::Null } else { element(dice, ty, around) })
}

fn dynamic(dice: &mut Dice, levels: usize) -> Literal {
    let child =
        |dice: &mut Dice| if dice.uses(Feature::NullElement) { Literal::Null } else { dynamic(dice, levels - 1) };
    match dice.below(if levels == 0 { 4 } else { 7 }) {
        0 | 1 => scalar::any(dice, &Type::String),
        2 => scalar::any(dice, &Type::Float),
        3 => scalar::any(dice, &Type::Bool),
        4 => Literal::List((0..dice.below(3)).map(|_| child(dice)).collect()),
        _ => Literal::Map((0..dice.below(3)).map(|_| (name::key(dice), child(dice))).collect()),
    }
}

/// The empty collection or object, or the zero scalar.
pub fn empty(ty: &Type) -> Literal {
    match ty {
        Type::List(_) | Type::Set(_) => Literal::List(Vec::new()),
        Type::Map(_) | Type::Object(_) => Literal::Map(Literals::new()),
        _ => scalar::nth(ty, 0),
    }
}

/// Makes an object set the field at the end of a chain of nested fields.
pub fn reach(dice: &mut Dice, block: &Block, object: &mut Literals, chain: &[Text], around: Around) {
    let Some((name, rest)) = chain.split_first() else { return };
    let Some(field) = block.find(name).filter(|field| around.may_configure(field)) else { return };
    let place = object.get_or_insert_with(name.clone(), || for_field(dice, field, around));
    if let Some(nested) = field.ty.nested().filter(|_| !rest.is_empty()) {
        let inside = around.inside(field);
        let mut inner = self::object(dice, nested, inside);
        reach(dice, nested, &mut inner, rest, inside);
        *place = match field.ty {
            Type::Object(_) => Literal::Map(inner),
            Type::Map(_) => Literal::Map([(name::key(dice), Literal::Map(inner))].into()),
            _ => Literal::List(vec![Literal::Map(inner)]),
        };
    }
}

/// An object that sets every field that it can, at any depth.
pub fn full_object(dice: &mut Dice, block: &Block, around: Around) -> Literals {
    let fields = block.fields.iter().filter(|field| around.may_configure(field));
    fields.map(|field| (field.name.clone(), full(dice, &field.ty, around.inside(field)))).collect()
}

fn full(dice: &mut Dice, ty: &Type, around: Around) -> Literal {
    match ty {
        Type::Object(block) => Literal::Map(full_object(dice, block, around)),
        Type::List(element) | Type::Set(element) => Literal::List(vec![full(dice, element, around)]),
        Type::Map(element) => Literal::Map([(name::key(dice), full(dice, element, around))].into()),
        _ => value(dice, ty, around),
    }
}
