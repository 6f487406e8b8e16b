//! Laws that hold for every generated case. Beside each is a test that breaks it, to show that it can fail.

mod check;
mod round_trip;
mod set_order;
mod shrinking;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::case::Case;
use crate::generate::{Settings, generate};
use crate::harness::fuzz::Law;
use crate::quirk::{Quirk, QuirkSet};

/// High bytes switch rare features on. Bytes shrink toward zero, which is the simplest choice.
fn cases() -> impl Strategy<Value = Case> {
    let byte = any::<u8>().prop_map(|byte| if byte % 8 == 7 { byte | 0xe0 } else { byte });
    let bytes = prop::collection::vec(byte, 100..500);
    bytes.prop_map(|bytes| generate(&mut arbitrary::Unstructured::new(&bytes), &Settings::default()).case)
}

/// How the law is broken, and by which shrunk case.
fn counterexample(config: Config, law: impl Fn(&Case) -> Law) -> Option<String> {
    let mut runner = TestRunner::new(Config { failure_persistence: None, rng_seed: RngSeed::Fixed(7), ..config });
    match runner.run(&cases(), |case| law(&case).map_err(TestCaseError::fail)) {
        Ok(()) => None,
        Err(TestError::Fail(reason, case)) => Some(format!("{reason}\n{}", serde_json::to_string(&case).unwrap())),
        Err(abort) => panic!("{abort}"),
    }
}

#[track_caller]
fn assert_holds(cases: u32, law: impl Fn(&Case) -> Law) {
    if let Some(counterexample) = counterexample(Config { cases, ..Config::default() }, law) {
        panic!("{counterexample}");
    }
}

#[track_caller]
fn assert_broken(law: impl Fn(&Case) -> Law) {
    let config = Config { cases: 20_000, max_shrink_iters: 0, ..Config::default() };
    assert!(counterexample(config, law).is_some(), "the law holds all the same");
}

fn only(quirk: Quirk) -> QuirkSet {
    QuirkSet::only(quirk)
}
