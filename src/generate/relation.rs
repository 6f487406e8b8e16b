//! ConflictsWith, ExactlyOneOf and RequiredWith: declaring them, and getting configs to obey.

use super::dice::Dice;
use super::slot::Slot;
use super::validity::{is_needed, is_supplied, is_written, items};
use super::{Feature, repair};
use crate::schema::{Block, Field, ID, Mode, Presence, Schema, Sdk, Type};
use crate::value::{Literal, Literals, Path, Segment};

/// After this many repairs only removals are tried for RequiredWith, so that repairing ends.
const ADDITIONS: usize = 4;
const MAX_REPAIRS: usize = 32;

/// Unless they overlap, no field is in two relations or inside a field that is in one, so each can be repaired alone.
pub fn add(dice: &mut Dice, schema: &mut Schema) {
    let kinds = [Feature::ExactlyOneOf, Feature::ConflictsWith, Feature::RequiredWith];
    if !kinds.iter().any(|&kind| dice.has(kind)) {
        return;
    }
    let mut free = Vec::new();
    candidates(&schema.root, schema.sdk, &mut Path::default(), &mut free);
    for kind in kinds {
        if dice.uses(kind)
            && let Some(members) = choose_members(dice, kind, &free)
        {
            if !dice.has(Feature::OverlappingRelations) {
                free.retain(|(path, _)| !members.iter().any(|member| path.overlaps(member)));
            }
            declare(dice, kind, &members, schema);
        }
    }
}

/// The fields that may be related, and whether Pulumi supplies each one's value.
fn candidates(block: &Block, sdk: Sdk, path: &mut Path, found: &mut Vec<(Path, bool)>) {
    for field in block.declared().filter(|field| field.presence.is_settable() && field.name != ID) {
        path.within(&field.name, |path| {
            if !is_needed(field, sdk) && field.min_items == 0 {
                found.push((path.clone(), is_supplied(field)));
            }
            match (&field.ty, single_block(field).filter(|_| field.default.is_none())) {
                (Type::List(_), Some(nested)) => path.within(0, |path| candidates(nested, sdk, path, found)),
                (_, Some(nested)) => candidates(nested, sdk, path, found),
                (_, None) => {}
            }
        });
    }
}

/// The block of a field that a reference may pass through.
fn single_block(field: &Field) -> Option<&Block> {
    let single = matches!((&field.ty, field.max_items), (Type::Object(_), _) | (Type::List(_), Some(1)));
    field.ty.nested().filter(|_| single && field.mode != Mode::Plain)
}

fn parent(path: &Path) -> &[Segment] {
    path.segments().split_last().map_or(&[], |(_, parent)| parent)
}

fn choose_members(dice: &mut Dice, kind: Feature, free: &[(Path, bool)]) -> Option<Vec<Path>> {
    // An auto-named `name` that conflicts with `name_prefix` is common in real providers.
    let may_lead =
        |(path, supplied): &&(Path, bool)| !supplied || kind == Feature::ConflictsWith && path.segments().len() == 1;
    let siblings_only = kind == Feature::ExactlyOneOf || dice.percent(70);
    let others = if kind == Feature::ExactlyOneOf && dice.percent(25) { 2 } else { 1 };
    dice.rotated(free).filter(may_lead).find_map(|(first, _)| {
        let partners = dice
            .rotated(free)
            .filter(|(_, supplied)| !supplied)
            .map(|(path, _)| path)
            .filter(|path| !path.overlaps(first) && (!siblings_only || parent(path) == parent(first)));
        let members: Vec<_> = [first].into_iter().chain(partners.take(others)).cloned().collect();
        (members.len() > 1).then_some(members)
    })
}

fn declare(dice: &mut Dice, kind: Feature, members: &[Path], schema: &mut Schema) {
    let mutual = kind == Feature::ExactlyOneOf || dice.percent(60);
    // Alternatives are often two spellings of one setting, both of which the provider reads back.
    let read_back = kind != Feature::RequiredWith && dice.has(Feature::Computed) && dice.percent(50);
    let sdk = schema.sdk;
    for (index, member) in members.iter().enumerate() {
        let Some(field) = field_at(&mut schema.root, member.segments()) else { continue };
        let computable = field.ty.innermost_block().is_none() && !field.write_only;
        if read_back && computable && (sdk == Sdk::Framework || field.default.is_none()) {
            field.presence = Presence::OptionalComputed;
        }
        let others = || members.iter().filter(|other| *other != member).cloned().collect();
        match kind {
            _ if index > 0 && !mutual => {}
            Feature::ExactlyOneOf => field.rules.exactly_one_of = members.to_vec(),
            Feature::ConflictsWith => field.rules.conflicts_with = others(),
            _ => field.rules.required_with = others(),
        }
    }
}

