//! `run --schema` and the other files of a real provider.

use std::fs;
use std::path::Path;

use crate::common::*;
use predicates::str::contains;
use serde_json::{Value, json};

const MAPPING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/provider/mapping.json");

struct Files(tempfile::TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn add(&self, name: &str, text: impl ToString) -> String {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text.to_string()).unwrap();
        path.display().to_string()
    }
}

fn attribute(ty: Value, presence: &str) -> Value {
    json!({"type": ty, presence: true})
}

fn sdkv2(mut attributes: Value, blocks: Value) -> Value {
    attributes["id"] = json!({"type": "string", "optional": true, "computed": true});
    json!({"version": 0, "block": {"attributes": attributes, "block_types": blocks}})
}

fn dump(resources: Value) -> Value {
    json!({"format_version": "1.0", "provider_schemas": {"example/cloud": {"resource_schemas": resources}}})
}

/// As OpenTofu would print the resource of that name in `provider/main.go`.
fn disk() -> Value {
    let number = attribute(json!("number"), "optional");
    let spec =
        json!({"nesting_mode": "set", "max_items": 1, "block": {"attributes": {"size": number, "ratio": number}}});
    let attributes = json!({
        "name": attribute(json!("string"), "required"),
        "tier": attribute(json!("string"), "optional"),
        "zone": attribute(json!(["list", "string"]), "optional"),
        "labels": attribute(json!(["map", "string"]), "optional"),
    });
    sdkv2(attributes, json!({"spec": spec}))
}

/// The schema of a resource's first case, which holds all of a small one.
fn first_schema(resource: &str, files: &[&str]) -> (Value, Value) {
    let output = bridgefuzz().args(["generate", "--cases", "1", "--resource", resource]).args(files).assert().success();
    let case = json_lines(&output.get_output().stdout).remove(0);
    (case["sdk"].clone(), case["schemas"][0].clone())
}

#[test]
#[ignore = "needs many cases"]
fn findings_are_in_the_resources_own_terms_and_say_what_they_assume() {
    let pair = json!({"block": {"attributes": {"both": attribute(json!(["tuple", ["string"]]), "optional")}}});
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk(), "cloud_pair": pair})));
    let campaign = Campaign::run(&["--schema", &schema, "--cases", "4000", "--seed", "1", "--full"]);
    let resources = &campaign.summary["resources"];
    assert_eq!((&resources["reached"], &resources["left_out"][0]["name"]), (&json!(1), &json!("cloud_pair")));

    let conditional: Vec<_> = campaign.findings().iter().map(|finding| finding.get("conditions").is_some()).collect();
    assert!(conditional.is_sorted() && !conditional[0]);
    for finding in campaign.findings() {
        let case = read_json(&campaign.case_of(finding));
        let conditions = finding["conditions"].to_string();
        let mut configured = case["steps"].as_array().unwrap().iter().filter(|step| step["op"] != "refresh");
        assert!(conditions.contains("refuse") || configured.all(|step| !step["config"]["name"].is_null()), "{case}");
        assert_eq!(case.to_string().contains("force_new"), conditions.contains("forces replacement"), "{case}");
        assert_eq!(case.to_string().contains("\"default\""), conditions.contains("has a default"), "{case}");
    }

    let row = |id: &str| resources["exposures"].as_array().unwrap().iter().find(|row| row["finding"] == id).unwrap();
    let overflow = row("returned-overflow-panics.crash");
    assert!(overflow["fields"][0]["terraform"].as_str().unwrap().starts_with("spec"), "{overflow}");
    assert_eq!(row("defaults-in-raw-config.advisory")["conditions"].as_array().unwrap().len(), 1);
    for report in ["report.md", "report.html", "junit.xml"]
        .map(|name| fs::read_to_string(campaign.out.path().join(name)).unwrap())
    {
        assert!(report.contains("set hashes, diff suppression") && report.contains("only if"));
    }
    assert!(campaign.printed.contains("in Pulumi: {") && campaign.printed.contains("give --mapping"));
    assert!(
        fs::read_to_string(campaign.out.path().join("resources.md"))
            .unwrap()
            .contains("| returned-overflow-panics.crash |")
    );
    bridgefuzz()
        .args(["generate", "--schema", &schema, "--resource", "sky_*"])
        .assert()
        .code(2)
        .stderr(contains("no resource"));
}

