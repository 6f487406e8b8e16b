use serde_json::json;

use super::{AWKWARD, Found, awkward, case, corpus_case, witnessed};
use crate::case::{Case, Handover};
use crate::oracle::Severity;
use crate::quirk::Profile;
use crate::reproduce::{Subject, files};
use crate::sorted::SortedSet;
use crate::value::{Properties, Property};

/// A one-item block with a secret and an unknown in it, then a number that a double cannot hold.
fn story() -> Found {
    let rule = json!({"api_key": {"type": "string", "optional": true}, "port": {"type": "int", "optional": true}});
    let fields = json!({
        "net_rule": {"type": "list", "optional": true, "max_items": 1, "fields": rule},
        "size": {"type": "int", "computed": true},
    });
    let config = json!({"net_rule": [{"api_key": {"$secret": "hush"}, "port": {"$unknown": true, "then": 80}}]});
    let steps = json!([
        {"op": "up", "config": config, "ignore_changes": ["net_rule[0].api_key"]},
        {"op": "refresh", "writes": {"size": 9007199254740993u64}},
        {"op": "up", "config": config},
    ]);
    let case = case(&json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": fields}], "steps": steps}));
    Found::all("large-size", &case, Profile::default()).into_iter().find(|found| found.divergence.step == 1).unwrap()
}

fn without_comments(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with('#') && !line.is_empty()).map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_diverging_step_is_on_top_and_later_ones_are_left_out() {
    let names: Vec<_> = story().files().into_iter().map(|file| file.name).collect();
    let go = ["repro_test.go", "go.mod", "harness_test.go", "cli_test.go", "provider/provider.go"];
    assert_eq!(names, [&go[..], &["steps/0/main.tf", "steps/0/Pulumi.yaml", "main.tf", "Pulumi.yaml"]].concat());
    assert!(story().file("main.tf").contains("#   1. .         tofu apply -refresh-only\n"));
}

#[test]
fn the_program_has_pulumis_names_and_markers() {
    let expected = r#"name: repro
runtime: yaml
resources:
  auto:
    type: repro:index/resource:Resource
    properties:
      netRule:
        apiKey:
          fn::secret: "hush"
        port: ${step0Later0.value}
    options:
      ignoreChanges:
        - "netRule.apiKey"
  step0Later0:
    type: repro:index/later:Later
    properties:
      value: 80
"#;
    assert_eq!(without_comments(&story().file("steps/0/Pulumi.yaml")), expected);
}

#[test]
fn the_config_has_blocks_and_a_source_of_unknowns() {
    let expected = r#"resource "terraform_data" "later" {
  input = 0
  triggers_replace = 0
}
resource "repro_resource" "this" {
  net_rule {
    api_key = "hush"
    port = [80][terraform_data.later.output]
  }
  lifecycle {
    ignore_changes = [net_rule[0].api_key]
  }
}
"#;
    let config = without_comments(&story().file("steps/0/main.tf"));
    assert!(config.ends_with(expected), "{config}");
}

#[test]
fn the_go_test_takes_the_steps_and_asserts_terraforms_value() {
    let expected = r#"
	last := play(t,
		step{
			op:            up,
			provider:      release,
			inputs:        object{"netRule": object{"apiKey": secret{"hush"}, "port": later{80}}},
			ignoreChanges: []keyPath{{"netRule", "apiKey"}},
		},
		step{op: refresh, provider: release, writes: object{"size": 9007199254740993}},
	)

	expect(t, last.state("size"), behaviour{
		terraform: 9007199254740993,
		reported:  9007199254740992,
	})
}
"#;
    let test = story().file("repro_test.go");
    assert!(test.ends_with(expected) && test.contains("\nfunc TestLargeSize(t *testing.T) {\n"), "{test}");
}

