//! Cuts to one field's type, which its values follow.

use std::mem;

use super::reach::Address;
use super::visit::children_mut;
use super::{Cut, cut};
use crate::case::Case;
use crate::schema::{Field, Type};
use crate::value::{Literal, Path, Segment};

#[derive(Clone, Copy, PartialEq)]
enum Retyping {
    /// A collection becomes its first element.
    Unwrap,
    ToList,
    ToString,
    ToInt,
}

/// A change under this many collections.
#[derive(Clone, Copy)]
struct Retype {
    change: Retyping,
    layer: usize,
}

pub fn simplify(case: &Case) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for address in Address::all(case) {
        let layers = address.fields(case).map(|field| layers(&field.ty).count()).max().unwrap_or(0);
        for change in [Retyping::Unwrap, Retyping::ToList, Retyping::ToString, Retyping::ToInt] {
            for retype in (0..layers).map(|layer| Retype { change, layer }) {
                if address.fields(case).any(|field| retype.new_type(field).is_some()) {
                    let address = address.clone();
                    cuts.push(cut(move |case| retype.apply(case, &address)));
                }
            }
        }
    }
    cuts
}

fn layers(ty: &Type) -> impl Iterator<Item = &Type> {
    std::iter::successors(Some(ty), |ty| ty.element())
}

impl Retype {
    /// What takes the place of the field's type at this layer, if the change suits it.
    fn new_type(self, field: &Field) -> Option<Type> {
        match (self.change, layers(&field.ty).nth(self.layer)?) {
            (Retyping::Unwrap, ty) => ty.element().cloned(),
            (Retyping::ToList, Type::Set(element) | Type::Map(element)) => Some(Type::List(element.clone())),
            (Retyping::ToString, Type::Bool | Type::Int | Type::Float | Type::Dynamic) => Some(Type::String),
            (Retyping::ToInt, Type::Float) => Some(Type::Int),
            _ => None,
        }
    }

    fn apply(self, case: &mut Case, address: &Address) {
        if matches!(self.change, Retyping::Unwrap | Retyping::ToList) {
            let own = [Segment::from(address.name())];
            address.change_paths(case, |path| Some(self.path(path.before, &own, path.after)));
        }
        address.change_objects(case, |field, object| {
            let suits = field.is_some_and(|field| self.new_type(field).is_some());
            if suits && object.get_mut(address.name()).is_some_and(|value| !self.value(value, self.layer)) {
                object.remove(address.name());
            }
        });
        case.schemas
            .iter_mut()
            .filter_map(|schema| address.find_mut(&mut schema.root))
            .for_each(|field| self.field(field));
    }

    fn path(self, before: &[Segment], own: &[Segment], after: &[Segment]) -> Path {
        let inside = after.iter().cloned().enumerate().filter_map(|(layer, segment)| match self.change {
            _ if layer != self.layer => Some(segment),
            Retyping::ToList => Some(Segment::Index(0)),
            _ => None,
        });
        before.iter().chain(own).cloned().chain(inside).collect()
    }

    fn field(self, field: &mut Field) {
        let Some(new) = self.new_type(field) else { return };
        if let Some(ty) = (0..self.layer).try_fold(&mut field.ty, |ty, _| ty.element_mut()) {
            *ty = new;
        }
        field.default.take_if(|default| !self.value(default, self.layer));
        field.bridged.default.take_if(|default| !self.value(default, self.layer));
        if !field.ty.is_sequence() {
            (field.min_items, field.max_items, field.bridged.max_items_one) = (0, None, None);
        }
    }

    /// Tells whether anything is left of the value.
    fn value(self, value: &mut Literal, layer: usize) -> bool {
        let value = value.bare_mut();
        match (self.change, &mut *value) {
            (_, Literal::Null | Literal::Unknown) => {}
            (_, Literal::List(items)) if layer > 0 => items.retain_mut(|item| self.value(item, layer - 1)),
            (_, Literal::Map(entries)) if layer > 0 => entries.retain(|_, item| self.value(item, layer - 1)),
            (Retyping::Unwrap, collection) => match children_mut(collection).into_iter().next() {
                Some(first) => *value = mem::replace(first, Literal::Null),
                None => return false,
            },
            (Retyping::ToList, Literal::Map(entries)) => {
                *value = Literal::List(mem::take(entries).into_values().collect())
            }
            (Retyping::ToString, other) => *value = text(other),
            _ => {}
        }
        true
    }
}

/// Zero stays zero, and most values that differed still differ.
fn text(literal: &Literal) -> Literal {
    match literal {
        Literal::String(_) => literal.clone(),
        Literal::TypedNull(_) => Literal::Null,
        Literal::Bool(false) => "".into(),
        Literal::Number(number) if number.as_i64() == Some(0) => "".into(),
        Literal::Number(number) => number.to_string().as_str().into(),
        _ => "a".into(),
    }
}
