//! Checks that need Go and OpenTofu: `cargo test --test real_engines -- --ignored`.

use std::{env, fs};

use crate::common::*;

const REAL: [&str; 4] = ["--bridge", MODELLED_RELEASE, "--terraform", "tofu"];

/// With `BRIDGEFUZZ_RECORD=1`, records them anew.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_recorded_traces_are_the_real_ones() {
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &REAL)) {
        if env::var_os("BRIDGEFUZZ_RECORD").is_some() {
            fs::write(trace_file(file), format!("{}\n", silent_traces(&line))).unwrap();
        }
        assert_eq!(silent_traces(&line), read_json(&trace_file(file)), "{}", file.display());
    }
}

/// `BRIDGEFUZZ_RELEASES=v3.60.0,v3.74.0` checks other releases, each of which has to be built.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_real_releases_meet_the_expectations() {
    for release in env::var("BRIDGEFUZZ_RELEASES").unwrap_or(MODELLED_RELEASE.into()).split(',') {
        assert_meets_expectations(release, &["--bridge", release, "--terraform", "tofu"]);
    }
}

/// Takes `BRIDGEFUZZ_RELEASES` too.
#[test]
#[ignore = "needs Go"]
fn the_real_releases_show_their_witnesses() {
    let releases = env::var("BRIDGEFUZZ_RELEASES").unwrap_or(MODELLED_RELEASE.into());
    let habitats = witness::witnesses_by_habitat();
    for release in releases.split(',') {
        let Some(files) = habitats.get(&witness::Habitat::Release(release.into())) else { continue };
        for (file, line) in files.iter().zip(replay(files, &["--bridge", release])) {
            assert!(witness::testifies(file, &line), "{release}, {}: {}", file.display(), line["divergences"]);
        }
    }
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_findings_of_a_campaign_on_the_models_are_confirmed() {
    let campaign = Campaign::run(&["--cases", "30000", "--seed", "1", "--confirm"]);
    let doubted: Vec<_> = campaign.findings().iter().filter(|finding| finding["confirmed"] != true).collect();
    assert!(campaign.findings().len() > 50 && doubted.is_empty(), "{doubted:?}");
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn a_campaign_on_the_real_pair_counts_what_the_models_do() {
    let cases = ["--cases", "200", "--seed", "2"];
    let (models, real) = (Campaign::run(&cases), Campaign::run(&[&cases[..], &REAL].concat()));
    let hits = |campaign: &Campaign| {
        campaign.findings().iter().map(|finding| (finding["id"].clone(), finding["hits"].clone())).collect::<Vec<_>>()
    };
    assert!(!real.findings().is_empty());
    assert_eq!(hits(&real), hits(&models));
}

fn calibrate(arguments: &[&str]) -> serde_json::Value {
    let out = tempfile::tempdir().unwrap();
    let output = bridgefuzz().args(["calibrate", "--json", "--out"]).arg(out.path()).args(arguments).output().unwrap();
    assert!(output.status.code() < Some(2), "{}", String::from_utf8_lossy(&output.stderr));
    json_lines(&output.stdout).remove(0)
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_models_agree_with_the_real_engines() {
    let report = calibrate(&["--cases", "2000", "--seed", "3", "--shrink-limit", "0"]);
    let scores = report["scores"].as_array().unwrap();
    assert_eq!(scores.len(), 4);
    for score in scores {
        // The real engines are not quite repeatable, so a sample this small gets some room.
        assert!(score["agreed"].as_f64().unwrap() >= 0.997 * score["cases"].as_f64().unwrap(), "{score}");
    }
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn calibration_notices_a_model_that_is_wrong() {
    let report = calibrate(&[
        "--cases",
        "40",
        "--seed",
        "4",
        "--bridge",
        "model@ideal",
        "--side",
        "pulumi",
        "--shrink-limit",
        "1",
    ]);
    assert!(!report["mismatches"].as_array().unwrap().is_empty());
}