fn field_at<'s>(block: &'s mut Block, path: &[Segment]) -> Option<&'s mut Field> {
    match path {
        [] => None,
        [Segment::Index(_), rest @ ..] => field_at(block, rest),
        [Segment::Key(name), rest @ ..] => {
            let field = block.fields.iter_mut().find(|field| field.name == *name)?;
            if rest.is_empty() { Some(field) } else { field_at(field.ty.innermost_block_mut()?, rest) }
        }
    }
}

pub enum Breach<'s> {
    /// Two fields are set that exclude each other.
    Both(Path, &'s Path),
    /// The first field is set without the second.
    Lacks(Path, &'s Path),
    NoneOf(&'s [Path]),
}

pub fn first_breach<'s>(root: &'s Block, config: &Literals) -> Option<Breach<'s>> {
    if !root.any(&|field| field.rules.references().next().is_some()) {
        return None;
    }
    breach_in(root, config, &mut Path::default(), &|path| is_set(root, config, path.segments()))
}

fn only_object(value: &Literal) -> Option<&Literals> {
    match items(value).first().unwrap_or(value).bare() {
        Literal::Map(object) => Some(object),
        _ => None,
    }
}

/// The framework's validators take a typed null for a value.
fn counts_as_set(field: &Field, value: Option<&Literal>) -> bool {
    is_written(field, value) || matches!(value, Some(Literal::TypedNull(_)))
}

fn is_set(block: &Block, object: &Literals, path: &[Segment]) -> bool {
    match path {
        [] => false,
        [Segment::Index(_), rest @ ..] => is_set(block, object, rest),
        [Segment::Key(name)] => block.find(name).is_some_and(|field| counts_as_set(field, object.get(name))),
        [Segment::Key(name), rest @ ..] => {
            let inner = block.find(name).and_then(single_block).zip(object.get(name).and_then(only_object));
            inner.is_some_and(|(block, object)| is_set(block, object, rest))
        }
    }
}

fn breach_in<'s>(
    block: &'s Block,
    object: &Literals,
    path: &mut Path,
    is_set: &impl Fn(&Path) -> bool,
) -> Option<Breach<'s>> {
    block.fields.iter().find_map(|field| {
        let value = object.get(&field.name);
        path.within(&field.name, |path| {
            breach_of(field, counts_as_set(field, value), path, is_set)
                .or_else(|| breach_in(single_block(field)?, only_object(value?)?, path, is_set))
        })
    })
}

fn breach_of<'s>(field: &'s Field, written: bool, path: &Path, is_set: &impl Fn(&Path) -> bool) -> Option<Breach<'s>> {
    let rules = &field.rules;
    let mut chosen = rules.exactly_one_of.iter().filter(|member| is_set(member));
    match (chosen.next(), chosen.next()) {
        (Some(one), Some(another)) => Some(Breach::Both(one.clone(), another)),
        (None, _) if !rules.exactly_one_of.is_empty() => Some(Breach::NoneOf(&rules.exactly_one_of)),
        _ if !written => None,
        _ => match rules.conflicts_with.iter().find(|other| is_set(other)) {
            Some(other) => Some(Breach::Both(path.clone(), other)),
            None => {
                rules.required_with.iter().find(|other| !is_set(other)).map(|other| Breach::Lacks(path.clone(), other))
            }
        },
    }
}

pub fn repair(dice: &mut Dice, schema: &Schema, config: &mut Literals) {
    for round in 0..MAX_REPAIRS {
        let Some(breach) = first_breach(&schema.root, config) else { return };
        let (path, set) = match &breach {
            Breach::Both(one, another) => (dice.pick(&[one, another]), false),
            Breach::Lacks(_, needed) if round < ADDITIONS && dice.percent(60) => (*needed, true),
            Breach::Lacks(owner, _) => (owner, false),
            Breach::NoneOf(members) => (&members[dice.below(members.len())], true),
        };
        match Slot::at(schema, config, path.segments()) {
            Some(mut slot) if set => slot.set(repair::new_value(dice, slot.field, slot.around)),
            Some(mut slot) => slot.unset(),
            None => {}
        }
    }
}
