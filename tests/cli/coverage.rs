//! `run --guided`.

use predicates::str::contains;
use serde_json::Value;

use crate::common::reports::Reports;
use crate::common::*;

#[test]
fn only_a_real_bridge_can_guide() {
    bridgefuzz().args(["run", "--guided"]).assert().code(2).stderr(contains("--guided needs a real bridge"));
}

#[test]
#[ignore = "needs Go"]
fn shards_add_up_and_the_kept_cases_reach_it_all_again() {
    let home = tempfile::tempdir().unwrap();
    let guided = ["run", "--guided", "--seed=1", "--bridge", MODELLED_RELEASE, "--against", MODELLED_RELEASE];
    let run = |more: &[&str], out| Reports::of(home.path(), &[&guided[..], more].concat(), out);
    let coverage = |reports: &Reports| read_json(&reports.folder.join("summary.json"))["coverage"].clone();
    let reached = |coverage: &Value| coverage["reached"].as_u64().unwrap();
    let shards = [("--shard=1/2", "one"), ("--shard=2/2", "two")]
        .map(|(shard, out)| coverage(&run(&["--cases=40", shard], out)));

    let merged = Reports::of(home.path(), &["merge", "one", "two"], "merged");
    let whole = coverage(&merged);
    assert!(merged.printed.starts_with("No regression since bridge v3.137.0\n"), "{}", merged.printed);
    assert!(shards.iter().all(|shard| reached(shard) < reached(&whole)));
    assert!(reached(&whole) * 10 > whole["statements"].as_u64().unwrap() * 6, "the starting cases have gone stale");
    assert_eq!((&whole["changed"], &whole["changed_reached"]), (&0.into(), &0.into()));
    let files = whole["files"].as_object().unwrap();
    assert_eq!(files.values().map(reached).sum::<u64>(), reached(&whole));
    assert!(reached(&files["pkg/tfbridge/provider.go"]["functions"]["Provider.Diff"]) > 0);
    assert_eq!(reached(&files["pkg/tfbridge/main.go"]["functions"]["Main"]), 0);

    // The order of a Go map decides a few statements.
    let again = coverage(&run(&["--cases=0", "--corpus", "merged/kept.jsonl"], "again"));
    assert!(reached(&again).abs_diff(reached(&whole)) < 30, "{} {}", reached(&again), reached(&whole));
}