#[test]
fn a_giant_is_set_to_the_bottom_and_its_repeated_shapes_are_searched_once() {
    fn giant(levels: usize) -> Value {
        let label =
            json!({"label": attribute(json!("string"), "required"), "arn": attribute(json!("string"), "computed")});
        let block = |mode| json!({"nesting_mode": mode, "block": giant(levels - 1)});
        let blocks = if levels == 0 { json!({}) } else { json!({"and": block("list"), "or": block("set")}) };
        json!({"attributes": label, "block_types": blocks})
    }
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_rule": sdkv2(json!({}), giant(7)["block_types"].clone())})));
    let resources = &Campaign::run(&["--schema", &schema, "--cases", "100", "--seed", "1"]).summary["resources"];
    assert_eq!((&resources["settable_fields"], &resources["reached_fields"]), (&json!(508), &json!(508)));

    // Past the tour, the last level is one shape among few, though it has half the fields.
    let output =
        bridgefuzz().args(["generate", "--schema", &schema, "--cases", "400", "--seed", "1"]).output().unwrap();
    fn depth(fields: &Value) -> usize {
        fields.as_object().into_iter().flatten().map(|(_, field)| 1 + depth(&field["fields"])).max().unwrap_or(0)
    }
    let deep =
        json_lines(&output.stdout)[100..].iter().filter(|case| depth(&case["schemas"][0]["fields"]) == 8).count();
    assert!((10..150).contains(&deep), "{deep}");
}

#[test]
fn metadata_gives_flattening_tokens_and_sdks() {
    let files = Files::new();
    let plain = sdkv2(json!({"text": attribute(json!("string"), "optional")}), json!({}));
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk(), "cloud_note": plain})));
    let lists = json!({"zone": {"maxItemsOne": true}, "spec": {"maxItemsOne": false}, "gone": {"maxItemsOne": true}});
    let metadata = json!({
        "auto-aliasing": {"resources": {"cloud_disk": {"current": "c:index:Disk", "fields": lists}, "cloud_note": {"current": "c:index:Note"}}},
        "mux": {"resources": {"c:index:Disk": 1, "c:index:Note": 1}},
    });
    files.add("repo/provider/cmd/pulumi-resource-c/bridge-metadata.json", metadata);
    files.add("repo/provider/go.mod", "module c\nrequire github.com/pulumi/pulumi-terraform-bridge/v3 v3.121.0\n");
    let repo = files.0.path().join("repo").display().to_string();
    let given = ["--schema", &schema, "--provider-repo", &repo];

    // The size limit proves that the disk's entry in `mux` is stale.
    let (sdk, disk) = first_schema("cloud_disk", &given);
    assert_eq!((sdk, first_schema("cloud_note", &given).0), (json!("sdkv2"), json!("framework")));
    assert_eq!(disk["bridge"]["fields"], json!({"spec": {"max_items_one": false}, "zone": {"max_items_one": true}}));

    let campaign = Campaign::run(&[&given[..], &["--cases", "300", "--seed", "1", "--full"]].concat());
    assert_eq!(campaign.summary["bridge"], "model@v3.121.0");
    for words in [
        "2 lists are flattened as the metadata says",
        "1 of its entries",
        "bridge v3.121.0",
        "cloud_disk (c:index:Disk)",
    ] {
        assert!(campaign.printed.contains(words), "{words}");
    }
    let other = files.add("other.json", "{}");
    bridgefuzz()
        .args(["generate", "--schema", &schema, "--metadata", &other])
        .assert()
        .success()
        .stderr(contains("names none"));
}

