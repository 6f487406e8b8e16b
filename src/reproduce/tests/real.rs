use std::fs;
use std::process::Command;

use strum::VariantArray;

use super::{Found, awkward, witnessed};
use crate::engine::BridgeSource;
use crate::engine::go_test::{GoTest, TEST_FILE, run_go_tests};
use crate::quirk::{MODELLED_RELEASE, Profile, Quirk};
use crate::reproduce::File;

fn write(folder: &std::path::Path, files: &[File]) {
    for File { name, text } in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// One test, since each link of the bridge takes a good part of its time.
#[test]
#[ignore = "needs Go and OpenTofu"]
fn reproducers_run_on_the_real_engines() {
    let profile = Profile::default();
    let mut live: Vec<Found> = profile.quirks().iter().flat_map(|quirk| witnessed(quirk, profile)).collect();
    live.extend(awkward());
    let gone = Quirk::VARIANTS.iter().filter(|quirk| !profile.quirks().contains(**quirk));
    let fixed: Vec<Found> =
        gone.flat_map(|&quirk| witnessed(quirk, *quirk.about().releases.last().unwrap_or(&profile))).collect();
    assert!(!fixed.is_empty());

    let mut all: Vec<_> = live.iter().chain(&fixed).map(Found::files).collect();
    let scratch = tempfile::tempdir().unwrap();
    for (index, files) in all.iter().enumerate() {
        write(
            &scratch.path().join(index.to_string()),
            if index < live.len() - 1 && index > 0 { &files[..1] } else { files },
        );
    }
    let gofmt = Command::new("gofmt").arg("-d").arg(scratch.path()).output().unwrap();
    assert!(gofmt.status.success() && gofmt.stdout.is_empty(), "{}", String::from_utf8_lossy(&gofmt.stdout));

    let sabotaged = |from: &str, to: &str| {
        let text = live[0].file(TEST_FILE);
        assert!(text.contains(from));
        vec![File { name: TEST_FILE.into(), text: text.replace(from, to) }]
    };
    all.push(sabotaged("last := play(", "last := undeclared("));
    all.push(sabotaged("last := play(", "go panic(0)\n\t<-make(chan int)\n\tlast := play("));
    all.push(sabotaged("reported: ", "reported: change{}, //"));
    let mut results = run_go_tests(&all, &BridgeSource::Release(MODELLED_RELEASE.into())).unwrap().into_iter();

    let mut wrong = Vec::new();
    for (found, result) in live.iter().zip(&mut results) {
        if !matches!(&result, GoTest::FailedAsStated(printed) if printed.contains("Terraform: ")) {
            wrong.push((&found.id, result));
        }
    }
    wrong.extend(fixed.iter().map(|found| &found.id).zip(&mut results).filter(|(_, result)| *result != GoTest::Passed));
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(results.len() == 3 && results.all(|result| matches!(result, GoTest::Broken(_))));

    // A folder runs by itself, and OpenTofu gets the text as it was written.
    let folder = scratch.path().join((live.len() - 1).to_string());
    let arguments = ["test", "-mod=mod", "-vet=off", "-ldflags=-s -w", "-v", "-cli=tofu"];
    let output =
        Command::new("go").args(arguments).current_dir(folder).env("TF_CLI_ARGS", "-no-color").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert_eq!(printed.matches("Apply complete!").count(), 2, "{printed}");
    assert!(printed.contains("</script>\"'`${a}%{b}$${c}\\"), "{printed}");
}
