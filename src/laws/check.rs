//! Check is idempotent: it takes the inputs that an `up` has stored, and leaves them as they are.

use super::{assert_broken, assert_holds, only};
use crate::bridge::Translator;
use crate::case::{Case, Op, Outcome};
use crate::engine::model;
use crate::harness::fuzz::Law;
use crate::pulumi::Provider;
use crate::quirk::{Profile, Quirk, QuirkSet, Switches};

fn check_is_idempotent(case: &Case, quirks: QuirkSet) -> Law {
    let (trace, _) = model::pulumi(case, case.steps.len(), quirks);
    for (index, (step, result)) in case.steps.iter().zip(&trace.steps).enumerate() {
        let stored = result.view.inputs.as_ref().filter(|_| step.op == Op::Up && result.outcome == Outcome::Ok);
        let Some(once) = stored.map(|inputs| inputs.without_secrets()) else { continue };
        let switches = Switches::new(quirks);
        let mut translator = Translator::new(&switches);
        translator.begin(case.schema_of(step), step.script()).unwrap();
        let twice = translator.check(Some(&once), &once).map(|checked| checked.without_secrets().visible());
        if twice.as_ref().ok() != Some(&once) {
            return Err(format!("in step {index}, Check makes {once:?} into {twice:?}"));
        }
    }
    Ok(())
}

#[test]
fn it_holds_for_the_ideal_bridge() {
    assert_holds(1500, |case| check_is_idempotent(case, Profile::Ideal.quirks()));
}

#[test]
fn it_fails_if_a_list_of_lists_loses_a_level_each_time() {
    assert_broken(|case| check_is_idempotent(case, only(Quirk::OneItemListNotWrapped)));
}
