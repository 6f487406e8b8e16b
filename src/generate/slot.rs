//! Finding a field's place in a value, at any depth.

use super::around::Around;
use super::dice::Dice;
use crate::schema::{Block, Field, Schema, Type};
use crate::value::{Literal, Literals, Segment};

/// A field of one object, which may or may not set it.
pub struct Slot<'s, 'v> {
    pub field: &'s Field,
    pub around: Around,
    object: &'v mut Literals,
}

impl<'s, 'v> Slot<'s, 'v> {
    /// Any slot whose field and value pass the test, each as likely as the next.
    pub fn pick(
        dice: &mut Dice,
        schema: &'s Schema,
        values: &'v mut Literals,
        test: impl Fn(&Field, Option<&Literal>) -> bool,
    ) -> Option<Self> {
        let around = Around::root(schema.sdk);
        let mut search = Search { test: &test, to_skip: usize::MAX };
        search.object(&schema.root, values, around);
        search.to_skip = dice.below(usize::MAX - search.to_skip);
        search.object(&schema.root, values, around)
    }

    /// The slot that a reference between fields names, if the objects on the way exist.
    pub fn at(schema: &'s Schema, values: &'v mut Literals, path: &[Segment]) -> Option<Self> {
        let mut names = path.iter().filter_map(|segment| match segment {
            Segment::Key(name) => Some(name),
            Segment::Index(_) => None,
        });
        let top = Self { field: schema.root.find(names.next()?)?, around: Around::root(schema.sdk), object: values };
        names.try_fold(top, |Self { field, around, object }, name| {
            let value = match object.get_mut(&field.name)?.bare_mut() {
                Literal::List(items) => items.first_mut()?.bare_mut(),
                other => other,
            };
            let Literal::Map(object) = value else { return None };
            Some(Self { field: field.ty.nested()?.find(name)?, around: around.inside(field), object })
        })
    }

    pub fn value(&mut self) -> Option<&mut Literal> {
        self.object.get_mut(&self.field.name)
    }

    pub fn set(&mut self, value: Literal) {
        self.object.insert(self.field.name.clone(), value);
    }

    pub fn unset(&mut self) {
        self.object.remove(&self.field.name);
    }

    /// What encloses the slot's value.
    pub fn inside(&self) -> Around {
        self.around.inside(self.field)
    }
}

struct Search<'t> {
    test: &'t dyn Fn(&Field, Option<&Literal>) -> bool,
    to_skip: usize,
}

impl Search<'_> {
    fn object<'s, 'v>(&mut self, block: &'s Block, object: &'v mut Literals, around: Around) -> Option<Slot<'s, 'v>> {
        for field in &block.fields {
            if !around.is_resource_id(field) && (self.test)(field, object.get(&field.name)) {
                let Some(fewer) = self.to_skip.checked_sub(1) else { return Some(Slot { field, around, object }) };
                self.to_skip = fewer;
            }
        }
        object.iter_mut().find_map(|(name, value)| {
            let is_container = matches!(value.bare(), Literal::List(_) | Literal::Map(_));
            let field = is_container.then(|| block.find(name))??;
            field.ty.innermost_block()?;
            self.value(&field.ty, value, around.inside(field))
        })
    }

    fn value<'s, 'v>(&mut self, ty: &'s Type, value: &'v mut Literal, around: Around) -> Option<Slot<'s, 'v>> {
        match (ty, value.bare_mut()) {
            (Type::Object(block), Literal::Map(object)) => self.object(block, object, around),
            (_, other) => children_mut(other).find_map(|child| self.value(ty.element()?, child, around)),
        }
    }
}

/// The elements or entries behind any markers.
pub fn children_mut(value: &mut Literal) -> impl Iterator<Item = &mut Literal> {
    let (items, entries) = match value.bare_mut() {
        Literal::List(items) => (items.as_mut_slice(), None),
        Literal::Map(entries) => (Default::default(), Some(entries)),
        _ => Default::default(),
    };
    items.iter_mut().chain(entries.into_iter().flat_map(Literals::values_mut))
}

pub fn any_child<'v>(dice: &mut Dice, value: &'v mut Literal) -> Option<&'v mut Literal> {
    let index = dice.below(children_mut(value).count());
    children_mut(value).nth(index)
}