#[test]
fn a_mapping_gives_what_a_dump_lacks_and_can_stand_alone() {
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk()})));
    let (alone, beside) = (["--mapping", MAPPING], ["--mapping", MAPPING, "--schema", &schema]);
    let (sdk, disk) = first_schema("cloud_disk", &alone);
    assert_eq!((sdk.clone(), disk.clone()), first_schema("cloud_disk", &beside));
    let fields = &disk["fields"];
    assert_eq!(
        (sdk, &fields["name"]["force_new"], &fields["zone"]["max_items"]),
        (json!("sdkv2"), &json!(true), &json!(1))
    );
    assert_eq!(
        (&fields["spec"]["fields"]["size"]["type"], &fields["spec"]["fields"]["ratio"]["type"]),
        (&json!("int"), &json!("float"))
    );
    assert_eq!(fields["spec"]["computed"], true);
    let bridged = json!({"name": {"name": "name", "auto_name": true}, "spec": {"fields": {"size": {"name": "sizeGb"}}}, "tier": {"default": "basic"}});
    assert_eq!(disk["bridge"]["fields"], bridged);

    let (sdk, note) = first_schema("cloud_note", &alone);
    let types = ["author", "body", "editor", "lines"].map(|name| note["fields"][name]["type"].as_str().unwrap());
    assert_eq!((sdk, types), (json!("framework"), ["object", "dynamic", "list", "list"]));
    assert_eq!(note["fields"]["editor"]["fields"]["age"]["type"], "int");

    let campaign = Campaign::run(&[&beside[..], &["--cases", "600", "--seed", "1", "--full"]].concat());
    assert!(!campaign.printed.contains("give --mapping") && !campaign.printed.contains("forces replacement"));
    let response = files.add("response.json", json!({"provider": "cloud", "data": "e30="}));
    bridgefuzz()
        .args(["generate", "--mapping", &response])
        .assert()
        .code(2)
        .stderr(contains("give the decoded `data`"));
}

#[test]
fn an_upgrade_starts_from_the_older_releases_state() {
    let files = Files::new();
    let mut older = disk();
    older["block"]["block_types"]["spec"]["max_items"] = json!(0);
    let older = files.add("older.json", dump(json!({"cloud_disk": older, "cloud_tape": disk()})));
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk()})));
    let campaign = Campaign::run(&["--schema", &schema, "--upgrade-from", &older, "--cases", "1000", "--seed", "1"]);
    assert_eq!(
        campaign.summary["resources"]["left_out"],
        json!([{"name": "cloud_tape", "reason": "the newer release does not have it"}])
    );
    let overflow =
        campaign.findings().iter().find(|finding| finding["id"] == "returned-overflow-panics.crash").unwrap();
    let schemas = &read_json(&campaign.case_of(overflow))["schemas"];
    assert_eq!([0, 1].map(|index| schemas[index]["fields"]["spec"]["max_items"].clone()), [Value::Null, json!(1)]);
    assert!(overflow.get("conditions").is_none());
}

#[test]
fn an_audit_names_its_provider_and_counts_its_own_resources() {
    let files = Files::new();
    let plain = sdkv2(json!({"text": attribute(json!("string"), "optional")}), json!({}));
    let schema = files.add("cloud-1.0.json", dump(json!({"cloud_disk": disk(), "cloud_note": plain})));
    let campaign = Campaign::run(&["--schema", &schema, "--cases", "600", "--seed", "1"]);
    assert!(
        campaign.printed.starts_with("Audit of cloud: ") && campaign.printed.lines().count() <= 40,
        "{}",
        campaign.printed
    );
    let bugs = campaign.summary["bugs"].as_array().unwrap();
    let dropped = bugs.iter().find(|bug| bug["id"] == "null-map-entry-dropped").unwrap();
    let example = json!({"resource": "cloud_disk", "field": "labels"});
    assert_eq!(dropped["exposed"]["providers"], json!({"cloud": {"certain": 1, "conditional": 0}}));
    assert_eq!(dropped["exposed"]["example"], example);

    let output = bridgefuzz().args(["prevalence", "--cases", "600", &schema]).assert().success();
    let counted = json_lines(&output.get_output().stdout).remove(0);
    assert_eq!(counted["providers"], json!({"cloud-1.0": 2}));
    assert_eq!(counted["bugs"]["null-map-entry-dropped"]["example"], example);
    let panics = &counted["bugs"]["sensitive-id-panics"];
    assert_eq!((&panics["providers"]["cloud-1.0"]["certain"], &panics["example"]), (&json!(0), &Value::Null));
    bridgefuzz().args(["prevalence", &schema, &schema]).assert().code(2).stderr(contains("the same name"));
}

