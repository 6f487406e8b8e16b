//! Users' files: saved in any usual way they read the same, and broken ones say where.

use std::fs;

use crate::common::*;
use predicates::str::contains;

const CASE: &str = r#"{"format": 1, "title": "é", "sdk": "sdkv2",
"schemas": [{"fields": {"x": {"type": "string", "optional": true, "default": "é"}}}],
"steps": [{"op": "up", "config": {}}]}"#;

fn run_on(arguments: &[&str], bytes: &[u8]) -> assert_cmd::assert::Assert {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("input.json"), bytes).unwrap();
    bridgefuzz().current_dir(&directory).args(arguments).arg("input.json").assert()
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let replayed = |bytes: &[u8]| run_on(&["replay", "--json"], bytes).code(1).get_output().stdout.clone();
    let marked = format!("\u{feff}{}\r\n", CASE.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for saved in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(replayed(&saved), replayed(CASE.as_bytes()));
    }
}

#[test]
fn text_in_no_known_encoding_is_refused() {
    let latin1: Vec<_> = CASE.chars().map(|character| character as u8).collect();
    run_on(&["replay"], &latin1).code(2).stderr(contains("input.json: line 1 is not UTF-8"));
}

#[test]
fn a_malformed_case_names_the_file_the_place_and_the_cause() {
    let faults = [
        (r#""format": 1"#, r#""format": 2"#, "at format: this release of bridgefuzz reads format 1"),
        (r#""string""#, r#""text""#, "at schemas[0].fields.x.type: unknown variant `text`"),
        (r#""optional""#, r#""optinal""#, "at schemas[0].fields.x.optinal: unknown field `optinal`"),
        (r#""optional""#, r#""required""#, "at schemas[0].fields.x: a required field has no default"),
        (r#""default": "é""#, r#""default": 1"#, "at schemas[0].fields.x.default: expected a value of type string"),
        (r#""default": "é""#, r#""conflicts_with": ["y"]"#, "at schemas[0].fields.x: the reference `y` names no field"),
        (r#""config": {}"#, r#""config": {"x": "a", "x": "b"}"#, "at steps[0].config: the key `x` appears twice"),
        (r#""config": {}"#, r#""config": {"x": 1e999}"#, "at steps[0].config.x: a number must"),
        (
            r#""config": {}"#,
            r#""config": {"x": {"$unknown": true}}"#,
            "at steps[0].config.x: an unknown in a config needs `then`",
        ),
        (r#""config": {}"#, r#""writes": {"y": 1}"#, "at steps[0].writes.y: the schema has no such field"),
        (r#""config": {}"#, r#""schema": 1"#, "at steps[0].schema: the last index of `schemas` is 0"),
        (r#""config": {}"#, r#""ignore_changes": ["x[0]"]"#, "at steps[0].ignore_changes[0]: `x[0]` is not a path"),
        (r#""up""#, r#""refresh""#, "at steps[0].op: there is nothing to refresh yet"),
        ("{", "// A comment\n{", "at the top level: expected value at line 1 column 1"),
        ("{}}]}", "{}}", "at steps: EOF while parsing a list at line 3"),
    ];
    for (good, bad, message) in faults {
        run_on(&["replay"], CASE.replacen(good, bad, 1).as_bytes())
            .code(2)
            .stderr(contains(format!("input.json: {message}")));
    }
}

#[test]
fn a_problem_in_a_stream_names_its_case() {
    run_on(&["replay"], format!("{CASE}\n{{}}").as_bytes())
        .code(2)
        .stderr(contains("input.json, case 2: at the top level: missing field"));
    run_on(&["replay"], b" \n").code(2).stderr(contains("there is no case"));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = CASE.replace(r#""config": {}"#, &format!(r#""config": {{"x": {}"#, "[".repeat(100_000)));
    run_on(&["replay"], deep.as_bytes()).code(2).stderr(contains("at most 127 levels deep"));
}

#[test]
fn a_malformed_dump_names_the_file_the_place_and_the_cause() {
    let dump = br#"{"format_version": "1.0", "provider_schemas": {"p": {"resource_schemas": {"r": {"block": {"attributes": 3}}}}}}"#;
    let place = "input.json: at provider_schemas.p.resource_schemas.r.block.attributes: invalid type";
    run_on(&["run", "--schema"], dump).code(2).stderr(contains(place));
    run_on(&["run", "--schema"], CASE.as_bytes()).code(2).stderr(contains("provider_schemas"));
}

#[test]
fn bad_usage_exits_2() {
    for arguments in [
        &["run", "--cases", "0"][..],
        &["run", "--bridge", "latest"],
        &["run", "--cases", "1", "--time", "1s"],
        &["replay", "absent.json"],
    ] {
        bridgefuzz().args(arguments).assert().code(2);
    }
}

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    let slips = [
        ("optional", "optinal"),
        ("steps", "Steps"),
        ("config", "cofnig"),
        ("string", "strng"),
        ("default", "defaults"),
    ];
    for (good, bad) in slips {
        run_on(&["replay"], CASE.replacen(good, bad, 1).as_bytes())
            .code(2)
            .stderr(contains(format!("did you mean `{good}`?")));
    }
    let unlike = run_on(&["replay"], CASE.replacen("optional", "zzz", 1).as_bytes()).code(2);
    assert!(!String::from_utf8_lossy(&unlike.get_output().stderr).contains("did you mean"));
}

const ACCEPT: &str =
    "[[accept]]\nid = \"long-gone.crash\"\nreason = \"\"\"é\nlater\"\"\"\nlink = \"https://example.com/1\"\n";
const RUN_ACCEPTING: [&str; 6] = ["run", "--cases", "1", "--seed", "1", "--accept"];

#[test]
fn an_accept_list_reads_the_same_however_it_is_saved() {
    let marked = format!("\u{feff}{}", ACCEPT.replace('\n', "\r\n"));
    for saved in
        [ACCEPT.into(), marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let list = tempfile::NamedTempFile::new().unwrap();
        fs::write(&list, saved).unwrap();
        let campaign = Campaign::run(&[&RUN_ACCEPTING[1..], &[list.path().to_str().unwrap()]].concat());
        assert_eq!(campaign.summary["unused_accepts"][0]["reason"], "é\nlater");
    }
}

#[test]
fn a_malformed_accept_list_names_the_file_the_line_and_the_cause() {
    let faults = [
        (
            ACCEPT.replace("reason", "reson"),
            "line 3: unknown field `reson`, expected one of `id`, `reason`, `link`; did you mean `reason`?",
        ),
        (ACCEPT.replace(".crash", ""), "line 2: \"long-gone\" is not a finding's ID"),
        (ACCEPT.replace("https://example.com/1", " "), "line 1: the link for long-gone.crash is empty"),
        (ACCEPT.replace("link", "#"), "line 1: missing field `link`"),
        (ACCEPT.repeat(2), "line 6: long-gone.crash is accepted twice"),
        (format!("accept = {}", "[".repeat(100_000)), "line 1: "),
    ];
    for (text, message) in faults {
        run_on(&RUN_ACCEPTING, text.as_bytes()).code(2).stderr(contains(format!("input.json: {message}")));
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 40).unwrap();
    for command in [&["replay"][..], &["run", "--schema"], &["run", "--accept"]] {
        bridgefuzz().args(command).arg(file.path()).assert().code(2).stderr(contains("over the limit of 256 MiB"));
    }
}

#[test]
fn a_fuzzers_inputs_become_cases_that_replay() {
    let seeds = corpus().join("fuzz/differential_framework");
    let generate = |path: &std::path::Path| {
        bridgefuzz().args(["generate", "--sdk", "framework", "--from-bytes"]).arg(path).assert()
    };
    let printed = generate(&seeds).success().get_output().stdout.clone();
    let cases = json_lines(&printed);
    assert!(cases.len() == files_in(&seeds).len() && cases.iter().all(|case| case["sdk"] == "framework"));
    assert_eq!(json_lines(&generate(&files_in(&seeds)[1]).get_output().stdout), cases[1..2]);
    let replayed = bridgefuzz().args(["replay", "--json", "-"]).write_stdin(printed).assert().code(1);
    assert_eq!(json_lines(&replayed.get_output().stdout).len(), cases.len());

    generate(tempfile::tempdir().unwrap().path()).code(2).stderr(contains("there is no file in it"));
    generate("absent".as_ref()).code(2).stderr(contains("absent: "));
    run_on(&["generate", "--from-bytes"], b"").code(2).stderr(contains("--sdk"));
}
