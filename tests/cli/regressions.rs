//! `--against`, `--state-from`, `--accept`, `quirks --check` and `detect`, on the models.

use std::fs;

use crate::common::*;
use predicates::str::contains;
use serde_json::{Value, json};

const LOST_UPDATE: &str = "refresh-forgets-defaults.action";

fn witness(id: &str) -> String {
    corpus().join(format!("witnesses/{id}.json")).display().to_string()
}

fn ids(findings: &Value, test: impl Fn(&Value) -> bool) -> Vec<&str> {
    findings.as_array().unwrap().iter().filter(|one| test(one)).map(|one| one["id"].as_str().unwrap()).collect()
}

#[test]
fn only_what_the_other_bridge_does_not_show_is_new() {
    let planted = "model+omitted-block-sent-as-null";
    let campaign = Campaign::run(&["--bridge", planted, "--against", "model", "--cases", "400", "--seed", "1"]);
    let new = ids(&campaign.summary["findings"], |one| one["new"] == true);
    assert!(!new.is_empty() && new.iter().all(|id| id.starts_with("omitted-block-sent-as-null.")), "{new:?}");
    assert!(ids(&campaign.summary["findings"], |one| one["standing"] == "usual").len() > 10);
    assert_eq!(campaign.status, 1);

    let same = Campaign::run(&["--bridge", planted, "--against", planted, "--cases", "200", "--seed", "1"]);
    assert_eq!((same.status, &same.summary["fixed"]), (0, &json!([])));
}

#[test]
fn a_regression_of_one_release_is_fixed_in_the_next() {
    let between = |newer, older| {
        Campaign::run(&["--bridge", newer, "--against", older, "--cases", "0", "--corpus", &witness(LOST_UPDATE)])
    };
    let broken = between("model@v3.136.0", "model@v3.120.0");
    assert!(
        ids(&broken.summary["findings"], |one| one["standing"] == "regression" && one["new"] == true)
            .contains(&LOST_UPDATE)
    );
    assert!(broken.printed.starts_with("1 regression since the model of bridge v3.120.0\n"), "{}", broken.printed);
    assert!(broken.printed.contains("NEW, not shown by model@v3.120.0"));

    let mended = between("model", "model@v3.136.0");
    assert!(ids(&mended.summary["fixed"], |_| true).contains(&LOST_UPDATE));
    assert!(mended.out.path().join(format!("fixed/{LOST_UPDATE}/case.json")).is_file());
    assert!(mended.printed.starts_with("No regression since the model of bridge v3.136.0\n"));
    assert!(mended.printed.contains("Fixed (1):\n  refresh-forgets-defaults: "), "{}", mended.printed);
}

#[test]
fn what_only_an_older_bridges_state_brings_about_is_new() {
    // v3.120.0 stores a default of zero in the inputs, and a later bridge finds it there.
    let engines = ["--state-from", "model@v3.120.0"];
    let campaign = Campaign::run(&[&engines[..], &["--cases", "1500", "--seed", "1", "--focus", "default"]].concat());
    let new: Vec<_> = campaign.findings().iter().filter(|finding| finding["new"] == true).collect();
    assert!(!new.is_empty() && new.iter().all(|finding| finding["standing"] == "old-state"));

    let case = [campaign.case_of(new[0])];
    let standings = |engines| {
        let line = replay(&case, engines).remove(0);
        line["divergences"].as_array().unwrap().iter().map(|one| one["standing"].clone()).collect::<Vec<_>>()
    };
    assert!(standings(&engines).contains(&json!("old-state")));
    assert!(!standings(&["--state-from", "model"]).contains(&json!("old-state")));
    bridgefuzz().args(["run", "--state-from", MODELLED_RELEASE]).assert().code(2).stderr(contains("two real bridges"));
}

#[test]
fn an_accepted_finding_is_not_new_and_an_idle_entry_is_reported() {
    let arguments =
        ["--bridge", "model+omitted-block-sent-as-null", "--against", "model", "--cases", "200", "--seed", "2"];
    let before = Campaign::run(&arguments);
    let new = ids(&before.summary["findings"], |one| one["new"] == true);
    let entry =
        |id: &&str| format!("[[accept]]\nid = \"{id}\"\nreason = \"later\"\nlink = \"https://example.com/1\"\n");
    let list = before.out.path().join("accept.toml");
    fs::write(&list, new.iter().chain(&["long-gone.crash"]).map(entry).collect::<String>()).unwrap();

    let after = Campaign::run(&[&arguments[..], &["--accept", list.to_str().unwrap()]].concat());
    assert_eq!((before.status, after.status), (1, 0));
    assert_eq!(ids(&after.summary["findings"], |one| one["accepted"]["reason"] == "later"), new);
    assert_eq!(ids(&after.summary["unused_accepts"], |_| true), ["long-gone.crash"]);
    assert!(after.printed.contains("long-gone.crash is accepted, and did not fire"));
}

#[test]
fn a_check_says_which_quirks_a_bridge_has_fixed() {
    let statuses = |bridge| {
        let output = bridgefuzz().args(["quirks", "--check", "--json", "--bridge", bridge]).assert().success();
        json_lines(&output.get_output().stdout)
    };
    for quirk in statuses("model") {
        let is_current = quirk["releases"].as_array().unwrap().contains(&json!(MODELLED_RELEASE));
        assert_eq!(quirk["status"], if is_current { "live" } else { "fixed" }, "{quirk}");
    }
    let older = statuses("model@v3.136.0");
    assert_eq!(older.iter().find(|quirk| quirk["name"] == "refresh-forgets-defaults").unwrap()["status"], "live");
}

#[test]
fn the_past_faults_are_detected_quickly_and_small() {
    for fault in ["omitted-block-sent-as-null", "omitted-list-validated-as-empty", "refresh-copies-outputs"] {
        let output = bridgefuzz().args(["detect", "--json", "--seeds", "3", "--quirk", fault]).assert().success();
        let row = json_lines(&output.get_output().stdout).remove(0);
        assert!(row["found"] == 3 && row["median_cases"].as_u64() < Some(5000), "{row}");
        assert!(row["median_fields"].as_u64() <= Some(5), "{row}");
    }
    bridgefuzz()
        .args(["detect", "--cases", "1", "--quirk", "sensitive-id-panics"])
        .assert()
        .code(1)
        .stdout(contains("> 1"));
    bridgefuzz().args(["detect", "--quirk", "nothing*"]).assert().code(2);
}

#[test]
fn the_canary_is_reported_beside_the_campaign() {
    let campaign = Campaign::run(&["--canary", "--cases", "1", "--seed", "1"]);
    assert_eq!((campaign.status, &campaign.summary["canary"]), (0, &json!(true)));
    let canary = read_json(&campaign.out.path().join("canary/summary.json"));
    assert!(!ids(&canary["findings"], |one| one["new"] == true && one["severity"] == "action").is_empty());
}
