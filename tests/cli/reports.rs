//! The views of a campaign: what each says, and that a user's text stays text in all of them.

use std::fs;

use crate::common::reports::{Reports, VISIBLE, hostile};
use crate::common::*;
use serde_json::{Value, json};

fn findings_of(shard: &mut Value) -> impl Iterator<Item = &mut Value> {
    let leads = shard["leads"].as_array_mut().unwrap().iter_mut();
    leads.flat_map(|lead| lead["candidates"].as_array_mut().unwrap()).map(|candidate| &mut candidate[1])
}

const EVERY_VIEW: [&str; 5] = ["the terminal", "junit.xml", "report.html", "report.md", "description.md"];

#[test]
fn junit_fails_exactly_when_the_command_does() {
    let (home, id) = (tempfile::tempdir().unwrap(), "old-default-kept.action");
    let check = |status, failed: &[(&str, &str)], edit: &dyn Fn(&mut Value)| {
        let reports = Reports::edited(home.path(), id, edit);
        let (skipped, rest): (Vec<_>, Vec<_>) = reports.junit().into_iter().partition(|(_, kind)| kind == "skipped");
        let rest: Vec<_> = rest.iter().map(|(name, kind)| (name.as_str(), kind.as_str())).collect();
        assert_eq!((reports.status, rest.as_slice()), (status, failed));
        assert_eq!(skipped.iter().any(|(name, _)| name == id), !failed.contains(&(id, "failure")));
    };
    let make_new = |shard: &mut Value| findings_of(shard).for_each(|one| one["known"] = (one["id"] != id).into());
    let incident = |repeats| json!([{"engine": "bridge", "cause": "it died", "case": {}, "repeats": repeats}]);
    let ended_early = [("compares cases and runs to its end", "error")];

    check(0, &[], &|_| {});
    check(1, &[(id, "failure")], &make_new);
    check(0, &[], &|shard| {
        make_new(shard);
        shard["settings"]["accept"] = json!([{"id": id, "reason": "r", "link": "l"}]);
    });
    check(0, &[], &|shard| shard["course"]["incidents"] = incident(false));
    check(1, &[("incident 1", "failure")], &|shard| shard["course"]["incidents"] = incident(true));
    check(3, &ended_early, &|shard| shard["course"]["ending"] = "interrupted".into());
    check(3, &ended_early, &|shard| shard["course"]["ending"] = json!({"engine-failed": "no go"}));
    check(3, &ended_early, &|shard| shard["course"]["counts"]["compared"] = 0.into());
}

#[test]
fn the_page_marks_the_place_in_each_sides_own_names() {
    let home = tempfile::tempdir().unwrap();
    for (id, terraform, pulumi) in [
        ("old-default-kept.action", "update", "no change"),
        ("secret-marks-follow-request.leak", r#""p": ["hunter2"]"#, r#""p": "hunter2""#),
        ("unknown-one-item.advisory", r#""p": [{"$unknown": true}]"#, r#""p": {"$unknown": true}"#),
    ] {
        let page = Reports::edited(home.path(), id, |_| {}).read("report.html").replace("&#34;", "\"");
        let body = page.split_once(&format!("id=\"{id}\"")).unwrap().1.split_once("</table>").unwrap().0;
        let marks: Vec<_> = body.split("<mark>").skip(1).map(|rest| rest.split_once("</mark>").unwrap().0).collect();
        assert_eq!(marks, [terraform, pulumi]);
    }
}

#[test]
fn a_cases_keys_values_and_title_stay_text() {
    let home = tempfile::tempdir().unwrap();
    let map = json!({"type": "map", "elem": {"type": "string"}, "optional": true});
    let config = json!({"p": {hostile(): null, "other": hostile()}});
    let case = json!({"format": 1, "title": hostile(), "sdk": "sdkv2", "schemas": [{"fields": {"p": map}}], "steps": [{"op": "up", "config": config}]});
    fs::write(home.path().join("case.json"), case.to_string()).unwrap();
    let reports = Reports::of(home.path(), &["run", "--cases=1", "--seed=1", "--corpus=case.json"], "out");
    reports.inert_views();
    // Shrinking simplifies the text, so the views have it only in the next test.
    let folders = files_in(&reports.folder.join("findings"));
    let originals: Vec<_> = folders.iter().map(|folder| read_json(&folder.join("original.json"))).collect();
    assert!(originals.iter().any(|original| original["steps"][0]["config"]["p"]["other"] == hostile()));

    let replayed = bridgefuzz().current_dir(home.path()).args(["replay", "case.json"]).output().unwrap().stdout;
    let printed = String::from_utf8(replayed).unwrap();
    assert!(VISIBLE.iter().all(|part| printed.contains(part)) && !printed.contains(['\u{1b}', '\u{85}', '\u{202e}']));
}

#[test]
fn all_that_a_finding_quotes_stays_text() {
    let home = tempfile::tempdir().unwrap();
    let (text, mut quoted_case) = (hostile(), Value::Null);
    let reports = Reports::edited(home.path(), "null-map-entry-dropped.advisory", |shard| {
        shard["course"]["incidents"] = json!([{"engine": "bridge", "cause": text, "case": null, "repeats": true}]);
        shard["course"]["ending"] = json!({"engine-failed": text});
        for finding in findings_of(shard) {
            finding["known"] = false.into();
            finding["headline"] = json!([{"words": text}, {"path": text}, {"words": " "}, {"json": text}]);
            finding["outline"] =
                json!({"schema_lines": [text], "steps": [{"asked": text, "program": text, "done": [text, text]}]});
            finding["pulumi"]["steps"][0] = json!({"outcome": text, "error": text, "state": {&text: text}});
            finding["reproducers"] = json!([["main.tf", text], ["Pulumi.yaml", text]]);
            finding["case"]["title"] = text.as_str().into();
            for key in ["explanation", "advice", "upstream"] {
                finding["causes"][0][key] = text.as_str().into();
            }
            if finding["id"] == "null-map-entry-dropped.advisory" {
                quoted_case = finding["case"].clone();
            }
        }
    });
    reports.assert_text_in(&EVERY_VIEW);
    assert_eq!(read_json(&reports.folder.join("summary.json"))["partial"], text);

    // A case that is copied out of a report is still the same case.
    let description = reports.read("findings/null-map-entry-dropped.advisory/description.md");
    let block = description.split_once("json\n{").unwrap().1.lines().next().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&format!("{{{block}")).unwrap()["title"], quoted_case["title"]);
}

