//! `bisect`, `measure`, and what the reports say of a bug's releases.

use std::fs;
use std::path::Path;
use std::process::Command;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::reports::Reports;
use crate::common::*;

const LOST_UPDATE: &str = "refresh-forgets-defaults.action";

fn bisect(case: &str, good: &str, bad: &str) -> Value {
    let answer = bridgefuzz().args(["bisect", case, "--json", "--good", good, "--bad", bad]).assert().success();
    json_lines(&answer.get_output().stdout).remove(0)
}

#[test]
fn bisect_finds_the_first_bad_release_and_the_fix() {
    let start = bisect(LOST_UPDATE, "model@v3.120.0", "model@v3.136.0");
    assert_eq!((&start["last_good"], &start["first_bad"]), (&json!("v3.122.0"), &json!("v3.123.0")));
    let file = corpus().join(format!("witnesses/{LOST_UPDATE}.json"));
    let end = bisect(file.to_str().unwrap(), "model", "model@v3.124.0");
    assert_eq!((&end["first_bad"], &end["fixed_in"]), (&json!("v3.136.0"), &json!("v3.137.0")));
}

#[test]
fn bisect_refuses_ends_that_are_not_as_they_are_called() {
    for (good, bad, cause) in [
        ("model@v3.120.0", "model", "does not diverge on --bad v3.137.0"),
        ("model@v3.124.0", "model@v3.136.0", "diverges on --good v3.124.0 too"),
        ("model@ideal", "model@v3.136.0", "model@ideal is no release"),
    ] {
        bridgefuzz()
            .args(["bisect", LOST_UPDATE, "--good", good, "--bad", bad])
            .assert()
            .code(2)
            .stderr(contains(cause));
    }
}

#[test]
fn every_release_has_a_model() {
    for minor in 120..=137 {
        let line = replay(
            &[corpus().join(format!("witnesses/{LOST_UPDATE}.json"))],
            &["--bridge", &format!("model@v3.{minor}.0")],
        );
        let loses = line[0]["divergences"].as_array().unwrap().iter().any(|one| one["severity"] == "action");
        assert_eq!(loses, (123..137).contains(&minor), "v3.{minor}.0");
    }
}

#[test]
fn a_report_says_since_when_a_bug_has_existed() {
    let case = corpus().join(format!("witnesses/{LOST_UPDATE}.json"));
    let campaign =
        Campaign::run(&["--cases=0", "--full", "--bridge=model@v3.130.0", "--corpus", case.to_str().unwrap()]);
    let bug = campaign.summary["bugs"]
        .as_array()
        .unwrap()
        .iter()
        .find(|bug| bug["id"] == "refresh-forgets-defaults")
        .unwrap();
    assert_eq!((&bug["since"], &bug["fixed_in"]), (&json!("v3.123.0"), &json!("v3.137.0")));
    assert!(campaign.printed.contains("Since: v3.123.0, and fixed in v3.137.0."), "{}", campaign.printed);
}

