//! The Pulumi engine on the translator.

use crate::bridge::Translator;
use crate::case::{Case, PulumiTrace};
use crate::pulumi;
use crate::quirk::{Fired, QuirkSet, Switches};

/// The trace of the first `length` steps with these quirks on, and those of them that made a difference.
pub fn pulumi(case: &Case, length: usize, quirks: QuirkSet) -> (PulumiTrace, Fired) {
    let switches = Switches::new(quirks);
    let trace =
        pulumi::run(case, length, &mut Translator::new(&switches), &switches).expect("the translator always answers");
    (trace, switches.fired())
}

/// The trace when one translator runs the first step and another the rest.
pub fn upgraded(case: &Case, first: QuirkSet, rest: QuirkSet) -> PulumiTrace {
    let (first, rest) = (Switches::new(first), Switches::new(rest));
    pulumi::run_upgraded(case, (&mut Translator::new(&first), &first), (&mut Translator::new(&rest), &rest))
        .expect("the translator always answers")
}
