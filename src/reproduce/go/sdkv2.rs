//! A schema as SDKv2 code.

use super::provider::sameness;
use super::syntax::{Expr, call, code, flag, list, map, record, string};
use super::values::sparse;
use crate::schema::{Block, Field, Mode, Schema, Type};
use crate::value::Path;

pub fn resource(schema: &Schema) -> Expr {
    let version = (schema.version > 0).then(|| code(schema.version));
    record("provider.SDKv2", [("SchemaVersion", version), ("Schema", Some(fields(&schema.root)))])
}

fn fields(block: &Block) -> Expr {
    map("map[string]*schema.Schema", block.declared().map(|declared| (declared.name.as_str(), field(declared))))
}

fn field(field: &Field) -> Expr {
    let paths = |paths: &[Path]| list("[]string", paths.iter().map(|path| string(&path.dotted()))).unless_empty();
    let (own, default) = (&field.behaviours, field.default.as_ref().map(|default| sparse(&field.ty, default)));
    let suppress = |same| {
        if field.is_block() {
            call("provider.SuppressRemoved", [string(&field.name)])
        } else {
            call("provider.Suppress", [sameness(same)])
        }
    };
    let hashed = field.ty.nested().into_iter().flat_map(|block| &block.fields).filter(|inner| inner.behaviours.in_hash);
    let as_attribute = field.ty.nested().is_some() && field.mode == Mode::Attribute;
    record(
        "",
        [
            ("Type", Some(value_type(&field.ty))),
            ("Required", flag(field.is_declared_required())),
            ("Optional", flag(field.presence.is_optional() && !field.is_declared_required())),
            ("Computed", flag(field.is_computed())),
            ("ForceNew", flag(field.force_new)),
            ("Sensitive", flag(field.sensitive)),
            ("WriteOnly", flag(field.write_only)),
            ("Default", default.clone().filter(|_| !own.default_is_func)),
            ("DefaultFunc", default.filter(|_| own.default_is_func).map(|default| call("provider.Returns", [default]))),
            ("DiffSuppressFunc", own.diff_suppress.map(suppress)),
            ("StateFunc", own.state_func.map(|function| code(format!("provider.{function:?}")))),
            ("Set", call("provider.HashOf", hashed.map(|inner| string(&inner.name))).unless_empty()),
            ("MinItems", (field.min_items > 0).then(|| code(field.min_items))),
            ("MaxItems", field.max_items.map(code)),
            ("ConflictsWith", paths(&field.rules.conflicts_with)),
            ("ExactlyOneOf", paths(&field.rules.exactly_one_of)),
            ("RequiredWith", paths(&field.rules.required_with)),
            ("ValidateFunc", field.rules.non_empty.then(|| code("validation.StringIsNotEmpty"))),
            ("ConfigMode", as_attribute.then(|| code("schema.SchemaConfigModeAttr"))),
            ("Elem", field.ty.element().map(element)),
        ],
    )
}

fn element(ty: &Type) -> Expr {
    match ty {
        Type::Object(block) => record("&schema.Resource", [("Schema", Some(fields(block)))]),
        _ => record("&schema.Schema", [("Type", Some(value_type(ty))), ("Elem", ty.element().map(element))]),
    }
}

fn value_type(ty: &Type) -> Expr {
    code(match ty {
        Type::String => "schema.TypeString",
        Type::Bool => "schema.TypeBool",
        Type::Int => "schema.TypeInt",
        Type::Float => "schema.TypeFloat",
        Type::List(_) => "schema.TypeList",
        Type::Set(_) => "schema.TypeSet",
        Type::Map(_) => "schema.TypeMap",
        // A checked schema has neither.
        Type::Dynamic | Type::Object(_) => "schema.TypeInvalid",
    })
}
