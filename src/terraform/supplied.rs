//! Terraform has no Pulumi-side defaults or auto-naming, so its user writes those values out.
//!
//! Upstream: none (writes Pulumi-side defaults into the Terraform config).

use std::borrow::Cow;

use crate::case::Case;
use crate::provider::relations::withheld_defaults;
use crate::schema::{Block, Field, Type, shape_object};
use crate::value::{Literal, Literals};

/// The case to give a real Terraform: its configs hold each value that the bridge would supply,
/// unless that would break a relation between fields.
pub fn with_supplied_values(case: &Case) -> Cow<'_, Case> {
    if !case.schemas.iter().any(|schema| supplies_values(&schema.root)) {
        return Cow::Borrowed(case);
    }
    let mut case = case.clone();
    for step in case.steps.iter_mut().filter(|step| step.op.has_config()) {
        step.config = completed(&case.schemas[step.schema].root, &step.config).into_owned();
    }
    Cow::Owned(case)
}

pub fn completed<'a>(root: &Block, config: &'a Literals) -> Cow<'a, Literals> {
    if !supplies_values(root) {
        return Cow::Borrowed(config);
    }
    let withheld = withheld_defaults(root, &shape_object(root, config));
    let mut config = config.clone();
    supply(root, &mut config, &withheld);
    Cow::Owned(config)
}

fn supplies_values(root: &Block) -> bool {
    root.any(&|field| field.bridged.supplies_value())
}

fn supply(block: &Block, config: &mut Literals, withheld: &[&Field]) {
    for field in &block.fields {
        let supplied =
            field.bridged.supplied_value().filter(|_| !withheld.iter().any(|other| std::ptr::eq(*other, field)));
        match (config.get_mut(&field.name).map(Literal::bare_mut), supplied) {
            (Some(unset @ Literal::Null), Some(value)) => *unset = value,
            (Some(literal), _) => supply_inside(&field.ty, literal, withheld),
            (None, value) => config.extend(value.map(|value| (field.name.clone(), value))),
        }
    }
}

fn supply_inside(ty: &Type, literal: &mut Literal, withheld: &[&Field]) {
    match (ty, ty.element(), literal.bare_mut()) {
        (Type::Object(block), _, Literal::Map(config)) => supply(block, config, withheld),
        (_, Some(element), Literal::List(items)) => {
            items.iter_mut().for_each(|item| supply_inside(element, item, withheld))
        }
        (_, Some(element), Literal::Map(entries)) => {
            entries.values_mut().for_each(|value| supply_inside(element, value, withheld));
        }
        _ => {}
    }
}
