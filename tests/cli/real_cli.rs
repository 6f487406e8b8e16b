//! The real Pulumi CLI as the engine. The nightly checks need Go, OpenTofu and `pulumi`.

use std::{env, fs};

use predicates::str::contains;
use serde_json::json;

use crate::common::*;

const REAL: [&str; 4] = ["--engine", "pulumi", "--terraform", "tofu"];

#[test]
fn without_the_cli_it_says_how_to_get_it() {
    for command in [&["run"][..], &["calibrate", "--side", "engine"]] {
        let ran = bridgefuzz()
            .args(command)
            .args(["--engine", "no-such-pulumi", "--out"])
            .arg(tempfile::tempdir().unwrap().path())
            .assert();
        ran.code(3).stderr(contains("`no-such-pulumi` is not on PATH: install the Pulumi CLI"));
    }
}

#[test]
fn the_cli_cannot_run_a_bridge_that_is_only_a_model() {
    let ran = bridgefuzz().args(["run", "--engine", "pulumi", "--bridge", "model@ideal"]).assert();
    ran.code(2).stderr(contains("none stands for model@ideal"));
}

#[test]
fn a_report_says_which_axes_were_real() {
    let ran = Campaign::run(&["--cases", "10", "--seed", "1"]);
    assert_eq!(ran.summary["real"], json!({"terraform": false, "bridge": false, "engine": false, "provider": false}));
    assert!(
        ran.printed.contains("Modelled: the bridge, Terraform, the Pulumi engine and the provider"),
        "{}",
        ran.printed
    );
}

#[test]
fn a_finding_says_if_its_program_needs_a_language_without_types() {
    let witness = |id: &str| corpus().join(format!("witnesses/{id}.json")).display().to_string();
    let (untyped, typed) = ("config-overflow-panics.crash", "sensitive-id-panics.crash");
    let ran = Campaign::run(&["--cases", "0", "--full", "--corpus", &witness(untyped), &witness(typed)]);
    let flag = |id: &str| ran.findings().iter().find(|finding| finding["id"] == id).unwrap()["untyped"] == true;
    assert_eq!([flag(untyped), flag(typed)], [true, false]);
    assert!(ran.printed.contains("A language with types refuses this program"), "{}", ran.printed);
}

#[test]
fn stored_inputs_that_fail_check_are_a_failure_only_once_a_step_fails() {
    let severities = |id: &str| {
        let line = replay(&[corpus().join(format!("witnesses/refresh-copies-whole-value.{id}.json"))], &[]).remove(0);
        let failures = line["divergences"].as_array().unwrap().iter().filter(|one| one["severity"] == "failure");
        Vec::from_iter(failures.map(|one| one["oracle"].clone()))
    };
    assert!(severities("advisory").is_empty());
    assert_eq!(severities("failure"), ["outcome"]);
}

/// With `BRIDGEFUZZ_RECORD=1`, records them anew.
#[test]
#[ignore = "needs the Pulumi CLI"]
fn nightly_the_recorded_traces_are_those_of_the_cli() {
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &REAL)) {
        if env::var_os("BRIDGEFUZZ_RECORD").is_some() {
            fs::write(trace_file(file), format!("{}\n", silent_traces(&line))).unwrap();
        }
        assert_eq!(silent_traces(&line), read_json(&trace_file(file)), "{}", file.display());
    }
}

#[test]
#[ignore = "needs the Pulumi CLI"]
fn nightly_a_finding_is_confirmed_on_the_cli_and_what_it_prints_is_explained() {
    let witness = corpus().join("witnesses/sensitive-id-panics.crash.json");
    let ran = Campaign::run(&["--cases", "0", "--confirm", "--corpus", witness.to_str().unwrap()]);
    assert_eq!(
        ran.summary["confirmed_on"],
        json!({"terraform": true, "bridge": true, "engine": true, "provider": false})
    );
    assert_eq!(ran.findings()[0]["confirmed"], true);

    let trace = read_json(&ran.case_of(&ran.findings()[0]).with_file_name("pulumi.json"));
    let explained = bridgefuzz()
        .args(["explain", "-", "--json"])
        .write_stdin(trace["steps"][0]["printed"].as_str().unwrap())
        .output();
    assert_eq!(json_lines(&explained.unwrap().stdout)[0]["bugs"][0], "sensitive-id-panics");
}
