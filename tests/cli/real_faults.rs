//! Real engines that die, hang or print rubbish: `cargo test --profile checks --test cli real_faults -- --ignored`.
//!
//! Each is the real one behind a shell script, which misbehaves when it sees a marked case.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::reports::Reports;
use crate::common::running::*;
use crate::common::*;
use serde_json::{Value, json};

const MARK: &str = "poison";

/// A folder with a cache of its own, a marked case, and a place for temporary files.
struct Bench(tempfile::TempDir);

impl Bench {
    fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        let case = json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {"x": {"type": "string", "optional": true}}}],
            "steps": [{"op": "up", "config": {"x": MARK}}]});
        fs::write(bench.path("marked.json"), case.to_string()).unwrap();
        ["cache", "tmp"].into_iter().for_each(|folder| fs::create_dir(bench.path(folder)).unwrap());
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Notes the number of its process, so that a test can look for it later.
    fn script(&self, path: &Path, body: &str) {
        fs::write(path, format!("#!/bin/sh\necho $$ >>'{}'\n{body}\n", self.path("pids").display())).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Puts a script in place of the probe. `fault` runs instead of passing a marked request on.
    fn wrap_probe(&self, fault: &str) {
        self.relay(&format!("*{MARK}*) {fault};;"));
    }

    /// The arms of a `case` over each request, which they may change.
    fn relay(&self, arms: &str) {
        let real = real_probe();
        let relay = format!(
            "exec 3>&1\nwhile IFS= read -r line; do case $line in {arms} esac; printf '%s\\n' \"$line\"; done | '{}'",
            real.display()
        );
        self.script(&self.path("cache").join(real.file_name().unwrap()), &relay);
    }

    /// A campaign on the marked case alone.
    fn run_marked(&self, arguments: &[&str]) -> (Option<i32>, Value) {
        let output = self.command(arguments).arg("--cases=0").output().unwrap();
        assert!(self.path("out/summary.json").exists(), "{}", String::from_utf8_lossy(&output.stderr));
        (output.status.code(), read_json(&self.path("out/summary.json")))
    }

    fn wrap_tofu(&self, fault: &str) -> String {
        self.script(&self.path("tofu"), &format!("if grep -q {MARK} ./*.tf; then {fault}; fi\nexec tofu \"$@\""));
        self.path("tofu").display().to_string()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = plain_bridgefuzz();
        command.current_dir(&self.0).args([
            "run",
            "--seed",
            "1",
            "--jobs",
            "1",
            "--out",
            "out",
            "--corpus",
            "marked.json",
        ]);
        command.args(["--features", "computed"]).args(arguments).env("TMPDIR", self.path("tmp"));
        if fs::read_dir(self.path("cache")).unwrap().next().is_some() {
            command.env("BRIDGEFUZZ_CACHE", self.path("cache"));
        }
        command
    }

    fn run(&self, engine: [&str; 2], patience: &str) -> (Option<i32>, Value) {
        let output =
            self.command(&engine).args(["--cases", "3"]).env("BRIDGEFUZZ_PATIENCE", patience).output().unwrap();
        assert!(self.path("out/summary.json").exists(), "{}", String::from_utf8_lossy(&output.stderr));
        self.assert_nothing_is_left();
        (output.status.code(), read_json(&self.path("out/summary.json")))
    }

    fn assert_nothing_is_left(&self) {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0);
        let groups = fs::read_to_string(self.path("pids")).unwrap();
        let is_alive = |line: &str| {
            let [group, state] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
            !state.starts_with('Z') && groups.lines().any(|ours| ours == group)
        };
        // A process that has been killed may still be on its way out.
        let all_ended = (0..100).any(|attempt| {
            std::thread::sleep(std::time::Duration::from_millis(attempt));
            let listed = Command::new("ps").args(["-A", "-o", "pgid=", "-o", "stat="]).output().unwrap().stdout;
            !String::from_utf8(listed).unwrap().lines().any(is_alive)
        });
        assert!(all_ended, "one of these process groups is still running: {groups}");
    }

    fn assert_lost_only_the_marked_case(&self, summary: &Value, engine: &str, cause: &str) {
        assert_eq!(
            (&summary["cases"], &summary["compared"], &summary["partial"]),
            (&json!(4), &json!(3), &Value::Null)
        );
        assert_eq!(summary["not_compared"], json!({format!("{engine}-lost"): 1}));
        let [incident] = &summary["incidents"].as_array().unwrap()[..] else { panic!("{}", summary["incidents"]) };
        assert!(incident["engine"] == engine && incident["repeats"] == true, "{incident}");
        assert!(incident["cause"].as_str().unwrap().contains(cause), "{incident}");
        assert_eq!(
            read_json(&self.path("out").join(incident["case"].as_str().unwrap()))["steps"][0]["config"]["x"],
            MARK
        );
    }
}

