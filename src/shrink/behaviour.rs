//! Cuts to one field's flags, rules, overrides and mode.

use super::reach::Address;
use super::size::field_weight;
use super::visit::fields_mut;
use super::{Cut, cut};
use crate::case::Case;
use crate::schema::{Field, Mode, PlanModifier, Presence};
use crate::value::Literal;

const CHANGES: &[fn(&mut Field)] = &[
    |field| *field = Field { mode: field.mode, ..Field::new(field.name.clone(), field.ty.clone(), Presence::Optional) },
    |field| field.presence = Presence::Optional,
    |field| field.presence = Presence::Computed,
    |field| field.force_new = false,
    |field| field.sensitive = false,
    |field| field.write_only = false,
    |field| field.min_items = 0,
    |field| field.max_items = None,
    |field| field.max_items = field.max_items.map(|_| 1),
    |field| (field.default, field.presence, field.behaviours.default_is_func) = (None, Presence::Optional, false),
    |field| (field.default, field.behaviours.default_is_func) = (None, false),
    |field| field.default = field.default.take().map(|default| zero(&default)),
    |field| field.rules.non_empty = false,
    |field| field.rules.conflicts_with.clear(),
    |field| field.rules.exactly_one_of.clear(),
    |field| field.rules.required_with.clear(),
    |field| field.plan_modifiers.retain(|&modifier| modifier != PlanModifier::RequiresReplace),
    |field| field.plan_modifiers.retain(|&modifier| modifier != PlanModifier::UseStateForUnknown),
    |field| field.bridged.name = None,
    |field| field.bridged.max_items_one = None,
    |field| {
        if field.bridged.max_items_one.take() == Some(true) {
            field.max_items = Some(1);
        }
    },
    |field| (field.bridged.default, field.bridged.from_env) = (None, false),
    |field| field.bridged.from_env = false,
    |field| field.bridged.pulumi_type = None,
    |field| field.bridged.is_id = false,
    |field| field.bridged.output_default = None,
    |field| field.behaviours.is_declared_required = false,
    |field| field.behaviours.default_is_func = false,
    |field| field.behaviours.diff_suppress = None,
    |field| field.behaviours.state_func = None,
    |field| field.behaviours.in_hash = false,
    |field| field.behaviours.semantic_equality = None,
    |field| field.behaviours.on_plan = None,
    |field| field.behaviours.on_read = None,
    |field| field.plan_modifiers.retain(|&modifier| modifier != PlanModifier::RequiresReplaceIfConfigured),
    |field| {
        let conditional =
            field.plan_modifiers.iter_mut().filter(|modifier| **modifier == PlanModifier::RequiresReplaceIfConfigured);
        conditional.for_each(|modifier| *modifier = PlanModifier::RequiresReplace);
    },
    |field| field.bridged.auto_name = false,
    |field| field.mode = Mode::Block,
    |field| field.mode = field.mode.min(Mode::Attribute),
    // A computed-only block is an attribute, and so is all inside it, until all of it is settable.
    |field| {
        let mut make_settable = |field: &mut Field| (field.presence, field.mode) = (Presence::Optional, Mode::Block);
        make_settable(field);
        field.ty.innermost_block_mut().into_iter().for_each(|block| fields_mut(block, &mut make_settable));
    },
];

fn zero(literal: &Literal) -> Literal {
    match literal {
        Literal::Bool(_) => Literal::Bool(false),
        Literal::Number(_) => Literal::Number(0.into()),
        Literal::List(_) => Literal::List(Vec::new()),
        Literal::Map(_) => Literal::Map(Default::default()),
        _ => "".into(),
    }
}

/// Each change in all schemas at once, then in one.
pub fn simplify(case: &Case) -> Vec<Cut> {
    let count = case.schemas.len();
    let singles = (0..count).filter(|_| count > 1).map(|index| index..index + 1);
    let scopes: Vec<_> = std::iter::once(0..count).chain(singles).collect();
    let mut cuts = Vec::new();
    for address in Address::all(case) {
        if address.fields(case).all(|field| field_weight(field) == 0) {
            continue;
        }
        for (change, scope) in
            CHANGES.iter().copied().flat_map(|change| scopes.iter().map(move |scope| (change, scope)))
        {
            let (address, scope) = (address.clone(), scope.clone());
            cuts.push(cut(move |case| {
                let schemas = case.schemas[scope.clone()].iter_mut();
                schemas.filter_map(|schema| address.find_mut(&mut schema.root)).for_each(change);
            }));
        }
    }
    cuts
}