#[test]
fn two_providers_may_have_a_resource_of_one_name() {
    let provider = json!({"resource_schemas": {"cloud_disk": disk()}});
    let files = Files::new();
    let schema = files.add("dump.json", json!({"provider_schemas": {"a/cloud": provider, "b/cloud": provider}}));
    let output = bridgefuzz().args(["generate", "--cases", "2", "--schema", &schema]).output().unwrap();
    let titles: Vec<_> = json_lines(&output.stdout).iter().map(|case| case["title"].clone()).collect();
    assert_eq!(titles, ["From cloud_disk (a/cloud)", "From cloud_disk (b/cloud)"]);
}

/// With `BRIDGEFUZZ_RECORD=1`, records it anew.
#[test]
#[ignore = "needs Go"]
fn the_recorded_mapping_is_what_a_provider_prints() {
    // A finding's folder has a module that builds against the bridge.
    let campaign = Campaign::run(&["--cases", "30", "--seed", "1"]);
    let module = Files::new();
    module
        .add("go.mod", fs::read_to_string(campaign.case_of(&campaign.findings()[0]).with_file_name("go.mod")).unwrap());
    module.add("main.go", fs::read_to_string(Path::new(MAPPING).with_file_name("main.go")).unwrap());
    let mut go = assert_cmd::Command::new("go");
    let printed = go.current_dir(&module.0).args(["run", "-mod=mod", ".", "-get-provider-info"]).assert().success();
    let mapping = json_lines(&printed.get_output().stdout).remove(0);
    if std::env::var_os("BRIDGEFUZZ_RECORD").is_some() {
        fs::write(MAPPING, format!("{mapping}\n")).unwrap();
    }
    assert_eq!(mapping, read_json(Path::new(MAPPING)));
}

#[test]
fn a_resource_that_needs_countless_elements_is_out_of_scope() {
    let list =
        |min_items: u64, block| json!({"rule": {"nesting_mode": "list", "min_items": min_items, "block": block}});
    let files = Files::new();
    let plain = files.add("plain.json", dump(json!({"cloud_wall": sdkv2(json!({}), list(2, json!({})))})));
    for blocks in [list(3_000_000_000, json!({})), list(11, json!({"block_types": list(10, json!({}))}))] {
        let huge = files.add("huge.json", dump(json!({"cloud_wall": sdkv2(json!({}), blocks)})));
        for flags in [&["--schema", &huge][..], &["--schema", &plain, "--upgrade-from", &huge]] {
            bridgefuzz().arg("generate").args(flags).assert().code(2).stderr(contains("more than 100 nested elements"));
        }
    }
}

fn rows(campaign: &Campaign) -> &[Value] {
    campaign.summary["resources"]["exposures"].as_array().unwrap()
}

#[test]
fn a_known_bugs_rows_need_no_search_and_name_the_field_that_does_the_harm() {
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk()})));
    let [one, other] = ["1", "2"].map(|seed| Campaign::run(&["--schema", &schema, "--cases", "1", "--seed", seed]));
    assert_eq!(rows(&one), rows(&other));
    let row = |id: &str| rows(&one).iter().find(|row| row["finding"] == id).unwrap();
    let panic = row("ignore-changes-panics-on-empty-block.crash");
    assert_eq!(
        (&panic["fields"], &panic["needs_action"]),
        (&json!([{"terraform": "spec", "pulumi": "spec"}]), &json!(true))
    );
    assert_eq!(row("null-map-entry-dropped.advisory")["needs_action"], false);
    let table = fs::read_to_string(one.out.path().join("resources.md")).unwrap();
    let (shown, folded) = table.split_once("<details>").unwrap();
    assert!(!shown.contains(".advisory") && folded.contains("null-map-entry-dropped.advisory"));
    assert!(one.printed.contains("What to fix") && one.printed.contains("Worst: cloud_disk"), "{}", one.printed);
}

