//! `speed`.

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::Value;

fn speed() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bridgefuzz"));
    command.arg("speed");
    command
}

#[test]
fn a_missing_opentofu_is_an_engine_failure() {
    let folder = tempfile::tempdir().unwrap();
    speed().arg("--terraform").arg(folder.path().join("absent")).assert().code(3).stderr(contains("absent"));
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn every_pair_is_timed() {
    let assert = speed().args(["--cases", "10", "--json"]).assert().success();
    let report: Value = serde_json::from_slice(&assert.get_output().stdout).unwrap();
    let pairs = report["pairs"].as_array().unwrap();
    let real: Vec<_> = pairs.iter().map(|pair| [pair["bridge"] != "model", pair["terraform"] != "model"]).collect();
    assert_eq!(real, [[false, false], [true, false], [false, true], [true, true]]);
    let rate = |pair: &Value| pair["cases_per_second"].as_f64().unwrap();
    for pair in pairs {
        assert!((rate(pair) * pair["ratio"].as_f64().unwrap() / rate(&pairs[0]) - 1.0).abs() < 1e-9, "{pair}");
    }
}
