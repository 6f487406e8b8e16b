//! A case's structure without its names and values, to group findings that have no known cause.

use crate::case::{Case, Step};
use crate::schema::{Block, Field, Mode, PlanModifier, Schema, Type};
use crate::sorted::Sort;
use crate::value::Literal;

/// For example `sdkv2{set<{string}> force_new, string}: up, up`.
pub fn shape(case: &Case) -> String {
    let schemas: Vec<_> = case.schemas.iter().map(schema_shape).collect();
    let steps: Vec<_> = case.steps.iter().map(step_shape).collect();
    format!("{}: {}", schemas.join(" then "), steps.join(", "))
}

fn with_flags(head: String, flags: &[(bool, &str)]) -> String {
    flags.iter().filter(|(present, _)| *present).fold(head, |text, (_, flag)| text + " " + flag)
}

/// Cases that have none keep the shapes, and so the IDs, that they had before there were such traits.
fn with_rare(head: String, traits: Vec<String>) -> String {
    traits.into_iter().fold(head, |text, name| text + " " + &name)
}

fn schema_shape(schema: &Schema) -> String {
    with_flags(
        with_rare(format!("{}{}", schema.sdk, block_shape(&schema.root)), schema.rare_traits()),
        &[
            (schema.version > 0, "versioned"),
            (!schema.upgrade.is_empty(), "upgrade"),
            (schema.flags.accurate_preview, "accurate_preview"),
            (schema.flags.plan_resource_change, "plan_resource_change"),
        ],
    )
}

fn block_shape(block: &Block) -> String {
    let mut fields: Vec<_> = block.declared().map(field_shape).collect();
    fields.order();
    format!("{{{}}}", fields.join(", "))
}

pub fn field_shape(field: &Field) -> String {
    let (rules, bridged) = (&field.rules, &field.bridged);
    let mode = field.ty.nested().map(|_| field.mode);
    with_flags(
        with_rare(type_shape(&field.ty), field.rare_traits()),
        &[
            (mode == Some(Mode::Attribute), "attribute"),
            (mode == Some(Mode::Plain), "plain"),
            (field.is_required(), "required"),
            (field.is_computed() && field.presence.is_optional(), "optional"),
            (field.is_computed(), "computed"),
            (field.requires_replace(), "force_new"),
            (field.plan_modifiers.contains(&PlanModifier::UseStateForUnknown), "use_state_for_unknown"),
            (
                field.plan_modifiers.contains(&PlanModifier::RequiresReplaceIfConfigured),
                "requires_replace_if_configured",
            ),
            (field.sensitive, "sensitive"),
            (field.write_only, "write_only"),
            (field.default.is_some(), "default"),
            (field.min_items > 0, "min_items"),
            (field.max_items == Some(1), "max_one"),
            (field.max_items > Some(1), "max_items"),
            (!rules.conflicts_with.is_empty(), "conflicts_with"),
            (!rules.exactly_one_of.is_empty(), "exactly_one_of"),
            (!rules.required_with.is_empty(), "required_with"),
            (rules.non_empty, "non_empty"),
            (bridged.name.is_some(), "renamed"),
            (bridged.max_items_one == Some(true), "flattened"),
            (bridged.max_items_one == Some(false), "unflattened"),
            (bridged.default.is_some(), "pulumi_default"),
            (bridged.auto_name, "auto_name"),
        ],
    )
}

fn type_shape(ty: &Type) -> String {
    match ty {
        Type::String => "string".into(),
        Type::Bool => "bool".into(),
        Type::Int => "int".into(),
        Type::Float => "float".into(),
        Type::Dynamic => "dynamic".into(),
        Type::List(element) => format!("list<{}>", type_shape(element)),
        Type::Set(element) => format!("set<{}>", type_shape(element)),
        Type::Map(element) => format!("map<{}>", type_shape(element)),
        Type::Object(block) => block_shape(block),
    }
}

fn step_shape(step: &Step) -> String {
    let marked = |mut test: fn(&Literal) -> bool| step.config.values().any(|value| value.any(&mut test));
    with_flags(
        with_rare(
            if step.schema == 0 { step.op.to_string() } else { format!("{}@{}", step.op, step.schema) },
            step.rare_traits(),
        ),
        &[
            (marked(|value| matches!(value, Literal::Later(_))), "unknown"),
            (marked(|value| matches!(value, Literal::Secret(_))), "secret"),
            (!step.writes.is_empty(), "writes"),
            (!step.ignore_changes.is_empty(), "ignore_changes"),
        ],
    )
}
