//! The models, held to what the real engines did with the corpus.

use std::fs;

use crate::common::witness::*;
use crate::common::*;

#[test]
fn the_models_give_the_recorded_traces() {
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &[])) {
        assert_eq!(silent_traces(&line), read_json(&trace_file(file)), "{}", file.display());
    }
    assert_eq!(files_in(&corpus().join("traces")).len(), files.len(), "a trace has lost its case");
}

#[test]
fn the_models_meet_the_expectations() {
    for release in ["v3.120.0", "v3.136.0", MODELLED_RELEASE] {
        assert_meets_expectations(release, &["--bridge", &format!("model@{release}")]);
    }
}

#[test]
fn every_divergence_in_the_corpus_has_a_cause() {
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &[])) {
        for divergence in line["divergences"].as_array().unwrap() {
            assert_ne!(divergence["causes"], serde_json::json!([]), "{}: {divergence}", file.display());
        }
    }
}

#[test]
fn a_quirk_that_would_do_another_harm_in_the_same_place_is_no_cause() {
    for (case, severity, cause) in [
        ("lost-inner-list-replaces", "replace", "one-item-list-not-wrapped"),
        ("empty-list-withholds-auto-name", "action", "pulumi-default-ignores-relations"),
    ] {
        let line = replay(&[corpus().join(format!("cases/{case}.json"))], &[]).remove(0);
        let divergence = line["divergences"].as_array().unwrap().iter().find(|one| one["severity"] == severity);
        assert_eq!(divergence.unwrap()["causes"], serde_json::json!([cause]), "{case}");
    }
}

#[test]
fn a_panic_or_a_leak_is_blamed_on_the_quirk_that_does_it_and_not_on_one_that_leads_there() {
    for (severity, leading, cause) in [
        ("leak", "fraction-truncated", "secret-marks-follow-request"),
        ("leak", "stray-inputs-ignored", "secret-marks-follow-request"),
        ("leak", "result-not-checked", "secret-marks-follow-request"),
        ("crash", "fraction-truncated", "malformed-inputs-reach-sdk"),
        ("crash", "auto-name-keeps-old-name", "returned-overflow-panics"),
        ("crash", "dynamic-array-is-list", "unknown-in-dynamic-array-panics"),
        ("crash", "import-drops-whole-group", "ignore-changes-panics-on-empty-block"),
    ] {
        let line = replay(&[case_file(&format!("{severity}-behind-{leading}"))], &[]).remove(0);
        let divergence = line["divergences"].as_array().unwrap().iter().find(|one| one["severity"] == severity);
        assert_eq!(divergence.unwrap()["causes"], serde_json::json!([cause]), "{severity} behind {leading}");
    }
}

#[test]
fn unrelated_fields_do_not_change_the_cause_of_invalid_imported_inputs() {
    let directory = tempfile::tempdir().unwrap();
    let narrow = case_file("import-zeros-in-exactly-one-of");
    let mut files = vec![narrow.clone()];
    for (prefix, count) in [("a", 40), ("z", 40), ("a", 600), ("z", 600)] {
        let mut case = read_json(&narrow);
        for name in (0..count).map(|number| format!("{prefix}{number}")) {
            case["schemas"][0]["fields"][&name] = serde_json::json!({"type": "string", "optional": true});
            case["steps"][0]["writes"][&name] = "a".into();
        }
        let file = directory.path().join(format!("{prefix}{count}.json"));
        fs::write(&file, case.to_string()).unwrap();
        files.push(file);
    }
    for (file, line) in files.iter().zip(replay(&files, &[])) {
        let causes = &line["divergences"][0]["causes"];
        assert_eq!(causes, &serde_json::json!(["import-inputs-unchecked"]), "{}", file.display());
    }
}

#[test]
fn a_leak_that_lasts_keeps_its_cause() {
    let line = replay(&[corpus().join("cases/leak-outlasts-its-step.json")], &[]).remove(0);
    let leaks = line["divergences"].as_array().unwrap().iter().filter(|one| one["severity"] == "leak");
    let causes: Vec<_> = leaks.map(|leak| leak["causes"].clone()).collect();
    assert_eq!(causes, vec![serde_json::json!(["secret-lost-while-absent"]); 2]);
}

