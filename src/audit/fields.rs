//! A resource's fields at any depth, numbered parents first.

use std::ops::Range;

use crate::schema::{Block, Field, ID, Naming, Type};
use crate::value::{Literal, Literals, Text};

pub(super) struct Fields {
    nodes: Vec<Node>,
    /// The number, within the audit, of the first.
    first: u32,
}

struct Node {
    name: Text,
    pulumi_name: Text,
    parent: Option<u32>,
    /// The number after that of its last descendant.
    end: u32,
    /// A config can set it, and so can all around it.
    settable: bool,
}

impl Fields {
    pub(super) fn new(root: &Block, naming: &Naming, first: u32) -> Self {
        let mut fields = Self { nodes: Vec::new(), first };
        fields.add(root, naming, None);
        fields
    }

    fn add(&mut self, block: &Block, naming: &Naming, parent: Option<u32>) {
        let around = parent.is_none_or(|parent| self.nodes[parent as usize].settable);
        for (field, named) in block.fields.iter().zip(naming.fields.iter()).filter(|(field, _)| !field.implicit) {
            let number = self.count();
            let settable = around && field.presence.is_settable() && (parent.is_some() || field.name != ID);
            self.nodes.push(Node {
                name: field.name.clone(),
                pulumi_name: named.name.clone(),
                parent,
                end: 0,
                settable,
            });
            if let Some(inner) = field.ty.innermost_block() {
                self.add(inner, &named.nested, Some(number));
            }
            self.nodes[number as usize].end = self.count();
        }
    }

    pub(super) fn count(&self) -> u32 {
        self.nodes.len() as u32
    }

    pub(super) fn settable(&self, among: Range<u32>) -> impl Iterator<Item = u32> {
        among.filter(|&number| self.nodes[number as usize].settable)
    }

    pub(super) fn settable_count(&self) -> usize {
        self.settable(0..self.count()).count()
    }

    /// The names on the way to a field, outermost first.
    pub(super) fn names(&self, number: u32) -> Vec<Text> {
        let upward = std::iter::successors(Some(number), |&number| self.nodes[number as usize].parent);
        let mut names: Vec<_> = upward.map(|number| self.nodes[number as usize].name.clone()).collect();
        names.reverse();
        names
    }

    fn child(&self, parent: Option<u32>, name: &str) -> Option<u32> {
        let (start, end) = parent.map_or((0, self.count()), |parent| (parent + 1, self.nodes[parent as usize].end));
        let next = |&number: &u32| Some(self.nodes[number as usize].end).filter(|&next| next < end);
        std::iter::successors(Some(start).filter(|&start| start < end), next)
            .find(|&number| self.nodes[number as usize].name == name)
    }

    pub(super) fn pulumi_names(&self, names: &[Text]) -> Vec<Text> {
        let mut place = Some(None);
        let rename = |name: &Text| {
            let number = place.and_then(|parent| self.child(parent, name));
            place = number.map(Some);
            number.map_or(name, |number| &self.nodes[number as usize].pulumi_name).clone()
        };
        names.iter().map(rename).collect()
    }

    pub(super) fn set_by(&self, root: &Block, config: &Literals, found: &mut impl Extend<u32>) {
        self.in_object(root, config, None, found);
    }

    fn in_object(&self, block: &Block, object: &Literals, parent: Option<u32>, found: &mut impl Extend<u32>) {
        let is_set = |field: &Field, value| crate::generate::is_written(field, Some(value));
        for (name, value) in object {
            if let Some((field, number)) = block.find(name).zip(self.child(parent, name))
                && self.nodes[number as usize].settable
                && is_set(field, value)
            {
                found.extend([self.first + number]);
                self.in_value(&field.ty, value, number, found);
            }
        }
    }

    fn in_value(&self, ty: &Type, value: &Literal, number: u32, found: &mut impl Extend<u32>) {
        match (ty, ty.element(), value.bare()) {
            (Type::Object(block), _, Literal::Map(object)) => self.in_object(block, object, Some(number), found),
            (_, Some(element), Literal::List(items)) => {
                items.iter().for_each(|item| self.in_value(element, item, number, found))
            }
            (_, Some(element), Literal::Map(map)) => {
                map.values().for_each(|item| self.in_value(element, item, number, found))
            }
            _ => {}
        }
    }
}
