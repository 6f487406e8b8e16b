//! A schema as a case file spells it.

mod read;
mod write;

use serde::{Deserialize, Serialize};

pub(super) use write::type_name;

use super::{Migration, Mode, Packaging, PlanModifier, PlanRule, PulumiType, ReadHabit, Sameness, Sdk, StateFunc};
use crate::sorted::SortedMap;
use crate::value::{Literal, Path, Text};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a schema")]
pub struct SchemaJson {
    #[serde(default, skip_serializing_if = "is_default")]
    version: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub sdk: Option<Sdk>,
    #[serde(default, skip_serializing_if = "is_default")]
    upgrade: Vec<Migration>,
    #[serde(default, skip_serializing_if = "is_default")]
    private_state: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    timeouts: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    resource: Option<Text>,
    fields: SortedMap<Text, FieldJson>,
    #[serde(default, skip_serializing_if = "is_default")]
    bridge: BridgeJson,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(in crate::schema) enum TypeName {
    String,
    Bool,
    Int,
    Float,
    Dynamic,
    List,
    Set,
    Map,
    Object,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Validator {
    NonEmpty,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an element type")]
struct TypeJson {
    #[serde(rename = "type")]
    name: TypeName,
    #[serde(skip_serializing_if = "Option::is_none")]
    elem: Option<Box<TypeJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<SortedMap<Text, FieldJson>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a field")]
struct FieldJson {
    #[serde(rename = "type")]
    name: TypeName,
    #[serde(skip_serializing_if = "Option::is_none")]
    elem: Option<Box<TypeJson>>,
    #[serde(skip_serializing_if = "is_default")]
    mode: Option<Mode>,
    #[serde(default, skip_serializing_if = "is_default")]
    required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    computed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    force_new: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    sensitive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    write_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    default: Option<Literal>,
    #[serde(default, skip_serializing_if = "is_default")]
    min_items: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    max_items: usize,
    #[serde(default, skip_serializing_if = "is_default", serialize_with = "dotted")]
    conflicts_with: Vec<Path>,
    #[serde(default, skip_serializing_if = "is_default", serialize_with = "dotted")]
    exactly_one_of: Vec<Path>,
    #[serde(default, skip_serializing_if = "is_default", serialize_with = "dotted")]
    required_with: Vec<Path>,
    #[serde(skip_serializing_if = "is_default")]
    validate: Option<Validator>,
    #[serde(default, skip_serializing_if = "is_default")]
    plan_modifiers: Vec<PlanModifier>,
    #[serde(skip_serializing_if = "is_default")]
    default_func: Option<Literal>,
    #[serde(skip_serializing_if = "is_default")]
    diff_suppress: Option<Sameness>,
    #[serde(skip_serializing_if = "is_default")]
    state_func: Option<StateFunc>,
    #[serde(default, skip_serializing_if = "is_default")]
    in_hash: bool,
    #[serde(skip_serializing_if = "is_default")]
    semantic_equality: Option<Sameness>,
    #[serde(skip_serializing_if = "is_default")]
    on_plan: Option<PlanRule>,
    #[serde(skip_serializing_if = "is_default")]
    on_read: Option<ReadHabit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<SortedMap<Text, FieldJson>>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a bridge section")]
struct BridgeJson {
    #[serde(skip_serializing_if = "is_default")]
    plan_resource_change: bool,
    #[serde(skip_serializing_if = "is_default")]
    raw_state_delta: bool,
    #[serde(skip_serializing_if = "is_default")]
    accurate_preview: bool,
    #[serde(skip_serializing_if = "is_default")]
    delete_before_replace: bool,
    #[serde(skip_serializing_if = "is_default")]
    typed: bool,
    #[serde(skip_serializing_if = "is_default")]
    packaging: Packaging,
    #[serde(skip_serializing_if = "is_default")]
    fields: SortedMap<Text, OverrideJson>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a field's overrides")]
struct OverrideJson {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    max_items_one: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    default: Option<Literal>,
    #[serde(skip_serializing_if = "is_default")]
    from_env: bool,
    #[serde(skip_serializing_if = "is_default")]
    auto_name: bool,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pulumi_type: Option<PulumiType>,
    #[serde(skip_serializing_if = "is_default")]
    is_id: bool,
    #[serde(skip_serializing_if = "is_default")]
    output_default: Option<Literal>,
    #[serde(skip_serializing_if = "is_default")]
    fields: SortedMap<Text, OverrideJson>,
}

fn dotted<S: serde::Serializer>(paths: &[Path], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(Path::dotted))
}
