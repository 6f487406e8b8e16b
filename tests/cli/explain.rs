//! `explain`. The files in `tests/recorded/` are what the real CLI wrote for a resource of 31 fields.

use std::fs;
use std::path::{Path, PathBuf};

use predicates::str::contains;
use serde_json::Value;

use crate::common::*;

/// Each of the recorded resource's strings starts with the first, and the others are its numbers.
const PRIVATE: [&str; 4] = ["hush-", "54321", "7777", "192.5"];

fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded").join(name)
}

fn bugs_of(text: impl Into<Vec<u8>>) -> Vec<Value> {
    let output = bridgefuzz().args(["explain", "-", "--json"]).write_stdin(text).output().unwrap();
    let bugs = json_lines(&output.stdout)[0]["bugs"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some(i32::from(!bugs.is_empty())));
    bugs
}

fn explain(text: impl Into<Vec<u8>>, out: &Path) -> assert_cmd::assert::Assert {
    let mut command = bridgefuzz();
    command
        .args(["explain", "-", "--schema"])
        .arg(recorded("schema.json"))
        .arg("--out")
        .arg(out)
        .write_stdin(text)
        .assert()
}

fn all_files(folder: &Path) -> Vec<PathBuf> {
    files_in(folder)
        .into_iter()
        .flat_map(|entry| if entry.is_dir() { all_files(&entry) } else { vec![entry] })
        .collect()
}

#[test]
fn a_message_is_known_whatever_its_names_colours_layout_and_encoding() {
    let text = "Diagnostics:\n  acme:dns:Zone (prod):\n    \u{1b}[31merror:\u{1b}[0m cannot decode \"acme_zone\": IsMaxItemsOne list\r\n    or set has too many (2) values";
    let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    assert_eq!(bugs_of(text)[0], "overflow-fails");
    assert_eq!(bugs_of(Vec::from_iter(wide)), bugs_of(text));
    let printed = bridgefuzz().args(["explain", "-"]).write_stdin(text).assert();
    printed.stdout(contains("Evidence: ")).stdout(contains("Since: v3.")).stdout(contains("Workaround: "));
}

#[test]
fn bugs_that_share_a_message_are_told_apart_by_its_circumstances() {
    let duplicate = |value: &str| {
        format!("error: Duplicate Set Element - This attribute contains duplicate values of: tftypes.{value}")
    };
    let place = |text: String, bug: &str| bugs_of(text).iter().position(|other| other == bug).unwrap();
    let numbers = "numbers-as-doubles";
    assert!(place(duplicate("Number<1>"), numbers) < place(duplicate("String<a>"), numbers));
    let lost = |status: &str| format!("acme:dns:Zone prod {status} error: panic: missing field in set: rule.1.tags");
    let replacing = "replace-without-change";
    assert!(place(lost("creating replacement"), replacing) < place(lost("**updating failed**"), replacing));
}

#[test]
fn a_panic_of_gos_own_fits_only_with_the_bridges_stack() {
    let panic = |function: &str| {
        format!("panic: runtime error: invalid memory address or nil pointer dereference\n{function}(0x0)\n\tx.go:1")
    };
    let bridge = "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge";
    assert_eq!(bugs_of(panic(&format!("{bridge}.extractSchemaInputs"))), ["import-panics-on-dynamic"]);
    assert!(bugs_of(panic(&format!("example.com/acme.readZone(0x0)\n{bridge}.(*Provider).Read"))).is_empty());
}

#[test]
fn a_release_that_lacks_a_bug_tells_against_it() {
    let panic = |release: &str| {
        format!(
            "panic: rawStateDeltaHelper cannot process unknown PropertyValue values\n\tgithub.com/pulumi/pulumi-terraform-bridge/v3@{release}/x.go"
        )
    };
    let against = |release| {
        let printed = bridgefuzz().args(["explain", "-"]).write_stdin(panic(release)).output().unwrap().stdout;
        String::from_utf8(printed).unwrap().contains("Against it")
    };
    assert!(against("v3.137.0") && !against("v3.120.0"));
}

#[test]
fn an_unrelated_error_gets_no_guess() {
    for text in [
        "error: creating bucket: AccessDenied: the caller is not allowed to do this",
        "error: update failed",
        "{\"a\": 1}",
    ] {
        bridgefuzz().args(["explain", "-"]).write_stdin(text).assert().success().stdout(contains("no known bug fits"));
    }
}

#[test]
fn a_log_and_an_export_each_give_a_small_finding_and_keep_their_values_to_themselves() {
    for (file, id) in [
        ("grpc.jsonl", "replace-without-change.replace"),
        ("export.json", "ignore-changes-panics-on-empty-block.crash"),
    ] {
        let (out, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(recorded(file)).unwrap());
        assert!(PRIVATE.iter().all(|value| text.contains(value)));
        let printed = String::from_utf8(explain(text, out.path()).code(1).get_output().stdout.clone()).unwrap();
        let first = printed.lines().find(|line| line.starts_with("1. ")).unwrap();
        assert!(first.ends_with(&format!("[{}]", id.split('.').next().unwrap())), "{printed}");

        let finding = out.path().join("findings").join(id);
        assert!(fs::read_to_string(finding.join("case.json")).unwrap().matches("\"type\"").count() <= 4);
        assert!(finding.join("repro_test.go").is_file());
        let written = all_files(out.path()).into_iter().map(|file| fs::read_to_string(file).unwrap());
        // The summary has timings, whose digits are anyone's.
        for text in written
            .chain([printed])
            .map(|text| text.lines().filter(|line| !line.contains("\"seconds\"")).collect::<String>())
        {
            assert_eq!(PRIVATE.iter().find(|value| text.contains(**value)), None);
        }
    }
}

#[test]
fn a_reformatted_log_is_the_same_log() {
    let (out, text) = (tempfile::tempdir().unwrap(), fs::read(recorded("grpc.jsonl")).unwrap());
    let array = serde_json::to_string_pretty(&json_lines(&text)).unwrap().replace('\n', "\r\n");
    let [plain, other] = [text, format!("\u{feff}{array}").into_bytes()]
        .map(|text| explain(text, out.path()).get_output().stdout.clone());
    assert_eq!(plain, other);
}

#[test]
fn a_stack_that_nothing_would_harm_is_said_to_be_safe() {
    let text = fs::read_to_string(recorded("export.json")).unwrap().replace("ignoreChanges", "unused");
    explain(text, tempfile::tempdir().unwrap().path()).stdout(contains("No harm would come"));
}

#[test]
fn what_cannot_be_run_is_refused_with_its_reason() {
    let (out, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(recorded("export.json")).unwrap());
    bridgefuzz().arg("explain").arg(recorded("export.json")).assert().code(2).stderr(contains("give --schema"));
    explain(&text[..text.len() / 2], out.path()).code(2).stderr(contains("standard input: ")).stderr(contains("line"));
    explain(text.replace(":Resource", ":Other"), out.path()).code(2).stderr(contains("which the schema lacks"));
    explain(format!("```json\n{text}"), out.path()).code(2).stderr(contains("line 1"));
    explain(" ", out.path()).code(2).stderr(contains("it is empty"));
}
