//! Each known bug's witnesses, fitted to every field that has their shape. Nothing here is drawn at random.
//!
//! Fields that are declared alike, inside blocks that are declared alike, suffer alike. So one case stands for them all.

mod link;
mod pattern;
mod transplant;

use std::collections::HashMap;

pub use pattern::{Pattern, further_patterns};

use super::plan::{hash, traits_of};
use super::{Names, Resource};
use crate::case::Case;
use crate::generate::{Feature, features_of};
use crate::quirk::Quirk;
use crate::schema::{Block, Field, Type};
use crate::sorted::{Sort, SortedSet};
use crate::value::Text;
use link::Link;

/// A row has room for no more, and a resource can have thousands that are alike.
pub const FIELDS_NAMED: usize = 4;

#[derive(Default)]
pub struct Fittings {
    patterns: Vec<Pattern>,
    fittings: Vec<Fitting>,
}

/// A field, by its resource's index and its number there.
#[derive(Clone, Copy)]
struct Place {
    resource: u32,
    field: u32,
}

/// A pattern, and the fields on which it makes the same case but for names.
struct Fitting {
    pattern: usize,
    places: Vec<Place>,
}

/// Fields that are declared alike, in like surroundings.
struct Kind {
    around: Surroundings,
    places: Vec<Place>,
}

impl Place {
    fn found_in(self, resources: &[Resource]) -> (&Resource, Names) {
        let resource = &resources[self.resource as usize];
        (resource, resource.fields.names(self.field))
    }
}

fn kinds(resources: &[Resource]) -> Vec<Kind> {
    let (mut kinds, mut positions) = (Vec::<Kind>::new(), HashMap::new());
    for (resource, index) in resources.iter().zip(0..) {
        visit(&resource.schema.root, Surroundings::of(resource), &mut 0, &mut |number, field, around| {
            // Few fields have relations, so each of those is a kind of its own.
            let related = (around.parent == 0 && resource.is_related(&field.name)).then_some((index, number));
            let position = *positions.entry((around, outline(field, 2), related)).or_insert_with(|| {
                kinds.push(Kind { around, places: Vec::new() });
                kinds.len() - 1
            });
            let places = &mut kinds[position].places;
            if places.iter().nth_back(FIELDS_NAMED - 1).is_none_or(|place| place.resource != index) {
                places.push(Place { resource: index, field: number });
            }
        });
    }
    // The least deep makes the smallest case.
    kinds.iter_mut().for_each(|kind| kind.places.order_by_cached_key(|place| place.found_in(resources).1.len()));
    kinds
}

impl Fittings {
    pub fn new(resources: &[Resource], patterns: Vec<Pattern>) -> Self {
        let (mut fittings, mut positions) = (Vec::<Fitting>::new(), HashMap::new());
        for (kind, Kind { around, places }) in kinds(resources).into_iter().enumerate() {
            let found: Vec<_> = places.iter().map(|place| place.found_in(resources)).collect();
            for (index, pattern) in patterns.iter().enumerate() {
                let Some(culprit) = pattern.culprit_link(found[0].0, &found[0].1).map(|link| link.outline()) else {
                    continue;
                };
                for (&place, (resource, names)) in places.iter().zip(&found) {
                    let Some(others) = pattern.other_links(resource, names) else { continue };
                    let others = hash(Vec::from_iter(others.iter().map(Link::outline)));
                    let key = (index, around, culprit, others, pattern.has_relations().then_some(kind));
                    let position = *positions.entry(key).or_insert_with(|| {
                        fittings.push(Fitting { pattern: index, places: Vec::new() });
                        fittings.len() - 1
                    });
                    fittings[position].places.push(place);
                }
            }
        }
        Self { patterns, fittings }
    }

    pub fn count(&self) -> usize {
        self.fittings.len()
    }

    /// The quirk that a fitting is there to show.
    pub fn quirk(&self, index: usize) -> Quirk {
        self.patterns[self.fittings[index].pattern].quirk
    }

    /// Each field that a fitting stands for, by its resource's index and the names on the way to it. Its case is for
    /// the first.
    pub fn fields<'a>(&'a self, index: usize, resources: &'a [Resource]) -> impl Iterator<Item = (usize, Names)> {
        self.fittings[index].places.iter().map(|place| (place.resource as usize, place.found_in(resources).1))
    }

    /// `None` if the field's limits or its neighbours leave no such case that is as valid as the pattern.
    pub fn case(&self, index: usize, resource: &Resource, names: &[Text]) -> Option<Case> {
        let pattern = &self.patterns[self.fittings[index].pattern];
        let mut case = transplant::case(&pattern.case, &pattern.links(resource, names)?, resource, names)?;
        case.title = Some(resource.title());
        let is_invalid = |case| features_of(case).contains(Feature::InvalidConfig);
        (case.check().is_ok() && (!is_invalid(&case) || is_invalid(&pattern.case))).then_some(case)
    }

    /// The fields whose being set or not is part of a fitting's case.
    pub fn fields_needed(&self, index: usize, resource: &Resource, names: &[Text]) -> Vec<Names> {
        let links = self.patterns[self.fittings[index].pattern].links(resource, names).unwrap_or_default();
        let mut needed = Vec::new();
        transplant::each_link(&links, names, &mut |_, names| needed.push(names.to_vec()));
        needed
    }
}

/// All that is taken into account of what lies around a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Surroundings {
    resource: u64,
    parent: u64,
    /// Whether anything further out is a set, a map, flattened, sensitive, computed or unsettable, or forces a replacement.
    outer: [bool; 7],
}

impl Surroundings {
    fn of(resource: &Resource) -> Self {
        Self {
            resource: hash((resource.schema.sdk, resource.facts, resource.computes_id)),
            parent: 0,
            outer: [false; 7],
        }
    }

    fn inside(self, field: &Field) -> Self {
        let own = [
            matches!(field.ty, Type::Set(_)),
            matches!(field.ty, Type::Map(_)),
            field.bridged.max_items_one.unwrap_or(field.max_items == Some(1)),
            field.sensitive,
            field.is_computed(),
            !field.presence.is_settable(),
            field.requires_replace(),
        ];
        Self { parent: traits_of(field), outer: std::array::from_fn(|index| self.outer[index] || own[index]), ..self }
    }
}

/// In the order in which a resource numbers its fields.
fn visit(block: &Block, around: Surroundings, next: &mut u32, note: &mut impl FnMut(u32, &Field, Surroundings)) {
    for field in block.declared() {
        note(*next, field, around);
        *next += 1;
        field.ty.innermost_block().into_iter().for_each(|inner| visit(inner, around.inside(field), next, note));
    }
}

/// A field's traits, and the different ones that it has inside, to some depth.
fn outline(field: &Field, depth: usize) -> u64 {
    let inner = field.ty.innermost_block().filter(|_| depth > 0).into_iter().flat_map(Block::declared);
    hash((traits_of(field), Vec::from_iter(SortedSet::from_iter(inner.map(|inner| outline(inner, depth - 1))))))
}
