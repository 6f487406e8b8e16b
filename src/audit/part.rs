//! Parts of a resource: small enough for a case, and such that a config for one suits the whole.

use fastrand::Rng;

use super::{Resource, walk};
use crate::bridge::plural;
use crate::case::{Case, Step};
use crate::generate::is_needed;
use crate::schema::{Block, Field, ID, Schema, Sdk, Type};
use crate::sorted::{Sort, SortedMap};
use crate::value::{Literal, Literals, Text};

/// How many fields of a nested block come along when the block is picked at random.
const FIELDS_INSIDE: usize = 3;
const LEVELS_INSIDE: usize = 2;

/// The fields to keep, by name, so that one pick serves two releases.
#[derive(Default)]
pub(super) struct Pick(SortedMap<Text, Pick>);

impl Pick {
    /// Picks a field and those around it, and returns the pick of what is inside it.
    pub(super) fn add(&mut self, names: &[Text]) -> &mut Self {
        names.iter().fold(self, |pick, name| pick.0.get_or_default(name.clone()))
    }

    /// Picks each field that a config or a state has.
    fn add_written(&mut self, block: &Block, object: &Literals) {
        fn inside(pick: &mut Pick, ty: &Type, value: &Literal) {
            match (ty, ty.element(), value.bare()) {
                (Type::Object(block), _, Literal::Map(object)) => pick.add_written(block, object),
                (_, Some(element), Literal::List(items)) => items.iter().for_each(|item| inside(pick, element, item)),
                (_, Some(element), Literal::Map(map)) => map.values().for_each(|item| inside(pick, element, item)),
                _ => {}
            }
        }
        for (field, value) in object.iter().filter_map(|(name, value)| Some((block.find(name)?, value))) {
            inside(self.0.get_or_default(field.name.clone()), &field.ty, value);
        }
    }

    pub(super) fn add_some(&mut self, block: &Block, count: usize, rng: &mut Rng) {
        self.add_levels(block, count, LEVELS_INSIDE, rng);
    }

    fn add_levels(&mut self, block: &Block, count: usize, levels: usize, rng: &mut Rng) {
        for field in rng.choose_multiple(block.declared(), count) {
            let inside = self.0.get_or_default(field.name.clone());
            if let Some(inner) = field.ty.innermost_block().filter(|_| levels > 0) {
                inside.add_levels(inner, rng.usize(1..=FIELDS_INSIDE), levels - 1, rng);
            }
        }
    }

    pub(super) fn cut(&self, whole: &Schema) -> Schema {
        let mut root = self.cut_block(&whole.root, whole.sdk);
        // Without its declared `id`, the part would get the implicit one when its case is read back.
        if root.find(ID).is_none() {
            root.fields.extend(whole.root.find(ID).cloned());
            root.fields.order_by(|a, b| a.name.cmp(&b.name));
        }
        let upgrade = whole.upgrade.iter().filter(|migration| root.find(&migration.field).is_some()).cloned().collect();
        Schema { root, upgrade, resource: None, ..*whole }
    }

    fn cut_block(&self, block: &Block, sdk: Sdk) -> Block {
        let wanted = |field: &Field| self.0.contains_key(&field.name) || field.implicit || is_needed(field, sdk);
        let mut kept: Vec<_> = block.fields.iter().filter(|field| wanted(field)).collect();
        // An empty block would be a shape that the provider does not have.
        if kept.is_empty() {
            kept.extend(block.fields.iter().min_by_key(|field| field.ty.innermost_block().is_some()));
        }
        let namesakes: Vec<_> = kept.iter().filter_map(|field| namesake(field, block)).collect();
        kept.extend(namesakes);
        kept.order_by_key(|field| &field.name);
        kept.dedup_by_key(|field| &field.name);
        let cut = |field: &Field| Field {
            name: field.name.clone(),
            ty: self.0.get(&field.name).unwrap_or(&Self::default()).cut_type(&field.ty, sdk),
            default: field.default.clone(),
            behaviours: field.behaviours.clone(),
            rules: field.rules.clone(),
            plan_modifiers: field.plan_modifiers.clone(),
            bridged: field.bridged.clone(),
            ..*field
        };
        Block { fields: kept.into_iter().map(cut).collect() }
    }

    fn cut_type(&self, ty: &Type, sdk: Sdk) -> Type {
        match ty {
            Type::List(element) => Type::List(self.cut_type(element, sdk).into()),
            Type::Set(element) => Type::Set(self.cut_type(element, sdk).into()),
            Type::Map(element) => Type::Map(self.cut_type(element, sdk).into()),
            Type::Object(block) => Type::Object(self.cut_block(block, sdk)),
            leaf => leaf.clone(),
        }
    }
}

impl Resource {
    /// The case with its fields as they are declared here, and nothing assumed of them.
    pub fn refitted(&self, case: &Case) -> Case {
        let mut fields = Vec::new();
        case.schemas
            .iter()
            .for_each(|schema| walk(&schema.root, &mut Vec::new(), &mut |names, _| fields.push(names.to_vec())));
        let mut schemas = self.parts_for(case.schemas.len(), &case.steps, fields.iter());
        schemas.iter_mut().zip(&case.schemas).for_each(|(schema, given)| schema.flags = given.flags);
        Case { schemas, ..case.clone() }
    }

    /// Of each of its last few releases, the part that has these fields and all that the steps mention.
    pub fn parts_for<'a>(
        &self,
        releases: usize,
        steps: &[Step],
        fields: impl Iterator<Item = &'a Vec<Text>>,
    ) -> Vec<Schema> {
        let (wholes, mut pick) = (Vec::from_iter(self.older.iter().chain([&self.schema])), Pick::default());
        let wholes = &wholes[wholes.len() - releases..];
        for names in fields {
            pick.add(names);
        }
        for step in steps {
            let root = &wholes[step.schema].root;
            [&step.config, &step.writes].into_iter().for_each(|object| pick.add_written(root, object));
            for path in &step.ignore_changes {
                pick.add(&Vec::from_iter(root.fields_along(path).iter().map(|field| field.name.clone())));
            }
        }
        wholes.iter().map(|whole| pick.cut(whole)).collect()
    }
}

/// The sibling without which a list would take another name in Pulumi.
fn namesake<'b>(field: &Field, block: &'b Block) -> Option<&'b Field> {
    field.ty.is_sequence().then(|| block.find(&plural(&field.name))).flatten()
}

/// Whether nothing has been cut away that [`Pick::cut`] would have kept.
pub(super) fn is_part(part: &Schema, whole: &Schema) -> bool {
    (part.sdk, part.version) == (whole.sdk, whole.version) && is_part_of_block(&part.root, &whole.root, whole.sdk)
}

fn is_part_of_block(part: &Block, whole: &Block, sdk: Sdk) -> bool {
    let has = |field: &Field| part.find(&field.name).is_some();
    let is_faithful = |field: &Field| {
        whole.find(&field.name).is_some_and(|real| {
            let inside = field.ty.innermost_block().zip(real.ty.innermost_block());
            (field.implicit, &field.bridged) == (real.implicit, &real.bridged)
                && namesake(real, whole).is_none_or(has)
                && inside.is_none_or(|(part, whole)| is_part_of_block(part, whole, sdk))
        })
    };
    part.fields.is_empty() == whole.fields.is_empty()
        && whole.fields.iter().filter(|field| is_needed(field, sdk)).all(has)
        && part.fields.iter().all(is_faithful)
}
