//! Providers that fail, upgrade their state and have code of their own, as users have reported them.

use serde_json::{Value, json};

use crate::common::{case_file, corpus, replay};

const REAL: [&str; 4] = ["--bridge", "v3.137.0", "--terraform", "tofu"];

fn on_models(case: &str) -> Value {
    replay(&[case_file(case)], &[]).remove(0)
}

/// Each step's action, or its outcome if it has none.
fn story(line: &Value, side: &str) -> Vec<Value> {
    let steps = line[side]["steps"].as_array().unwrap().iter();
    steps.map(|step| step.get("action").unwrap_or(&step["outcome"]).clone()).collect()
}

fn first_cause(line: &Value) -> &Value {
    &line["divergences"][0]["causes"][0]
}

#[test]
fn old_state_cannot_be_read_as_a_new_type() {
    for case in ["bool-becomes-dynamic", "block-list-becomes-object"] {
        let line = on_models(case);
        assert_eq!(story(&line, "terraform"), ["create", "none"], "{case}");
        assert_eq!(story(&line, "pulumi"), ["create", "rejected"], "{case}");
        assert_eq!(first_cause(&line), "state-rebuilt-from-outputs", "{case}");
    }
}

#[test]
fn only_the_framework_bridge_drops_what_a_failed_update_did() {
    let kept = |line: &Value| ["terraform", "pulumi"].map(|side| line[side]["steps"][1]["state"]["size"].clone());
    assert_eq!(kept(&on_models("update-fails-late-framework")), ["b", "a"]);
    assert_eq!(kept(&on_models("update-fails-late-sdkv2")), ["b", "b"]);
}

#[test]
fn a_failed_create_is_replaced_by_terraform_and_updated_by_pulumi() {
    let line = on_models("create-fails-late-sdkv2");
    assert_eq!(line["terraform"]["steps"][0]["tainted"], true);
    assert_eq!(line["pulumi"]["steps"][0]["init_errors"], true);
    assert_eq!(story(&line, "terraform"), ["error", "replace"]);
    assert_eq!(story(&line, "pulumi"), ["error", "update"]);
}

#[test]
fn a_default_function_makes_a_block_under_pulumi_alone() {
    let line = on_models("block-default-func");
    assert_eq!(line["terraform"]["steps"][0]["state"]["disk"], json!([]));
    assert_eq!(first_cause(&line), "collection-default-applied");
}

#[test]
fn a_change_that_the_provider_disregards_replaces_nothing() {
    for case in ["suppressed-force-new", "state-func-force-new"] {
        let line = on_models(case);
        assert!(story(&line, "pulumi").ends_with(&["update".into(), "none".into()]), "{case}");
        assert_eq!(line["divergences"], json!([]), "{case}");
    }
}

#[test]
fn a_new_default_replaces_a_resource_that_was_not_refreshed() {
    let line = on_models("new-forcing-default-without-refresh");
    assert_eq!([&story(&line, "terraform")[2], &story(&line, "pulumi")[2]], ["update", "replace"]);
    assert_eq!(first_cause(&line), "up-does-not-refresh");
}

#[test]
fn what_a_given_stack_brings_about_has_no_known_cause() {
    let line = replay(&[corpus().join("unmodelled/stored-tags-were-merged.json")], &[]).remove(0);
    assert_eq!([&story(&line, "terraform")[1], &story(&line, "pulumi")[1]], ["none", "update"]);
    assert_eq!(line["divergences"][0]["causes"], json!([]));
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_dynamic_bridge_runs_the_providers_of_both_sdks() {
    let files = ["write-only", "destroy", "empty-id"]
        .map(|name| corpus().join(format!("unmodelled/{name}-through-dynamic-bridge.json")));
    let lines = replay(&files, &REAL);
    assert_eq!(story(&lines[0], "pulumi"), ["create"]);
    assert_eq!(story(&lines[1], "pulumi"), ["create", "delete"]);
    // Only the dynamic bridge renames the ID, so this shows that it is the one that ran.
    assert_eq!(lines[1]["pulumi"]["steps"][0]["state"]["resourceId"], "id0");
    let error = lines[2]["pulumi"]["steps"][0]["error"].as_str().unwrap();
    assert!(error.contains("expected the decoder to return an Object"), "{error}");
}
