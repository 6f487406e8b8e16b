use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::oracle::Severity;
use crate::quirk::Quirk;
use crate::results::FindingId;
use crate::sorted::{Sort, SortedSet};

const PAST_FAULTS: [Quirk; 3] =
    [Quirk::OmittedBlockSentAsNull, Quirk::OmittedListValidatedAsEmpty, Quirk::RefreshCopiesOutputs];

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.order();
    files
}

fn seeds(target: Target) -> Vec<Vec<u8>> {
    files_in(&format!("corpus/fuzz/{target}")).iter().map(|file| fs::read(file).unwrap()).collect()
}

#[test]
fn each_target_has_its_binary_and_its_seeds() {
    let targets: SortedSet<_> = Target::VARIANTS.iter().map(Target::to_string).collect();
    for folder in ["fuzz/fuzz_targets", "corpus/fuzz"] {
        let names = files_in(folder).into_iter().map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned());
        assert_eq!(names.collect::<SortedSet<_>>(), targets, "{folder}");
    }
}

#[test]
fn every_seed_passes_its_target() {
    let subject = Subject::new("model").unwrap();
    for target in Target::VARIANTS {
        for file in files_in(&format!("corpus/fuzz/{target}")) {
            let checked = target.check(&fs::read(&file).unwrap(), &subject);
            assert!(checked.is_ok(), "{}: {checked:?}", file.display());
        }
    }
}

/// Seeds go stale in silence when a format or the generator changes.
#[test]
fn the_seeds_are_not_stale() {
    let count = |target, test: fn(&[u8]) -> bool| seeds(target).iter().filter(|seed| test(seed)).count();
    assert!(count(Target::ReadCases, |seed| !readers::cases(seed).is_empty()) >= 10);
    assert!(count(Target::ReadDump, |seed| !readers::dump(seed).is_empty()) >= 4);
    assert!(count(Target::ReadMetadata, |seed| !readers::metadata(seed).is_empty()) >= 2);
    assert!(count(Target::ReadMapping, |seed| !readers::mapping(seed).is_empty()) >= 2);
    assert!(count(Target::ReadAccept, |seed| readers::accept_list(seed).is_some_and(|list| !list.is_empty())) >= 2);
    assert!(count(Target::ReadShard, |seed| readers::shard(seed).is_some_and(|it| !it.leads.is_empty())) >= 1);
    assert!(count(Target::Names, |seed| names::case(seed, Sdk::Sdkv2).is_some_and(|it| it.field_count() > 2)) >= 4);
    for (target, sdk) in [(Target::DifferentialSdkv2, Sdk::Sdkv2), (Target::DifferentialFramework, Sdk::Framework)] {
        let cases = seeds(target).into_iter().map(|seed| from_fuzz_input(&seed, sdk).case);
        let features: SortedSet<_> = cases.flat_map(|case| crate::generate::features_of(&case).iter()).collect();
        assert!(features.len() >= 40, "{target}: {features:?}");
    }
}

#[test]
fn a_past_fault_is_new_until_it_is_accepted() {
    let target = Target::DifferentialSdkv2;
    for fault in PAST_FAULTS {
        let mut subject = Subject::new(&format!("model+{}", fault.name())).unwrap();
        let is_its = |failure: &Failure| failure.reason.starts_with(fault.name());
        let shows_it = |input: &Vec<u8>| target.check(input, &subject).is_err_and(|failure| is_its(&failure));
        let input =
            (0..20_000).map(random_fuzz_input).find(shows_it).unwrap_or_else(|| panic!("{fault:?} is not found"));
        subject.accepted = Severity::VARIANTS.iter().map(|&severity| FindingId::caused(fault, severity)).collect();
        assert!(target.check(&input, &subject).is_ok(), "{}", fault.name());
    }
}

#[test]
fn a_panic_is_a_failure_that_keeps_its_case() {
    let case = from_fuzz_input(&[], Sdk::Sdkv2).case;
    assert_eq!(hold(case.clone(), |_| panic!("on purpose")).unwrap_err().case, Some(case));
}

#[test]
fn a_real_bridge_is_refused() {
    assert!(Subject::new("v3.137.0").is_err());
}
