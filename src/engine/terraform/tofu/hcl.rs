//! A step's config as a file of HCL.

pub(crate) use super::expression::LATER_ADDRESS;
use super::expression::{expression, later, string};
use crate::case::{Op, RESOURCE_ID, Role, Step};
use crate::schema::{Block, Field, Type};
use crate::value::{Literal, Literals, Path, Phase, Segment};

/// The label of every case's resource; their types tell them apart.
pub(super) const LABEL: &str = "this";

/// Names that mean something to OpenTofu in a resource, unless they stand in its `_` block.
const META_NAMES: [&str; 9] =
    ["_", "connection", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "provisioner"];

/// The block for a step that has a config. A provider has only the data source `own`, so that it gets configured.
pub(crate) fn of_step(provider: &str, type_name: &str, root: &Block, step: &Step) -> String {
    let (escaped, plain): (Literals, Literals) =
        step.config.clone().into_iter().partition(|(name, _)| META_NAMES.contains(&name.as_str()));
    let mut contents = body(root, &plain);
    if !escaped.is_empty() {
        contents += &block("_", &body(root, &escaped));
    }

    match step.op.role() {
        Role::Resource => {}
        Role::DataSource => return block(&format!("data \"{type_name}\" \"{LABEL}\""), &contents),
        Role::ProviderConfig => {
            let user = block(&format!("data \"{provider}_own\" \"{LABEL}\""), "");
            return block(&format!("provider \"{provider}\""), &contents) + &user;
        }
    }
    if let Some(minutes) = step.timeout {
        contents += &block("timeouts", &format!("create = \"{minutes}m\"\nupdate = \"{minutes}m\"\n"));
    }
    let mut file = String::new();
    if step.op == Op::Import {
        file = block("import", &format!("to = {type_name}.{LABEL}\nid = {}\n", string(RESOURCE_ID)));
        contents += &block("lifecycle", "ignore_changes = all\n");
    } else if !step.ignore_changes.is_empty() {
        let paths: Vec<_> = step
            .ignore_changes
            .iter()
            .flat_map(|path| spelt_out(root, path, &step.config))
            .map(|path| traversal(root, &path))
            .collect();
        contents += &block("lifecycle", &format!("ignore_changes = [{}]\n", paths.join(", ")));
    }
    file + &block(&format!("resource \"{type_name}\" \"{LABEL}\""), &contents)
}

fn block(header: &str, contents: &str) -> String {
    format!("{header} {{\n{contents}}}\n")
}

/// Whatever cannot be written as a block of the schema is written as an argument, for OpenTofu to
/// reject if it is not one.
fn body(schema: &Block, literals: &Literals) -> String {
    let entries = literals.iter().map(|(name, literal)| {
        let field = schema.find(name);
        let blocks = field.filter(|field| field.is_block()).and_then(|field| blocks(field, literal));
        blocks.unwrap_or_else(|| argument(name, field.map_or(&Type::Dynamic, |field| &field.ty), literal))
    });
    entries.collect()
}

fn argument(name: &str, ty: &Type, literal: &Literal) -> String {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    format!("{} = {}\n", if is_identifier { name.into() } else { string(name) }, expression(ty, literal))
}

/// `None` if the literal is not the shape of the field's blocks.
fn blocks(field: &Field, literal: &Literal) -> Option<String> {
    let schema = field.ty.nested()?;
    let elements = match (&field.ty, literal.bare()) {
        (_, Literal::Null | Literal::TypedNull(_)) => &[],
        (Type::Object(_), single) => std::slice::from_ref(single),
        (_, Literal::List(items)) => items.as_slice(),
        _ => return None,
    };
    if elements.is_empty() && is_later(literal) {
        return Some(unknown_block(field, "[]", &least_body(schema)));
    }
    let written = elements.iter().map(|element| {
        let Literal::Map(entries) = element.bare() else { return None };
        // HCL has no unknown block: one that may not exist makes the whole collection unknown.
        Some(if is_later(literal) || is_later(element) {
            unknown_block(field, "[0]", &body(schema, entries))
        } else {
            block(&field.name, &body(schema, entries))
        })
    });
    written.collect()
}

fn is_later(literal: &Literal) -> bool {
    *literal.during(Phase::Preview) == Literal::Unknown
}

fn unknown_block(field: &Field, for_each: &str, contents: &str) -> String {
    let contents = format!("for_each = {}\n{}", later(for_each), block("content", contents));
    block(&format!("dynamic {}", string(&field.name)), &contents)
}