/// The cached probe, found by the name that a run with an empty cache and no Go wants for it.
fn real_probe() -> PathBuf {
    replay(&[case_file("null-id")], &["--bridge", MODELLED_RELEASE]);
    let empty = tempfile::tempdir().unwrap();
    let mut command = bridgefuzz();
    command.env("PATH", "").env("BRIDGEFUZZ_CACHE", empty.path()).arg("replay").arg(case_file("null-id"));
    command.args(["--bridge", MODELLED_RELEASE]).assert().code(3);
    let name = files_in(empty.path())[0].with_extension("");
    let cache =
        std::env::var_os("BRIDGEFUZZ_CACHE").map_or_else(|| dirs::cache_dir().unwrap().join("bridgefuzz"), Into::into);
    cache.join(name.file_name().unwrap())
}

#[test]
#[ignore = "needs Go"]
fn generating_many_schemas_does_not_use_up_the_open_files() {
    let case = r#"{"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {}, "bridge": {"typed": true}}], "steps": [{"op": "up", "config": {}}]}"#;
    let cases = String::from_iter(
        (0..150).map(|version| case.replace(r#"{"fields""#, &format!(r#"{{"version": {version}, "fields""#))),
    );
    let replay = ["replay", "-", "--bridge", MODELLED_RELEASE];
    bridgefuzz().args(replay).write_stdin(case).assert().code(0);
    let mut limited = assert_cmd::Command::new("sh");
    limited.args(["-c", r#"ulimit -n 1024 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_bridgefuzz")]).args(replay);
    limited.write_stdin(cases).assert().code(0);
}

#[test]
#[ignore = "needs Go"]
fn a_probe_that_dies_hangs_or_prints_rubbish_costs_one_case() {
    let faults = [
        ("echo 'fatal error: stack overflow' >&2; kill -9 0", "fatal error: stack overflow", "30s"),
        ("sleep 600", "gave no answer", "4s"),
        ("echo 'Segmentation?' >&3", "other than a response", "30s"),
        ("echo '{}' >&3", "it has no result", "30s"),
    ];
    for (fault, cause, patience) in faults {
        let bench = Bench::new();
        bench.wrap_probe(fault);
        let (status, summary) = bench.run(["--bridge", MODELLED_RELEASE], patience);
        bench.assert_lost_only_the_marked_case(&summary, "bridge", cause);
        assert_eq!(status, Some(1));
    }
}

#[test]
#[ignore = "needs Go"]
fn a_probe_that_dies_only_once_costs_nothing() {
    let bench = Bench::new();
    bench.wrap_probe("[ -e died ] || { : >died; kill -9 0; }");
    let (status, summary) = bench.run(["--bridge", MODELLED_RELEASE], "30s");
    assert_eq!(
        (status, &summary["compared"], &summary["incidents"][0]["repeats"]),
        (Some(0), &json!(4), &json!(false))
    );
}

#[test]
#[ignore = "needs Go"]
fn a_probe_that_never_works_ends_the_campaign_with_a_partial_report() {
    let bench = Bench::new();
    bench.script(&bench.path("cache").join(real_probe().file_name().unwrap()), "exit 1");
    let output = bench.command(&["--bridge", MODELLED_RELEASE, "--time", "1h"]).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(read_json(&bench.path("out/summary.json"))["partial"].as_str().unwrap().contains("10 cases in a row"));
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn an_opentofu_that_dies_hangs_or_prints_rubbish_costs_one_case() {
    let faults = [
        ("kill -9 $$", "stopped (signal: 9", "30s"),
        ("sleep 600", "gave no answer", "4s"),
        ("echo '<html>'; echo '<html>' >terraform.tfstate; exit 0", "printed no result", "30s"),
    ];
    for (fault, cause, patience) in faults {
        let bench = Bench::new();
        let (status, summary) = bench.run(["--terraform", &bench.wrap_tofu(fault)], patience);
        bench.assert_lost_only_the_marked_case(&summary, "terraform", cause);
        assert_eq!(status, Some(0));
    }
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn a_signal_ends_even_a_stuck_engine() {
    for (signal, status, stuck_is_tofu) in [("TERM", 143, false), ("INT", 130, true), ("HUP", 129, true)] {
        let bench = Bench::new();
        Reports::of(bench.0.path(), &["run", "--cases=5", "--seed=1"], "out");
        let earlier = contents(&bench.path("out"));
        let stick = format!(": >'{}'; sleep 600", bench.path("stuck").display());
        bench.wrap_probe(if stuck_is_tofu { ":" } else { &stick });
        let tofu = bench.wrap_tofu(if stuck_is_tofu { &stick } else { ":" });
        let mut command = bench.command(&["--bridge", MODELLED_RELEASE, "--terraform", &tofu, "--cases", "3"]);
        let mut running = Running::start(command.env("BRIDGEFUZZ_PATIENCE", "1h"));
        assert!(running.await_path(&bench.path("stuck")));
        running.signal(signal);
        assert_eq!(running.status(), Some(status));
        // No case was finished, so there is nothing to replace the earlier report with.
        assert_eq!(contents(&bench.path("out")), earlier);
        bench.assert_nothing_is_left();
    }
}

#[test]
#[ignore = "needs Go"]
fn two_runs_share_one_build_of_the_probe() {
    let cache = tempfile::tempdir().unwrap();
    let replay = || {
        let mut command = plain_bridgefuzz();
        command.env("BRIDGEFUZZ_CACHE", cache.path()).arg("replay").arg(case_file("null-id"));
        command.args(["--bridge", MODELLED_RELEASE]).output().unwrap()
    };
    let outputs = std::thread::scope(|scope| [scope.spawn(replay), scope.spawn(replay)].map(|run| run.join().unwrap()));
    let printed = outputs.each_ref().map(|output| String::from_utf8_lossy(&output.stderr));
    assert_eq!(outputs.each_ref().map(|output| output.status.code()), [Some(1); 2], "{printed:?}");
    assert_eq!(printed.iter().filter(|printed| printed.contains("Building the probe")).count(), 1);
    // The probe, its pins and its lock.
    assert_eq!(files_in(cache.path()).len(), 3);
}

/// A bug that no quirk explains: Create is given another value. `when` is a shell's test of the file `count`, which has
/// a line for each run of the marked case so far, and `after` is run on each request from the second run on.
fn planted_bug(when: &str, after: &str) -> String {
    let count = "n=$(cat count 2>/dev/null | wc -l)";
    let alter = format!("line=$(printf '%s' \"$line\" | sed s/{MARK}/other/)");
    format!(
        "*'\"op\":\"create\"'*'\"preview\":true'*) ;; \
         *'\"op\":\"create\"'*{MARK}*) {count}; echo >>count; if {when}; then {alter}; fi;; \
         *'\"op\":\"check\"'*) {count}; {after};;"
    )
}

fn new_findings(summary: &Value) -> Vec<&Value> {
    summary["findings"].as_array().unwrap().iter().filter(|finding| finding["new"] == true).collect()
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn a_divergence_that_does_not_always_repeat_is_saved_with_its_rate() {
    for (when, confirm, rate) in
        [("[ $n = 0 ]", None, 0), ("[ $n = 0 ]", Some("--confirm"), 0), ("[ $((n % 2)) = 0 ]", None, 10)]
    {
        let bench = Bench::new();
        bench.relay(&planted_bug(when, ":"));
        let (status, summary) = bench.run_marked(&[&["--bridge", MODELLED_RELEASE][..], confirm.as_slice()].concat());
        let found = new_findings(&summary);
        assert!(status == Some(1) && !found.is_empty(), "{summary}");
        for finding in found {
            assert_eq!(finding["flaky"], json!({"shown": rate, "runs": 20}), "{when}");
            assert!(bench.path("out").join(finding["case"].as_str().unwrap()).is_file());
        }
        assert_eq!(summary["model_mistakes"], json!({"cases": 0, "findings": 0}));
    }
}

/// The engine breaks from the second run of the case on, which is in shrinking, or in the referee's run with `--confirm`.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn a_probe_that_breaks_after_the_search_loses_no_finding() {
    let (always, once) = ("[ $n = 0 ] || kill -9 0", "[ $n = 0 ] || [ -e died ] || { : >died; kill -9 0; }");
    for (fault, confirm) in [(always, None), (always, Some("--confirm")), (once, None), (once, Some("--confirm"))] {
        let bench = Bench::new();
        bench.relay(&planted_bug("true", fault));
        let (status, summary) = bench.run_marked(&[&["--bridge", MODELLED_RELEASE][..], confirm.as_slice()].concat());
        let found = new_findings(&summary);
        assert!(status == Some(1) && !found.is_empty() && summary["incidents"][0]["engine"] == "bridge", "{summary}");
        assert!(found.iter().all(|finding| finding["flaky"].is_null() && finding["confirmed"] != false), "{summary}");
    }
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn an_opentofu_that_breaks_in_any_phase_loses_no_finding() {
    let on_several = "[ $(ls ./*_case*.tf 2>/dev/null | wc -l) -lt 2 ] || kill -9 $$";
    let on_marked = format!("if grep -qs {MARK} ./*.tf; then kill -9 $$; fi");
    let after_search = format!("if grep -qs {MARK} ./*.tf; then [ -e \"$0.ran\" ] && kill -9 $$; : >\"$0.ran\"; fi");
    let (confirm, search) = (&["--confirm"][..], &["--terraform", "tofu"][..]);
    for (fault, phase, status, confirmed) in [
        (on_several, confirm, 1, Some(json!(true))),
        (&on_marked, confirm, 1, Some(Value::Null)),
        (&after_search, search, 1, Some(Value::Null)),
        (&on_marked, search, 3, None),
    ] {
        let bench = Bench::new();
        bench.relay(&planted_bug("true", ":"));
        fs::create_dir(bench.path("bin")).unwrap();
        bench.script(&bench.path("bin/tofu"), &format!("{fault}\nPATH=${{PATH#*:}} exec tofu \"$@\""));
        let path = format!("{}:{}", bench.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = bench.command(&[&["--bridge", MODELLED_RELEASE, "--cases=2"], phase].concat());
        assert_eq!(command.env("PATH", path).output().unwrap().status.code(), Some(status), "{fault}");
        let summary = read_json(&bench.path("out/summary.json"));
        assert_eq!(new_findings(&summary).first().map(|finding| finding["confirmed"].clone()), confirmed, "{fault}");
        assert_eq!(summary["incidents"][0]["engine"], "terraform", "{fault}");
        assert_eq!(summary["model_mistakes"], json!({"cases": 0, "findings": 0}));
    }
}

#[test]
#[ignore = "needs Go"]
fn a_baseline_that_breaks_cannot_vouch_for_a_divergence() {
    let bench = Bench::new();
    bench.relay("*'\"sensitive\":true'*) kill -9 0;;");
    let crash = corpus().join("witnesses/sensitive-id-panics.crash.json");
    let (status, summary) = bench.run_marked(&["--against", MODELLED_RELEASE, "--corpus", crash.to_str().unwrap()]);
    assert_eq!((status, &summary["undecided"]), (Some(3), &json!(1)));
    assert_eq!(
        (&summary["not_compared"], &summary["incidents"][0]["engine"]),
        (&json!({"baseline-lost": 1}), &json!("baseline"))
    );
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn confirming_never_compares_a_bridge_with_itself() {
    let case = case_file("changed-default");
    let run =
        ["--bridge", MODELLED_RELEASE, "--against", "model@ideal", "--cases=0", "--corpus", case.to_str().unwrap()];
    let (plain, confirmed) = (Campaign::run(&run), Campaign::run(&[&run[..], &["--confirm"]].concat()));
    let found = new_findings(&confirmed.summary);
    assert!(confirmed.status == 1 && found.len() == new_findings(&plain.summary).len());
    assert!(found.iter().all(|finding| finding["confirmed"] == true));
}

#[test]
#[ignore = "needs Go and OpenTofu"]
fn an_opentofu_without_write_only_fields_is_given_none() {
    let bench = Bench::new();
    bench.script(
        &bench.path("tofu"),
        "[ \"$1\" = version ] && exec echo OpenTofu v1.9.1\nexec \"$TOFU_CLI_PATH\" \"$@\"",
    );
    let case = corpus().join("witnesses/unknown-element-hides-write-only.failure.json");
    let mut command = bench.command(&["--cases=0", "--terraform", "./tofu", "--corpus", case.to_str().unwrap()]);
    assert!(command.env("TOFU_CLI_PATH", "tofu").output().unwrap().status.success());
    let summary = read_json(&bench.path("out/summary.json"));
    assert_eq!(
        (&summary["terraform_version"], &summary["not_compared"]),
        (&json!("OpenTofu 1.9.1"), &json!({"terraform-too-old": 1}))
    );
}
