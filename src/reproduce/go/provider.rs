//! One release of the provider: its resource, and what its author tells the bridge.

use super::syntax::{Expr, call, code, flag, list, map, record, string};
use super::values::typed;
use super::{framework, sdkv2};
use crate::case::Role;
use crate::quirk::{BuildTag, Pins};
use crate::schema::{Block, Field, Migration, Packaging, PulumiType, Sameness, Schema, Sdk, Type};

pub fn declaration(schema: &Schema, role: Role, pins: &Pins) -> Expr {
    let resource = match schema.sdk {
        Sdk::Sdkv2 => sdkv2::resource(schema),
        Sdk::Framework => framework::schema(schema),
    };
    let opts_in = schema.sdk == Sdk::Sdkv2 && schema.flags.plan_resource_change;
    let output_defaults = schema.root.fields.iter().filter_map(|field| {
        Some((field.name.as_str(), typed(Sdk::Sdkv2, &field.ty, field.bridged.output_default.as_ref()?)))
    });
    record(
        "testProvider",
        [
            ("resource", Some(resource)),
            ("role", (role != Role::Resource).then(|| code(format!("provider.{role:?}")))),
            ("code", own_code(schema)),
            ("fields", overrides(schema.sdk, &schema.root)),
            ("idFrom", schema.root.fields.iter().find(|field| field.bridged.is_id).map(|field| string(&field.name))),
            ("outputDefaults", map("provider.Object", output_defaults).unless_empty()),
            ("rawStateDelta", flag(schema.flags.raw_state_delta)),
            ("deleteBeforeReplace", flag(schema.flags.delete_before_replace)),
            ("typed", flag(schema.flags.typed)),
            (
                "packaging",
                Some(schema.flags.packaging)
                    .filter(|&how| how != Packaging::Linked)
                    .map(|how| code(format!("provider.{how:?}"))),
            ),
            ("accuratePreview", flag(schema.flags.accurate_preview)),
            ("planResourceChange", flag(opts_in && pins.tags.contains(&BuildTag::PlanResourceChange))),
        ],
    )
}

pub fn sameness(sameness: Sameness) -> Expr {
    code(if sameness == Sameness::Json { "provider.SameJSON".into() } else { format!("provider.Same{sameness:?}") })
}

fn own_code(schema: &Schema) -> Option<Expr> {
    let constant = |name: &dyn std::fmt::Debug| code(format!("provider.{name:?}"));
    let rules = schema.root.fields.iter().filter_map(|field| {
        let rule = field.behaviours.on_plan.as_ref()?;
        let members = [
            ("Field", Some(string(&field.name))),
            ("Do", Some(constant(&rule.effect))),
            ("If", rule.condition.map(|condition| constant(&condition))),
            ("Of", rule.of.as_ref().map(|of| string(&of.dotted()))),
        ];
        Some(record("", members))
    });
    let reads =
        schema.root.fields.iter().filter_map(|field| {
            Some((field.name.as_str(), code(format!("provider.Read{:?}", field.behaviours.on_read?))))
        });
    let upgrade = schema.upgrade.iter().map(|Migration { field, change, from }| {
        record(
            "",
            [("Field", Some(string(field))), ("Do", Some(constant(change))), ("From", from.as_deref().map(string))],
        )
    });
    let members = [
        ("Rules", list("[]provider.Rule", rules).unless_empty()),
        ("Reads", map("map[string]provider.Habit", reads).unless_empty()),
        ("Upgrade", list("[]provider.Migration", upgrade).unless_empty()),
        ("PrivateState", flag(schema.private_state)),
        ("Timeouts", flag(schema.timeouts)),
    ];
    record("provider.Code", members).unless_empty()
}

fn overrides(sdk: Sdk, block: &Block) -> Option<Expr> {
    let infos = block.declared().filter_map(|field| Some((field.name.as_str(), info(sdk, field)?)));
    map("overrides", infos).unless_empty()
}

fn info(sdk: Sdk, field: &Field) -> Option<Expr> {
    let bridged = &field.bridged;
    if bridged.auto_name {
        let name = string(bridged.name.as_deref().unwrap_or_default());
        return Some(call("tfbridge.AutoNameWithCustomOptions", [name, code("tfbridge.AutoNameOptions{}")]));
    }
    // The bridge takes Go's own numbers, whatever the SDK.
    let default = |value| match typed(Sdk::Sdkv2, &field.ty, value) {
        value if bridged.from_env => call("provider.FromEnvironment", [value]),
        value => record("&tfbridge.DefaultInfo", [("Value", Some(value))]),
    };
    let own = [
        ("Name", bridged.name.as_deref().map(string)),
        (
            "MaxItemsOne",
            bridged.max_items_one.map(|one| code(if one { "tfbridge.True()" } else { "tfbridge.False()" })),
        ),
        ("Default", bridged.default.as_ref().map(default)),
        ("Type", (bridged.pulumi_type == Some(PulumiType::String)).then(|| string("string"))),
        ("Asset", field.is_asset().then(|| code("&tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}"))),
    ];
    let fields = field.ty.innermost_block().and_then(|block| overrides(sdk, block));
    let inside = fields.map(|fields| below(&field.ty, sdk == Sdk::Sdkv2 || field.is_block(), fields));
    record("", own.into_iter().chain(inside.into_iter().flatten())).unless_empty()
}

/// Where the overrides of nested fields hang: under one `Elem` for each level that the shim shows.
/// It shows a collection of blocks as one level, and a collection of the framework's objects as two.
fn below(ty: &Type, of_blocks: bool, fields: Expr) -> Vec<(&'static str, Option<Expr>)> {
    let elem = |members| ("Elem", Some(record("&tfbridge.SchemaInfo", members)));
    let holding = || vec![("Fields", Some(fields.clone()))];
    match ty.element() {
        Some(Type::Object(_)) if of_blocks => vec![elem(holding())],
        Some(element) => vec![elem(below(element, of_blocks, fields))],
        // Some of the bridge looks for a single object's overrides under `Elem`, and some on the field.
        None => holding().into_iter().chain([elem(holding())]).collect(),
    }
}