#[test]
fn a_block_that_can_be_left_empty_is_told_from_one_that_cannot() {
    let with_rules = |attributes: Value| {
        let rule = json!({"nesting_mode": "set", "block": {"attributes": attributes}});
        sdkv2(json!({"note": attribute(json!("string"), "optional")}), json!({"rule": rule}))
    };
    let ports = attribute(json!(["list", "string"]), "required");
    let bare = with_rules(json!({"ports": ports}));
    let named = with_rules(json!({"ports": ports, "name": attribute(json!("string"), "required")}));
    // One case stands for fields that are alike, so neither order may decide.
    for (resources, exposed) in [
        (json!({"cloud_a": bare, "cloud_b": named}), "cloud_a"),
        (json!({"cloud_a": named, "cloud_b": bare}), "cloud_b"),
    ] {
        let files = Files::new();
        let audit = Campaign::run(&["--schema", &files.add("dump.json", dump(resources)), "--cases=1", "--seed=1"]);
        let panics = rows(&audit).iter().filter(|row| row["finding"] == "ignore-changes-panics-on-empty-block.crash");
        assert_eq!(Vec::from_iter(panics.map(|row| &row["resource"])), [exposed]);
    }
}

#[test]
fn a_checkouts_schema_json_says_which_lists_are_flattened() {
    let files = Files::new();
    let subject =
        json!({"nesting_mode": "list", "block": {"attributes": {"days": attribute(json!("number"), "optional")}}});
    let block = json!({"attributes": {"id": attribute(json!("string"), "computed")}, "block_types": {"subject": subject, "usage": subject}});
    let schema = files.add("dump.json", dump(json!({"cloud_cert_request": {"block": block}})));
    let reference = json!({"$ref": "#/types/c:index%2FSubject:Subject"});
    let package = json!({
        "resources": {"c:index/certRequest:CertRequest": {"inputProperties": {"subject": reference, "usages": {"type": "array", "items": reference}}}},
        "types": {"c:index/Subject:Subject": {"type": "object", "properties": {"days": {"type": "integer"}}}},
    });
    files.add("repo/provider/cmd/pulumi-resource-c/schema.json", package);
    files.add("repo/provider/go.mod", "module c\n");
    let repo = files.0.path().join("repo").display().to_string();
    let (_, request) = first_schema("cloud_cert_request", &["--schema", &schema, "--provider-repo", &repo]);
    assert_eq!(request["bridge"]["fields"], json!({"subject": {"max_items_one": true}}));
    assert_eq!(request["fields"]["usage"]["fields"]["days"]["type"], "int");
}

#[test]
fn a_stale_mux_table_is_not_believed_and_a_renamed_id_is_in_scope() {
    let files = Files::new();
    let with_id = |ty, presence| json!({"block": {"attributes": {"id": attribute(json!(ty), presence), "text": attribute(json!("string"), "optional")}}});
    let resources = json!({"cloud_note": with_id("string", "computed"), "cloud_key": with_id("string", "required"), "cloud_row": with_id("number", "computed")});
    let schema = files.add("dump.json", dump(resources));
    let metadata = files.add(
        "metadata.json",
        json!({
            "auto-aliasing": {"resources": {"cloud_note": {"current": "c:index:Note"}}},
            "mux": {"resources": {"c:index:Note": 0}},
            "default-resource-schema-fixups": {"resources": {
                "cloud_key": {"fields": {"id": {"name": "keyId"}}, "computeID": {"kind": "delegate", "field": "keyId"}},
                "cloud_row": {"fields": {"id": {"type": "string"}}},
                "cloud_note": {},
            }},
        }),
    );
    let given = ["--schema", &schema, "--metadata", &metadata];
    assert_eq!(first_schema("cloud_note", &given).0, "framework");
    assert_eq!(first_schema("cloud_key", &given).1["fields"]["key_id"]["required"], true);

    let campaign = Campaign::run(&[&given[..], &["--cases", "3", "--seed", "1"]].concat());
    assert_eq!(campaign.summary["resources"]["in_scope"], 3);
}

