//! Reaches one field everywhere it shows: in schemas, values, references and ignored paths.

use super::visit::{children_mut, fields_mut};
use crate::case::Case;
use crate::schema::{Block, Field, Type};
use crate::sorted::{Sort, SortedSet};
use crate::value::{Literal, Literals, Path, Segment, Text};

/// A field's name and those of the fields around it, outermost first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(Vec<Text>);

impl Address {
    /// Of every field that any schema declares, parents first.
    pub fn all(case: &Case) -> Vec<Self> {
        fn collect(block: &Block, parents: &[Text], found: &mut SortedSet<Address>) {
            for field in block.declared() {
                let names = [parents, std::slice::from_ref(&field.name)].concat();
                if let Some(nested) = field.ty.innermost_block() {
                    collect(nested, &names, found);
                }
                found.insert(Address(names));
            }
        }
        let mut found = SortedSet::new();
        case.schemas.iter().for_each(|schema| collect(&schema.root, &[], &mut found));
        found.into_iter().collect()
    }

    pub fn name(&self) -> &Text {
        &self.0[self.0.len() - 1]
    }

    pub fn parents(&self) -> &[Text] {
        &self.0[..self.0.len() - 1]
    }

    pub fn names(&self) -> &[Text] {
        &self.0
    }

    pub fn find<'s>(&self, root: &'s Block) -> Option<&'s Field> {
        let block = self.parents().iter().try_fold(root, |block, name| block.find(name)?.ty.innermost_block())?;
        block.find(self.name()).filter(|field| !field.implicit)
    }

    /// The field in each schema that has it.
    pub fn fields<'c>(&self, case: &'c Case) -> impl Iterator<Item = &'c Field> {
        case.schemas.iter().filter_map(|schema| self.find(&schema.root))
    }

    pub fn find_mut<'s>(&self, root: &'s mut Block) -> Option<&'s mut Field> {
        declared_mut(self.block_mut(root)?, self.name())
    }

    fn block_mut<'s>(&self, root: &'s mut Block) -> Option<&'s mut Block> {
        self.parents().iter().try_fold(root, |block, name| declared_mut(block, name)?.ty.innermost_block_mut())
    }

    /// Changes the fields of the block that holds this one, in each schema.
    pub fn change_blocks(&self, case: &mut Case, change: impl Fn(&mut Vec<Field>)) {
        for block in case.schemas.iter_mut().filter_map(|schema| self.block_mut(&mut schema.root)) {
            change(&mut block.fields);
            block.fields.order_by(|a, b| a.name.cmp(&b.name));
        }
    }

    /// Changes each object that could set the field, given the field as its schema has it.
    pub fn change_objects(&self, case: &mut Case, mut change: impl FnMut(Option<&Field>, &mut Literals)) {
        let mut visit = |block: &Block, object: &mut Literals| change(block.find(self.name()), object);
        for step in &mut case.steps {
            for object in [&mut step.config, &mut step.writes] {
                objects(&case.schemas[step.schema].root, object, self.parents(), &mut visit);
            }
        }
        for schema in &mut case.schemas {
            objects_in_defaults(&mut schema.root, self.parents(), &mut visit);
        }
    }

    /// Changes or drops each reference and ignored path that passes through the field.
    pub fn change_paths(&self, case: &mut Case, change: impl Fn(Crossing) -> Option<Path>) {
        change_paths(case, |root, path| {
            let positions = field_positions(root, path);
            let names = positions.iter().map(|&position| &path.segments()[position]);
            if !names.take(self.0.len()).cloned().eq(self.0.iter().map(Segment::from)) {
                return Some(path.clone());
            }
            let at = positions[self.0.len() - 1];
            let next_field = positions.get(self.0.len()).map(|&next| &path.segments()[next..]);
            change(Crossing { before: &path.segments()[..at], after: &path.segments()[at + 1..], next_field })
        });
    }
}

/// A path, split around a field that it passes through.
pub struct Crossing<'p> {
    pub before: &'p [Segment],
    pub after: &'p [Segment],
    /// The end of `after`, from the next field on.
    pub next_field: Option<&'p [Segment]>,
}

fn declared_mut<'s>(block: &'s mut Block, name: &str) -> Option<&'s mut Field> {
    block.fields.iter_mut().find(|field| field.name == name && !field.implicit)
}

fn objects(block: &Block, object: &mut Literals, parents: &[Text], visit: &mut impl FnMut(&Block, &mut Literals)) {
    let Some((name, rest)) = parents.split_first() else { return visit(block, object) };
    if let Some((field, value)) = block.find(name).zip(object.get_mut(name)) {
        objects_in(&field.ty, value, rest, visit);
    }
}

fn objects_in(ty: &Type, value: &mut Literal, parents: &[Text], visit: &mut impl FnMut(&Block, &mut Literals)) {
    match (ty, ty.element(), value.bare_mut()) {
        (Type::Object(block), _, Literal::Map(object)) => objects(block, object, parents, visit),
        (_, Some(element), value) => {
            children_mut(value).into_iter().for_each(|child| objects_in(element, child, parents, visit));
        }
        _ => {}
    }
}

fn objects_in_defaults(block: &mut Block, parents: &[Text], visit: &mut impl FnMut(&Block, &mut Literals)) {
    let Some((name, rest)) = parents.split_first() else { return };
    let Some(field) = declared_mut(block, name) else { return };
    if let Some(default) = &mut field.default {
        objects_in(&field.ty, default, rest, visit);
    }
    if let Some(nested) = field.ty.innermost_block_mut() {
        objects_in_defaults(nested, rest, visit);
    }
}

/// Which of a path's segments name fields, rather than elements.
pub fn field_positions(root: &Block, path: &Path) -> Vec<usize> {
    let mut next = 0;
    let positions = root.fields_along(path).into_iter().map(|field| {
        let position = next;
        next += std::iter::successors(Some(&field.ty), |ty| ty.element()).count();
        position
    });
    positions.collect()
}

/// Changes or drops every reference and ignored path, given the schema that it is a path of.
pub fn change_paths(case: &mut Case, change: impl Fn(&Block, &Path) -> Option<Path>) {
    let apply =
        |root: &Block, paths: &mut Vec<Path>| *paths = paths.iter().filter_map(|path| change(root, path)).collect();
    for step in &mut case.steps {
        apply(&case.schemas[step.schema].root, &mut step.ignore_changes);
    }
    let has_references =
        |field: &Field| field.rules.references().next().is_some() || field.behaviours.on_plan.is_some();
    for schema in case.schemas.iter_mut().filter(|schema| schema.root.any(&has_references)) {
        let root = schema.root.clone();
        fields_mut(&mut schema.root, &mut |field| {
            field.behaviours.on_plan.take_if(|rule| {
                let had_one = rule.of.is_some();
                rule.of = rule.of.take().and_then(|of| change(&root, &of));
                had_one && rule.of.is_none()
            });
            let rules = &mut field.rules;
            let alternatives = rules.exactly_one_of.len();
            for paths in [&mut rules.conflicts_with, &mut rules.exactly_one_of, &mut rules.required_with] {
                apply(&root, paths);
            }
            // The last alternative left would become required.
            if alternatives > 1 && rules.exactly_one_of.len() == 1 {
                rules.exactly_one_of.clear();
            }
        });
    }
}
