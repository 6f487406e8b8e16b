//! `--provider`, on the small provider in `tests/linked/`.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::*;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/linked");

#[test]
#[ignore = "needs Go and OpenTofu"]
fn a_linked_providers_rows_are_proven_refuted_or_untested_with_a_reason() {
    let campaign = Campaign::run(&["--provider", CHECKOUT, "--cases", "200", "--seed", "1", "-j1"]);
    let rows = campaign.summary["resources"]["exposures"].as_array().unwrap();
    let row = |resource: &str, id: &str| {
        let found = rows.iter().find(|row| row["resource"] == resource && row["finding"] == id);
        found.unwrap_or_else(|| panic!("{resource} has no {id} in {rows:#?}"))
    };
    assert!(rows.iter().all(|row| (row["trial"] == "proven") != row["reason"].is_string()), "{rows:#?}");

    let fraction = row("shelf_box", "fraction-truncated.failure");
    assert_eq!(
        (&fraction["trial"], &fraction["fields"]),
        (&json!("proven"), &json!([{"terraform": "size", "pulumi": "litres"}]))
    );
    assert_eq!(row("shelf_label", "set-repeats-kept.failure")["trial"], "proven");
    // The provider suppresses every change to its tags.
    assert_eq!(row("shelf_box", "ignore-changes-filters-diff.action")["trial"], "refuted");
    let unplanned = row("shelf_crate", "fraction-truncated.failure");
    assert_eq!((&unplanned["trial"], &unplanned["needs_action"]), (&json!("untested"), &json!(true)), "{unplanned}");
    let own = row("shelf_rack", "ignore-changes-panics-on-empty-block.crash");
    assert_eq!((&own["trial"], &own["needs_action"]), (&json!("untested"), &json!(false)), "{own}");

    let conflict = row("shelf_box", "empty-block-list-validated.failure");
    let proof = campaign.out.path().join(conflict["proof"].as_str().unwrap());
    let case = read_json(&proof);
    assert_eq!(case["steps"][0]["config"], json!({"colour": "red", "divider": [], "no_divider": true}));
    let learnt = |path: &str| case["schemas"][0]["fields"].pointer(path).cloned().unwrap_or(Value::Null);
    assert_eq!(
        ["/colour/force_new", "/size/default", "/ratio/type"].map(learnt),
        [json!(true), json!(20), json!("float")]
    );
    bridgefuzz()
        .args(["replay", "--provider", CHECKOUT])
        .arg(&proof)
        .assert()
        .code(1)
        .stdout(contains("conflicts with"));

    let label =
        read_json(&campaign.out.path().join(row("shelf_label", "set-repeats-kept.failure")["proof"].as_str().unwrap()));
    let learnt = |path: &str| label["schemas"][0]["fields"].pointer(path).cloned().unwrap_or(Value::Null);
    assert_eq!(
        ["/text/plan_modifiers/0", "/serial/plan_modifiers/0", "/font/default", "/width/type"].map(learnt),
        ["requires_replace", "use_state_for_unknown", "serif", "int"].map(Value::from)
    );
}

#[test]
fn what_is_no_provider_is_refused() {
    let empty = tempfile::tempdir().unwrap();
    for (provider, cause) in [
        (empty.path().to_str().unwrap(), "there is no provider/go.mod"),
        ("example.com/p@latest", "give an exact version"),
        ("example.com/p", "no MODULE@VERSION"),
        ("example.com/p\nreplace x@v1.0.0", "no MODULE@VERSION"),
    ] {
        bridgefuzz().args(["run", "--provider", provider]).assert().code(2).stderr(contains(cause));
    }
}
