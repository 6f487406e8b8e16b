//! How an audit spends its cases: a tour that sets every field, and a search of each distinct shape.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

use fastrand::Rng;

use super::part::Pick;
use super::upgrade::Crossing;
use super::{Resource, Upgrade, walk};
use crate::case::Case;
use crate::generate::{Aim, Brief};
use crate::schema::{Block, Field, Schema, Type};
use crate::sorted::Sort;
use crate::value::{Property, Text};

const FIELDS_PER_STOP: usize = 24;
/// A case can end before its fields count as set, so each stop gets more than one.
const TOURS: usize = 2;
const FIELDS_PER_SEARCH: usize = 8;
/// A shape that another resource has had already gets one turn for these many.
const TURNS_OF_A_NEW_SHAPE: usize = 3;
/// Of the fields inside one that an upgrade changes.
const LEVELS_CROSSED: usize = 2;
const ROUNDS: u64 = 10;
const LEAST_BUDGET: u64 = 20_000;
/// The share of searches that assume something.
const SPECULATION_PERCENT: u8 = 35;

/// After the crossings, the other two lists take turns until the tour is over.
pub(super) struct Plan {
    crossings: Vec<Turn>,
    tour: Vec<Turn>,
    searches: Vec<Turn>,
}

#[derive(Clone)]
pub(super) struct Turn {
    pub resource: usize,
    task: Task,
}

#[derive(Clone)]
enum Task {
    /// Set all the settable fields among these.
    Tour(Range<u32>),
    /// Vary some fields of the block at these names.
    Search(Vec<Text>),
    /// Vary a field that the upgrade changes.
    Upgrade(Vec<Text>),
    /// Take the fields of a tour or an upgrade across an upgrade unchanged.
    Cross(Box<Task>, Crossing),
}

impl Plan {
    pub(super) fn new(resources: &[Resource], upgrade: Option<Upgrade>) -> Self {
        let tour = in_turns(resources.iter().map(stops).enumerate());
        let mut shapes = HashSet::new();
        // From the other end, so that as many cases as there are resources reach them all.
        let searches =
            resources.iter().enumerate().rev().map(|(index, resource)| (index, searches(resource, &mut shapes)));
        let mut searches = in_turns(searches);
        if upgrade == Some(Upgrade::Provider) {
            searches.retain(|turn| resources[turn.resource].is_changed());
        }
        let crossed = match upgrade {
            Some(Upgrade::Bridge) => tour.clone(),
            Some(Upgrade::Provider) => {
                let changes = searches.iter().filter(|turn| matches!(turn.task, Task::Upgrade(_)));
                changes.chain(tour.iter().filter(|turn| resources[turn.resource].is_changed())).cloned().collect()
            }
            None => Vec::new(),
        };
        let cross = |crossing| {
            crossed.iter().map(move |turn| Turn {
                resource: turn.resource,
                task: Task::Cross(turn.task.clone().into(), crossing),
            })
        };
        let searches = if searches.is_empty() { tour.clone() } else { searches };
        Self { crossings: Crossing::all().flat_map(cross).collect(), tour, searches }
    }

    /// The cases that every answer about an upgrade needs. They come first.
    pub(super) fn crossings(&self) -> u64 {
        self.crossings.len() as u64
    }

    pub(super) fn turn(&self, number: u64) -> &Turn {
        let Some(number) = number.checked_sub(self.crossings()) else { return &self.crossings[number as usize] };
        let toured = (self.tour.len() * TOURS) as u64;
        let (list, position) = match number / 2 {
            pair if pair >= toured => (&self.searches, number - toured),
            pair if number.is_multiple_of(2) => (&self.tour, pair),
            pair => (&self.searches, pair),
        };
        &list[(position % list.len() as u64) as usize]
    }

    pub(super) fn budget(&self) -> u64 {
        let toured = (self.tour.len() * TOURS) as u64;
        self.crossings() + (toured + toured.max(ROUNDS * self.searches.len() as u64)).max(LEAST_BUDGET)
    }
}

/// Each resource's first task, then each one's second, and so on.
fn in_turns(tasks: impl Iterator<Item = (usize, Vec<Task>)>) -> Vec<Turn> {
    let ranked =
        |(resource, tasks): (_, Vec<_>)| tasks.into_iter().map(move |task| Turn { resource, task }).enumerate();
    let mut turns: Vec<_> = tasks.flat_map(ranked).collect();
    turns.order_by_key(|(rank, _)| *rank);
    turns.into_iter().map(|(_, turn)| turn).collect()
}

fn stops(resource: &Resource) -> Vec<Task> {
    let end = resource.fields.count();
    let later = resource.fields.settable(0..end).step_by(FIELDS_PER_STOP).skip(1);
    let bounds: Vec<_> = [0].into_iter().chain(later).chain([end]).collect();
    bounds.windows(2).map(|pair| Task::Tour(pair[0]..pair[1])).collect()
}

