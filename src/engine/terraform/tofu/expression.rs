//! Values as HCL expressions.

use serde_json::Value as Json;

use crate::schema::{Block, Type};
use crate::value::{Literal, Literals};

/// A resource that every run creates afresh, so that its output, 0, is unknown until the apply.
pub(super) const LATER_RESOURCE: &str = "resource \"terraform_data\" \"later\" {\n  input = 0\n}\n";
pub(crate) const LATER_ADDRESS: &str = "terraform_data.later";

/// The expression for a literal. It need not fit the type, which only completes its objects.
pub(super) fn expression(ty: &Type, literal: &Literal) -> String {
    let element = ty.element().unwrap_or(&Type::Dynamic);
    match (ty, literal) {
        (_, Literal::Null) => "null".into(),
        (_, Literal::Bool(flag)) => flag.to_string(),
        (_, Literal::Number(number)) => number.to_string(),
        (_, Literal::String(text)) => string(text),
        (_, Literal::List(items)) => tuple(items.iter().map(|item| expression(element, item))),
        (Type::Object(block), Literal::Map(entries)) => complete_object(block, entries),
        (_, Literal::Map(entries)) => {
            object(entries.iter().map(|(key, value)| (key.as_str(), expression(element, value))))
        }
        (_, Literal::Unknown) => later("null"),
        (_, Literal::Later(then)) => later(&expression(ty, then)),
        (_, Literal::Secret(inner)) => expression(ty, inner),
        (_, Literal::TypedNull(null_type)) => typed_null(&null_type.to_json()),
    }
}

/// Wholly unknown in the plan. A conditional would let OpenTofu refine it, as not null for instance.
pub(super) fn later(expression: &str) -> String {
    format!("[{expression}][{LATER_ADDRESS}.output]")
}

/// A value of an object type must have every attribute.
fn complete_object(block: &Block, entries: &Literals) -> String {
    let declared = block
        .fields
        .iter()
        .map(|field| (field.name.as_str(), expression(&field.ty, entries.get(&field.name).unwrap_or(&Literal::Null))));
    let others = entries.iter().filter(|(key, _)| block.find(key).is_none());
    object(declared.chain(others.map(|(key, value)| (key.as_str(), expression(&Type::Dynamic, value)))))
}

fn tuple(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn object<'a>(entries: impl Iterator<Item = (&'a str, String)>) -> String {
    let entries = entries.map(|(key, value)| format!("{} = {value}", string(key)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

/// Only printable ASCII is written as it is, less what could start a template or an escape. Doubling
/// `$` and `%` would also do, but only before a brace, and not after another of their kind.
pub(super) fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            ' '..='~' if !matches!(character, '$' | '%') => quoted.push(character),
            '\0'..='\u{ffff}' => quoted += &format!("\\u{:04x}", u32::from(character)),
            _ => quoted += &format!("\\U{:08x}", u32::from(character)),
        }
    }
    quoted + "\""
}

/// A null of the type that cty's JSON describes.
fn typed_null(ty: &Json) -> String {
    let (kind, inner) = (ty.as_str().or(ty[0].as_str()).unwrap_or_default(), &ty[1]);
    let example = match kind {
        "string" | "number" | "bool" => return format!("to{kind}(null)"),
        "list" | "set" => format!("to{kind}([{}])", typed_null(inner)),
        "map" => format!("tomap({{key = {}}})", typed_null(inner)),
        "tuple" => tuple(inner.as_array().into_iter().flatten().map(typed_null)),
        "object" => object(inner.as_object().into_iter().flatten().map(|(name, ty)| (name.as_str(), typed_null(ty)))),
        _ => return "null".into(),
    };
    // The null takes the type of the branch that is not chosen.
    format!("(true ? null : {example})")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::{Field, Presence};

    fn written(ty: &Type, json: Json) -> String {
        expression(ty, &json.try_into().unwrap())
    }

    #[test]
    fn strings_stay_text() {
        assert_eq!(string("$${a} %{if}"), r#""\u0024\u0024{a} \u0025{if}""#);
        assert_eq!(string("\"\\\n\0é😀"), r#""\"\\\u000a\u0000\u00e9\U0001f600""#);
        assert_eq!(written(&Type::Dynamic, json!({"for": 1, "a.b": [true]})), r#"{"a.b" = [true], "for" = 1}"#);
    }

    #[test]
    fn objects_have_every_attribute() {
        let fields = ["a", "b"].map(|name| Field::new(name, Type::Int, Presence::Optional));
        let objects = Type::List(Box::new(Type::Object(Block { fields: fields.into() })));
        assert_eq!(written(&objects, json!([{"b": 1, "c": 2}])), r#"[{"a" = null, "b" = 1, "c" = 2}]"#);
    }

    #[test]
    fn markers_become_expressions() {
        let written = |json| written(&Type::Dynamic, json);
        assert_eq!(written(json!({"$unknown": true, "then": {"$secret": 1}})), "[1][terraform_data.later.output]");
        assert_eq!(written(json!({"$null": "string"})), "tostring(null)");
        assert_eq!(written(json!({"$null": ["set", "bool"]})), "(true ? null : toset([tobool(null)]))");
    }
}
