//! Checks that need Go and OpenTofu: `cargo test --profile checks --test cli real_engines -- --ignored`.

use std::{env, fs};

use serde_json::{Value, json};

use crate::common::reports::Reports;
use crate::common::*;

const REAL: [&str; 4] = ["--bridge", MODELLED_RELEASE, "--terraform", "tofu"];

/// They were recorded on the Pulumi CLI, so this holds the engine model to it as well.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn the_recorded_traces_are_the_real_ones() {
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &REAL)) {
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
    let by_bridge = witness::witnesses_by_bridge();
    for release in releases.split(',') {
        let Some(files) = by_bridge.get(&witness::BridgeWith::Release(release.into())) else { continue };
        for (file, line) in files.iter().zip(replay(files, &["--bridge", release])) {
            assert!(witness::testifies(file, &line), "{release}, {}: {}", file.display(), line["divergences"]);
        }
    }
}

/// Takes `BRIDGEFUZZ_RELEASES` too.
#[test]
#[ignore = "needs Go"]
fn the_catalogue_has_the_real_messages_and_the_places_of_the_panics() {
    for release in env::var("BRIDGEFUZZ_RELEASES").unwrap_or(MODELLED_RELEASE.into()).split(',') {
        let quirks = witness::all_quirks().into_iter();
        for quirk in
            quirks.filter(|quirk| quirk["releases"].as_array().unwrap().last().is_some_and(|last| last == release))
        {
            let (name, witnesses) = (&quirk["name"], quirk["witnesses"].as_array().unwrap());
            let files: Vec<_> =
                witnesses.iter().map(|one| corpus().join("..").join(one["path"].as_str().unwrap())).collect();
            let last_step = |line: Value| line["pulumi"]["steps"].as_array().unwrap().last().unwrap().clone();
            let steps: Vec<_> = replay(&files, &["--bridge", release]).into_iter().map(last_step).collect();
            let says = |step: &Value, message: &Value| {
                let mut texts = step["messages"].as_array().into_iter().flatten().chain([&step["error"]]);
                texts.any(|text| text.as_str().is_some_and(|text| text.contains(message.as_str().unwrap())))
            };
            let messages = quirk["messages"].as_array().unwrap();
            for message in messages {
                assert!(steps.iter().any(|step| says(step, message)), "{name}: no witness says {message}");
            }

            let usual = &steps[witnesses.iter().position(|one| one["severity"] == quirk["harm"]).unwrap()];
            // A provider that is told to fail has a message of its own.
            let fails = usual["outcome"] != "ok" && !says(usual, &"the provider failed".into());
            if fails && quirk["kind"] == "bug" && quirk["harm"] != "value" {
                assert!(messages.iter().any(|message| says(usual, message)), "{name} lacks {}", usual["error"]);
            }
            if quirk["harm"] == "crash" {
                let function = quirk["location"]["function"].as_str().unwrap();
                let is_there =
                    |frame: &Value| frame["function"].as_str().unwrap().replace(['(', '*', ')'], "").contains(function);
                assert!(usual["stack"].as_array().unwrap().iter().any(is_there), "{name}: {}", usual["stack"]);
            }
        }
    }
}

#[test]
#[ignore = "needs Go"]
fn a_real_crash_shows_its_stack_and_one_without_a_cause_is_located_by_it() {
    let (home, case) = (tempfile::tempdir().unwrap(), corpus().join("witnesses/sensitive-id-panics.crash.json"));
    let run = [
        "run",
        "--cases=0",
        "--seed=1",
        "--shard=1/1",
        "--bridge",
        MODELLED_RELEASE,
        "--corpus",
        case.to_str().unwrap(),
    ];
    let file = Reports::of(home.path(), &run, "shard").folder.join("shard.json");
    let mut shard = read_json(&file);
    let finding = &mut shard["leads"][0]["candidates"][0][1];
    (finding["id"], finding["causes"], finding["known"]) = ("unexplained-1.crash".into(), json!([]), false.into());
    fs::write(file, shard.to_string()).unwrap();

    let merged = Reports::of(home.path(), &["merge", "shard"], "merged");
    let bug = &read_json(&merged.folder.join("summary.json"))["bugs"][0];
    assert_eq!(bug["location"], json!({"file": "pkg/pf/tfbridge/ids.go", "function": "extractID"}));
    assert!(
        bug["title"].as_str().unwrap().starts_with("The bridge panics in extractID: ")
            && bug["messages"][0].is_string()
    );
    let views =
        ["report.html", "report.md", "findings/unexplained-1.crash/description.md"].map(|name| merged.read(name));
    assert!(views.iter().chain([&merged.printed]).all(|view| view.contains("tfbridge.extractID (ids.go:")));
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

fn calibrate(arguments: &[&str]) -> Value {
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

/// The translator's own order differs here, so the case is not in the corpus.
#[test]
#[ignore = "needs Go"]
fn a_tie_that_go_breaks_in_its_own_way_has_its_known_cause() {
    let block = json!({"type": "set", "optional": true, "fields": {"q": {"type": "string", "optional": true, "sensitive": true}}});
    let steps =
        json!([{"op": "up", "config": {"p": [{}, {}, {"q": "hunter2"}, {}, {"q": "s3cret-b"}]}}, {"op": "refresh"}]);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {"p": block}}], "steps": steps}).to_string(),
    )
    .unwrap();
    let [real, model] =
        [MODELLED_RELEASE, "model"].map(|bridge| replay(&[file.path().into()], &["--bridge", bridge]).remove(0));
    assert_ne!(silent_traces(&real), silent_traces(&model));
    let divergences = real["divergences"].as_array().unwrap();
    assert!(!divergences.is_empty() && divergences.iter().all(|one| one["causes"] != json!([])), "{divergences:?}");
}
