//! A schema as Plugin Framework code.

use super::provider::sameness;
use super::syntax::{Expr, call, code, flag, list, map, record};
use super::values::{float, literal};
use crate::reproduce::quoted;
use crate::schema::{Block, Field, Mode, Schema, Type};
use crate::value::{Literal, Path, Segment};

pub fn schema(schema: &Schema) -> Expr {
    let version = ("Version", (schema.version > 0).then(|| code(schema.version)));
    record("provider.Framework", [version].into_iter().chain(body(&schema.root)))
}

/// The framework's word for a type, from which it names everything about that type.
fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::String => "String",
        Type::Bool => "Bool",
        Type::Int => "Int64",
        Type::Float => "Float64",
        Type::Dynamic => "Dynamic",
        Type::List(_) => "List",
        Type::Set(_) => "Set",
        Type::Map(_) => "Map",
        Type::Object(_) => "Object",
    }
}

/// A function in one of the packages for a type, such as `listvalidator`.
fn helper(ty: &Type, family: &str, function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    call(&format!("{}{family}.{function}", kind(ty).to_lowercase()), arguments)
}

fn body(block: &Block) -> [(&'static str, Option<Expr>); 2] {
    let part = |ty, blocks| {
        let fields = block.fields.iter().filter(|field| field.is_block() == blocks);
        map(ty, fields.map(|field| (field.name.as_str(), declaration(field)))).unless_empty()
    };
    [("Attributes", part("map[string]rschema.Attribute", false)), ("Blocks", part("map[string]rschema.Block", true))]
}

fn declaration(field: &Field) -> Expr {
    let (ty, is_block) = (&field.ty, field.is_block());
    let role = if is_block { "Block" } else { "Attribute" };
    let (name, contents) = match (ty, ty.nested().filter(|_| field.mode != Mode::Plain)) {
        (Type::Object(_), Some(block)) => ("SingleNested".into(), body(block).to_vec()),
        (_, Some(block)) => {
            let object = record(&format!("rschema.Nested{role}Object"), body(block));
            (format!("{}Nested", kind(ty)), vec![("NestedObject", Some(object))])
        }
        (Type::Object(block), None) => ("Object".into(), vec![("AttributeTypes", Some(member_types(block)))]),
        _ => (kind(ty).to_owned(), vec![("ElementType", ty.element().map(value_type))]),
    };
    let modifiers =
        field.plan_modifiers.iter().map(|modifier| helper(ty, "planmodifier", &format!("{modifier:?}"), []));
    let members = [
        ("Required", flag(!is_block && field.is_required())),
        ("Optional", flag(!is_block && field.presence.is_optional())),
        ("Computed", flag(field.is_computed())),
        ("Sensitive", flag(field.sensitive)),
        ("WriteOnly", flag(field.write_only)),
        ("CustomType", field.behaviours.semantic_equality.map(|same| call("provider.EqualIf", [sameness(same)]))),
        ("Default", field.default.as_ref().and_then(|value| default(ty, value))),
        ("Validators", list(&format!("[]validator.{}", kind(ty)), validators(field)).unless_empty()),
        ("PlanModifiers", list(&format!("[]planmodifier.{}", kind(ty)), modifiers).unless_empty()),
    ];
    record(&format!("rschema.{name}{role}"), members.into_iter().chain(contents))
}

fn validators(field: &Field) -> Vec<Expr> {
    let stock = |function: &str, arguments: Vec<Expr>| helper(&field.ty, "validator", function, arguments);
    let size = match (field.min_items, field.max_items) {
        (0, None) => None,
        (0, Some(most)) => Some(stock("SizeAtMost", vec![code(most)])),
        (least, None) => Some(stock("SizeAtLeast", vec![code(least)])),
        (least, Some(most)) => Some(stock("SizeBetween", vec![code(least), code(most)])),
    };
    let relation = |function, paths: &[Path]| stock(function, paths.iter().map(expression).collect()).unless_empty();
    let all = [
        size,
        // Blocks have no flag for it.
        (field.is_block() && field.is_required()).then(|| stock("IsRequired", vec![])),
        relation("ConflictsWith", &field.rules.conflicts_with),
        relation("ExactlyOneOf", &field.rules.exactly_one_of),
        relation("AlsoRequires", &field.rules.required_with),
        field.rules.non_empty.then(|| stock("LengthAtLeast", vec![code(1)])),
    ];
    all.into_iter().flatten().collect()
}

fn expression(path: &Path) -> Expr {
    let steps = path.segments().iter().enumerate().map(|(position, segment)| match segment {
        Segment::Key(name) if position == 0 => format!("path.MatchRoot({})", quoted(name)),
        Segment::Key(name) => format!(".AtName({})", quoted(name)),
        Segment::Index(index) => format!(".AtListIndex({index})"),
    });
    code(steps.collect::<String>())
}

fn value_type(ty: &Type) -> Expr {
    let name = format!("types.{}Type", kind(ty));
    match (ty, ty.element()) {
        (Type::Object(block), _) => record(&name, [("AttrTypes", Some(member_types(block)))]),
        (_, Some(element)) => record(&name, [("ElemType", Some(value_type(element)))]),
        _ => code(name),
    }
}

fn member_types(block: &Block) -> Expr {
    map("map[string]attr.Type", block.fields.iter().map(|field| (field.name.as_str(), value_type(&field.ty))))
}

fn default(ty: &Type, value: &Literal) -> Option<Expr> {
    Some(match value {
        Literal::Null => return None,
        _ if ty.is_scalar() => helper(ty, "default", &format!("Static{}", kind(ty)), [scalar(ty, value)]),
        _ => helper(ty, "default", "StaticValue", [typed_value(ty, value)]),
    })
}

fn scalar(ty: &Type, value: &Literal) -> Expr {
    match (ty, value) {
        (Type::Float, Literal::Number(digits)) => float(digits),
        _ => literal(value),
    }
}

fn typed_value(ty: &Type, value: &Literal) -> Expr {
    let inner_type = match ty {
        Type::Object(block) => Some(member_types(block)),
        _ => ty.element().map(value_type),
    };
    let element = ty.element().unwrap_or(&Type::Dynamic);
    let (constructor, content) = match (ty, value) {
        (_, Literal::Null) => ("Null", None),
        (Type::Dynamic, _) => return call("provider.DynamicValue", [literal(value)]),
        (_, Literal::List(items)) => {
            ("ValueMust", Some(list("[]attr.Value", items.iter().map(|item| typed_value(element, item)))))
        }
        (Type::Object(block), Literal::Map(entries)) => {
            let member = |field: &Field| typed_value(&field.ty, entries.get(&field.name).unwrap_or(&Literal::Null));
            let members = block.fields.iter().map(|field| (field.name.as_str(), member(field)));
            ("ValueMust", Some(map("map[string]attr.Value", members)))
        }
        (_, Literal::Map(entries)) => {
            let entries = entries.iter().map(|(key, value)| (key.as_str(), typed_value(element, value)));
            ("ValueMust", Some(map("map[string]attr.Value", entries)))
        }
        _ => ("Value", Some(scalar(ty, value))),
    };
    call(&format!("types.{}{constructor}", kind(ty)), inner_type.into_iter().chain(content))
}
