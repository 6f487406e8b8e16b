use std::collections::HashSet;
use std::path::Path;
use std::process::Command;
use std::{fs, mem};

use strum::VariantArray;

use super::{Found, awkward, corpus_case, witnessed};
use crate::cause::witnesses;
use crate::engine::BridgeSource;
use crate::engine::go_test::{GoTest, TEST_FILE, run_go_tests};
use crate::quirk::{Profile, Quirk, Release};
use crate::reproduce::File;

/// Every witness, then any kind of evidence that is only a side effect in one, then awkward text.
fn live() -> Vec<Found> {
    let profile = Profile::default();
    let mut live: Vec<_> = profile.quirks().iter().flat_map(|quirk| witnessed(quirk, profile)).collect();
    let kind = |found: &Found| mem::discriminant(&found.divergence.evidence);
    let mut kinds: HashSet<_> = live.iter().map(kind).collect();
    let cases = profile.quirks().iter().flat_map(witnesses).map(|witness| witness.case());
    let cases = cases.chain([corpus_case("cases/no-op-keeps-old-version.json")]);
    live.extend(cases.flat_map(|case| Found::all("beside", &case, profile)).filter(|found| kinds.insert(kind(found))));
    live.extend(awkward());
    live
}

/// Findings of older releases and past faults that the modelled release does not have.
fn fixed() -> Vec<Found> {
    let today = Profile::default().quirks();
    let gone = Quirk::VARIANTS.iter().filter(|quirk| !today.contains(**quirk));
    let witnessed = gone.flat_map(|&quirk| witnessed(quirk, Profile::Release(quirk.newest_release())));
    let reported = ["refresh-pairs-set-by-position", "unknown-after-create", "zero-default-in-raw-config"];
    let reported = reported
        .map(|name| Found::all(name, &corpus_case(&format!("cases/{name}.json")), Profile::Release(Release::oldest())));
    witnessed.chain(reported.into_iter().flatten()).filter(|found| found.is_absent_with(today)).collect()
}

fn write(folder: &Path, files: &[File]) {
    for File { name, text } in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{printed}");
    printed.into()
}

/// One test, since each link of the bridge takes a good part of its time.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn reproducers_run_on_the_real_engines() {
    let (live, fixed) = (live(), fixed());
    assert!(live.len() > 150 && fixed.len() >= 3);
    let mut all: Vec<_> = live.iter().chain(&fixed).map(Found::files).collect();

    let scratch = tempfile::tempdir().unwrap();
    let whole = scratch.path().join("whole");
    write(&whole, &all[live.len() - 1]);
    all.iter().enumerate().for_each(|(index, files)| write(&scratch.path().join(index.to_string()), &files[..1]));
    assert_eq!(printed(Command::new("gofmt").arg("-d").arg(scratch.path())), "");

    // One that does not compile, one that ends its process, and one that sees something else.
    for (from, to) in [
        ("last := play(", "last := undeclared("),
        ("last := play(", "go panic(0)\n\t<-make(chan int)\n\tlast := play("),
        ("reported: ", "reported: change{}, //"),
    ] {
        all.push(vec![File { name: TEST_FILE.into(), text: live[0].file(TEST_FILE).replace(from, to) }]);
    }
    let mut results = run_go_tests(&all, &BridgeSource::Release(Release::newest().into())).unwrap().into_iter();
    let mut unexpected = |findings: &[Found], expected: fn(&GoTest) -> bool| -> Vec<_> {
        let results = findings.iter().map(|found| found.id.clone()).zip(&mut results);
        results.filter(|(_, result)| !expected(result)).collect()
    };
    let stated = |result: &GoTest| matches!(result, GoTest::FailedAsStated(text) if text.contains(", Pulumi: "));
    assert_eq!((unexpected(&live, stated), unexpected(&fixed, |result| *result == GoTest::Passed)), (vec![], vec![]));
    assert!(results.len() == 3 && results.all(|result| matches!(result, GoTest::Broken(_))));

    // A folder runs by itself, and OpenTofu gets the text as it was written.
    let arguments = ["test", "-mod=mod", "-vet=off", "-ldflags=-s -w", "-v", "-cli=tofu"];
    let applied = printed(Command::new("go").args(arguments).current_dir(whole).env("TF_CLI_ARGS", "-no-color"));
    assert_eq!(applied.matches("Apply complete!").count(), 2, "{applied}");
    assert!(applied.contains("</script>\"'`${a}%{b}$${c}\\"), "{applied}");
}
