//! Signals, a full disk, and folders that hold more than bridgefuzz's own files.
#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};

use crate::common::running::*;
use crate::common::*;
use predicates::str::contains;

const SMALL: [&str; 4] = ["--cases", "60", "--seed", "1"];
const OTHER: [&str; 4] = ["--cases", "300", "--seed", "2"];

#[test]
fn a_signal_leaves_a_valid_partial_report() {
    let runs = [("INT", 130), ("TERM", 143), ("HUP", 129)].map(|(signal, status)| {
        let out = tempfile::tempdir().unwrap();
        let run = ["run", "--time", "1h", "--jobs", "1", "--features", "max-items-one,default", "--out"];
        (Running::start(plain_bridgefuzz().args(run).arg(out.path())), out, signal, status)
    });
    for (mut running, out, signal, status) in runs {
        assert!(running.await_progress().ends_with(" of 1h"));
        // As `timeout` does, which signals the process and then its group.
        running.signal(signal);
        running.signal(signal);
        assert_eq!(running.status(), Some(status));
        let summary = read_json(&out.path().join("summary.json"));
        assert!(summary["partial"] == "interrupted" && summary["compared"].as_u64() > Some(0), "{summary}");
        bridgefuzz()
            .arg("replay")
            .arg(out.path().join(summary["findings"][0]["case"].as_str().unwrap()))
            .assert()
            .code(1);
        assert!(fs::read_to_string(out.path().join("report.md")).unwrap().contains("this report is partial"));
    }
}

#[test]
fn a_kill_while_the_report_is_written_leaves_the_earlier_one() {
    // The kill has to land within the writing, so it may take a few tries.
    let killed_in_time = (0..20).find_map(|_| {
        let earlier = Campaign::run(&SMALL);
        let (before, staging) = (contents(earlier.out.path()), earlier.out.path().join(".bridgefuzz-staging"));
        let mut running =
            Running::start(plain_bridgefuzz().arg("run").args(OTHER).arg("--out").arg(earlier.out.path()));
        running.await_path(&staging.join("0"));
        drop(running);
        staging.join("both").exists().then_some((earlier, before))
    });
    let (earlier, before) = killed_in_time.unwrap();
    let mut after = contents(earlier.out.path());
    after.retain(|name, _| !name.starts_with(".bridgefuzz-staging/"));
    assert!(after == before);

    bridgefuzz().arg("run").args(SMALL).arg("--out").arg(earlier.out.path()).assert().success();
    assert!(contents(earlier.out.path()).keys().eq(before.keys()));
}

#[test]
fn a_full_disk_leaves_the_earlier_report() {
    let earlier = Campaign::run(&SMALL);
    let before = contents(earlier.out.path());
    // A limit on the size of files fails a write halfway, as a full disk does.
    for blocks in [1, 32] {
        let mut limited = Command::new("sh");
        limited.args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_bridgefuzz"),
        ]);
        let assert =
            assert_cmd::Command::from_std(limited).arg("run").args(OTHER).arg("--out").arg(earlier.out.path()).assert();
        assert.code(3).stderr(contains("cannot write to")).stdout(contains("\nFound "));
        assert!(contents(earlier.out.path()) == before);
    }
}

#[test]
fn files_that_bridgefuzz_did_not_write_are_kept() {
    let out = tempfile::tempdir().unwrap();
    let run =
        |arguments: &[&str]| bridgefuzz().arg("run").args(arguments).arg("--out").arg(out.path()).assert().success();
    fs::write(out.path().join("report.md"), "my report").unwrap();
    run(&SMALL).stderr(contains("report.md was not as bridgefuzz wrote it"));

    let findings = read_json(&out.path().join("summary.json"))["findings"].clone();
    let [edited, gone] = [0, 1].map(|index| findings[index]["case"].as_str().unwrap().to_owned());
    fs::write(out.path().join(&edited), "my edit").unwrap();
    fs::write(out.path().join("findings/notes.txt"), "my notes").unwrap();
    run(&["--cases", "1", "--seed", "5", "--features", "computed", "--bridge", "model@ideal"]);

    let mut left = contents(out.path());
    left.retain(|name, text| name.contains('/') || text.starts_with("my "));
    let mine = [(edited.as_str(), "my edit"), ("findings/notes.txt", "my notes"), ("report.md.kept-1", "my report")];
    assert_eq!(left, mine.map(|(name, text)| (name.to_owned(), text.to_owned())).into());
    assert!(!out.path().join(gone).parent().unwrap().exists());
}

#[test]
fn a_folder_without_a_manifest_is_taken_over() {
    let out = tempfile::tempdir().unwrap();
    let old = out.path().join("findings/long-gone.crash");
    fs::create_dir_all(&old).unwrap();
    fs::write(old.join("case.json"), "{}").unwrap();
    let summary = r#"{"format": 1, "mean_fields": 7.1, "findings": [{"id": "long-gone.crash"}]}"#;
    fs::write(out.path().join("summary.json"), summary).unwrap();
    bridgefuzz().arg("run").args(SMALL).arg("--out").arg(out.path()).assert().success();
    assert!(!old.exists() && !out.path().join("summary.json.kept-1").exists());
}

#[test]
fn a_canary_does_not_outlive_its_run() {
    let earlier = Campaign::run(&["--cases=1", "--seed=1", "--canary"]);
    let canary = earlier.out.path().join("canary");
    assert!(canary.join("summary.json").exists());
    bridgefuzz().args(["run", "--cases=1", "--seed=1", "--out"]).arg(earlier.out.path()).assert().success();
    assert!(!canary.exists());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let out = tempfile::tempdir().unwrap();
    let run = ["run", "--cases", "60", "--seed", "1", "--out", out.path().to_str().unwrap()];
    for arguments in [&["generate", "--cases", "1000000000"][..], &["quirks"], &["completions", "bash"], &run] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = plain_bridgefuzz().args(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let complaints = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && !complaints.contains("error") && !complaints.contains("panic"),
            "{complaints}"
        );
    }
}