/// `everywhere` has the shapes of the resources before this one.
fn searches(resource: &Resource, everywhere: &mut HashSet<u64>) -> Vec<Task> {
    let schema = &resource.schema;
    let older = resource.older.as_ref().map(|older| &older.root);
    let (mut tasks, mut here) = (Vec::new(), HashSet::new());
    // Level by level, so that a shape is searched where it lies least deep.
    let mut places = std::collections::VecDeque::from([(Vec::new(), &schema.root, older, hash(schema.sdk), false)]);
    while let Some((names, block, older, holder, in_set)) = places.pop_front() {
        let mut traits: Vec<_> = block.declared().map(traits_of).collect();
        traits.order();
        let shape = hash((holder, in_set, &traits));
        if here.insert(shape) {
            let turns = if everywhere.insert(shape) { TURNS_OF_A_NEW_SHAPE } else { 1 };
            tasks.extend(vec![Task::Search(names.clone()); turns * traits.len().div_ceil(FIELDS_PER_SEARCH).max(1)]);
        }
        let with = |name: &Text| [&names[..], std::slice::from_ref(name)].concat();
        for (name, change) in older.into_iter().flat_map(|older| changes(older, block)) {
            if here.insert(hash((holder, in_set, change))) {
                tasks.push(Task::Upgrade(with(name)));
            }
        }
        for field in block.declared() {
            let Some(inner) = field.ty.innermost_block() else { continue };
            let older = older.and_then(|older| older.find(&field.name)?.ty.innermost_block());
            let in_set = in_set || matches!(field.ty, Type::Set(_));
            places.push_back((with(&field.name), inner, older, hash((schema.sdk, traits_of(field))), in_set));
        }
    }
    tasks
}

/// The fields that a release adds, removes or declares otherwise, each with a hash of how.
fn changes<'b>(older: &'b Block, newer: &'b Block) -> impl Iterator<Item = (&'b Text, u64)> {
    older.declared().chain(newer.declared()).filter_map(move |field| {
        let [before, after] = [older, newer].map(|block| block.find(&field.name).map(traits_of));
        (before != after).then(|| (&field.name, hash((before, after))))
    })
}

/// All of a field but its names and the fields inside it.
pub(super) fn traits_of(field: &Field) -> u64 {
    let levels: Vec<_> = std::iter::successors(Some(&field.ty), |ty| ty.element()).map(discriminant).collect();
    let flags = (
        field.force_new,
        field.sensitive,
        field.write_only,
        field.bridged.supplies_value(),
        field.default.as_ref().map(|default| Property::verbatim(default).is_zero()),
        &field.plan_modifiers,
    );
    hash((levels, field.mode, field.presence, flags, field.min_items, field.max_items, field.bridged.max_items_one))
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Turn {
    /// `None` unless it is a crossing.
    pub(super) fn fixed_case(&self, resource: &Resource) -> Option<Case> {
        let (Task::Cross(task, crossing), mut pick) = (&self.task, Pick::default()) else { return None };
        let wholes = || resource.older.iter().chain([&resource.schema]);
        match &**task {
            Task::Tour(range) => {
                resource.fields.settable(range.clone()).for_each(|number| _ = pick.add(&resource.fields.names(number)))
            }
            Task::Upgrade(names) => {
                let inside = pick.add(names);
                for block in wholes().filter_map(|whole| block_at(&whole.root, names)) {
                    walk(block, &mut Vec::new(), &mut |names, _| {
                        _ = (names.len() <= LEVELS_CROSSED).then(|| inside.add(names))
                    });
                }
            }
            Task::Search(_) | Task::Cross(..) => return None,
        }
        Some(crossing.case(wholes().map(|whole| pick.cut(whole)).collect()))
    }

    pub(super) fn brief(&self, resource: &Resource, rng: &mut Rng) -> Brief {
        let mut pick = Pick::default();
        let names = match &self.task {
            Task::Search(names) | Task::Upgrade(names) => names,
            Task::Cross(task, _) => {
                return Self { resource: self.resource, task: (**task).clone() }.brief(resource, rng);
            }
            Task::Tour(range) => {
                resource.fields.settable(range.clone()).for_each(|number| _ = pick.add(&resource.fields.names(number)));
                return Brief { releases: vec![pick.cut(&resource.schema)], aim: Aim::Everything, awkward: false };
            }
        };
        let wholes: Vec<&Schema> = resource.older.iter().chain([&resource.schema]).collect();
        let count = if matches!(self.task, Task::Search(_)) { FIELDS_PER_SEARCH } else { 2 };
        let inside = pick.add(names);
        if let Some(block) = rng.choice(&wholes).and_then(|whole| block_at(&whole.root, names)) {
            inside.add_some(block, count, rng);
        }
        // Something else to update, since many bugs need an unrelated change.
        pick.add_some(&resource.schema.root, 1, rng);

        let mut releases: Vec<_> = wholes.into_iter().map(|whole| pick.cut(whole)).collect();
        let speculates = rng.u8(..100) < SPECULATION_PERCENT;
        if speculates {
            resource.assume_something(&mut releases, rng);
        }
        Brief { releases, aim: Aim::Field(names.clone()), awkward: speculates }
    }
}

fn block_at<'b>(root: &'b Block, names: &[Text]) -> Option<&'b Block> {
    names.iter().try_fold(root, |block, name| block.find(name)?.ty.innermost_block())
}
