use serde_json::{Value as Json, json};

use super::*;
use crate::schema::SchemaJson;

fn read_dump(text: &str) -> Result<Dump, Problem> {
    read_dump_with(text, &|_| Told::default())
}

fn dump_of(block: Json) -> String {
    json!({"provider_schemas": {"example": {"resource_schemas": {"thing": {"version": 2, "block": block}}}}})
        .to_string()
}

fn spelt(block: Json) -> Json {
    let dump = read_dump(&dump_of(block)).unwrap();
    assert_eq!(dump.left_out, []);
    serde_json::to_value(SchemaJson::from(&dump.resources[0].schema)).unwrap()
}

fn sdkv2_id() -> Json {
    json!({"type": "string", "optional": true, "computed": true})
}

#[test]
fn an_sdkv2_resource_loses_its_id_and_timeouts() {
    let text = json!({"type": "string", "optional": true});
    let objects = json!(["set", ["object", {"port": "number"}]]);
    let block = json!({
        "attributes": {
            "id": sdkv2_id(),
            "egress": {"type": objects, "optional": true, "description": "Ignored."},
            "status": {"type": objects, "computed": true},
            "token": {"type": "string", "required": true, "sensitive": true},
        },
        "block_types": {
            "rule": {"nesting_mode": "list", "min_items": 1, "max_items": 1, "block": {"attributes": {"x": text}}},
            "timeouts": {"nesting_mode": "single", "block": {"attributes": {"create": text}}},
        },
    });
    let port = |presence: &str| json!({"port": {"type": "float", presence: true}});
    let fields = json!({
        "egress": {"type": "set", "mode": "attribute", "optional": true, "fields": port("optional")},
        "rule": {"type": "list", "mode": "block", "required": true, "max_items": 1, "fields": {"x": text}},
        "status": {"type": "set", "mode": "attribute", "computed": true, "fields": port("computed")},
        "token": {"type": "string", "required": true, "sensitive": true},
    });
    assert_eq!(spelt(block), json!({"version": 2, "sdk": "sdkv2", "fields": fields}));
}

#[test]
fn a_framework_resource_keeps_its_timeouts() {
    let text = json!({"type": "string", "optional": true});
    let block = json!({
        "attributes": {
            "id": {"type": "string", "computed": true},
            "nested": {"nested_type": {"nesting_mode": "map", "attributes": {"x": text}}, "optional": true},
            "plain": {"type": ["object", {"x": "string"}, ["x"]], "computed": true},
        },
        "block_types": {"timeouts": {"nesting_mode": "single", "block": {"attributes": {"create": text}}}},
    });
    let fields = json!({
        "nested": {"type": "map", "mode": "attribute", "optional": true, "fields": {"x": text}},
        "plain": {"type": "object", "mode": "plain", "computed": true, "fields": {"x": text}},
        "timeouts": {"type": "object", "mode": "block", "optional": true, "fields": {"create": text}},
    });
    assert_eq!(spelt(block), json!({"version": 2, "sdk": "framework", "fields": fields}));
}

#[test]
fn what_only_the_framework_declares_outweighs_the_id() {
    for ty in [json!("dynamic"), json!(["object", {}]), json!(["map", ["object", {}]])] {
        let schema = spelt(json!({"attributes": {"id": sdkv2_id(), "x": {"type": ty, "optional": true}}}));
        assert_eq!((&schema["sdk"], &schema["fields"]["id"]), (&json!("framework"), &sdkv2_id()));
    }
}

#[test]
fn a_resource_that_no_case_can_describe_is_named() {
    let typed = |name: &str, ty| json!({"attributes": {name: {"type": ty, "required": true}}});
    let twice = json!({"attributes": {"x": sdkv2_id()}, "block_types": {"x": {"nesting_mode": "list"}}});
    for (block, reason) in [
        (typed("x", json!(["list", ["tuple", ["bool"]]])), "`x` holds a tuple"),
        (typed("id", json!("string")), "its `id` comes from the config"),
        (typed("x", json!(["list", "dynamic"])), "at fields.x: a collection holds nothing dynamic"),
        (json!({"block_types": {"x": {"nesting_mode": "map"}}}), "`x` is a map or group of blocks"),
        (twice, "`x` is both"),
    ] {
        let Dump { resources, left_out, .. } = read_dump(&dump_of(block)).unwrap();
        assert!(resources.is_empty() && left_out[0].name == "thing");
        assert!(left_out[0].reason.to_string().contains(reason), "{}", left_out[0].reason);
    }
}

#[test]
fn resources_of_all_providers_are_sorted_by_name() {
    let provider = |name: &str| json!({"resource_schemas": {name: {"block": {}}}});
    let text = json!({"provider_schemas": {"one": provider("b"), "two": provider("a"), "three": {}}}).to_string();
    let names: Vec<_> = read_dump(&text).unwrap().resources.into_iter().map(|resource| resource.name).collect();
    assert_eq!(names, ["a", "b"]);
}

#[test]
fn a_problem_has_its_path_and_cause() {
    let attribute = |json| dump_of(json!({"attributes": {"x": json}}));
    let x = "provider_schemas.example.resource_schemas.thing.block.attributes.x";
    for (text, path, cause) in [
        (attribute(json!({"type": ["list", "text"], "optional": true})), format!("{x}.type[1]"), "unknown variant"),
        (attribute(json!({"type": ["list"], "optional": true})), format!("{x}.type"), "what it holds"),
        (attribute(json!({"optional": true})), x.into(), "either a `type`"),
        (attribute(json!({"type": "bool"})), x.into(), "is `required`, or else"),
        (r#"{"format": 1}"#.into(), String::new(), "missing field `provider_schemas`"),
        (r#"{"provider_schemas": {"#.into(), "provider_schemas".into(), "EOF"),
        (r#"{"provider_schemas": {}}"#.into(), "provider_schemas".into(), "no provider has any resource"),
        (String::new(), "provider_schemas".into(), "no provider has any resource"),
    ] {
        let problem = read_dump(&text).unwrap_err();
        assert!(problem.path.to_string() == path && problem.cause.contains(cause), "{problem}");
    }
}
