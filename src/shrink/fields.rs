//! Cuts that leave fewer fields.

use std::collections::HashSet;

use super::reach::Address;
use super::visit::{self, children_mut};
use super::{Cut, cut};
use crate::case::Case;
use crate::schema::Type;
use crate::value::{Literal, Literals};

/// The fields that no value names, then runs of fields from half of them down to pairs.
pub fn drop_many(case: &Case) -> Vec<Cut> {
    let all = Address::all(case);
    let mut named: HashSet<_> =
        case.steps.iter().flat_map(|step| step.config.keys().chain(step.writes.keys())).collect();
    visit::values(case, &mut |node| {
        if let Literal::Map(entries) = node.literal {
            named.extend(entries.keys());
        }
    });
    let unused = all.iter().filter(|address| !named.contains(address.name())).cloned().collect();
    let lengths = std::iter::successors(Some(all.len().div_ceil(2)), |length| Some(length / 2));
    let runs = lengths.take_while(|&length| length > 1).flat_map(|length| all.chunks(length)).map(<[_]>::to_vec);
    let groups = [unused].into_iter().chain(runs);
    groups.map(|group: Vec<_>| cut(move |case| group.iter().for_each(|address| drop_field(case, address)))).collect()
}

pub fn drop_one(case: &Case) -> Vec<Cut> {
    Address::all(case).into_iter().map(|address| cut(move |case| drop_field(case, &address))).collect()
}

fn drop_field(case: &mut Case, address: &Address) {
    address.change_paths(case, |_| None);
    for schema in case.schemas.iter_mut().filter(|_| address.parents().is_empty()) {
        schema.upgrade.retain(|migration| migration.field != *address.name());
    }
    address.change_objects(case, |_, object| drop(object.remove(address.name())));
    address.change_blocks(case, |fields| fields.retain(|field| field.name != *address.name() || field.implicit));
}

/// Replaces a nested block by its fields, with the values of its first element.
pub fn hoist(case: &Case) -> Vec<Cut> {
    let all = Address::all(case);
    let can_hoist = |address: &&Address| {
        let names_in = |block| all.iter().filter(move |other| other.parents() == block).map(Address::name);
        let clashes = |inner| inner != address.name() && names_in(address.parents()).any(|outer| outer == inner);
        names_in(address.names()).next().is_some() && !names_in(address.names()).any(clashes)
    };
    all.iter().filter(can_hoist).cloned().map(|address| cut(move |case| hoist_field(case, &address))).collect()
}

fn hoist_field(case: &mut Case, address: &Address) {
    address.change_paths(case, |path| Some(path.before.iter().chain(path.next_field?).cloned().collect()));
    address.change_objects(case, |field, object| {
        if let Some((field, mut value)) = field.zip(object.remove(address.name())) {
            object.extend(first_object(&field.ty, &mut value).unwrap_or_default());
        }
    });
    address.change_blocks(case, |fields| {
        if let Some(index) = fields.iter().position(|field| field.name == *address.name()) {
            let nested = fields.remove(index).ty.innermost_block().cloned();
            fields.extend(nested.unwrap_or_default().fields);
        }
    });
}

fn first_object(ty: &Type, value: &mut Literal) -> Option<Literals> {
    match (ty, value.bare_mut()) {
        (Type::Object(_), Literal::Map(object)) => Some(std::mem::take(object)),
        (_, other) => first_object(ty.element()?, children_mut(other).into_iter().next()?),
    }
}