/// OpenTofu checks the content of a dynamic block for what is required even if none is generated.
fn least_body(schema: &Block) -> String {
    let required = schema.fields.iter().filter_map(|field| match field.ty.nested() {
        Some(inner) if field.is_block() => {
            let count = field.min_items.max(field.is_required().into());
            Some(block(&field.name, &least_body(inner)).repeat(count))
        }
        _ => field.is_required().then(|| argument(&field.name, &field.ty, &Literal::Null)),
    });
    required.collect()
}

/// Terraform has no wildcards, so its user names each element that the config has.
fn spelt_out(root: &Block, path: &Path, config: &Literals) -> Vec<Path> {
    let is_list =
        |at: usize| matches!(root.type_at(&path.segments()[..at].iter().cloned().collect()), Some(Type::List(_)));
    let Some(at) = (1..path.segments().len()).find(|&at| path.segments()[at].is_wildcard() && is_list(at)) else {
        return vec![path.clone()];
    };
    let (before, after) = (&path.segments()[..at], &path.segments()[at + 1..]);
    let whole = Literal::Map(config.clone());
    let list = before.iter().try_fold(&whole, |value, segment| match (value.bare(), segment) {
        (Literal::Map(entries), Segment::Key(key)) => entries.get(key),
        (Literal::List(items), Segment::Index(index)) => items.get(*index),
        _ => None,
    });
    let length = if let Some(Literal::List(items)) = list.map(Literal::bare) { items.len() } else { 0 };
    let element = |index| before.iter().cloned().chain([Segment::Index(index)]).chain(after.iter().cloned()).collect();
    (0..length).flat_map(|index| spelt_out(root, &element(index), config)).collect()
}

/// A path for `ignore_changes`, which tells an object's attributes from a map's keys.
fn traversal(root: &Block, path: &Path) -> String {
    let mut written = String::new();
    let (mut object, mut ty) = (Some(root), None);
    for segment in path.segments() {
        (written, ty) = match (segment, object) {
            (Segment::Key(name), Some(block)) => (format!("{written}.{name}"), block.find(name).map(|field| &field.ty)),
            (Segment::Key(key), None) => (format!("{written}[{}]", string(key)), ty.and_then(Type::element)),
            (Segment::Index(index), _) => (format!("{written}[{index}]"), ty.and_then(Type::element)),
        };
        object = if let Some(Type::Object(block)) = ty { Some(block) } else { None };
    }
    written.trim_start_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::case::read_cases;

    /// The file for a step, on one line.
    fn written(step: Json) -> String {
        let rule = json!({"port": {"type": "int", "required": true}});
        let fields = json!({
            "rule": {"type": "list", "optional": true, "fields": rule},
            "tags": {"type": "map", "optional": true, "elem": {"type": "string"}},
        });
        let case = json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": fields}], "steps": [step]});
        let case = read_cases(&case.to_string()).next().unwrap().unwrap();
        of_step("p", "t", &case.schemas[0].root, &case.steps[0]).trim_end().replace('\n', " ")
    }

    fn contents(config: Json) -> String {
        let file = written(json!({"op": "up", "config": config}));
        file.strip_prefix(r#"resource "t" "this" {"#).unwrap().strip_suffix('}').unwrap().trim().to_owned()
    }

    #[test]
    fn blocks_are_blocks() {
        assert_eq!(contents(json!({"rule": [{"port": 1}, {}]})), "rule { port = 1 } rule { }");
        assert_eq!(contents(json!({"rule": null})), "");
    }

    #[test]
    fn what_the_schema_lacks_is_an_argument() {
        assert_eq!(contents(json!({"other": [{}], "rule": [1]})), "other = [{}] rule = [1]");
        assert_eq!(contents(json!({"a b": 1, "count": 2})), r#""a b" = 1 _ { count = 2 }"#);
    }

    #[test]
    fn unknown_blocks_are_dynamic() {
        let dynamic = |for_each, port| {
            format!("dynamic \"rule\" {{ for_each = {} content {{ port = {port} }} }}", later(for_each))
        };
        assert_eq!(contents(json!({"rule": {"$unknown": true, "then": [{"port": 1}]}})), dynamic("[0]", "1"));
        assert_eq!(contents(json!({"rule": {"$unknown": true, "then": []}})), dynamic("[]", "null"));
    }

    #[test]
    fn ignored_paths_tell_attributes_from_keys() {
        let file = written(json!({"op": "up", "ignore_changes": ["rule[0].port", "tags.port"]}));
        assert!(file.contains(r#"lifecycle { ignore_changes = [rule[0].port, tags["port"]] }"#), "{file}");
    }

    #[test]
    fn an_import_ignores_every_change() {
        let expected =
            r#"import { to = t.this id = "id0" } resource "t" "this" { lifecycle { ignore_changes = all } }"#;
        assert_eq!(written(json!({"op": "import"})), expected);
    }
}
