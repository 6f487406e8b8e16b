//! One release of the provider: its resource, and what its author tells the bridge.

use super::syntax::{Expr, call, code, flag, map, record, string};
use super::values::typed;
use super::{framework, sdkv2};
use crate::quirk::{BuildTag, Pins};
use crate::schema::{Block, Field, Schema, Sdk, Type};

pub fn declaration(schema: &Schema, pins: &Pins) -> Expr {
    let resource = match schema.sdk {
        Sdk::Sdkv2 => sdkv2::resource(schema),
        Sdk::Framework => framework::schema(schema),
    };
    let opts_in = schema.sdk == Sdk::Sdkv2 && schema.flags.plan_resource_change;
    record(
        "testProvider",
        [
            ("resource", Some(resource)),
            ("fields", overrides(schema.sdk, &schema.root)),
            ("accuratePreview", flag(schema.flags.accurate_preview)),
            ("planResourceChange", flag(opts_in && pins.tags.contains(&BuildTag::PlanResourceChange))),
        ],
    )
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
    let default = |value| record("&tfbridge.DefaultInfo", [("Value", Some(typed(Sdk::Sdkv2, &field.ty, value)))]);
    let own = [
        ("Name", bridged.name.as_deref().map(string)),
        (
            "MaxItemsOne",
            bridged.max_items_one.map(|one| code(if one { "tfbridge.True()" } else { "tfbridge.False()" })),
        ),
        ("Default", bridged.default.as_ref().map(default)),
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
