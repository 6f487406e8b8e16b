//! The order in which a config writes a set is irrelevant to the provider and to the state.

use super::{assert_broken, assert_holds};
use crate::case::Case;
use crate::engine::model;
use crate::generate::{Feature, features_of};
use crate::harness::fuzz::Law;
use crate::quirk::{Profile, QuirkSet};
use crate::schema::{Block, Type};
use crate::terraform;
use crate::value::{Literal, Literals};

/// Which collections to turn round.
type Reversed = fn(&Type) -> bool;
const SETS: Reversed = |ty| matches!(ty, Type::Set(_));

fn reversed(case: &Case, which: Reversed) -> Case {
    let mut case = case.clone();
    case.steps.iter_mut().for_each(|step| reverse_fields(&case.schemas[step.schema].root, &mut step.config, which));
    case
}

fn reverse_fields(block: &Block, object: &mut Literals, which: Reversed) {
    for (name, value) in object.iter_mut() {
        block.find(name).into_iter().for_each(|field| reverse(&field.ty, value, which));
    }
}

fn reverse(ty: &Type, literal: &mut Literal, which: Reversed) {
    match (ty, ty.element(), literal.bare_mut()) {
        (Type::Object(block), _, Literal::Map(object)) => reverse_fields(block, object, which),
        (_, Some(element), Literal::Map(entries)) => {
            entries.values_mut().for_each(|value| reverse(element, value, which));
        }
        (_, Some(element), Literal::List(items)) => {
            items.iter_mut().for_each(|item| reverse(element, item, which));
            if which(ty) {
                items.reverse();
            }
        }
        _ => {}
    }
}

/// `observe` gives what must not change in each step.
fn order_is_irrelevant<T: PartialEq + std::fmt::Debug>(
    case: &Case,
    which: Reversed,
    observe: impl Fn(&Case) -> Vec<T>,
) -> Law {
    let other = reversed(case, which);
    // A release may turn a set into a list.
    if other == *case || features_of(case).contains(Feature::ChangedType) {
        return Ok(());
    }
    let (one, other) = (observe(case), observe(&other));
    let difference = one.iter().zip(&other).enumerate().find(|(_, (one, other))| one != other);
    difference.map_or(Ok(()), |(index, (one, other))| Err(format!("step {index} is {one:?}, but reversed {other:?}")))
}

fn under_terraform(case: &Case, which: Reversed) -> Law {
    order_is_irrelevant(case, which, |case| {
        let steps = terraform::run(&terraform::with_supplied_values(case)).steps;
        steps.into_iter().map(|step| (step.outcome, step.action, step.view, step.calls)).collect()
    })
}

fn under_pulumi(case: &Case, quirks: QuirkSet) -> Law {
    order_is_irrelevant(case, SETS, |case| {
        let steps = model::pulumi(case, case.steps.len(), quirks).0.steps;
        steps.into_iter().map(|step| (step.outcome, step.action, step.view.state, step.calls)).collect()
    })
}

#[test]
fn it_holds_for_terraform() {
    assert_holds(2000, |case| under_terraform(case, SETS));
}

#[test]
fn it_fails_for_lists() {
    assert_broken(|case| under_terraform(case, |ty| matches!(ty, Type::List(_))));
}

#[test]
fn it_holds_for_the_ideal_bridge() {
    assert_holds(2000, |case| under_pulumi(case, Profile::Ideal.quirks()));
}

#[test]
fn it_fails_for_the_released_bridge() {
    assert_broken(|case| under_pulumi(case, Profile::default().quirks()));
}
