//! `run`, `generate` and `shrink` on the models.

use crate::common::*;
use predicates::str::contains;
use serde_json::{Value, json};

fn field_count(fields: &Value) -> usize {
    let fields = fields.as_object().into_iter().flatten();
    fields.map(|(_, field)| 1 + field_count(&field["fields"]) + field_count(&field["elem"]["fields"])).sum()
}

#[test]
#[ignore = "needs many cases"]
fn a_campaign_finds_the_known_bugs_once_each_and_minimal() {
    let campaign = Campaign::run(&["--sdk", "sdkv2", "--cases", "30000", "--seed", "1", "--full"]);
    let ids = [
        "planned-overflow-panics.crash",
        "returned-overflow-panics.crash",
        "replace-without-change.replace",
        "defaults-in-raw-config.advisory",
        "empty-one-item-list.advisory",
        "old-default-kept.action",
        "import-drops-whole-group.failure",
        "numbers-as-doubles.value",
    ];
    for id in ids {
        let findings: Vec<_> = campaign.findings().iter().filter(|finding| finding["id"] == id).collect();
        let [finding] = findings[..] else { panic!("{id} was found {} times", findings.len()) };
        let case = read_json(&campaign.case_of(finding));
        assert!(
            field_count(&case["schemas"][0]["fields"]) <= 4 && case["steps"].as_array().unwrap().len() <= 2,
            "{case}"
        );
        assert_eq!((&finding["new"], &finding["confirmed"]), (&json!(false), &Value::Null));
        bridgefuzz()
            .arg("replay")
            .arg(campaign.case_of(finding))
            .assert()
            .code(1)
            .stdout(contains(id.split('.').next().unwrap()));
    }

    let order = ["crash", "replace", "leak", "action", "failure", "value", "advisory"];
    let ranks =
        campaign.findings().iter().map(|finding| order.iter().position(|severity| finding["severity"] == *severity));
    assert!(ranks.is_sorted());
    assert_eq!(campaign.printed.matches("  Replay: bridgefuzz replay ").count(), campaign.findings().len());
    let unconfirmed =
        [": known, unconfirmed, ", ": NEW, unconfirmed, "].map(|line| campaign.printed.matches(line).count());
    assert_eq!(unconfirmed[0] + unconfirmed[1], campaign.findings().len());
    assert_eq!(campaign.status == 1, campaign.findings().iter().any(|finding| finding["new"] == true));
}

#[test]
#[ignore = "needs many cases"]
fn two_jobs_give_the_results_of_one() {
    let [one, two] = ["1", "2"].map(|jobs| Campaign::run(&["--cases", "1500", "--seed", "2", "--jobs", jobs]));
    let timeless = |campaign: &Campaign| {
        let mut summary = campaign.summary.clone();
        summary["seconds"].take();
        summary
    };
    assert_eq!(timeless(&one), timeless(&two));
    assert!(one.findings().len() > 10);
    for finding in one.findings() {
        assert_eq!(read_json(&one.case_of(finding)), read_json(&two.case_of(finding)));
    }
}

#[test]
#[ignore = "needs many cases"]
fn the_summary_counts_what_was_exercised() {
    // With fewer cases, chance alone moves the shares by more than their margin.
    let summary = Campaign::run(&["--cases", "20000", "--seed", "3"]).summary;
    let number = |key: &str| summary[key].as_f64().unwrap();
    assert_eq!((number("format"), number("seed"), number("cases")), (1.0, 3.0, 20000.0));
    assert!(number("mean_fields") >= 6.0 && number("mean_steps") >= 3.0, "{summary}");
    assert!(number("compared_to_last_step") >= 0.9 * number("meant_valid"), "{summary}");
    assert!(summary["features"]["refresh"].as_u64() > Some(100));
}

#[test]
#[ignore = "needs many cases"]
fn focus_finds_more_of_its_class() {
    let hits = |focus: &[&str]| {
        let arguments = [&["--cases", "1500", "--seed", "4"], focus].concat();
        Campaign::run(&arguments).summary["classes"]["default"].as_u64().unwrap()
    };
    assert!(hits(&["--focus", "default"]) > 2 * hits(&[]));
}

#[test]
fn generated_cases_repeat_and_can_be_replayed() {
    let generate = |seed| bridgefuzz().args(["generate", "--cases", "200", "--seed", seed]).output().unwrap().stdout;
    assert_eq!(generate("7"), generate("7"));
    assert_ne!(generate("7"), generate("8"));
    let replayed = bridgefuzz().args(["replay", "--json", "-"]).write_stdin(generate("7")).assert().code(1);
    assert_eq!(json_lines(&replayed.get_output().stdout).len(), 200);
}

#[test]
fn shrinking_keeps_the_divergence() {
    let shrunk = bridgefuzz().arg("shrink").arg(case_file("refresh-restores-block")).assert().success();
    let shrunk = shrunk.get_output().stdout.clone();
    assert!(field_count(&json_lines(&shrunk)[0]["schemas"][0]["fields"]) <= 3);
    bridgefuzz()
        .args(["replay", "-"])
        .write_stdin(shrunk)
        .assert()
        .code(1)
        .stdout(contains("cause: refresh-copies-whole-value"));
    bridgefuzz().arg("shrink").arg(case_file("node-pool-taints")).assert().code(2).stderr(contains("no divergence"));
}

#[test]
fn a_missing_engine_says_what_to_install() {
    let empty = tempfile::tempdir().unwrap();
    for (engine, advice) in [(["--bridge", MODELLED_RELEASE], "Go"), (["--terraform", "tofu"], "OpenTofu")] {
        let mut command = bridgefuzz();
        command.env("PATH", empty.path()).env("BRIDGEFUZZ_CACHE", empty.path()).arg("replay").arg(case_file("null-id"));
        command.args(engine).assert().code(3).stderr(contains(advice)).stderr(contains("nstall"));
    }
}

#[test]
#[ignore = "needs many cases"]
fn configs_of_the_wrong_shape_never_break_the_models() {
    let generated = bridgefuzz().args(["generate", "--cases", "2000", "--seed", "9"]).output().unwrap().stdout;
    let mut stream = String::new();
    for mut case in json_lines(&generated) {
        // Each argument of one step gets its neighbour's value. A case may not make a single block unknown.
        let schemas = case["schemas"].as_array().unwrap().clone();
        let is_block = |name: &str| schemas.iter().any(|schema| schema["fields"][name]["mode"] == "block");
        let steps = case["steps"].as_array_mut().unwrap();
        let step = stream.len() % steps.len();
        if let Some(config) = steps[step].get_mut("config").and_then(Value::as_object_mut) {
            let values: Vec<_> = config.values().cloned().collect();
            for ((name, value), other) in config.iter_mut().zip(values.iter().cycle().skip(1)) {
                if !(is_block(name) && other.to_string().contains("$unknown")) {
                    *value = other.clone();
                }
            }
        }
        stream += &format!("{case}\n");
    }
    let replayed = bridgefuzz().args(["replay", "--json", "-"]).write_stdin(stream).assert().code(1);
    assert_eq!(json_lines(&replayed.get_output().stdout).len(), 2000);
}
