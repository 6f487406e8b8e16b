//! From a schema to its JSON, with everything that the SDK implies spelt out.

use super::{BridgeJson, FieldJson, OverrideJson, SchemaJson, TypeJson, TypeName, Validator, is_default};
use crate::schema::{Block, Field, Schema, Type};
use crate::sorted::SortedMap;
use crate::value::Text;

impl From<&Schema> for SchemaJson {
    fn from(schema: &Schema) -> Self {
        Self {
            version: schema.version,
            sdk: Some(schema.sdk),
            upgrade: schema.upgrade.clone(),
            private_state: schema.private_state,
            timeouts: schema.timeouts,
            resource: schema.resource.clone(),
            fields: write_block(&schema.root),
            bridge: BridgeJson {
                plan_resource_change: schema.flags.plan_resource_change,
                raw_state_delta: schema.flags.raw_state_delta,
                accurate_preview: schema.flags.accurate_preview,
                delete_before_replace: schema.flags.delete_before_replace,
                typed: schema.flags.typed,
                packaging: schema.flags.packaging,
                fields: write_overrides(&schema.root),
            },
        }
    }
}

pub(in crate::schema) fn type_name(ty: &Type) -> TypeName {
    match ty {
        Type::String => TypeName::String,
        Type::Bool => TypeName::Bool,
        Type::Int => TypeName::Int,
        Type::Float => TypeName::Float,
        Type::Dynamic => TypeName::Dynamic,
        Type::List(_) => TypeName::List,
        Type::Set(_) => TypeName::Set,
        Type::Map(_) => TypeName::Map,
        Type::Object(_) => TypeName::Object,
    }
}

fn write_block(block: &Block) -> SortedMap<Text, FieldJson> {
    block.declared().map(|field| (field.name.clone(), write_field(field))).collect()
}

fn write_type(ty: &Type) -> TypeJson {
    let fields = ty.nested().map(write_block);
    let elem = ty.element().filter(|_| fields.is_none()).map(|element| Box::new(write_type(element)));
    TypeJson { name: type_name(ty), elem, fields }
}

fn write_field(field: &Field) -> FieldJson {
    let TypeJson { name, elem, fields } = write_type(&field.ty);
    let behaviours = &field.behaviours;
    FieldJson {
        name,
        elem,
        mode: fields.is_some().then_some(field.mode),
        required: field.is_declared_required(),
        optional: field.presence.is_optional() && !field.is_declared_required(),
        computed: field.is_computed(),
        force_new: field.force_new,
        sensitive: field.sensitive,
        write_only: field.write_only,
        default: field.default.clone().filter(|_| !behaviours.default_is_func),
        min_items: field.min_items,
        max_items: field.max_items.unwrap_or(0),
        conflicts_with: field.rules.conflicts_with.clone(),
        exactly_one_of: field.rules.exactly_one_of.clone(),
        required_with: field.rules.required_with.clone(),
        validate: field.rules.non_empty.then_some(Validator::NonEmpty),
        plan_modifiers: field.plan_modifiers.clone(),
        default_func: field.default.clone().filter(|_| behaviours.default_is_func),
        diff_suppress: behaviours.diff_suppress,
        state_func: behaviours.state_func,
        in_hash: behaviours.in_hash,
        semantic_equality: behaviours.semantic_equality,
        on_plan: behaviours.on_plan.clone(),
        on_read: behaviours.on_read,
        fields,
    }
}

fn write_overrides(block: &Block) -> SortedMap<Text, OverrideJson> {
    let overrides = block.declared().map(|field| {
        let json = OverrideJson {
            name: field.bridged.name.clone(),
            max_items_one: field.bridged.max_items_one,
            default: field.bridged.default.clone(),
            from_env: field.bridged.from_env,
            auto_name: field.bridged.auto_name,
            pulumi_type: field.bridged.pulumi_type,
            is_id: field.bridged.is_id,
            output_default: field.bridged.output_default.clone(),
            fields: field.ty.innermost_block().map(write_overrides).unwrap_or_default(),
        };
        (field.name.clone(), json)
    });
    overrides.filter(|(_, json)| !is_default(json)).collect()
}