#[test]
fn an_older_bridges_state_is_kept_with_its_private_keys() {
    let mut found = story();
    let outputs: Properties = [("__meta".into(), Property::String("{}".into()))].into_iter().collect();
    let stored = Handover { id: "id0".into(), inputs: Properties::default(), outputs };
    found.traces.pulumi.steps[0].view.handover = Some(stored.into());
    let test = files(&Subject { state_from: Some("v3.105.0"), ..found.subject() }).remove(0).text;
    assert!(test.contains(r#"&entry{id: "id0", inputs: object{}, outputs: object{"__meta": "{}"}}"#), "{test}");
    assert!(!found.file("repro_test.go").contains("stored"));
}

#[test]
fn a_leak_names_the_secret_or_the_sensitive_field_and_the_program_exports_it() {
    let leak = |case: Case, file: &str| {
        let mut all = Found::all("leak", &case, Profile::default()).into_iter();
        all.find(|found| found.divergence.severity == Severity::Leak).unwrap().file(file)
    };
    let field = json!({"type": "list", "optional": true, "elem": {"type": "string"}});
    let renamed = json!({"fields": {"key": field}, "bridge": {"fields": {"key": {"name": "renamed"}}}});
    let steps = json!([{"op": "up", "config": {"key": ["open", {"$secret": "hush"}]}}, {"op": "refresh", "schema": 1}]);
    let marked =
        case(&json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": {"key": field}}, renamed], "steps": steps}));
    assert!(leak(marked, "repro_test.go").contains(r#"expect(t, last.secretInOutput("renamed", "hush"), behaviour{"#));

    let [plain, sensitive] = [false, true].map(|sensitive| {
        let inner = json!({"key": {"type": "string", "optional": true, "sensitive": sensitive}});
        json!({"fields": {"auth": {"type": "list", "optional": true, "max_items": 1, "fields": inner}}})
    });
    let steps = [0, 1].map(|schema| json!({"op": "up", "config": {"auth": [{"key": "open"}]}, "schema": schema}));
    let declared = case(&json!({"format": 1, "sdk": "sdkv2", "schemas": [plain, sensitive], "steps": steps}));
    assert!(leak(declared.clone(), "repro_test.go").contains(r#"last.sensitiveOutput("auth", "key")"#));
    assert!(leak(declared, "Pulumi.yaml").ends_with("outputs:\n  exported: \"${auto[\\\"auth\\\"]}\"\n"));
}

#[test]
fn the_module_follows_the_release() {
    let older =
        Found::all("x", &corpus_case("cases/zero-default-in-raw-config.json"), "v3.120.0".parse().unwrap()).remove(0);
    for (found, pins, host) in [
        (older, ["/v3 v3.120.0\n", "-7f1981c8674a\n"], "pulumi/pkg/v3/resource/provider\""),
        (story(), ["/v3 v3.137.0\n", "-5525259d096b\n"], "pulumi/sdk/v3/go/pulumi/provider\""),
    ] {
        assert!(pins.iter().all(|pin| found.file("go.mod").contains(pin)), "{}", found.file("go.mod"));
        assert!(found.file("provider/provider.go").contains(host));
    }
}

/// Whatever follows the newline in the text would show at the start of a line.
#[test]
fn awkward_text_never_leaves_its_string_or_comment() {
    let found = awkward();
    assert!(found.iter().any(|found| found.divergence.step == 1));
    for found in found {
        for file in files(&Subject { release: AWKWARD, state_from: Some(AWKWARD), ..found.subject() }) {
            let is_plain = |letter: char| matches!(letter, ' '..='~' | '\n' | '\t');
            assert!(file.text.chars().all(is_plain) && !file.name.contains(".."), "{}", file.name);
            assert!(!file.text.lines().any(|line| line.starts_with("}\\r") || line.starts_with("}\\u")));

            let live = without_comments(&file.text).replace("$$", "");
            if file.name.ends_with(".tf") {
                assert!(!live.contains("${") && !live.contains("%{"), "{live}");
            } else if file.name.ends_with(".yaml") {
                let values = live.lines().filter(|line| !line.starts_with("      \""));
                assert!(!values.clone().any(|line| line.contains("${a}")), "{live}");
                assert!(!values.clone().any(|line| line.contains("fn::readFile\":")), "{live}");
            }
        }
    }
}

#[test]
fn every_witness_has_a_test_of_its_own_that_can_fail() {
    let profile = Profile::default();
    let mut names = SortedSet::new();
    for found in profile.quirks().iter().flat_map(|quirk| witnessed(quirk, profile)) {
        let test = found.file("repro_test.go");
        assert!(names.insert(test.lines().find(|line| line.starts_with("func ")).unwrap().to_owned()));
        let (terraform, reported) = test.rsplit_once("terraform:").unwrap().1.rsplit_once("reported:").unwrap();
        assert_ne!(terraform.trim(), reported.trim_end_matches(['\n', '\t', '}', ')']).trim(), "{}", found.id);
    }
    assert!(names.len() > 150);
}
