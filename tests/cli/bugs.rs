//! Bugs as people read them: their rank, the short report, `show`, and when a known cause is new.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::reports::Reports;
use crate::common::witness::all_quirks;
use crate::common::*;

fn witness(id: &str) -> String {
    corpus().join(format!("witnesses/{id}.json")).display().to_string()
}

fn on_witnesses(ids: &[&str], flags: &[&str]) -> Campaign {
    let files: Vec<_> = ids.iter().map(|id| witness(id)).collect();
    Campaign::run(
        &[&["--cases", "0"], flags, &["--corpus"], &Vec::from_iter(files.iter().map(String::as_str))].concat(),
    )
}

fn bugs(campaign: &Campaign) -> &[Value] {
    campaign.summary["bugs"].as_array().unwrap()
}

fn bug_ids(campaign: &Campaign) -> Vec<&str> {
    bugs(campaign).iter().map(|bug| bug["id"].as_str().unwrap()).collect()
}

fn show(folder: &Path, arguments: &[&str]) -> assert_cmd::assert::Assert {
    bridgefuzz().arg("show").args(arguments).arg("--in").arg(folder).assert()
}

#[test]
fn a_report_with_nothing_new_is_short_and_every_finding_is_in_one_bug() {
    let home = tempfile::tempdir().unwrap();
    let run = ["run", "--cases=300", "--seed=1", "--shard=1/1", "--canary", "--against=model@v3.120.0"];
    let file = Reports::of(home.path(), &run, "shard").folder.join("shard.json");
    // The longest that it can be: an audit and a comparison, with every note and many warnings.
    let mut shard = read_json(&file);
    let real = json!({"bridge": "v3.137.0", "terraform": "tofu", "bridge_is_real": true, "all_are_models": false});
    shard["settings"]["confirmed_on"] = real;
    shard["settings"]["engines"]["bridge_is_real"] = true.into();
    shard["settings"]["resources"] = json!(["cloud_disk"]);
    shard["settings"]["audit"] = json!({"tokens": [null], "settable_fields": 1, "notes": ["a", "b"], "gaps": []});
    shard["course"]["incidents"] = vec![json!({"engine": "bridge", "cause": "x", "repeats": false}); 30].into();
    let leads = shard["leads"].as_array_mut().unwrap();
    leads.retain(|lead| !lead["group"].as_str().unwrap().starts_with("regression"));
    leads.iter_mut().rev().take(8).for_each(|lead| lead["candidates"][0][1]["standing"] = "fixed".into());
    leads[0]["candidates"] = json!([]);
    fs::write(file, shard.to_string()).unwrap();

    let merged = Reports::of(home.path(), &["merge", "shard"], "out");
    assert!(merged.status == 0 && (30..=40).contains(&merged.printed.lines().count()), "{}", merged.printed);
    assert!(merged.printed.contains("\n5. ") && !merged.printed.contains("\n6. "));

    let summary = read_json(&merged.folder.join("summary.json"));
    let listed = |key: &str| summary[key].as_array().unwrap().iter();
    let mut grouped: Vec<_> = listed("bugs").flat_map(|bug| bug["findings"].as_array().unwrap()).collect();
    for finding in listed("findings") {
        grouped.remove(grouped.iter().position(|id| **id == finding["id"]).unwrap());
    }
    assert!(grouped.is_empty());
    let titles: BTreeSet<_> = listed("bugs").map(|bug| bug["title"].as_str().unwrap()).collect();
    assert!(titles.len() == listed("bugs").len() && listed("bugs").all(|bug| bug["location"]["file"].is_string()));

    let full = Reports::of(home.path(), &["merge", "shard", "--full"], "out").printed;
    assert!(listed("findings").all(|finding| full.contains(&format!("\n  {}: ", finding["id"].as_str().unwrap()))));
}