#[test]
fn a_provider_that_computes_its_ids_is_not_told_of_invented_ones() {
    let files = Files::new();
    let attributes = json!({"id": {"type": "string", "computed": true, "sensitive": true}, "text": attribute(json!("string"), "optional")});
    let schema = files.add("dump.json", dump(json!({"cloud_note": {"block": {"attributes": attributes}}})));
    files.add("repo/go.mod", "module c\nrequire github.com/pulumi/pulumi-terraform-bridge/v3 v3.137.0\n");
    let repo = files.0.path().join("repo").display().to_string();
    let is_told = || {
        let campaign = Campaign::run(&["--schema", &schema, "--provider-repo", &repo, "--cases", "20", "--seed", "1"]);
        campaign.findings().iter().any(|finding| finding["id"] == "sensitive-id-panics.crash")
    };
    assert!(is_told());
    files.add("repo/resources.go", "resource.ComputeID = byName");
    assert!(!is_told());
}

#[test]
fn a_compressed_dump_is_called_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, b"\xfd7zXZ\x00\x00\x04\xe6").unwrap();
    bridgefuzz().args(["run", "--schema"]).arg(file.path()).assert().code(2).stderr(contains("compressed with xz"));
}

#[test]
fn a_case_is_replayed_on_the_resource_as_it_is_declared_now() {
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk(), "cloud_tape": disk()})));
    let campaign = Campaign::run(&["--schema", &schema, "--cases", "1", "--seed", "1"]);
    let case = campaign.out.path().join("findings/returned-overflow-panics.crash");
    let mut mended = disk();
    mended["block"]["block_types"]["spec"]["max_items"] = json!(2);
    let mended = files.add("mended.json", dump(json!({"cloud_disk": mended, "cloud_tape": mended})));
    bridgefuzz().args(["replay", "--schema", &schema]).arg(&case).assert().code(1);
    bridgefuzz().args(["replay", "--schema", &mended]).arg(&case).assert().code(0);
    let stranger = case_file("changed-default");
    bridgefuzz()
        .args(["replay", "--schema", &schema])
        .arg(stranger)
        .assert()
        .code(2)
        .stderr(contains("choose one with --resource"));
}

#[test]
fn an_upgrade_gets_yes_or_no_and_only_what_it_causes() {
    let files = Files::new();
    let upgrade = |older: Value, newer: Value| {
        let [older, newer] = [("older.json", older), ("newer.json", newer)]
            .map(|(name, disk)| files.add(name, dump(json!({"cloud_disk": disk}))));
        Campaign::run(&["--schema", &newer, "--upgrade-from", &older, "--cases", "200", "--seed", "1"])
    };
    let mut wider = disk();
    wider["block"]["attributes"]["note"] = attribute(json!("string"), "optional");
    let harmless = upgrade(disk(), wider);
    assert!(harmless.printed.starts_with("Audit of cloud: Yes, the upgrade is safe"), "{}", harmless.printed);
    assert_eq!((harmless.status, &harmless.summary["resources"]["upgrade"]["safe"]), (0, &json!(true)));

    let mut unlimited = disk();
    unlimited["block"]["block_types"]["spec"]["max_items"] = json!(0);
    let renamed = upgrade(disk(), unlimited.clone());
    let breaks =
        json!([{"resource": "cloud_disk", "field": "spec", "before": "spec: object", "after": "specs: object[]"}]);
    assert_eq!((renamed.status, &renamed.summary["resources"]["upgrade"]["breaks"]), (1, &breaks));

    let limited = upgrade(unlimited, disk());
    assert!(limited.printed.starts_with("Audit of cloud: No, the upgrade is not safe"), "{}", limited.printed);
    assert!(limited.findings().iter().all(|finding| finding["standing"] == "upgrade"));
    assert!(limited.findings().iter().any(|finding| finding["new"] == true));
}

#[test]
fn an_upgrade_of_the_bridge_is_not_called_safe_before_all_its_cases_have_run() {
    let files = Files::new();
    let schema = files.add("dump.json", dump(json!({"cloud_disk": disk()})));
    let safe = |cases| {
        let campaign =
            Campaign::run(&["--schema", &schema, "--state-from", "model@v3.136.0", "--cases", cases, "--seed", "1"]);
        campaign.summary["resources"]["upgrade"]["safe"].clone()
    };
    assert_eq!(["7", "8"].map(safe), [Value::Null, json!(true)]);
}
