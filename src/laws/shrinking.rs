//! Shrinking keeps a divergence, and ends by itself.

use std::convert::Infallible;

use super::{assert_broken, assert_holds};
use crate::campaign::{Seen, Target, minimize};
use crate::case::Case;
use crate::cause::{Explained, analyse};
use crate::engine::Engines;
use crate::harness::fuzz::Law;
use crate::quirk::Profile;
use crate::shrink::{shrink, size};

/// Far more candidates than any generated case needs.
const BUDGET: usize = 100_000;

fn divergences(case: &Case) -> Vec<Explained> {
    let mut engines = Engines::models(Profile::default().quirks());
    let traces = engines.run(std::slice::from_ref(case)).unwrap().remove(0).unwrap();
    analyse(case, &traces, engines.quirks()).divergences
}

fn keeps_the_divergence(case: &Case, shrunk: impl Fn(&Explained) -> Case) -> Law {
    let Some(first) = divergences(case).into_iter().next() else { return Ok(()) };
    let small = shrunk(&first);
    let harm = |explained: &Explained| (explained.divergence.oracle(), explained.divergence.severity);
    let has_its_cause =
        |other: &Explained| first.causes.iter().next_back().is_none_or(|cause| other.causes.contains(cause));
    let kept = divergences(&small).iter().any(|other| harm(other) == harm(&first) && has_its_cause(other));
    if kept && size(&small) <= size(case) && small.check().is_ok() {
        return Ok(());
    }
    Err(format!("{first:?} is shrunk to {}", serde_json::to_string(&small).unwrap()))
}

/// Keeps one candidate in a few, by a rule that has nothing to do with its size.
fn ends_within(case: &Case, budget: usize) -> Law {
    let mut offered = 0;
    let Ok(_) = shrink(case, budget, 1, |candidates| {
        offered += candidates.len();
        Ok::<_, Infallible>((offered % 7 == 0).then_some(0))
    });
    if offered < budget { Ok(()) } else { Err(format!("shrinking goes on after {offered} candidates")) }
}

#[test]
fn minimizing_keeps_the_divergence() {
    assert_holds(60, |case| {
        keeps_the_divergence(case, |first| {
            let target = Target::of(first, first.causes.iter().next_back());
            let seen = minimize(case, target, &mut Engines::models(Profile::default().quirks())).unwrap();
            let Seen::Shown((minimal, _)) = seen else { panic!("the models repeat") };
            minimal.case
        })
    });
}

#[test]
fn taking_every_cut_loses_it() {
    assert_broken(|case| {
        keeps_the_divergence(case, |_| shrink(case, BUDGET, 1, |_| Ok::<_, Infallible>(Some(0))).unwrap())
    });
}

#[test]
fn shrinking_ends() {
    assert_holds(25, |case| ends_within(case, BUDGET));
}

#[test]
fn it_takes_more_than_a_few_candidates() {
    assert_broken(|case| ends_within(case, 50));
}