#[test]
fn a_checkouts_path_stays_text() {
    // As a shard holds it, since to run on a checkout is to build it.
    let home = tempfile::tempdir().unwrap();
    let reports = Reports::edited(home.path(), "old-default-kept.action", |shard| {
        for engine in ["bridge", "terraform", "against"] {
            shard["settings"]["engines"][engine] = hostile().into();
        }
        findings_of(shard).for_each(|finding| finding["standing"] = "regression".into());
    });
    reports.assert_text_in(&EVERY_VIEW);
    assert_eq!(read_json(&reports.folder.join("summary.json"))["bridge"], hostile());
}

#[test]
fn the_names_in_a_schema_stay_text() {
    let home = tempfile::tempdir().unwrap();
    let block = |name: &str, ty| json!({"block": {"attributes": {name: {"type": ty, "optional": true}}}});
    let resources = json!({
        hostile(): block("tags", json!(["map", "string"])),
        hostile() + "2": block(&hostile(), json!(["tuple", ["bool"]])),
    });
    let dump = json!({"provider_schemas": {"p": {"resource_schemas": resources}}});
    fs::write(home.path().join("dump.json"), dump.to_string()).unwrap();
    let reports = Reports::of(home.path(), &["run", "--cases=100", "--seed=1", "--schema=dump.json", "--full"], "out");
    reports.assert_text_in(&["the terminal", "report.html", "report.md", "resources.md"]);
    assert_eq!(read_json(&reports.folder.join("summary.json"))["findings"][0]["resources"][0], hostile());
}

#[test]
fn an_accept_list_stays_text_and_only_a_web_address_is_a_link() {
    let (home, case) = (tempfile::tempdir().unwrap(), corpus().join("witnesses/old-default-kept.action.json"));
    let address = "https://github.com/o/r/issues/1";
    for link in ["javascript:alert(1)", "https://x/\"><img src=x>", &hostile(), address] {
        let entry = |id| format!("[[accept]]\nid = \"{id}\"\nreason = {}\nlink = {}\n", json!(hostile()), json!(link));
        fs::write(home.path().join("accept.toml"), entry("old-default-kept.action") + &entry("gone.crash")).unwrap();
        let run =
            ["run", "--cases=1", "--seed=1", "--accept=accept.toml", "--full", "--corpus", case.to_str().unwrap()];
        let reports = Reports::of(home.path(), &run, "out");
        reports.assert_text_in(&["the terminal", "junit.xml", "report.html", "report.md"]);
        assert_eq!(reports.read("report.html").contains(&format!("href=\"{address}\"")), link == address);
        assert_eq!(read_json(&reports.folder.join("summary.json"))["unused_accepts"][0]["link"], link);
    }
}

#[test]
#[cfg(unix)]
fn the_name_of_the_folder_stays_text() {
    let (home, case) = (tempfile::tempdir().unwrap(), corpus().join("witnesses/old-default-kept.action.json"));
    // Deep enough for its `../` to stay in the temporary folder.
    let out = format!("a/b/{}", hostile().replace("../../up", "/../../up"));
    let reports = Reports::of(home.path(), &["run", "--cases=1", "--seed=1", "--corpus", case.to_str().unwrap()], &out);
    reports.inert_views();
    assert!(reports.printed.lines().last().unwrap().starts_with("Written to a/b/</script>"), "{}", reports.printed);
}
