//! `--shard` and `merge`.

use std::fs;
use std::path::Path;

use crate::common::*;
use predicates::str::contains;

fn shard(which: &str, arguments: &[&str]) -> Campaign {
    Campaign::run(&[&["--shard", which], arguments].concat())
}

fn merge(shards: &[&Campaign], out: &Path) -> assert_cmd::assert::Assert {
    bridgefuzz().arg("merge").args(shards.iter().map(|shard| shard.out.path())).arg("--out").arg(out).assert()
}

#[test]
#[ignore = "needs many cases"]
fn four_shards_merged_give_the_results_of_one_run() {
    // The other bridge's state brings findings without a cause, whose IDs depend on how they shrink.
    let stored = case_file("null-id");
    let arguments =
        ["--cases", "601", "--seed", "1", "--state-from", "model@v3.120.0", "--corpus", stored.to_str().unwrap()];
    let whole = Campaign::run(&arguments);
    let shards = ["3/4", "1/4", "4/4", "2/4"].map(|which| shard(which, &arguments));
    let out = tempfile::tempdir().unwrap();
    merge(&shards.each_ref(), out.path()).code(whole.status);

    let (mut merged, mut expected) = (read_json(&out.path().join("summary.json")), whole.summary.clone());
    merged["seconds"].take();
    expected["seconds"].take();
    assert_eq!(merged, expected);
    assert!(expected["cases"] == 602 && whole.findings().len() > 20);
    for finding in whole.findings() {
        for file in files_in(whole.case_of(finding).parent().unwrap()).iter().filter(|file| file.is_file()) {
            let twin = out.path().join(file.strip_prefix(whole.out.path()).unwrap());
            assert_eq!(fs::read_to_string(twin).unwrap(), fs::read_to_string(file).unwrap());
        }
    }
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let small = ["--cases", "6", "--seed", "1"];
    let [one, two] = ["1/2", "2/2"].map(|which| shard(which, &small));
    let refusals: [(&[&Campaign], &str); 7] = [
        (&[&two], "shard 1/2 is missing"),
        (&[&one, &two, &one], "shard 1/2 is given twice"),
        (&[&one, &shard("2/3", &small)], "one is of 2 shards, and the other of 3"),
        (&[&one, &shard("2/2", &["--cases", "6", "--seed", "2"])], "`seed` is 1 and 2"),
        (&[&one, &shard("2/2", &["--cases", "8", "--seed", "1"])], "`cases` is 6 and 8"),
        (&[&one, &shard("2/2", &[&small[..], &["--bridge", "model@ideal"]].concat())], "`bridge` is \"model\" and"),
        (&[&one, &Campaign::run(&small)], "was run without --shard"),
    ];
    let out = tempfile::tempdir().unwrap();
    for (shards, message) in refusals {
        merge(shards, &out.path().join("merged")).code(2).stderr(contains(message));
    }
    assert!(!out.path().join("merged").exists());
    merge(&[&one, &two], one.out.path()).code(2).stderr(contains("is one of the shards"));
    bridgefuzz().args(["run", "--shard", "1/2"]).assert().code(2).stderr(contains("needs --seed"));
    bridgefuzz().args(["run", "--shard", "0/2", "--seed", "1"]).assert().code(2).stderr(contains("K from 1 to N"));
}

#[test]
fn a_shard_cannot_make_merge_write_outside_its_folder() {
    let only = shard("1/1", &["--cases", "30", "--seed", "1"]);
    let file = only.out.path().join("shard.json");
    let text = fs::read_to_string(&file).unwrap();
    for (good, bad) in
        [("\"main.tf\"", "\"../../../main.tf\""), (only.findings()[0]["id"].as_str().unwrap(), "../x.crash")]
    {
        fs::write(&file, text.replace(good, bad)).unwrap();
        merge(&[&only], &only.out.path().join("merged"))
            .code(2)
            .stderr(contains("shard.json: at leads["))
            .stderr(contains(format!("{:?} is not a", bad.trim_matches('"'))));
    }
}