#[test]
fn a_rare_harm_does_not_rank_a_bug_and_only_bugs_are_counted() {
    let ids = [
        "defaults-in-raw-config.replace",
        "auto-name-keeps-old-name.action",
        "numbers-as-doubles.value",
        "secret-marks-follow-request.leak",
    ];
    let campaign = on_witnesses(&ids, &[]);
    let ranked =
        ["secret-marks-follow-request", "defaults-in-raw-config", "auto-name-keeps-old-name", "numbers-as-doubles"];
    assert_eq!(bug_ids(&campaign), ranked);
    assert_eq!(Vec::from_iter(bugs(&campaign).iter().map(|bug| &bug["kind"])), ["bug", "bug", "by-design", "inherent"]);
    assert!(campaign.printed.contains("Found 2 bugs (0 new); not counted as bugs: 1 behaviour by design, 1 inherent"));
    assert!(!campaign.printed.contains("auto-name"));
}

#[test]
fn what_is_new_comes_first_and_in_full() {
    let planted = ["--bridge", "model+omitted-block-sent-as-null"];
    let campaign = on_witnesses(&["secret-marks-follow-request.leak", "omitted-block-sent-as-null.advisory"], &planted);
    assert_eq!((campaign.status, bug_ids(&campaign)[0]), (1, "omitted-block-sent-as-null"));
    assert!(campaign.printed.starts_with("1 old bug is back\n"), "{}", campaign.printed);
    assert_eq!(campaign.printed.matches("  Replay: ").count(), 1);
}

#[test]
fn bugs_without_a_cause_have_titles_of_their_own_and_a_place_to_start() {
    let campaign = Campaign::run(&["--canary", "--cases", "1", "--seed", "1"]);
    let canary = read_json(&campaign.out.path().join("canary/summary.json"));
    let lost = &canary["bugs"][0];
    assert!(
        lost["title"].as_str().unwrap().starts_with("A change is lost on update of an SDKv2 resource with "),
        "{lost}"
    );
    assert_eq!(lost["location"], json!({"file": "pkg/tfbridge/provider.go", "function": "Provider.Diff"}));
    assert_eq!(lost["location_basis"], "request");
}

#[test]
fn show_prints_one_bug_by_its_id_or_a_findings() {
    let campaign = on_witnesses(&["old-default-kept.action", "old-default-kept.replace"], &[]);
    let folder = campaign.out.path();
    let replay = |id| contains(format!("Replay: bridgefuzz replay {}\n", folder.join("findings").join(id).display()));
    show(folder, &["old-default-kept"]).success().stdout(replay("old-default-kept.action").and(contains("Where: ")));
    show(folder, &["old-default-kept.replace"]).success().stdout(replay("old-default-kept.replace"));
    let issue = fs::read_to_string(folder.join("findings/old-default-kept.action/description.md")).unwrap();
    assert!(issue.starts_with("# SDKv2: a default changed") && issue.contains("pkg/tfbridge/schema.go"));
    show(folder, &["old-default-kept", "--issue"]).success().stdout(issue);

    show(folder, &["sensitive-id-panics"]).success().stdout(contains("Message: ")).stderr(contains("the catalogue"));
    show(folder, &["old-default-kep"]).code(2).stderr(contains("did you mean `old-default-kept`"));
    show(folder, &["../findings/old-default-kept.action"]).code(2);
    show(&folder.join("findings"), &["old-default-kept"]).code(2).stderr(contains("no campaign"));
    fs::write(folder.join("bugs.json"), "[{\"id\": 1}]").unwrap();
    show(folder, &["old-default-kept"]).code(2).stderr(contains("bugs.json: at [0].id"));
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let (old, home) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"), tempfile::tempdir().unwrap());
    show(&old, &["fraction-truncated"]).success().stdout(contains("Found by bridgefuzz as `fraction-truncated.leak`"));
    bridgefuzz().arg("replay").arg(&old).assert().code(1);

    let merged = Reports::of(home.path(), &["merge", old.to_str().unwrap()], "out");
    let [before, after] = [&old, &merged.folder].map(|folder| read_json(&folder.join("summary.json")));
    assert_eq!((merged.status, &after["findings"]), (0, &before["findings"]));
    assert_eq!(after["bugs"][0]["id"], "fraction-truncated");
}