/// Takes `BRIDGEFUZZ_RELEASES`, as the tests in `real_engines` do.
#[test]
#[ignore = "needs Go"]
fn the_history_is_what_measuring_gives() {
    let home = tempfile::tempdir().unwrap();
    let (releases, file) =
        (std::env::var("BRIDGEFUZZ_RELEASES").unwrap_or(MODELLED_RELEASE.into()), home.path().join("releases.json"));
    let history = read_json(&corpus().join("releases.json"));
    let listed = releases.split(',').filter(|release| history["releases"].get(release).is_some());
    bridgefuzz().arg("measure").args(listed).arg("--into").arg(&file).assert().success();
    assert_eq!(read_json(&file), history);
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn commit(checkout: &Path, subject: &str) -> String {
    let git = |arguments: &[&str]| {
        output_of(
            Command::new("git")
                .current_dir(checkout)
                .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
                .args(arguments),
        )
    };
    git(&["init", "--quiet"]);
    git(&["add", "--all"]);
    git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
    git(&["rev-parse", "HEAD"])
}

/// The release's Go files, and what they embed.
fn copy_release(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in files_in(from)
        .into_iter()
        .filter(|entry| !["testdata", "tests", "test_data"].iter().any(|name| entry.ends_with(name)))
    {
        let copy = to.join(entry.file_name().unwrap());
        if entry.is_dir() { copy_release(&entry, &copy) } else { fs::write(copy, fs::read(entry).unwrap()).unwrap() }
    }
}

/// One test, since each commit that is tried costs a build.
#[test]
#[ignore = "needs Go, and takes some minutes"]
fn a_checkout_says_what_it_fixes_and_is_bisected_by_commit() {
    let home = tempfile::tempdir().unwrap();
    let module = format!("github.com/pulumi/pulumi-terraform-bridge/v3@{MODELLED_RELEASE}");
    let download: Value =
        output_of(Command::new("go").current_dir(&home).args(["mod", "download", "-json", &module])).parse().unwrap();
    let checkout = home.path().join("my bridge");
    copy_release(download["Dir"].as_str().unwrap().as_ref(), &checkout);
    let first = commit(&checkout, "Release");

    // The panic on a sensitive ID goes once the secret marks are taken off before the ID is read.
    let file = checkout.join("pkg/pf/tfbridge/ids.go");
    let source = fs::read_to_string(&file).unwrap().replacen("func extractID(", "func plainID(", 1);
    // A harmless change to a statement that the release has too, for its coverage to be asked about.
    let source = source.replacen("errSuffix := ", "var errSuffix = ", 1);
    let signature =
        &source[source.find("func plainID(").unwrap()..].split_once(" {\n").unwrap().0.replace("plainID", "extractID");
    let body =
        "if id := state[\"id\"]; id.IsSecret() { state = state.Copy(); state[\"id\"] = id.SecretValue().Element }";
    fs::write(file, format!("{source}\n{signature} {{ {body}; return plainID(ctx, resname, info, state) }}\n"))
        .unwrap();
    let fix = commit(&checkout, "Fix");
    commit(&checkout, "Later");

    let path = checkout.to_str().unwrap();
    assert_eq!(bisect("sensitive-id-panics.crash", path, &format!("{path}@{first}"))["fixed_in"], fix);
    let run = Reports::of(home.path(), &["run", "--cases=1", "--seed=1", "--bridge", path], "out");
    assert!(run.printed.contains("This bridge fixes 1 bug that v3.137.0 has: sensitive-id-panics"), "{}", run.printed);

    says_which_changed_lines_never_ran(home.path(), path);
    tells_two_panics_of_one_function_apart(home.path(), &checkout);
}

/// These two share the checkout, which is slow to build.
fn says_which_changed_lines_never_ran(home: &Path, checkout: &str) {
    let guided = |case: &str| {
        let case = case_file(case);
        let flags = ["--bridge", MODELLED_RELEASE, "--against", checkout, "--corpus", case.to_str().unwrap()];
        Reports::of(home, &[&["run", "--guided", "--cases=0"][..], &flags].concat(), "guided")
    };
    let elsewhere = guided("changed-default");
    let summary = elsewhere.read("report.md");
    assert!(summary.lines().next().unwrap().ends_with("never ran"), "{summary}");
    assert!(summary.contains("## Changed lines that never ran\n\n- `pkg/pf/tfbridge/ids.go:"), "{summary}");
    assert_eq!(read_json(&elsewhere.folder.join("summary.json"))["coverage"]["changed_reached"], 0);
    assert_ne!(read_json(&guided("null-id").folder.join("summary.json"))["coverage"]["changed_reached"], 0);
}

fn tells_two_panics_of_one_function_apart(home: &Path, checkout: &Path) {
    let file = checkout.join("pkg/pf/tfbridge/ids.go");
    let panics =
        "\nif state[\"id\"].IsNull() { panic(\"no ID\") }\nif state[\"id\"].V == \"\" { panic(\"empty ID\") }\n";
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap().replace("return plainID(", &format!("{panics}return plainID(")),
    )
    .unwrap();
    let case = |id| json!({"format": 1, "sdk": "framework", "schemas": [{"fields": {}}], "steps": [{"op": "up", "config": {}, "writes": {"id": id}}]});
    fs::write(home.join("two.json"), format!("{}\n{}", case(Value::Null), case(json!("")))).unwrap();
    let run = |accepted: &str| {
        fs::write(home.join("accept.toml"), format!("[[accept]]\nid = '{accepted}'\nreason = 'r'\nlink = 'l'"))
            .unwrap();
        let flags =
            ["run", "--cases=0", "--corpus=two.json", "--accept=accept.toml", "--bridge", checkout.to_str().unwrap()];
        let findings = read_json(&Reports::of(home, &flags, "two").folder.join("summary.json"))["findings"].take();
        let unexplained = findings.as_array().unwrap().iter().filter(|finding| finding["causes"] == json!([]));
        Vec::from_iter(unexplained.map(|finding| (finding["id"].as_str().unwrap().to_owned(), finding["new"] == true)))
    };
    // This is the ID that both had in format 1.
    let both = run("unexplained-ee134b78.crash");
    assert!(both.len() == 2 && both.iter().all(|(_, is_new)| !is_new), "{both:?}");
    assert_eq!(run(&both[0].0), [(both[0].0.clone(), false), (both[1].0.clone(), true)]);
}