#[test]
fn a_set_element_that_an_error_spells_out_leaks() {
    let line = replay(&[corpus().join("cases/fraction-in-set-element-is-quoted.json")], &[]).remove(0);
    let leak = &line["divergences"][0];
    assert_eq!((&leak["severity"], &leak["causes"]), (&"leak".into(), &serde_json::json!(["errors-quote-secrets"])));
}

#[test]
fn an_invented_value_is_no_leak() {
    let line = replay(&[corpus().join("cases/invented-id-is-no-secret.json")], &[]).remove(0);
    let severities: Vec<_> =
        line["divergences"].as_array().unwrap().iter().map(|one| one["severity"].clone()).collect();
    assert_eq!(severities, ["value", "action"]);
    let line = replay(&[case_file("invented-id-where-terraform-fails")], &[]).remove(0);
    assert!(line["divergences"].as_array().unwrap().iter().all(|one| one["severity"] == "failure"));
}

#[test]
fn each_witness_shows_its_quirk_and_severity() {
    let mut checked = 0;
    for (bridge, files) in witnesses_by_bridge() {
        for (file, line) in files.iter().zip(replay(&files, &["--bridge", &bridge.model()])) {
            assert!(testifies(file, &line), "{}: {}", file.display(), line["divergences"]);
            checked += 1;
        }
    }
    assert_eq!(checked, files_in(&corpus().join("witnesses")).len(), "a witness names no quirk and severity");
}

/// The recorded traces hold the real release to this too.
#[test]
fn the_modelled_release_is_clear_of_the_quirks_that_it_lacks() {
    let mut by_bridge = witnesses_by_bridge();
    by_bridge.remove(&BridgeWith::Release(MODELLED_RELEASE.into()));
    let files: Vec<_> = by_bridge.into_values().flatten().collect();
    assert!(files.len() > 10);
    for (file, line) in files.iter().zip(replay(&files, &[])) {
        let (_, severity) = testimony(file);
        let shown = line["divergences"].as_array().unwrap().iter().any(|one| one["severity"] == severity);
        assert!(!shown, "{}: {}", file.display(), line["divergences"]);
    }
}

#[test]
fn every_quirk_has_a_witness_of_its_usual_harm() {
    let quirks = all_quirks();
    assert!(quirks.len() > 20);
    for quirk in quirks {
        let mut witnesses = quirk["witnesses"].as_array().unwrap().iter();
        assert!(witnesses.any(|witness| witness["severity"] == quirk["harm"]), "{}", quirk["name"]);
    }
}

#[test]
fn the_ideal_bridge_has_none_of_the_bugs() {
    let inherent = bridgefuzz().args(["quirks", "--json", "--bridge", "model@ideal"]).output().unwrap();
    let inherent: Vec<_> = json_lines(&inherent.stdout).into_iter().map(|quirk| quirk["name"].clone()).collect();
    let files = all_case_files();
    for (file, line) in files.iter().zip(replay(&files, &["--bridge", "model@ideal"])) {
        for divergence in line["divergences"].as_array().unwrap() {
            let causes = divergence["causes"].as_array().unwrap();
            assert!(
                !causes.is_empty() && causes.iter().all(|cause| inherent.contains(cause)),
                "{}: {divergence}",
                file.display()
            );
        }
    }
}

#[test]
fn every_row_of_the_semantics_page_links_a_case() {
    let docs = corpus().join("../docs");
    let page = fs::read_to_string(docs.join("semantics.md")).unwrap();
    let lines: Vec<_> = page.lines().collect();
    let is_rule = |line: &str| line.starts_with("|--");
    let rows = lines.windows(2).filter(|pair| pair[0].starts_with('|') && !is_rule(pair[0]) && !is_rule(pair[1]));
    let mut checked = 0;
    for row in rows.map(|pair| pair[0]) {
        let links: Vec<_> = row.split("](").skip(1).filter_map(|rest| rest.split(')').next()).collect();
        let cases: Vec<_> = links.into_iter().filter(|link| link.starts_with("../corpus/")).collect();
        assert!(!cases.is_empty() && cases.iter().all(|case| docs.join(case).is_file()), "{row}");
        checked += 1;
    }
    assert!(checked > 30);
}
