//! `score`, as far as it runs without the old releases.

use std::fs;
use std::path::Path;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::*;

fn save(folder: &Path, fix: u32, seconds: f64, caught: Value) {
    let terms = json!({"bad": "v3.136.0", "good": "v3.137.0", "seed": 1, "guided": false});
    let hunt = json!({"terms": terms, "cases": 70, "not_compared": 0, "cpu_seconds": seconds, "caught": caught});
    fs::write(folder.join(format!("{fix}.json")), hunt.to_string()).unwrap();
}

#[test]
fn what_an_earlier_run_has_finished_is_not_run_again_and_every_miss_has_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), 3568, 2.5, json!({}));
    save(folder.path(), 3569, 300.5, Value::Null);
    let score = |more: &[&str]| {
        let mut command = bridgefuzz();
        command
            .env("PATH", "")
            .env("BRIDGEFUZZ_CACHE", folder.path())
            .args(["score", "--fix=3457,3505,3568,3569", "--out"])
            .arg(folder.path())
            .args(more)
            .assert()
    };

    score(&[]).code(1).stdout(contains("Caught 1 of 3 in scope, and 1 within 10 CPU-seconds.\nOut of scope: 1."));
    let rows = json_lines(&score(&["--json"]).get_output().stdout);
    let results = Vec::from_iter(rows.iter().map(|row| (row["result"].as_str().unwrap(), row["reason"].is_string())));
    assert_eq!(results, [("missed", true), ("out-of-scope", true), ("caught", false), ("missed", true)]);

    score(&["--seed=2"]).code(2).stderr(contains("3568.json: it is from a run with another --seed"));
    score(&["--fix=1"]).code(2).stderr(contains("no such pull request"));
    // More time makes it go on with the one that it missed, for which it needs Go.
    score(&["--time=6m"]).code(3).stderr(contains("Running v3.136.0 against v3.137.0, for 3569\n"));
}