#[test]
fn quirks_takes_names() {
    let output =
        bridgefuzz().args(["quirks", "--json", "sensitive-id-panics", "refresh-forgets-defaults.action"]).output();
    let names: Vec<_> = json_lines(&output.unwrap().stdout).iter().map(|quirk| quirk["name"].clone()).collect();
    assert_eq!(names, ["refresh-forgets-defaults", "sensitive-id-panics"]);
    bridgefuzz().args(["quirks", "sensitive-id-panics"]).assert().success().stdout(contains("Where: extractID in "));
    bridgefuzz().args(["quirks", "--check", "refresh-forgets-defaults"]).assert().success().stdout(contains("1 fixed"));
    bridgefuzz().args(["quirks", "sensitive-id-panic"]).assert().code(2).stderr(contains("did you mean"));
}

#[test]
fn a_finding_replays_by_its_folder_and_from_anywhere() {
    let campaign = on_witnesses(&["old-default-kept.action", "sensitive-id-panics.crash"], &[]);
    let replayed = |path: &str| {
        let output = bridgefuzz().args(["replay", "--json"]).arg(campaign.out.path().join(path)).assert().code(1);
        json_lines(&output.get_output().stdout).len()
    };
    let all = campaign.findings().len();
    assert_eq!(["findings/old-default-kept.action", "findings", "."].map(replayed), [1, all, all]);
    bridgefuzz().args(["run", "--cases", "0"]).assert().code(2).stderr(contains("needs --corpus"));

    #[cfg(unix)]
    {
        let issue =
            fs::read_to_string(campaign.out.path().join("findings/old-default-kept.action/description.md")).unwrap();
        let command = issue.lines().find(|line| line.starts_with("printf ")).unwrap();
        let script = format!("bridgefuzz() {{ \"$0\" \"$@\"; }}; {command}");
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bridgefuzz")]).current_dir("/");
        shell.assert().code(1).stdout(contains("cause: old-default-kept"));
    }
}

#[test]
fn a_case_that_compared_little_says_so() {
    let replayed = |config: Value| {
        let fields = json!({
            "node_count": {"type": "int", "optional": true},
            "rule": {"type": "list", "optional": true, "fields": {"from_port": {"type": "int", "required": true}}},
        });
        let steps = [json!({"op": "up", "config": config}), json!({"op": "refresh"})];
        let case = json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": fields}], "steps": steps});
        bridgefuzz().args(["replay", "-"]).write_stdin(case.to_string()).assert().success()
    };
    let refused =
        contains("Both sides refuse step 0, so no state was compared there, and the 1 step after it did not run");
    replayed(json!({"rule": [{}]})).stdout(refused.and(contains("No divergence").not()));
    replayed(json!({"nodeCount": 1})).stdout(contains("`nodeCount` is Pulumi's name for `node_count`"));
    replayed(json!({"rules": []})).stdout(contains("`rules` is Pulumi's name for `rule`"));
    replayed(json!({"rule": [{"fromPort": 1}]})).stdout(contains("`fromPort` is Pulumi's name for `from_port`"));
    replayed(json!({"node_count": 1})).stdout(contains("No divergence.").and(contains("Pulumi's name").not()));
}

#[test]
#[ignore = "needs many cases"]
fn a_default_campaign_has_nothing_new_and_no_usual_harm_is_a_rare_one() {
    let campaign = Campaign::run(&["--cases", "40000", "--seed", "3"]);
    assert!(campaign.status == 0 && campaign.printed.lines().count() <= 40, "{}", campaign.printed);
    for quirk in all_quirks() {
        let name = quirk["name"].as_str().unwrap();
        let own = campaign.findings().iter().filter(|one| one["id"].as_str().unwrap().starts_with(&format!("{name}.")));
        let hits = |finding: &Value| finding["hits"].as_u64().unwrap();
        let usual = own.clone().find(|finding| finding["severity"] == quirk["harm"]).map_or(0, hits);
        let commonest = own.map(hits).max().unwrap_or(0);
        assert!(commonest < 100 || usual * 40 >= commonest, "{name}: {usual} of {commonest}");
    }
}
